import pytest

from tests.shackleton_base.positions import position

LABORATORIES = {"top laboratory": "engineer", "central laboratory": "technician", "bottom laboratory": "scientist"}


@pytest.mark.parametrize(("round", "over"), [(1, False), (2, False), (3, True)])
def test_the_game_ends_after_the_third_maintenance(round, over):
    assert position(round=round).maintenance().state.is_over == over


def test_funded_projects_score_their_vp():
    assert position(projects=["Survey Blast", "Concierge"]).score().vp() == 5 + 4


@pytest.mark.parametrize("laboratory", LABORATORIES)
@pytest.mark.parametrize(("count", "vp"), [(0, 0), (1, 2), (2, 5), (3, 10)])
def test_a_laboratory_scores_2_5_or_10_vp_for_astronauts_of_its_type(laboratory, count, vp):
    other = "scientist" if laboratory == "top laboratory" else "engineer"
    housed = {laboratory: [LABORATORIES[laboratory]] * count + [other] * (3 - count)}
    assert position(structures={1: laboratory}, housed=housed).score().vp() == vp


def test_each_laboratory_scores_on_its_own():
    housed = {laboratory: [astronaut] for laboratory, astronaut in LABORATORIES.items()}
    assert position(structures=dict(enumerate(LABORATORIES, 1)), housed=housed).score().vp() == 3 * 2


def test_reputation_scores_its_level():
    assert position(reputation=11, vp=7).score().vp() == 18


def test_reputation_is_scored_after_the_last_upkeep():
    assert position(reputation=5).finish().vp() == 5 - 2


def test_credits_ore_and_structures_score_nothing():
    assert position(credits=30, titanium=9, rare_earth=9, structures={1: "headquarters"}).score().vp() == 0


def test_the_breakdown_gives_each_source():
    base = {"structures": {1: "dome", 2: "top laboratory"}, "housed": {"top laboratory": ["engineer"] * 2}}
    table = position(projects=["Concierge"], holds_filled=1, reputation=3, vp=4, **base).score()
    breakdown = table.state.to_dict()["agencies"][0]["vp_breakdown"]
    assert {source: vp for source, vp in breakdown.items() if vp} == {
        "domes": 4,
        "laboratories": 5,
        "reputation": 3,
        "Artemis Tours: projects": 4,
        "Moon Mining: final scoring": 8,
    }
    assert table.vp() == 24


def test_the_most_vp_wins():
    assert list(position(vp=10, rivals=[{"reputation": 9}]).score().state.returns()) == [1, -1]


def test_a_tie_goes_to_the_most_reputation():
    assert list(position(vp=10, rivals=[{"vp": 9, "reputation": 1}]).score().state.returns()) == [-1, 1]


def test_players_who_are_still_tied_share_the_victory():
    assert list(position(vp=10, rivals=[{"vp": 9}, {"vp": 10}]).score().state.returns()) == [0.5, -1, 0.5]
