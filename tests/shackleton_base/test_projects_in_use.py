"""Each project's ability, measured against the same play without the card."""

import functools

import pytest

from moondog.shackleton_base.model.counts import PROJECTS
from moondog.shackleton_base.model.terms import Corporation, When
from tests.shackleton_base.corporate import difference, effect, holdings, taking_actions, with_corporation

HOTEL = {"structures": {1: "headquarters"}, "tourists": {"headquarters": 3}}
STAFFED = {
    "structures": {1: "dome", 2: "dome", 3: "dome", 4: "dome", 5: "workshop", 6: "workshop"},
    "housed": {"dome": ["engineer", "scientist"], "workshop": ["engineer"] * 2, "waiting slot": ["scientist"]},
}


def plays(*actions):
    return lambda table: table.play(*actions)


def maintains(table):
    return table.maintenance().decline()


def funds(table):
    return table.play("engineer to fund", "fund board 1 offer 1")


def at_crater(astronaut):
    return {"structures": {1: "dome", 4: "dome"}}, plays(f"{astronaut} to slot 1")


def board_action(action, **setup):
    return setup, plays("engineer to corporate", action)


INCOME = {}, maintains
BUILDING = {"titanium": 1, "powered": [1]}, plays("technician to build")
PANEL = {"rare_earth": 1}, plays("engineer to corporate", "build panel")
GATEWAY = {}, plays("engineer to gateway")
SAMPLES = {"ice_samples": 3, "rock_samples": 3, "dust_samples": 3}

# Name: the position and the play that set it off, and what it adds.
STANDING = {
    "Travel Bureau": (INCOME, {"bookings": 1}),
    "Souvenir Shop": ((HOTEL, maintains), {"credits": 3}),
    "Crater Safari": (at_crater("technician"), {"bookings": 1}),
    "Concierge": (board_action("house tourist in headquarters", bookings=1, **HOTEL), {"energy": 1, "reputation": 1}),
    "Regolith Kiln": (INCOME, {"helium": 1}),
    "Tailings Sieve": (at_crater("engineer"), {"helium": 1}),
    "Bucket Wheel": (INCOME, {"titanium": 1, "rare_earth": 1}),
    "Freight Rebate": (board_action("fill hold", helium=1, titanium=1), {"credits": 2}),
    "Cryo Drill": (INCOME, {"ice_samples": 1}),
    "Geologist's Kit": (at_crater("engineer"), {"rock_samples": 1}),
    "Dust Collector": (PANEL, {"dust_samples": 1}),
    "Peer Review": (board_action("hand in contract 1", **SAMPLES), {"reputation": 1}),
    "Research Grant": (({}, funds), {"credits": 2}),
    "Algae Vats": (INCOME, {"plants": 1}),
    "Window Boxes": (BUILDING, {"plants": 1}),
    "Closed Loop": (({"structures": {1: "headquarters"}}, maintains), {"credits": 3}),
    "Fresh Salad": (GATEWAY, {"plants": 1}),
    "Radar Array": (INCOME, {"defence_steps": 2}),
    "Spotter Network": (at_crater("scientist"), {"defence_steps": 2}),
    "Capacitor Bank": (PANEL, {"vp": 1}),
    "Civil Defence Fund": (board_action("contribute titanium", titanium=1), {"credits": 2}),
    "Assembly Line": (INCOME, {"robots": 1}),
    "Spare Parts": (({}, funds), {"robots": 1}),
    "Dispatch Computer": (({"commands_used": {"corporate": 3}}, plays("engineer to corporate")), {"credits": 1}),
    "Patent Office": (board_action("develop technology 1", robots=1, titanium=1), {"vp": 1}),
    "Supply Line": (INCOME, {"crates": 1}),
    "Offcut Salvage": (BUILDING, {"crates": 1}),
    "Launch Coverage": (board_action("move to berth 1", crates=2, structures={1: "dome"}), {"reputation": 2}),
    "Flight School": (GATEWAY, {"vp": 1, "credits": 1}),
}

# Name: which of its corporation's actions it is, what it does, and whether it can be used again in the round.
ACTIONS = {
    "Late Booking Desk": (1, {"credits": -1, "bookings": 1, "energy": 1}, True),
    "Celebrity Visit": (2, {"reputation": 2, "credits": 3}, False),
    "Fusion Pilot": (1, {"helium": -1, "energy": 2, "vp": 3}, True),
    "Deep Shaft": (2, {"titanium": 1, "rare_earth": 1}, False),
    "Sample Exchange": (1, {"credits": -2, "ice_samples": 1, "rock_samples": 1, "dust_samples": 1}, False),
    "Farm Stand": (1, {"plants": -1, "credits": 4, "vp": 1}, True),
    "Grow Lamps": (2, {"energy": -1, "plants": 3}, False),
    "Laser Ablation": (1, {"energy": -1, "defence_steps": 3, "vp": 1}, True),
    "Public Briefing": (2, {"reputation": 3}, False),
    "Scrap Rebuild": (1, {"titanium": -1, "robots": 2}, False),
    "Robot Hire": (2, {"robots": -1, "credits": 3, "vp": 2}, True),
    "Packing Plant": (1, {"titanium": -1, "crates": 2}, True),
}

# Name: the position, and the card's printed VP plus what it counts there.
AT_THE_END = {
    "Five-Star Reviews": (HOTEL, 3 + 2 * 3),
    "Export Licence": ({"holds_filled": 5}, 4 + 5),
    "Lunar Institute": (STAFFED, 3 + 1),
    "Botanical Garden": (STAFFED, 3 + 4),
    "Hardened Shelters": (STAFFED, 4 + 2 * 2),
    "Engineering School": (STAFFED, 3 + 3),
    "Mission Control": ({"projects": ["Cargo Drop", "Survey Blast"]}, 3 + 3),
}


@functools.cache
def corporation_of(name):
    return Corporation(with_corporation("to_mars").names["project"].index(name) // PROJECTS).name.lower()


def added_by(name, setup, play):
    others = setup.get("projects", [])
    without, owning = (
        holdings(play(with_corporation(corporation_of(name), **setup | {"credits": 20, "projects": projects})))
        for projects in (others, [*others, name])
    )
    return difference(without, owning)


@pytest.mark.parametrize("name", STANDING)
def test_standing_ability(name):
    (setup, play), added = STANDING[name]
    assert added_by(name, setup, play) == added


@pytest.mark.parametrize("name", ACTIONS)
def test_corporation_action(name):
    (number, change, repeatable), corporation = ACTIONS[name], corporation_of(name)
    table = taking_actions(corporation, projects=[name], credits=9, titanium=2, helium=2, plants=2, robots=2)
    action = f"use {corporation.replace('_', ' ')} action {number}"
    assert table.offered("use") == {action}
    assert effect(table, action) == change
    assert (action in table.legal) == repeatable


@pytest.mark.parametrize("name", AT_THE_END)
def test_end_game_ability(name):
    setup, vp = AT_THE_END[name]
    assert added_by(name, setup, lambda table: table.score()) == {"vp": vp}


def test_every_project_with_an_ability_is_listed_here():
    table = with_corporation("to_mars")
    cards = zip(table.names["project"], (card for sheet in table.pack.sheets for card in sheet.projects), strict=True)
    assert {name for name, card in cards if card.ability.when != When.NEVER} == {*STANDING, *ACTIONS, *AT_THE_END}
