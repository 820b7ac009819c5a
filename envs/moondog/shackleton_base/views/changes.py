"""What a step has changed for a player."""

from collections import Counter

from moondog.kit import Content
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.state import Source, State, Step
from moondog.shackleton_base.model.terms import Good
from moondog.shackleton_base.rules import maintenance
from moondog.shackleton_base.views import glossary

_OWED: dict[int, Good] = {Step.TOKEN_ANYWHERE: Good.ACTIVATIONS, Step.RECRUIT: Good.ASTRONAUTS}


def changes(before: State, after: State, content: Content[Pack], seat: int) -> list[str]:
    change = _holdings(after, seat)
    change.subtract(_holdings(before, seat))
    change[Good.ACTIVATIONS] = max(0, change[Good.ACTIVATIONS])  # using one is no loss
    change[Good.ASTRONAUTS] = max(0, change[Good.ASTRONAUTS])
    parts = [f"{amount:+} {_name(content, good, amount)}" for good, amount in sorted(change.items()) if amount]
    if after.over or 0 < before.round < after.round:
        return parts + _upkeep_paid(before, after, seat)
    if parts and _is_in_maintenance(after) > _is_in_maintenance(before):
        parts.append("counting the start of the Maintenance")
    return parts + _upkeep_to_come(before, after, content.pack, seat)


def _upkeep_paid(before: State, after: State, seat: int) -> list[str]:
    counted = "your income, your upkeep and the final scoring" if after.over else "your income and upkeep"
    penalty = before.agencies[seat].vp[Source.UNPAID_UPKEEP] - after.agencies[seat].vp[Source.UNPAID_UPKEEP]
    return [f"counting {counted}"] + [f"with a penalty of {penalty} VP for unpaid upkeep"] * (penalty > 0)


def _upkeep_to_come(before: State, after: State, pack: Pack, seat: int) -> list[str]:
    """The upkeep is charged at nobody's decision, so the decisions before it must tell of it."""
    agency = after.agencies[seat]
    owed = maintenance.upkeep(pack, agency)
    was = before.agencies[seat]
    rise = owed - maintenance.upkeep(pack, was)
    parts = [f"upkeep {'rises' if rise > 0 else 'falls'} by {abs(rise)}"] if rise else []
    credits = agency.stock[Good.CREDITS]
    has_no_turn_left = after.round > 0 and not any(agency.to_deploy)
    had_enough = before.round > 0 and was.stock[Good.CREDITS] >= owed - rise
    if credits < owed and (had_enough or has_no_turn_left):
        parts.append(f"you will have {credits} Credits for an upkeep of {owed} ({glossary.UNPAID_UPKEEP})")
    elif owed and _is_in_maintenance(after):
        parts.append(f"an upkeep of {owed} Credits is still to pay")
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
