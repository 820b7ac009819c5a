"""Astronauts, goods and owners, as they appear on the crater and in running text."""

from collections.abc import Mapping

from moondog.kit.drawing import PAPER, Chip, Part, seat_chip
from moondog.shackleton_base.views import glossary

ASTRONAUTS = {
    name: Chip(name[0], fill, round=True, tip=glossary.astronaut(name))
    for name, fill in (("Engineer", "#f7e77a"), ("Technician", "#f6b9a8"), ("Scientist", "#b3d9f5"))
}
TOURIST = Chip("To", "#e4d3f0", round=True, tip="A tourist, who pays a fare in each Maintenance")
FREE = Chip("", PAPER, round=True, tip="A free slot")
ORES = {"Titanium": Chip("Ti", "#d3d8de", tip="Titanium"), "Rare Earth": Chip("RE", "#e6c79c", tip="Rare Earth")}
TOKENS = {
    "Bookings": Chip("Bk", "#e4d3f0"),
    "Helium-3": Chip("He", "#ffd9a0"),
    "Ice Samples": Chip("Ic", "#c9eef2"),
    "Rock Samples": Chip("Rk", "#c9eef2"),
    "Dust Samples": Chip("Du", "#c9eef2"),
    "Plants": Chip("Pl", "#c4e8b0"),
    "Defence Steps": Chip("Df", "#c5cdf5"),
    "Robots": Chip("Rb", "#f3f0a8"),
    "Crates": Chip("Cr", "#f7c6d4"),
}


def owner(colour: int | str, first_seat: int = 0) -> Chip:
    return seat_chip(colour, first_seat) if isinstance(colour, int) else Chip("N", "#6b7280", PAPER, round=True)


def whose(colour: int | str) -> str:
    return f"Player {colour}" if isinstance(colour, int) else "the neutral colour"


def astronauts(counts: Mapping[str, int]) -> list[Part]:
    return [ASTRONAUTS[name] for name, count in counts.items() for _ in range(count)]


def goods(counts: Mapping[str, int]) -> list[Part]:
    fills = {name: chip.fill for name, chip in (ORES | TOKENS).items()}
    return [Chip(f"{name}: {count}", fills.get(name, PAPER)) for name, count in counts.items()]
