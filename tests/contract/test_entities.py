"""Each entity's features and actions are those that their names say."""

import dataclasses
import re

import numpy as np
import pytest

import moondog
from moondog import kit
from tests.support.games import VERSIONS, load


def names_of(game, kind, number):
    entities = game.entities[kind]
    features = [game.observation_names[index] for index in entities.features[number]]
    return features, [game.action_names[action] for action in entities.actions[number]]


@pytest.mark.parametrize("id", VERSIONS)
def test_a_column_is_the_same_fact_and_no_action_has_two_targets(id):
    game = load(id)
    for kind, entities in game.entities.items():
        facts = {
            tuple(re.sub(r"\[\d+\]|rivals\[\d\]\.|north|east|south|west", "", name) for name in names)
            for names, _ in (names_of(game, kind, number) for number in range(len(entities)))
        }
        assert len(facts) == 1, kind
        assert len({tuple(row) for row in entities.features}) == len(entities)
        for other, is_linked in entities.links.items():
            assert is_linked.shape == (len(entities), len(game.entities[other]))
        assert not entities.features.flags.writeable
    aimed = np.concatenate([entities.actions.ravel() for entities in game.entities.values()])
    assert len(set(aimed)) == len(aimed)


@pytest.mark.parametrize(
    ("name", "kind", "number", "feature", "actions"),
    [
        ("shackleton_base", "sectors", 17, "sheets.threatened[17]", "sector 18"),
        ("shackleton_base", "corners", 3, "corners[3][0]", "corner 4"),
        ("shackleton_base", "slots", 6, "slots[6].fee", r"(\w+ to slot 7,?){3}"),
        ("shackleton_base", "offers", 3, "boards[1].offers[1].vp", "fund board 2 offer 2"),
        ("shackleton_base", "goals", 5, "boards[1].goals[2].vp", "claim board 2 goal 3"),
        ("shackleton_base", "berths", 1, "sheets.berths[1].owner", "move to berth 2,crew berth 2"),
        ("space_dogsbody", "ships", 2, "rivals[1].ship.cash", ""),
        ("space_dogsbody", "rivals", 1, "rivals[1].place.east", r"(steal from rival 2: \w+,?){6}"),
        ("space_dogsbody", "spaces", 1, "places.bank.east", "move east,boost east,raider east"),
        ("space_dogsbody", "offers", 1, "here.offers[1].card.fee", "collect offer 2"),
        ("space_dogsbody", "missions", 2, "ship.missions[2].in_cabin", r"(\w+ mission 3,?){3}"),
        ("space_dogsbody", "resources", 4, "here.resources[4]", r"mine (\w+)(,\w+ \1){5}"),
        ("space_dogsbody", "upgrades", 7, "ship.upgrades[7]", r"install (.+),sacrifice \1"),
    ],
)
def test_an_entity_has_its_own_features_and_actions(name, kind, number, feature, actions):
    features, found = names_of(load(name), kind, number)
    assert feature in features
    assert re.fullmatch(actions, ",".join(found))


def test_the_links_of_the_crater_follow_its_geometry():
    entities = load("shackleton_base").entities
    corners, neighbours = entities["sectors"].links["corners"], entities["sectors"].links["sectors"]
    assert (entities["corners"].links["sectors"] == corners.T).all()
    assert sorted(corners.sum(0)) == [2] * 6 + [3] * 18  # the six inner corners touch the centre, which is no sector
    assert (neighbours == ((corners @ corners.T) & ~np.eye(18, dtype=bool))).all()
    rows = entities["slots"].links["sectors"]
    assert (rows.sum(0) == 6).all()  # three rows cross each sector, with a slot at both ends of each


def test_an_outside_game_declares_its_own_or_has_none(register):
    pig = register()
    assert moondog.load("pig").entities == {}
    banks = [kit.Entity(["own_bank"], [1], {"banks": [1]}), kit.Entity(["rival*"], [0])]
    found = moondog.Game(dataclasses.replace(pig, entities={"banks": banks}), {}).entities["banks"]
    assert (found.features.tolist(), found.actions.tolist()) == ([[0], [1]], [[1], [0]])
    assert found.links["banks"].tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([], "at least one"),
        ([kit.Entity(["own"])], "nothing named 'own'"),
        ([kit.Entity("own_bank")], "a list of names"),
        ([kit.Entity(["own_bank"]), kit.Entity(["*_bank"])], "as many features, but number 0 has 1 and 1 has 2"),
        ([kit.Entity(["own_bank"], [2])], "an action must be"),
        ([kit.Entity(["own_bank"], links={"dice": [0]})], "linked kind 'dice'"),
        ([kit.Entity(["own_bank"], links={"banks": [1]})], "a link to banks must be"),
    ],
)
def test_the_check_names_a_declaration_that_does_not_fit(register, members, message):
    with pytest.raises(ValueError, match=f"the entities 'banks' of pig-v0: .*{message}"):
        kit.check_game(dataclasses.replace(register(), entities={"banks": members}), games=1)
