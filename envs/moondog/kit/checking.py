"""`check_game`: plays seeded games, and holds each position to the contract that the suite relies on."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from moondog import checks
from moondog.compiler import RuleError, mix
from moondog.engine import catalogue
from moondog.engine.definition import Definition
from moondog.engine.entities import entities_of
from moondog.engine.game import Game
from moondog.kit.contract import Broken, Referee

# Plain Python is a thousand times slower, so it plays only the first few games and decisions.
PLAIN_GAMES = 30
PLAIN_DECISIONS = 300
CLOSE_LOOKS = 3  # the chance of the slow checks at decision n is this over n
CARE = 0.8  # in every other game, the heuristic's share of the choices: random play seldom reaches an ending
_ACTIONS_SHOWN = 200


class GameFault(RuleError):
    """Stepping `moondog.load(game, **options).new_state(seed)` through `actions` shows the `problem`."""

    def __init__(self, problem: str, game: str, options: dict[str, Any], seed: int, actions: list[int]) -> None:
        super().__init__(problem, game, options, seed, actions)
        self.problem = problem
        self.game = game
        self.options = options
        self.seed = seed
        self.actions = actions

    def __str__(self) -> str:
        left_out = len(self.actions) - _ACTIONS_SHOWN
        actions = f"{self.actions[:_ACTIONS_SHOWN]}" + f" and {left_out:,} more" * (left_out > 0)
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{self.problem}. To see it, play {self.game} ({options}) from seed {self.seed} with actions {actions}"


class Checked(NamedTuple):
    games: int
    decisions: int


def check_game(
    game: Game | Definition[Any, Any, Any] | str,
    games: int = 200,
    seed: int | None = 0,
    *,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Checked:
    """Raises GameFault at the first fault, or RuleError if a rule does not compile. It tries every player count."""
    first = Game(game, options) if isinstance(game, Definition) else catalogue.load(game, **options)
    entities_of(first.definition)  # raises if they do not fit the observation or the actions
    counts = [first.players] if "players" in options or first is game else first.definition.players
    referees = [Referee(first.with_options(players=players)) for players in counts]
    games = checks.integer("games", games, 1)
    seed = checks.seed(seed)
    decisions = 0
    for number in range(games):
        referee = referees[number % len(referees)]
        dealt = mix(seed, number) >> 32
        actions = list[int]()
        try:
            _play(referee, dealt, number // len(referees), number < PLAIN_GAMES, actions)
        except Exception as error:
            plain = isinstance(error, Broken | RuleError) or checks.raised(error).startswith(f"{type(error).__name__}:")
            problem = str(error) if plain else checks.raised(error)
            raise GameFault(problem, first.definition.id, referee.game.options, dealt, actions) from error
        decisions += len(actions)
        if progress is not None:
            progress(number + 1, games)
    return Checked(games, decisions)


def _play(referee: Referee, seed: int, number: int, with_plain: bool, actions: list[int]) -> None:
    luck = random.Random(seed)
    state = referee.deal(seed, with_plain)
    while True:
        referee.look(state, luck)
        if state.is_over or luck.random() * len(actions) < CLOSE_LOOKS:
            referee.look_closely(state, luck)
        if state.is_over:
            return
        careful = number % 2 and referee.heuristic is not None and luck.random() < CARE
        ratings = referee.ratings(state) if careful else dict.fromkeys(state.legal_actions(), 0.0)
        actions.append(max(ratings, key=lambda action: (ratings[action], luck.random())))
        referee.step(state, actions[-1], with_plain and len(actions) <= PLAIN_DECISIONS, luck)
