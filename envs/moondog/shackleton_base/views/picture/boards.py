"""What the main board, a corporation's board and a player's board show, as running text and pieces."""

from typing import Any

from moondog.kit import singulars
from moondog.kit.drawing import HIGHLIGHT, PAPER, Chip, Mark, Paragraph, Part, bold, faint, seat_chip
from moondog.shackleton_base.views import glossary
from moondog.shackleton_base.views.picture import pieces

_NONE: list[Part] = ["none"]
_LEADER = "A leader works once a turn, and better once you have built your Headquarters."
_TOKENS = (
    "An Engineer who builds may move one to the crater. Each that leaves makes this corporation's projects dearer."
)
_ACTION = "A corporation action. The Corporate command gives three of those, and the Gateway one."


def main_board(data: dict[str, Any]) -> list[Paragraph]:
    panels = data["panels_left"]
    next_panel = f", the next giving {panels[0]} Energy" if panels else ""
    lines: list[Paragraph] = [
        [bold("Turn order"), *map(seat_chip, data["turn_order"])],
        [bold("Commands"), faint("(prices of the free slots)")],
        *(_command(name.title(), costs, data["version"]) for name, costs in data["commands"].items()),
        [Mark(glossary.GATEWAY, "gateway"), bold("Lunar Gateway"), *(pieces.astronauts(data["gateway"]) or _NONE)],
        [Mark(glossary.PANELS, "panels"), bold("Solar Panels"), f"{len(panels)} left{next_panel}"],
    ]
    for leader in data["leaders_offered"]:
        lines.append([Mark(_LEADER, f"leader {leader['name']}"), bold(f"Leader {leader['name']}:"), leader["text"]])
    for shuttle in data["shuttles_offered"]:
        load = [*pieces.astronauts(shuttle["astronauts"]), *pieces.goods(shuttle["cargo"])]
        lines.append(
            [Mark(glossary.SHUTTLE, f"shuttle {shuttle['number']}"), bold(f"Shuttle {shuttle['number']}"), *load]
        )
    return lines


def _command(name: str, costs: list[int], version: int) -> Paragraph:
    return [Mark(glossary.command(name, version), f"command {name}"), name, *(_prices(costs) or [faint("full")])]


def _prices(costs: list[int]) -> list[Part]:
    return [Chip(str(cost), PAPER, round=True) for cost in costs]


def price(board: dict[str, Any]) -> str:
    cost = "a project costs {credits} Credits, needs {requirement} Energy on the track, and uses up {consumption}"
    return singulars(cost.format(**board["price"]), ["Credits"])


def corporation(board: dict[str, Any]) -> list[Paragraph]:
    goals: list[Part] = []
    name, counted = board["name"], board["goals_count"]
    for level, goal in enumerate(board["goals"]):
        slots = [*map(seat_chip, goal["claimed_by"]), *[pieces.FREE] * goal["free_slots"]]
        tip = f"Counting each {counted}, it needs {goal['needs']}. It pays {goal['vp']} VP and the Reputation bonus."
        goals += [Chip(f"{goal['vp']} VP at {goal['needs']}", HIGHLIGHT, tip=tip, spot=f"goal {name} {level}"), *slots]
    tokens: list[Part] = [pieces.TOKENS[good]._replace(tip=good) for good in board["tokens"]]
    deck = faint(f"· {board['deck_size']} in the project deck")
    lines: list[Paragraph] = [
        [Mark(_TOKENS, f"tokens {name}"), faint("Tokens"), *(tokens or _NONE), deck],
        [Mark(glossary.GOALS), faint("Goals"), *goals, faint("+ Reputation bonus")],
        [Mark(glossary.GOALS), faint(f"Towards them, 1 for each {counted}:"), *_by_seat(board["progress"])],
    ]
    for card in filter(None, board["offers"]):
        mark = Mark(glossary.PROJECT, f"project {card['name']}")
        lines.append([mark, faint("Project"), bold(f"{card['name']}:"), card["text"]])
    for nth, option in enumerate(board["options"]):
        lines.append([Mark(_ACTION, f"option {name} {nth}"), faint("Action:"), option])
    if "holds_on_rocket" in board:
        lines.append([faint("Holds on this rocket"), *_by_seat(board["holds_on_rocket"])])
    if "strength" in board:
        lines.append([Mark(glossary.ASTEROID), faint("Asteroid"), bold(f"strength {board['strength']}")])
    for module in board.get("modules", []):
        seat = [pieces.ASTRONAUTS[module["seat"]]] if module["crewed"] else [f"with a free {module['seat']}'s seat"]
        lines.append([faint(f"Berth {module['berth']}"), seat_chip(module["owner"]), module["kind"], *seat])
    return lines


def _by_seat(counts: list[int]) -> list[Part]:
    return [seat_chip(seat)._replace(label=f"P{seat}: {count}") for seat, count in enumerate(counts)]


def agency(seat: int, board: dict[str, Any], corporations: list[dict[str, Any]]) -> list[Paragraph]:
    lines: list[Paragraph] = [
        [Mark(glossary.STOCK), faint("Stock"), *(pieces.goods(board["stock"]) or _NONE)],
        [
            Mark("One for each turn left in this round"),
            faint("To deploy"),
            *(pieces.astronauts(board["to_deploy"]) or _NONE),
        ],
    ]
    if board["unhoused"]:
        lines.append([Mark(glossary.BASE), faint("To house"), *pieces.astronauts(board["unhoused"])])
    for place in board["base"]:
        if place["slots"]:
            housed = [*pieces.astronauts(place["astronauts"]), *[pieces.TOURIST] * place["tourists"]]
            name = f"{place['built']} {place['place'].title()}s" if place["built"] > 1 else place["place"].title()
            kind = place["place"].split()[-1].title()
            use = "One astronaut may wait here, and earns nothing." if kind == "Slot" else glossary.structure(kind)
            mark = Mark(f"{use}\n{glossary.BASE}", f"base {seat} {place['place']}")
            lines.append([mark, name, *housed, *[pieces.FREE] * (place["slots"] - len(housed))])
    if leader := board["leader"]:
        lines.append([Mark(_LEADER, f"leader of {seat}"), faint("Leader"), bold(f"{leader['name']}:"), leader["text"]])
    for card in board["projects"]:
        mark = Mark("A funded project. Its VP count at the end.", f"project {card['name']}")
        lines.append([mark, bold(f"{card['name']}:"), card["text"], *([faint("(used)")] if card["rotated"] else [])])
    if board["technologies"]:
        texts = [option for each in corporations for option in each["options"]]
        tips = {name: next(each for each in texts if each.startswith(f"{name}:")) for name in board["technologies"]}
        lines.append([faint("Technologies"), *(Chip(name, PAPER, tip=tip) for name, tip in tips.items())])
    return lines
