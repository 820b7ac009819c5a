"""What a heuristic, or any other code outside the game, may read of its position and its rules."""
# ruff: noqa: F401

from moondog.space_dogsbody.model.actions import CASH, FAMILY, GOODS, Action
from moondog.space_dogsbody.model.components import (
    JOBS,
    MAX_MISSIONS,
    MAX_OFFERS,
    MAX_RAIDERS,
    NONE,
    RESOURCES,
    TARGET,
    TILES,
    TOURISTS,
    TRACKS,
    UPGRADES,
    Card,
    Pack,
)
from moondog.space_dogsbody.model.sector import ALL_SPACES, DISTANCE, EXITS, NEIGHBOUR, SIDE, SPACES, TOP_CENTRE
from moondog.space_dogsbody.model.state import ACTIONS_PER_TURN, Phase, Ship, Site, State, Stowage, Turn, own_ship
from moondog.space_dogsbody.model.terms import Kind, Mission, Tourist, Track, Upgrade
from moondog.space_dogsbody.rules.cargo import (
    HOLDS_PER_CARGO_BAY,
    carries,
    free_beds,
    free_cabins,
    free_holds,
    holds,
    jobs_in,
    resources_aboard,
    resources_lying,
)
from moondog.space_dogsbody.rules.combat import STOLEN_CASH
from moondog.space_dogsbody.rules.missions import (
    BED_FARE,
    BUSINESS_CARDS_BONUS,
    CABIN_FARE,
    fare,
    free_mission_place,
    payment,
    tip,
)
from moondog.space_dogsbody.rules.money import reputation_reward
from moondog.space_dogsbody.rules.pursuit import space_after, steps_from
from moondog.space_dogsbody.rules.raiders import raider_at
from moondog.space_dogsbody.rules.trade import buying_price, selling_price
from moondog.space_dogsbody.rules.travel import VORTEX_TOLL, cash_toll, pirate_demand
from moondog.space_dogsbody.rules.turn import income_due
from moondog.space_dogsbody.rules.upgrades import (
    ADVERTISING_DEAL_CASH,
    can_build,
    free_slots,
    lasers,
    may_have_another,
    surcharge,
)
