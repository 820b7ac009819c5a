"""What a step has changed for a player."""

from collections import Counter

from moondog.kit import Content
from moondog.space_dogsbody.model.components import NONE, Pack
from moondog.space_dogsbody.model.state import Ship, State
from moondog.space_dogsbody.rules import cargo


def changes(before: State, after: State, content: Content[Pack], seat: int) -> list[str]:
    was = before.ships[seat]
    now = after.ships[seat]
    money = {"": now.cash - was.cash, " in the bank": now.bank - was.bank}
    room = cargo.holds(now) - cargo.holds(was)
    things = _things(now, content)
    things.subtract(_things(was, content))
    return [
        *(f"{'+' if amount > 0 else '-'}${abs(amount)}{place}" for place, amount in money.items() if amount),
        *(f"{count:+} {name}" for (_, name), count in things.items() if count),
        *([f"holds {'rise' if room > 0 else 'fall'} by {abs(room)}"] if room else []),
    ]


def _things(ship: Ship, content: Content[Pack]) -> Counter[tuple[str, str]]:
    """How many a ship has of each thing, by its kind and name."""
    things: Counter[tuple[str, str]] = Counter()
    for kind, counts in ("resource", ship.resources), ("upgrade", ship.upgrades):
        things.update({(kind, name): count for name, count in zip(content.names[kind], counts, strict=True)})
    things.update(("card", f"mission ({content.names['card'][job.card]})") for job in ship.jobs if job.card != NONE)
    return things
