"""A hint: the best few choices, with the outlook after each, and why the first is good."""

import statistics
from collections import Counter
from typing import NamedTuple

import numpy as np

from moondog import Positions, State
from moondog_agents.play.judges import Floats, Judge

HINTS = 4
_PLAN_LENGTH = 3  # of the seat's own later decisions
_PLAN_WORLDS = 12
_LONGEST_WAIT = 80  # decisions, of all seats


class Hint(NamedTuple):
    choices: list[tuple[int, float]]  # each action with the outlook after it, the best first
    why: str


def hint(state: State, judge: Judge) -> Hint:
    position = judge.game.stack([state]).determinize(seed=0)
    action_probs = judge.action_probs(position)[0]
    legal = state.legal_actions()
    count = HINTS if judge.has_preferences else 8 * HINTS
    tried = np.array(sorted(legal, key=lambda action: -action_probs[action])[:count])
    trials = judge.after(position[[0] * len(tried)], tried, judge.effort.hint_samples)
    if trials.leads is None:
        outlooks = trials.outlooks.mean(axis=1)
        order = np.argsort(-outlooks.round(2), kind="stable")[:HINTS]
        comparison = ""
    else:
        leads = trials.leads.mean(axis=1)
        outlooks = _win_probs(trials.leads, trials.outlooks)
        order = np.lexsort((-leads.round(1), -outlooks.round(3)))[:HINTS]
        comparison = _comparison(leads[order[0]] - leads[order[1]])
    plan = _plan(position, int(tried[order[0]]), judge) if judge.has_preferences else ""
    choices = list(zip(tried[order].tolist(), outlooks[order].tolist(), strict=True))
    return Hint(choices, " ".join(filter(None, [comparison, plan])))


def _win_probs(leads: Floats, wins: Floats) -> Floats:
    """Takes the lead as normal, with one spread for all actions. That is far less noisy than counting the wins.

    An action whose result is certain keeps it.
    """
    spread = leads.std(axis=1).mean()
    if spread == 0:
        return wins.mean(axis=1)
    smooth = [statistics.NormalDist(0, spread).cdf(lead) for lead in leads.mean(axis=1)]
    return np.where(leads.std(axis=1) == 0, wins.mean(axis=1), smooth)


def _comparison(gain: float) -> str:
    if gain < 0.1:
        return "The first two are about as good as each other."
    return (
        f"After the first, your final score is on average {gain:.1f} better against your rivals' than after the second."
    )


def _plan(position: Positions, action: int, judge: Judge) -> str:
    """Says what the judge would do next in the seat, as far as that is the same in most worlds."""
    seat = position.player[0]
    worlds = position[[0] * _PLAN_WORLDS].determinize(seed=1)
    worlds.step(np.full(_PLAN_WORLDS, action))
    plans: list[list[str]] = [[] for _ in range(_PLAN_WORLDS)]
    for _ in range(_LONGEST_WAIT):
        going = np.flatnonzero(~worlds.is_over & [len(plan) < _PLAN_LENGTH for plan in plans])
        if not len(going):
            break
        probs = judge.action_probs(worlds[going])
        actions = np.full(_PLAN_WORLDS, -1)
        actions[going] = probs.argmax(axis=1)
        for row in going[worlds.player[going] == seat]:
            plans[row].append(worlds.state(row).describe(actions[row], briefly=True))
        worlds.step(actions)
    for length in range(_PLAN_LENGTH, 0, -1):
        ((plan, count),) = Counter(tuple(plan[:length]) for plan in plans).most_common(1)
        steps = [step for step in plan if step]
        if steps and 2 * count > _PLAN_WORLDS:
            return f"It prepares for this: {'; '.join(steps)}."
    return ""
