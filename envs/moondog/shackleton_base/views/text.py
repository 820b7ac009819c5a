"""A position as text, made from its `to_dict`."""

from typing import Any

from moondog.kit import amounts, outcome
from moondog.shackleton_base.model.counts import ROUNDS
from moondog.shackleton_base.model.crater import SECTOR_POINTS

_CELL = 13
_QUESTIONS = {
    "main action": "deploy an astronaut",
    "leader": "choose a leader",
    "first dome": "place the first Dome",
    "shuttle": "choose a Shuttle",
    "build": "choose a structure",
    "payment": "pay for the {about}",
    "site": "choose a sector for the {about}",
    "fund": "choose a project",
    "corner": "place the token of {about}",
    "greenhouse": "choose a sector for the greenhouse",
    "module": "choose a structure for {about}",
    "sample": "choose a sample",
    "token around": "activate a token of {about}",
    "token of": "activate a token of {about}",
    "token anywhere": "activate any token",
    "engineer bonus": "take the Engineer's bonus in {about}",
    "recruit": "house an astronaut from the Gateway",
    "gateway recruit": "house an astronaut from the Gateway",
    "house": "house an astronaut",
    "corporation action": "take a Corporation action ({about})",
    "move in": "move astronauts into the new {about}",
    "leader ability": "use the leader's ability, or not",
    "last panel": "build a Solar Panel or buy Energy before the command ends, or not",
    "goals": "claim a goal, or not",
    "feed": "feed an astronaut, or not",
    "crew": "crew a module, or not",
    "lift": "pick up housed astronauts to house them elsewhere, or not",
}


def to_text(data: dict[str, Any]) -> str:
    lines = [f"{title(data)}. {status(data)}", *_crater(data), *_main_board(data)]
    for number, board in enumerate(data["corporations"], start=1):
        lines += _corporation(number, board)
    for seat in data["turn_order"]:
        lines += _agency(seat, data["agencies"][seat])
    return "\n".join(lines)


def _crew(astronauts: dict[str, int]) -> str:
    return amounts({name + "s" * (count > 1): count for name, count in astronauts.items()})


def shuttle_text(shuttle: dict[str, Any]) -> str:
    return f"Shuttle {shuttle['number']}: {_crew(shuttle['astronauts'])}; {amounts(shuttle['cargo'])}"


def title(data: dict[str, Any]) -> str:
    return f"Shackleton Base, round {data['round']} of {ROUNDS}" if data["round"] else "Shackleton Base, setup"


def status(data: dict[str, Any]) -> str:
    if data["is_over"]:
        return outcome(data)
    decision = data["decision"]
    return f"Player {data['current_player']} to {_QUESTIONS[decision['step']].format(about=decision['about'])}."


def _mark(owner: int | str) -> str:
    return "n" if owner == "neutral" else str(owner)


def _claimant(owner: int | str | None) -> str:
    return f"P{owner}" if isinstance(owner, int) else owner or "nobody"


def _crater(data: dict[str, Any]) -> list[str]:
    """Each hex takes two lines, and each column sits half a hex from the next."""
    grid = [[""] * 5 for _ in range(10)]
    grid[4][2], grid[5][2] = "centre", f"{data['centre_panels']} panel(s)"
    for sector, point in zip(data["sectors"], SECTOR_POINTS, strict=True):
        line, column = round(4 - 2 * point.imag), round(2 + point.real / 0.866)
        pieces = [f"{each['kind'][0]}{_mark(each['owner'])}" for each in sector["structures"]]
        pieces += [] if sector["greenhouse"] is None else [f"G{sector['greenhouse']}"]
        ore = "Ti" if sector["ore"] == "Titanium" else "RE"
        grid[line][column] = f"[{sector['sector']} {ore}{'*' if sector['powered'] else ''}]"
        grid[line + 1][column] = " ".join(pieces)
    legend = "(* powered; Dome, Workshop, Laboratory, Headquarters and Greenhouse by initial and owner)"
    return ["".join(cell.center(_CELL) for cell in line).rstrip() for line in grid] + [legend]


def _main_board(data: dict[str, Any]) -> list[str]:
    tokens = [f"{token['good']} at {'/'.join(map(str, token['sectors']))}" for token in data["tokens"]]
    taken = [
        f"{slot['astronaut']} in {slot['slot']} ({_claimant(slot['retriever'])})"
        for slot in data["slots"]
        if slot["astronaut"]
    ]
    next_panel = f", the next giving {data['panels_left'][0]}" if data["panels_left"] else ""
    commands = [f"{name} {' '.join(map(str, costs)) or 'full'}" for name, costs in data["commands"].items()]
    return [
        f"Tokens, by sectors: {', '.join(tokens)}",
        f"Crater slots: {', '.join(taken) or 'all free'}",
        f"Energy {data['energy']}; {len(data['panels_left'])} panels left{next_panel}",
        f"Command slots cost: {'; '.join(commands)}",
        f"Gateway: {_crew(data['gateway'])}",
        *(f"Leader {leader['name']}: {leader['text']}" for leader in data["leaders_offered"]),
        *map(shuttle_text, data["shuttles_offered"]),
    ]


def _goal(goal: dict[str, Any]) -> str:
    slots = [*(f"P{seat}" for seat in goal["claimed_by"]), f"{goal['free_slots']} free"]
    return f"{goal['needs']} for {goal['vp']} VP ({', '.join(slots)})"


def _corporation(number: int, board: dict[str, Any]) -> list[str]:
    price = board["price"]
    goals = map(_goal, board["goals"])
    lines = [
        f"Board {number}, {board['name']}: {len(board['tokens'])} tokens; a project costs {price['credits']} Credits, "
        f"needs {price['requirement']} Energy and uses {price['consumption']}",
        *(f"  offer {n}: {card['name']} ({card['text']})" for n, card in enumerate(board["offers"], 1) if card),
        f"  goals, counting each {board['goals_count']}: {', '.join(goals)}; by seat {board['progress']}",
        *(f"  {option}" for option in board["options"]),
    ]
    if "holds_on_rocket" in board:
        lines.append(f"  holds on this rocket, by seat {board['holds_on_rocket']}")
    if "strength" in board:
        lines.append(f"  asteroid: strength {board['strength']}, threatening sectors {board['threatened']}")
    for module in board.get("modules", []):
        seat = "crewed" if module["crewed"] else f"{module['seat']}'s seat free"
        lines.append(f"  berth {module['berth']}: Player {module['owner']}'s {module['kind']}, {seat}")
    return lines


def _agency(seat: int, agency: dict[str, Any]) -> list[str]:
    leader = [f"  {agency['leader']['name']}: {agency['leader']['text']}"] if agency["leader"] else []
    unhoused = f"; to house: {_crew(agency['unhoused'])}" if agency["unhoused"] else ""
    lines = [
        f"Player {seat}: {agency['vp']} VP, {agency['reputation']} Reputation, upkeep {agency['upkeep']}",
        *leader,
        f"  stock: {amounts(agency['stock'])}",
        f"  to deploy: {_crew(agency['to_deploy'])}{unhoused}",
    ]
    for place in agency["base"]:
        if place["slots"]:
            occupants = place["astronauts"] | ({"Tourist": place["tourists"]} if place["tourists"] else {})
            lines.append(f"  {place['built']} {place['place']}, {place['slots']} slot(s): {_crew(occupants)}")
    for card in agency["projects"]:
        lines.append(f"  {card['name']} ({card['text']}){', used' if card['rotated'] else ''}")
    return lines + ([f"  technologies: {', '.join(agency['technologies'])}"] if agency["technologies"] else [])
