"""What a game's payoffs are like. It decides how agents are measured, and the scale on which they learn and search."""

import functools
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from moondog import Game
from moondog.agents import RandomAgent, SeatedGames

Ranking = Literal["wins", "payoff"]
"""What agents are ranked by: their outright wins, or their mean payoff."""

_SAMPLE_GAMES = 128
_LEAST_SHARED_WINS = 8  # fewer may be ties by chance


def ranking_of(game: Game) -> Ranking:
    """Wins tell nothing where the payoff is the score, and partners never win outright."""
    return "payoff" if game.definition.payoff == "score" or has_partners(game) else "wins"


def has_partners(game: Game) -> bool:
    """Whether some seats, but not all, share the highest payoff in at least a third of the games that end."""
    if game.players == 2:
        return False
    returns, truncated = _random_games(game)
    leaders = (returns == returns.max(axis=1, keepdims=True)).sum(axis=1)[~truncated]
    leaders = leaders[leaders < game.players]
    return bool((leaders > 1).sum() >= max(_LEAST_SHARED_WINS, len(leaders) / 3))


def sides_of(game: Game) -> tuple[int, ...]:
    """Returns the number of each seat's side. Seats are one side if they are partners in every game."""
    if not has_partners(game):
        return tuple(range(game.players))
    payoffs = [tuple(column) for column in _random_games(game)[0].T]
    distinct = list(dict.fromkeys(payoffs))
    return tuple(map(distinct.index, payoffs))


def payoff_unit(game: Game) -> float:
    """The amount that counts as a win does: 1, or for scores their standard deviation in random play.

    Every weight and learning rate here was tuned for payoffs of about 1, and a score may be in thousands.
    """
    if game.definition.payoff == "win":
        return 1.0
    returns, _ = _random_games(game)
    return float(f"{returns.std():.2g}") or 1.0


@functools.lru_cache(maxsize=16)
def _random_games(game: Game) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The payoffs [n, players] of some fixed games of random play, and which of them were cut off."""
    games = SeatedGames(game, [RandomAgent(game)], _SAMPLE_GAMES)
    rows = np.arange(_SAMPLE_GAMES)
    games.deal(rows, rows, np.zeros((_SAMPLE_GAMES, game.players), np.int64))
    games.play(rows)
    return games.positions.returns(), games.positions.truncated
