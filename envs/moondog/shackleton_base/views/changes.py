"""What a step has changed for a player."""

from collections import Counter

from moondog.kit import Content
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.state import State, Step
from moondog.shackleton_base.model.terms import Good

_OWED: dict[int, Good] = {Step.TOKEN_ANYWHERE: Good.ACTIVATIONS, Step.RECRUIT: Good.ASTRONAUTS}


def changes(before: State, after: State, content: Content[Pack], seat: int) -> list[str]:
    change = _holdings(after, seat)
    change.subtract(_holdings(before, seat))
    change[Good.ACTIVATIONS] = max(0, change[Good.ACTIVATIONS])  # using one is no loss
    change[Good.ASTRONAUTS] = max(0, change[Good.ASTRONAUTS])
    parts = [f"{amount:+} {_name(content, good, amount)}" for good, amount in sorted(change.items()) if amount]
    if parts and after.over:
        parts.append("counting the final scoring")
    elif parts and (0 < before.round < after.round or _is_in_maintenance(after) > _is_in_maintenance(before)):
        parts.append("counting the Maintenance")
    return parts


def _is_in_maintenance(state: State) -> bool:
    return any(task.step == Step.END_ROUND for task in list(state.agenda)[: state.depth])


def _name(content: Content[Pack], good: int, amount: int) -> str:
    name = content.names["good"][good]
    return name.removesuffix("s") if abs(amount) == 1 else name


def _holdings(state: State, seat: int) -> Counter[int]:
    """By Good, with the activations and astronauts that the player has coming."""
    agency = state.agencies[seat]
    held = Counter(dict(enumerate(agency.stock)))
    held.update({Good.ENERGY: state.energy, Good.REPUTATION: agency.reputation, Good.VP: state.scores[seat]})
    for task in list(state.agenda)[: state.depth]:
        if task.step in _OWED and task.seat == seat:
            held[_OWED[task.step]] += task.count
    held[Good.ASTRONAUTS] = min(held[Good.ASTRONAUTS], sum(agency.vacancies), sum(state.gateway))
    return held
