"""Play agents against each other, one a seat, with each deal in every rotation of the seats."""

import argparse

from moondog.engine.header import MAX_PLAYERS, MIN_PLAYERS
from moondog_agents.arena.match import match
from moondog_agents.cli import arguments, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("specs", nargs="+", metavar="SPEC", help="such as random, heuristic or FILE.safetensors")
    arguments.add_play(parser)
    arguments.add_record(parser)


def run(parsed: argparse.Namespace) -> None:
    if not MIN_PLAYERS <= len(parsed.specs) <= MAX_PLAYERS:
        raise ValueError(f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} agents, one a seat, not {len(parsed.specs)}")
    game = arguments.load_game(parsed, players=len(parsed.specs))
    with arguments.playing(parsed) as how:
        result = match(game, parsed.specs, record=parsed.record, **how)
    output.show(result, parsed)
