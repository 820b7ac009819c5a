"""A position as a table in a browser shows it, made from its `to_dict`."""

from typing import Any

from moondog.kit import amounts
from moondog.kit.drawing import HIGHLIGHT, PAPER, Canvas, Chip, Mark, Panel, Paragraph, Part, Scene, bold, faint
from moondog.kit.rulebook import joined, sentence
from moondog.shackleton_base.model.counts import MAX_ENERGY
from moondog.shackleton_base.views import glossary, text
from moondog.shackleton_base.views.picture import boards
from moondog.shackleton_base.views.picture.crater import NUMBERS, draw_crater

_WIDTH, _HEIGHT = 640, 700


def to_scene(data: dict[str, Any]) -> Scene:
    canvas = Canvas(_WIDTH, _HEIGHT, "The crater", pointable=True)
    draw_crater(canvas, complex(_WIDTH, _HEIGHT) / 2, data)
    marks = faint(f"of {MAX_ENERGY}, with marks at {joined(data['reputation_marks'])}")
    energy: Paragraph = [Mark(glossary.ENERGY, "energy"), bold("Energy"), Chip(str(data["energy"]), HIGHLIGHT), marks]
    panels = [
        *(_agency(seat, agency, data) for seat, agency in enumerate(data["agencies"])),
        Panel("Main board", [energy, *boards.main_board(data)], f"Energy {data['energy']}"),
        *map(_corporation, data["corporations"]),
        Panel("Reading the crater", [[NUMBERS]]),
    ]
    sheet = _score_sheet(data["agencies"]) if data["is_over"] else []
    return Scene(text.title(data), text.status(data), canvas.finish(), panels, sheet)


def _agency(seat: int, agency: dict[str, Any], data: dict[str, Any]) -> Panel:
    track: list[Part] = [
        Mark(glossary.REPUTATION, f"reputation {seat}"),
        faint("Reputation"),
        bold(str(agency["reputation"])),
    ]
    track.append(f"· goal bonus {agency['goal_bonus']} VP")
    for action, space in sorted(data["reputation_actions"].items(), key=lambda each: each[1]):
        tip = f"A corporation action, once a turn, from {space} Reputation on"
        unlocked = agency["reputation"] >= space
        track.append(Chip(action if unlocked else f"at {space}: {action}", HIGHLIGHT if unlocked else PAPER, tip=tip))
    costs: list[Part] = [faint("To build")]
    for kind, cost in agency["costs"].items():
        types = f"\nThe top, central and bottom ones score for: {joined(data['laboratory_types'])}"
        tip = glossary.structure(kind) + types * (kind == "Laboratory")
        price = amounts(cost).replace("Titanium", "Ti").replace("Rare Earth", "RE")
        costs.append(Chip(f"{kind}: {price}", PAPER, tip=tip, spot=f"cost {seat} {kind}"))
    stock, *rest = boards.agency(seat, agency, data["corporations"])
    lines = [[*stock, faint(f"· upkeep {agency['upkeep']}")], *rest, track, costs]
    promised = agency["reputation"] + sum(card["vp"] for card in agency["projects"])
    note = f"{agency['vp']} VP" + f", +{promised} or more at the end" * (promised > 0 and not data["is_over"])
    return Panel(f"Player {seat}", lines, note, glossary.AT_THE_END, seat)


def _corporation(board: dict[str, Any]) -> Panel:
    tip = glossary.corporation(board["name"])
    price: Paragraph = [Mark(tip), faint(sentence(boards.price(board)))]
    return Panel(board["name"], [price, *boards.corporation(board)], tip=tip)


def _score_sheet(agencies: list[dict[str, Any]]) -> list[tuple[str, list[int]]]:
    rows = [(name, [agency["vp_breakdown"][name] for agency in agencies]) for name in agencies[0]["vp_breakdown"]]
    return [(sentence(name), scores) for name, scores in rows if any(scores)]
