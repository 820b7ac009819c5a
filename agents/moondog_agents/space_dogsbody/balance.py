"""Reads finished games of Space Dogsbody."""

from collections.abc import Sequence
from statistics import fmean

from moondog import Event, Game, State
from moondog.kit import Content, Facts, counted
from moondog.space_dogsbody.public import Mission, Pack, Track

_TILE_ACTIONS = ("mine", "prospect", "loot", "buy", "sell", "deposit", "warp", "replace", "steal")
_KILLS = {"raider_destroyed": "destroy raider", "lair_destroyed": "destroy lair"}
_SOURCES = {
    "starting_cash": "starting cash",
    "sells": "sales",
    "fulfils": "missions",
    "tourist_income": "tourists",
    "advertising_income": "advertising",
    "advertising_deal": "advertising",
    "raider_destroyed": "bounties",
    "lair_destroyed": "bounties",
    "loots_cash": "loot",
    "steals_cash": "theft",
    "reputation_reward": "reputation",
}
_COSTS = {"buys": "purchases", "pays_cash": "tolls and surcharges"}


def components(game: Game, content: Content[Pack]) -> dict[str, Sequence[str]]:
    names, pack = content.names, content.pack
    return {
        "starting upgrade": list(counted(names["upgrade"], pack.starting_upgrades)),
        "upgrade": names["upgrade"],
        "mission kind": sorted(set(_kinds(content).values())),
        "mission": names["card"],
        "tile action": [*_TILE_ACTIONS, *_KILLS.values()],
        "reputation reward": [
            f"{names['track'][track]} {highlight.space}"
            for track in Track
            for highlight in pack.highlights[track]
            if highlight.cash + highlight.first_bonus
        ],
    }


def _kinds(content: Content[Pack]) -> dict[str, str]:
    cards = zip(content.names["card"], content.pack.cards, strict=False)
    return {name: Mission.labels()[card.kind] for name, card in cards}


def study(state: State, events: Sequence[Event], content: Content[Pack]) -> Facts:
    data = state.to_dict()
    facts = Facts.blank(data["round"], state.game.players)
    for sources in facts.sources:
        sources.update(dict.fromkeys([*_SOURCES.values(), *_COSTS.values()], 0))
    revealed_last, kinds = False, _kinds(content)
    for event in events:
        if event.seat is not None:
            facts.used[event.seat].update(_used(kinds, event))
            _count_money(facts, event, event.seat)
            revealed_last = event.kind == "reveals" or (revealed_last and event.kind != "turn")
    facts.outcomes["ends by revealing the bank"] = revealed_last and not state.truncated
    facts.outcomes["ends with $40 on board"] = not revealed_last and not state.truncated
    facts.outcomes["the Lair is destroyed"] = data["lair_destroyed"]
    facts.outcomes["a pirate is destroyed"] = any(event.kind in _KILLS for event in events)
    installs, scores = [event.seat for event in events if event.kind == "installs"], state.scores().tolist()
    winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
    facts.measures["installs by a winner"] = fmean(map(installs.count, winners))
    facts.measures["share of red tiles revealed"] = fmean(
        each["face_up"] for each in data["spaces"] if each["colour"] == "red"
    )
    return facts


def _used(kinds: dict[str, str], event: Event) -> list[tuple[str, str]]:
    values = {name: str(value) for name, value in event.values.items()}
    match event.kind:
        case "starting_upgrade":
            return [("starting upgrade", values["upgrade"])]
        case "installs":
            return [("upgrade", values["upgrade"])]
        case "fulfils" | "tourist_income":
            return [("mission", values["card"]), ("mission kind", kinds[values["card"]])]
        case "reputation_reward":
            return [("reputation reward", f"{values['track']} {values['number']}")]
        case "chosen" | "forced" if (verb := values["action"].split()[0]) in _TILE_ACTIONS:
            return [("tile action", verb)]
    return [("tile action", _KILLS[event.kind])] if event.kind in _KILLS else []


def _count_money(facts: Facts, event: Event, seat: int) -> None:
    if event.kind in _SOURCES:
        facts.sources[seat][_SOURCES[event.kind]] += int(event.values["amount"])
    elif event.kind in _COSTS:
        facts.sources[seat][_COSTS[event.kind]] -= int(event.values["amount"])
    if event.kind == "steals_cash":
        facts.sources[int(event.values["victim"])]["theft"] -= int(event.values["amount"])
