"""What the main board, a corporation's board and a player's board show, as running text and pieces."""

from typing import Any

from moondog.kit import singulars
from moondog.kit.drawing import HIGHLIGHT, PAPER, Chip, Paragraph, Part, bold, faint, seat_chip
from moondog.shackleton_base.views.picture import pieces

_NONE: list[Part] = ["none"]


def main_board(data: dict[str, Any]) -> list[Paragraph]:
    panels = data["panels_left"]
    next_panel = f", the next giving {panels[0]} Energy" if panels else ""
    lines: list[Paragraph] = [
        [bold("Turn order"), *map(seat_chip, data["turn_order"])],
        [bold("Commands"), faint("(prices of the free slots)")],
        *([name.title(), *(_prices(costs) or [faint("full")])] for name, costs in data["commands"].items()),
        [bold("Lunar Gateway"), *(pieces.astronauts(data["gateway"]) or _NONE)],
        [bold("Solar Panels"), f"{len(panels)} left{next_panel}"],
    ]
    lines += [[bold(f"Leader {leader['name']}:"), leader["text"]] for leader in data["leaders_offered"]]
    for shuttle in data["shuttles_offered"]:
        load = [*pieces.astronauts(shuttle["astronauts"]), *pieces.goods(shuttle["cargo"])]
        lines.append([bold(f"Shuttle {shuttle['number']}"), *load])
    return lines


def _prices(costs: list[int]) -> list[Part]:
    return [Chip(str(cost), PAPER, round=True) for cost in costs]


def price(board: dict[str, Any]) -> str:
    cost = "a project costs {credits} Credits, needs {requirement} Energy and uses {consumption}"
    return singulars(cost.format(**board["price"]), ["Credits"])


def corporation(board: dict[str, Any]) -> list[Paragraph]:
    goals: list[Part] = []
    for goal in board["goals"]:
        slots = [*map(seat_chip, goal["claimed_by"]), *[pieces.FREE] * goal["free_slots"]]
        goals += [Chip(f"{goal['needs']} for {goal['vp']} VP", HIGHLIGHT), *slots]
    tokens: list[Part] = [pieces.TOKENS[good] for good in board["tokens"]]
    lines: list[Paragraph] = [
        [faint("Tokens"), *(tokens or _NONE), faint(f"· {board['deck_size']} in the project deck")],
        [faint("Goals"), *goals],
        [faint(f"Each {board['goals_count']} counts:"), *_by_seat(board["progress"])],
        *([faint("Project"), bold(f"{card['name']}:"), card["text"]] for card in board["offers"] if card),
        *([faint("Action:"), option] for option in board["options"]),
    ]
    if "holds_on_rocket" in board:
        lines.append([faint("Holds on this rocket"), *_by_seat(board["holds_on_rocket"])])
    if "strength" in board:
        lines.append([faint("Asteroid"), bold(f"strength {board['strength']}")])
    for module in board.get("modules", []):
        seat = [pieces.ASTRONAUTS[module["seat"]]] if module["crewed"] else [f"with a free {module['seat']}'s seat"]
        lines.append([faint(f"Berth {module['berth']}"), seat_chip(module["owner"]), module["kind"], *seat])
    return lines


def _by_seat(counts: list[int]) -> list[Part]:
    return [seat_chip(seat)._replace(label=f"P{seat}: {count}") for seat, count in enumerate(counts)]


def agency(board: dict[str, Any]) -> list[Paragraph]:
    lines: list[Paragraph] = [
        [faint("Stock"), *(pieces.goods(board["stock"]) or _NONE)],
        [faint("To deploy"), *(pieces.astronauts(board["to_deploy"]) or _NONE)],
    ]
    if board["unhoused"]:
        lines.append([faint("To house"), *pieces.astronauts(board["unhoused"])])
    for place in board["base"]:
        if place["slots"]:
            housed = [*pieces.astronauts(place["astronauts"]), *[pieces.TOURIST] * place["tourists"]]
            name = f"{place['built']} {place['place'].title()}s" if place["built"] > 1 else place["place"].title()
            lines.append([name, *housed, *[pieces.FREE] * (place["slots"] - len(housed))])
    if board["leader"]:
        lines.append([faint("Leader"), bold(f"{board['leader']['name']}:"), board["leader"]["text"]])
    for card in board["projects"]:
        lines.append([bold(f"{card['name']}:"), card["text"], *([faint("(used)")] if card["rotated"] else [])])
    if board["technologies"]:
        lines.append([faint("Technologies"), ", ".join(board["technologies"])])
    return lines
