"""Version 1 has version 0's invariants, and public balances."""

from tests.space_dogsbody import contract
from tests.space_dogsbody.contract import SHORT, TRUNCATING, VARIANTS, disturb_hidden  # noqa: F401

PLAYTHROUGHS = {
    "random-3-market": {"agent": "random", "seed": 2, "options": {"players": 3, "max_rounds": 20, "market": True}},
    "heuristic-2": {"agent": "heuristic", "seed": 4, "options": {"players": 2}},
    "heuristic-4": {"agent": "heuristic", "seed": 6, "options": {"players": 4}},
}
REVEALING = {"explores", "card_drawn", "card_discarded"}
RARE = {"REHOUSE"}  # it takes a Spare Bed, a Luxury Cabin and a Passenger


def check_invariants(state):
    contract.check_invariants(state)
    assert all(ship.known_bank == ship.bank for ship in state._record.ships), "balances are public"


def hidden_facts(state, player):
    return {name: fact for name, fact in contract.hidden_facts(state, player).items() if name != "rivals' banks"}
