"""What a choice says that it costs and yields is what the step then does."""

import random
import re
from collections import Counter

import pytest

from tests.support.games import VERSIONS, play, short

# These are owed to the player, who then has a decision about each. They are no holdings yet.
COMING = ("Activation", "Astronaut")


def holdings(state, seat):
    """From the data that every view shows, and not from the game's own `changes`."""
    data = state.to_dict(seat)
    if "ships" in data:
        ship = data["ships"][seat]
        held = Counter({"$": ship["cash"], "$ in the bank": ship["bank"], "holds": ship["holds"]})
        held.update(ship["resources"])
        held.update(ship["upgrades"])
        held.update(f"mission ({card['name']})" for card in ship["missions"])
    else:
        agency = data["agencies"][seat]
        held = Counter(agency["stock"] | {"Energy": data["energy"], "Reputation": agency["reputation"]})
        held.update(VP=int(state.scores()[seat]), upkeep=agency["upkeep"])
    return Counter({name.removesuffix("s"): amount for name, amount in held.items()})


def promised(description):
    """The changes under "Net", and whether it leaves more to chance."""
    net = description.partition(". Net: ")[2]
    found = re.findall(r"([+-])(\$?)(\d+)((?: [^,(]+(?:\([^)]*\))?)?)", net)
    changes = {(dollars + name).strip().removesuffix("s"): int(sign + amount) for sign, dollars, amount, name in found}
    for name, way, amount in re.findall(r"(upkeep|hold)s? (rise|fall)s? by (\d+)", net):
        changes[name] = int(amount) if way == "rise" else -int(amount)
    return {name: amount for name, amount in changes.items() if name not in COMING}, "chance decides" in net


def check_promise(state, action):
    seat = state.current_player
    description = state.describe(action)
    after = state.clone()
    after.step(action)
    change = holdings(after, seat)
    change.subtract(holdings(state, seat))
    if "counting your income" in description:  # the round is over, and with it that upkeep
        del change["upkeep"]
    done = {name: amount for name, amount in change.items() if amount}
    said, is_open = promised(description)
    assert said.items() <= done.items() if is_open else said == done, description
    return description


@pytest.mark.parametrize("name", VERSIONS)
@pytest.mark.parametrize("players", [2, 4])
def test_a_choice_changes_just_what_its_description_says(name, players):
    packs = ["standard"] + [f"generated:{players + nth}" for nth in range(2)] * name.endswith("v1")
    luck = random.Random(players)
    descriptions = []
    for seed, pack in enumerate(packs):
        state = short(name, players=players, content=pack).new_state(seed)
        for action in play(state, seed, care=0.6):
            descriptions += [check_promise(state, each) for each in (action, luck.choice(state.legal_actions()))]
    assert any("Then, with no choice" in each for each in descriptions)
    assert sum("Net: " in each for each in descriptions) > len(descriptions) / 10


@pytest.mark.parametrize("name", VERSIONS)
def test_a_description_and_the_refusals_owe_nothing_to_hidden_facts_or_coming_dice(name):
    state = short(name).new_state(5)
    for number, action in enumerate(play(state, 5, care=0.5)):
        twin = state.determinize(state.current_player, number)
        assert (twin.describe(action), twin.refusals()) == (state.describe(action), state.refusals())
