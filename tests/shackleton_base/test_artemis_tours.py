from functools import partial

import pytest

from tests.shackleton_base import corporate
from tests.shackleton_base.corporate import effect, final_scoring, goals_on_offer, token_gives

NAME = "artemis_tours"
position, acting = partial(corporate.with_corporation, NAME), partial(corporate.taking_actions, NAME)


def hosting(tourists, sector=1):
    return {"structures": {sector: "headquarters"}, "tourists": {"headquarters": tourists}}


def test_the_token_gives_a_booking():
    assert token_gives(NAME, "booking") == {"bookings": 1}


def test_housing_a_tourist_takes_a_booking_and_one_energy():
    table = acting(structures={1: "dome"}, bookings=1)
    assert effect(table, "house tourist in dome") == {"bookings": -1, "energy": -1, "vp": 2}


@pytest.mark.parametrize(("bookings", "energy"), [(0, 6), (1, 0)], ids=["no booking", "no energy"])
def test_no_tourist_comes_unless_both_can_be_paid(bookings, energy):
    assert not acting(structures={1: "dome"}, bookings=bookings, energy=energy).offered("house tourist")


def test_a_tourist_needs_a_vacant_slot_in_a_structure_and_cannot_wait():
    table = acting(structures={1: "dome", 2: "workshop"}, housed={"dome": ["engineer"]}, bookings=3)
    assert table.offered("house tourist") == {"house tourist in workshop"}
    table.play("house tourist in workshop", "house tourist in workshop")
    assert table.offered("house tourist", "done") == {"done"}


def test_a_tourist_keeps_its_slot_when_astronauts_are_retrieved():
    table = position(structures={1: "dome"}, tourists={"dome": 1}, crater={1: "engineer", 16: "engineer"})
    table.maintenance().decline()
    assert table.housed() == {"waiting slot": ["engineer"]}
    assert table.gateway == ["engineer"]


def test_in_maintenance_each_tourist_pays_a_fare_and_earns_no_astronauts_income():
    table = position(**hosting(3), rivals=[hosting(2, sector=2)]).maintenance().decline()
    assert [table.stock(0), table.stock(1)] == [{"credits": 3 * 2 - 4}, {}]  # less the Headquarters' upkeep
    assert [table.vp(0), table.vp(1)] == [3, 2]
    assert table.reputation() == 0


@pytest.mark.parametrize(("tourists", "vp"), [(0, []), (1, [3]), (2, [3, 6]), (3, [3, 6]), (4, [3, 6, 10])])
def test_goals_count_tourists(tourists, vp):
    assert goals_on_offer(position(**hosting(tourists)), NAME) == vp


@pytest.mark.parametrize(
    ("tourists", "vp"),
    [
        pytest.param([1, 4, 2, 3], [0, 8, 2, 4], id="by rank"),
        pytest.param([2, 2, 1], [6, 6, 2], id="a tie shares the prizes of its places"),
        pytest.param([2, 2, 2], [4, 4, 4], id="shares are rounded down"),
        pytest.param([3, 1, 1], [8, 3, 3], id="a tie for second place"),
        pytest.param([1, 0], [8, 0], id="no tourists win nothing"),
    ],
)
def test_final_scoring_ranks_tourists(tourists, vp):
    own, *rivals = (hosting(count, sector) for sector, count in enumerate(tourists, start=1))
    assert final_scoring(NAME, **own, rivals=rivals) == vp
