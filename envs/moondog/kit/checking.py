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
from moondog.kit.broken import Broken
from moondog.kit.contract import Referee

# Plain Python is a thousand times slower, so it plays only the first few games and decisions.
PLAIN_GAMES = 30
PLAIN_DECISIONS = 300
CLOSE_LOOKS = 3  # the chance of the slow checks at decision n is this over n
CARE = 0.8  # in every other game, the heuristic's share of the choices: random play seldom reaches an ending
MORE_GAMES = 2000  # compiled playouts, where no checked game has had a winner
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
    payoffs_seen: set[float] = set()
    for number in range(games):
        referee = referees[number % len(referees)]
        dealt = mix(seed, number) >> 32
        actions = list[int]()
        try:
            returns = _play(referee, dealt, number // len(referees), number < PLAIN_GAMES, actions)
            payoffs_seen.update(returns)
            if number == games - 1 and len(payoffs_seen) == 1:
                _check_that_play_matters(referee.game, returns[0])
        except Exception as error:
            plain = isinstance(error, Broken | RuleError) or checks.raised(error).startswith(f"{type(error).__name__}:")
            problem = str(error) if plain else checks.raised(error)
            raise GameFault(problem, first.definition.id, referee.game.options, dealt, actions) from error
        decisions += len(actions)
        if progress is not None:
            progress(number + 1, games)
    return Checked(games, decisions)


def _check_that_play_matters(game: Game, payoff: float) -> None:
    """Every game so far has paid every seat the same. That may be chance, so many more are played first."""
    if (game.new_positions(MORE_GAMES, seed=0).playouts("heuristic") != payoff).any():
        return
    in_all = f"in these games and {MORE_GAMES:,} more"
    if game.definition.payoff == "score":
        raise Broken(f"nobody can win: every score is {payoff:g} at the end, {in_all}; set state.scores")
    raise Broken(
        f"nobody can win: all seats tie, {in_all}; set state.scores, or if the players are on one side, "
        'give the definition payoff="score"'
    )


def _play(referee: Referee, seed: int, number: int, with_plain: bool, actions: list[int]) -> list[float]:
    """Returns the payoffs."""
    luck = random.Random(seed)
    state = referee.deal(seed, with_plain)
    while True:
        referee.look(state, luck)
        if state.is_over or luck.random() * len(actions) < CLOSE_LOOKS:
            referee.look_closely(state, luck, state.is_over or not actions)
        if state.is_over:
            returns: list[float] = state.returns().tolist()
            return returns
        careful = number % 2 and referee.heuristic is not None and luck.random() < CARE
        ratings = referee.ratings(state) if careful else dict.fromkeys(state.legal_actions(), 0.0)
        actions.append(max(ratings, key=lambda action: (ratings[action], luck.random())))
        referee.step(state, actions[-1], with_plain and len(actions) <= PLAIN_DECISIONS, luck)
