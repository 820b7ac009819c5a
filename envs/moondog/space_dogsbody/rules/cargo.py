"""Holds, beds and cabins, and discarding until everything fits."""

from moondog.kit import Array, UInt8, allow, allow_each, count_bits, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import JOBS, NONE, RESOURCES
from moondog.space_dogsbody.model.state import Job, Phase, Ship, Site, State, Stowage, own_ship
from moondog.space_dogsbody.model.terms import Upgrade
from moondog.space_dogsbody.rules.supply import discard_card

BUILT_IN_HOLDS = 3
HOLDS_PER_CARGO_BAY = 2


@rule
def resources_aboard(ship: Ship) -> int:
    """The kinds, as bits."""
    kinds = 0
    for resource in range(RESOURCES):
        kinds |= (ship.resources[resource] > 0) << resource
    return kinds


@rule
def resources_lying(site: Site) -> int:
    """The kinds, as bits."""
    kinds = 0
    for resource in range(RESOURCES):
        kinds |= (site.resources[resource] > 0) << resource
    return kinds


@rule
def jobs_in(ship: Ship, stowage: int) -> int:
    """As bits."""
    jobs = 0
    for place in range(JOBS):
        jobs |= (ship.jobs[place].stowage == stowage) << place
    return jobs


@rule
def holds(ship: Ship) -> int:
    return BUILT_IN_HOLDS + HOLDS_PER_CARGO_BAY * ship.upgrades[Upgrade.CARGO_BAY]


@rule
def free_holds(ship: Ship) -> int:
    """Negative while the ship is overfull, as are `free_beds` and `free_cabins`."""
    free = holds(ship)
    for count in ship.resources:
        free -= count
    for job in ship.jobs:
        free -= job.stowage == Stowage.HOLD or job.stowage == Stowage.BED
    return free


@rule
def free_beds(ship: Ship) -> int:
    return ship.upgrades[Upgrade.SPARE_BED] - count_bits(jobs_in(ship, Stowage.BED))


@rule
def free_cabins(ship: Ship) -> int:
    return ship.upgrades[Upgrade.LUXURY_CABIN] - count_bits(jobs_in(ship, Stowage.CABIN))


@rule
def stow(state: State) -> None:
    """Asks for discards until everything fits, then goes on with `turn.resume`."""
    ship = own_ship(state)
    if free_holds(ship) < 0 or free_beds(ship) < 0 or free_cabins(ship) < 0:
        state.phase = Phase.DISCARD
    else:
        state.phase = state.turn.resume
        state.turn.refitting = False


@rule
def take_on_board(state: State, resume: int) -> None:
    """Follows every gain of a tile, Package or Passenger."""
    state.turn.must_take = False
    state.turn.resume = resume
    stow(state)


@rule
def gain_resource(state: State, resource: int, resume: int) -> None:
    own_ship(state).resources[resource] += 1
    take_on_board(state, resume)


@rule
def offer_to_make_room(state: State) -> None:
    """The rules let a player empty a hold before any gain. With full holds the discard comes anyway."""
    ship = own_ship(state)
    if 0 < free_holds(ship) < holds(ship):
        allow(state, Action.MAKE_ROOM)


@rule
def make_room(state: State) -> None:
    state.turn.resume = state.phase
    state.turn.must_take = True
    state.phase = Phase.MAKE_ROOM


@rule
def list_hold_contents(state: State) -> None:
    ship = own_ship(state)
    allow_each(state, Action.DISCARD_RESOURCE, resources_aboard(ship))
    allow_each(state, Action.DISCARD_JOB, jobs_in(ship, Stowage.HOLD) | jobs_in(ship, Stowage.BED))


@rule
def list_discards(state: State) -> None:
    """Passengers without a berth come first, since one that leaves a bed also frees a hold."""
    ship = own_ship(state)
    if free_beds(ship) < 0:
        homeless, vacancy = jobs_in(ship, Stowage.BED), free_cabins(ship) > 0
    elif free_cabins(ship) < 0:
        homeless, vacancy = jobs_in(ship, Stowage.CABIN), free_beds(ship) > 0
    else:
        list_hold_contents(state)
        return
    allow_each(state, Action.DISCARD_JOB, homeless)
    if vacancy and state.turn.refitting:
        allow_each(state, Action.REHOUSE, homeless)


@rule
def discard_resource(state: State, resource: int) -> None:
    own_ship(state).resources[resource] -= 1
    stow(state)


@rule
def give_up(state: State, job: Job) -> None:
    """The card is discarded, and its Package or Passenger leaves with it."""
    discard_card(state, job.card)
    job.card, job.fee, job.stowage = NONE, 0, Stowage.NOWHERE


@rule
def discard_job(state: State, place: int) -> None:
    give_up(state, own_ship(state).jobs[place])
    stow(state)


@rule
def rehouse(state: State, place: int) -> None:
    job = own_ship(state).jobs[place]
    job.stowage = Stowage.CABIN if job.stowage == Stowage.BED else Stowage.BED
    stow(state)


@rule
def carries(ship: Ship, tiles: Array[UInt8]) -> bool:
    for resource in range(RESOURCES):
        if ship.resources[resource] < tiles[resource]:
            return False
    return True
