"""A position as text, made from its `to_dict`."""

from typing import Any

from moondog.kit import amounts, outcome
from moondog.space_dogsbody.model.sector import SIDE

_CELL = 19
_QUESTIONS = {
    "starting cash": "keep the starting cash on board, or bank it",
    "raider order": "choose which Raider moves first",
    "raider direction": "choose where {about} moves, since its ways towards a ship are equally short",
    "action": "take an action",
    "raider toll": "pay the Raiders",
    "vortex toll": "pay the Vortex",
    "depart": "choose where to go",
    "drill": "mine a second tile, or stop",
    "sell": "sell another tile, or stop",
    "sacrifice": "sacrifice an upgrade to make room for {about}",
    "move in": "move a Passenger into the new cabin, or not",
    "abandon": "abandon a mission to take {about}",
    "berth": "choose a berth for {about}",
    "make room": "empty a hold",
    "discard": "discard until everything fits",
    "reveal": "reveal the bank balance, or not",
    "deposit": "choose how much cash to keep on board",
}


def to_text(data: dict[str, Any]) -> str:
    lines = [f"Space Dogsbody, round {data['round']}. {status(data)}", *_map(data)]
    for space in data["spaces"]:
        if space["face_up"] and (facts := details(space, data["lair_destroyed"])):
            lines.append(f"{space['space']} {space['tile']}: {'; '.join(facts)}")
    for station, costs in data.get("face_down_upgrades", {}).items():
        lines.append(f"?? {station}: {'; '.join(f'{name} for {amounts(cost)}' for name, cost in costs.items())}")
    lines.append(f"Mission deck: {data['deck_size']} cards, {len(data['discards'])} discarded")
    for track, highlights in data["reputation_rewards"].items():
        lines.append(f"{track.title()} track: {', '.join(map(_highlight, highlights))}")
    for seat, ship in enumerate(data["ships"]):
        lines += _ship(seat, ship)
    return "\n".join(lines)


def card_text(card: dict[str, Any]) -> str:
    if card["kind"] == "tourist":
        return f"{card['name']} ({card['tourist']} tourist)"
    cargo = amounts(card["needs"]) if card["kind"] == "supply" else card["kind"]
    falling = f", ${card['falls_by']} less each turn" if card["falls_by"] else ""
    return f"{card['name']} ({cargo} to {card['to']} at {card['to_space'] or '?'} for ${card['fee']}{falling})"


def status(data: dict[str, Any]) -> str:
    if data["is_over"]:
        return outcome(data)
    turn = data["turn"]
    question = _QUESTIONS[turn["phase"]].format(about=turn["about"])
    if turn["phase"] == "starting cash" and turn["about"]:
        question = f"bank {turn['about']} of the starting cash"
    if turn["must_take"] and turn["phase"] in ("action", "drill"):
        question = "take something on board"
    after = " after this" * (turn["phase"] in ("raider toll", "vortex toll", "depart"))
    left = f" Actions left{after}: {turn['actions_left']}." if turn["phase"] not in ("starting cash", "reveal") else ""
    boosts = f" Boosts left: {turn['boosts_left']}." if turn["boosts_left"] else ""
    last = " This is the last turn." if data["ending"] else ""
    return f"Player {data['current_player']} to {question}.{left}{boosts}{last}"


def _highlight(highlight: dict[str, int]) -> str:
    bonus = f" (${highlight['first_bonus']} more for the first)" if highlight["first_bonus"] else ""
    return f"${highlight['cash']} at {highlight['space']}{bonus}"


def _map(data: dict[str, Any]) -> list[str]:
    rule = "  +" + ("-" * _CELL + "+") * SIDE
    lines = [("   " + " ".join(column.center(_CELL) for column in "abcde")).rstrip(), rule]
    for row in reversed(range(SIDE)):
        spaces = data["spaces"][row * SIDE : (row + 1) * SIDE]
        names = [space["tile"] if space["face_up"] else f"({space['tile'] or '?'})" for space in spaces]
        pieces = [_pieces(data, space["space"]) for space in spaces]
        for margin, cells in (row + 1, names), (" ", pieces):
            lines.append(f"{margin} |" + "".join(f"{cell[:_CELL]:^{_CELL}}|" for cell in cells))
        lines.append(rule)
    return lines


def _pieces(data: dict[str, Any], space: str) -> str:
    ships = [f"P{seat}" for seat, ship in enumerate(data["ships"]) if ship["space"] == space]
    raiders = [f"R{raider + 1}" for raider, place in enumerate(data["raiders"]) if place == space]
    return " ".join(ships + raiders)


def details(space: dict[str, Any], lair_destroyed: bool) -> list[str]:
    facts = ["destroyed"] if space["kind"] == "lair" and lair_destroyed else []
    if space["resources"] or space["kind"] == "asteroid belt":
        facts.append(amounts(space["resources"]))
    if space["cash"]:
        facts.append(f"${space['cash']}")
    for verb in "pays", "asks":
        if space[verb]:
            facts.append(f"{verb} " + ", ".join(f"${price} for {name}" for name, price in space[verb].items()))
    for offer in space["upgrades"]:
        surcharge = f" and ${offer['surcharge']}" if offer["surcharge"] else ""
        facts.append(f"{offer['name']} for {amounts(offer['cost'])}{surcharge}")
    if space["stock"]:
        facts.append(f"stock {amounts(space['stock'])}")
    return facts + [f"offer {card['place']}, {card_text(card)}" for card in space["offers"]]


def bank_text(ship: dict[str, Any]) -> str:
    if ship["bank"] is None:
        return f"${ship['known_bank']} plus {ship['deposits_since']} deposit(s)"
    return f"${ship['bank']}"


def _ship(seat: int, ship: dict[str, Any]) -> list[str]:
    lines = [
        f"Player {seat} at {ship['space']}: ${ship['cash']} on board, {bank_text(ship)} in the bank",
        f"  upgrades: {amounts(ship['upgrades'])}; free slots: {ship['free_slots']}",
        f"  resources: {amounts(ship['resources'])}; free holds: {ship['free_holds']} of {ship['holds']}",
        "  reputation: " + ", ".join(f"{track} {space}" for track, space in ship["reputation"].items()),
    ]
    for card in ship["missions"]:
        label = "" if card["kind"] == "tourist" else f"mission {card['place']}: "
        stowed = "" if card["in"] == "nowhere" else f", in a {card['in']}"
        lines.append(f"  {label}{card_text(card)}{stowed}")
    return lines
