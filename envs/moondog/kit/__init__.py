"""All that a game is written with. docs/your-own-game.md is the tutorial, and `moondog.kit.drawing` draws pictures."""
# ruff: noqa: F401

from moondog.checks import one_of, show
from moondog.compiler import RuleError, bits, clear, copy_capped, count_bits, local, lowest_bit, rule, unpack_bits
from moondog.compiler.records import (
    Array,
    Int8,
    Int16,
    Int32,
    Names,
    Record,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Weights,
    sized,
    table,
)
from moondog.engine.actions import Actions
from moondog.engine.blocks import Block, with_blocks
from moondog.engine.chance import below, reshuffle, sample_bits, shuffle, stack_up, weighted
from moondog.engine.definition import Option
from moondog.engine.entities import Entity
from moondog.engine.events import NOBODY, Events, report
from moondog.engine.header import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    Header,
    allow,
    allow_each,
    anything_allowed,
    has,
    is_legal,
    nth_legal,
    seat_after,
)
from moondog.engine.heuristics import DEFAULT_STYLE, Ratings
from moondog.kit.checking import GameFault, check_game
from moondog.kit.definition import Content, Definition
from moondog.kit.facts import Balance, Facts, PlainBalance
from moondog.kit.families import Dice
from moondog.kit.features import few, level, relative_seat
from moondog.kit.heuristic import Heuristic, Temper
from moondog.kit.wording import amounts, counted, outcome, singulars
from moondog.storage.packs import Entry, fill
