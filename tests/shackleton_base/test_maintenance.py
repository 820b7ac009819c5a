"""Income, upkeep and the order of the Maintenance phase."""

import pytest

from tests.shackleton_base.positions import position


def maintained(**options):
    return position(**options).maintenance().decline()


def in_a(structure, *astronauts):
    return {"structures": {1: structure}, "housed": {structure: list(astronauts)}}


def test_domes_pay_1_titanium_an_engineer_3_credits_a_technician_and_2_vp_a_scientist():
    housed = {"dome": ["engineer", "technician", "technician", "scientist", "scientist"]}
    table = maintained(structures=dict.fromkeys(range(1, 6), "dome"), housed=housed, credits=5)
    assert (table.stock(), table.vp()) == ({"titanium": 1, "credits": 5 + 6 - 5}, 4)


def test_a_headquarters_pays_1_reputation_an_astronaut():
    assert maintained(credits=9, **in_a("headquarters", "engineer", "technician", "scientist")).reputation() == 3


def test_astronauts_elsewhere_bring_no_income():
    housed = {"workshop": ["technician", "scientist"], "waiting slot": ["engineer"]}
    table = maintained(structures={1: "workshop"}, housed=housed, credits=2)
    assert (table.stock(), table.vp(), table.reputation()) == ({}, 0, 0)


def test_projects_bring_income():
    assert maintained(projects=["Bucket Wheel"]).stock() == {"titanium": 1, "rare_earth": 1}


def test_an_astronaut_just_retrieved_earns_income_in_time_for_the_upkeep():
    table = position(structures={1: "dome"}, crater={1: "technician"}).maintenance().play("house technician in dome")
    assert table.credits == 3 - 1


@pytest.mark.parametrize(
    ("structure", "cost"), [("dome", 1), ("workshop", 2), ("top laboratory", 3), ("headquarters", 4)]
)
def test_a_structure_costs_1_to_4_credits(structure, cost):
    table = position(credits=9, corporations=["artemis_tours", "moon_mining", "to_mars"], structures={1: structure})
    assert table.maintenance().credits == 9 - cost


@pytest.mark.parametrize(("reputation", "cost"), [(0, 0), (1, 1), (4, 1), (5, 2), (8, 2), (9, 3), (12, 3), (13, 4)])
def test_reputation_of_1_5_9_and_13_costs_1_to_4_credits(reputation, cost):
    assert maintained(credits=9, reputation=reputation).credits == 9 - cost


def test_reputation_from_this_income_raises_this_upkeep():
    assert maintained(credits=9, reputation=4, **in_a("headquarters", "engineer")).credits == 9 - 4 - 2


@pytest.mark.parametrize(("engineers", "reputation", "cost"), [(1, 13, 3), (2, 13, 0), (2, 0, 0)])
def test_each_engineer_in_a_workshop_saves_3_credits_of_the_whole_upkeep(engineers, reputation, cost):
    table = maintained(credits=9, reputation=reputation, **in_a("workshop", *["engineer"] * engineers))
    assert table.credits == 9 - cost


def test_each_missing_credit_costs_a_step_of_reputation():
    table = maintained(structures={1: "headquarters"}, credits=2, reputation=5, vp=9)
    assert (table.credits, table.reputation(), table.vp()) == (0, 5 - 4, 9)


def test_below_0_reputation_each_missing_credit_costs_2_vp():
    table = maintained(structures={1: "headquarters"}, credits=1, reputation=1, vp=9)
    assert (table.reputation(), table.vp()) == (0, 9 - 2 * 3)


def test_vp_do_not_go_below_0():
    assert maintained(structures={1: "headquarters"}, vp=3).vp() == 0


def test_the_command_slots_are_cleared_and_their_astronauts_return_to_the_supply():
    table = position(commands_used={"build": 5, "fund": 2}).play("engineer to corporate").maintenance()
    assert (list(table.record.commands_used), table.gateway) == ([0, 0, 0], [])


def test_energy_goods_and_the_gateway_carry_over():
    table = maintained(energy=7, titanium=2, helium=1, gateway=["engineer"])
    assert (table.record.round, table.energy, table.gateway) == (2, 7, ["engineer"])
    assert table.stock() == {"titanium": 2, "helium": 1}


def test_corporations_come_first_from_the_top_then_retrieval_then_income_in_turn_order_then_upkeep():
    table = position(corporations=["moon_mining", "sky_watch"], crater={1: "engineer"})
    table.record.order[:2] = [1, 0]
    story = [(event.kind, event.seat) for event in table.maintenance().events]
    assert story[story.index(("maintenance", None)) + 1 : story.index(("round", None))] == [
        *[("rocket_leaves", None), ("asteroid", None), ("unclaimed", None)],
        *[("income", 1), ("income", 0), ("upkeep", 1), ("upkeep", 0)],
    ]
