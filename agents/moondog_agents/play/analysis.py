"""The review of a game: each seat's outlook over its steps, and its costliest decisions."""

import math
from typing import Any

import numpy as np

from moondog import Positions, Replay
from moondog_agents.payoffs import payoff_unit
from moondog_agents.play.judges import Judge, judge_for

COSTLIEST = 3  # for each seat
LEAST_LOSS = 0.02


def analyse(replay: Replay, knower: int | None = None) -> dict[str, Any] | None:
    """Returns the chart and its marks as JSON data. With a `knower`, it draws only on what that seat may know."""
    states = replay.positions
    if not states:
        return None
    judge = judge_for(replay.loaded_game)
    positions = judge.game.stack(states)
    effort = judge.effort
    if knower is not None:
        positions = positions.determinize(knower, seed=0)
    points = np.unique(np.linspace(0, len(states) - 1, effort.points).round().astype(int))
    outlooks = judge.outlooks(positions[np.repeat(points, effort.point_samples)])
    means = outlooks.reshape(len(points), effort.point_samples, -1).mean(axis=1).round(3)
    seats = range(judge.game.players) if knower is None else [knower]
    costly = [choice for seat in seats for choice in _costliest(replay, positions, seat, judge)]
    return {
        "by": judge.name,
        "ranked_by": judge.ranked_by,
        "chances": list(zip(points.tolist(), means.tolist(), strict=True)),
        "costly": sorted(costly, key=lambda choice: -choice["loss"]),
    }


def _costliest(replay: Replay, positions: Positions, seat: int, judge: Judge) -> list[dict[str, Any]]:
    """Returns those of the seat's least expected choices that clearly do worse than the likeliest other."""
    rows = np.flatnonzero(positions.player[:-1] == seat)
    if not len(rows):
        return []
    taken = np.array([judge.game.action_names.index(replay.steps[row].action) for row in rows])
    action_probs = judge.action_probs(positions[rows]) + positions[rows].action_mask() * 1e-9
    indices = np.arange(len(rows))
    expected = action_probs[indices, taken]
    action_probs[indices, taken] = 0
    candidates = np.argsort(expected - action_probs.max(axis=1), kind="stable")[: judge.effort.candidates]
    rows = rows[candidates]
    taken = taken[candidates]
    other = action_probs.argmax(axis=1)[candidates]
    samples = judge.effort.review_samples
    gaps = judge.after(positions[rows], other, samples).outlooks - judge.after(positions[rows], taken, samples).outlooks
    losses = gaps.mean(axis=1)
    least_loss = LEAST_LOSS * payoff_unit(judge.game)
    clear = np.flatnonzero(losses > np.maximum(least_loss, 2 * gaps.std(axis=1, ddof=1) / math.sqrt(samples)))
    return [
        {
            "step": int(rows[index]) + 1,
            "player": seat,
            "loss": round(float(losses[index]), 3),
            "better": positions.state(rows[index]).describe(other[index]),
        }
        for index in sorted(clear, key=lambda index: -losses[index])[:COSTLIEST]
    ]
