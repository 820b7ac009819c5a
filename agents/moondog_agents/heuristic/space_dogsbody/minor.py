"""The decisions between and within actions."""

from moondog.engine.native import bits, rule
from moondog.space_dogsbody.actions import CASH, Action
from moondog.space_dogsbody.components import NONE, RESOURCES, UPGRADES, Pack, Upgrade
from moondog.space_dogsbody.rules.cargo import free_beds, free_cabins, resources_aboard
from moondog.space_dogsbody.rules.missions import BED_FARE, CABIN_FARE
from moondog.space_dogsbody.rules.money import TARGET
from moondog.space_dogsbody.rules.raiders import STAY, steps_from
from moondog.space_dogsbody.rules.travel import cash_toll, pirate_demand
from moondog.space_dogsbody.rules.upgrades import lasers
from moondog.space_dogsbody.sector import DISTANCE, EXITS, NEIGHBOUR
from moondog.space_dogsbody.state import JOBS, MAX_MISSIONS, MAX_RAIDERS, Phase, State, own_ship
from moondog_agents.heuristic.ratings import Ratings
from moondog_agents.heuristic.space_dogsbody.holds import loss_of
from moondog_agents.heuristic.space_dogsbody.jobs import job_worth
from moondog_agents.heuristic.space_dogsbody.outlook import WIN, Outlook, has_won
from moondog_agents.heuristic.space_dogsbody.piracy import toll_chance
from moondog_agents.heuristic.space_dogsbody.refits import worth_keeping
from moondog_agents.heuristic.space_dogsbody.styles import Style
from moondog_agents.heuristic.space_dogsbody.trading import sale_gain, tile_gain, winning_sale
from moondog_agents.heuristic.space_dogsbody.turn import WASTE

PREY = 3.0  # a Raider in the space of a ship that can destroy it
PRIVACY = 2.0  # a balance that rivals do not know
READY_CASH = 1.0  # on board, it spares a tile when Raiders come


@rule
def rate_starting_cash(style: Style, ratings: Ratings) -> None:
    ratings.of[Action.KEEP_STARTING_CASH] = READY_CASH
    ratings.of[Action.BANK_STARTING_CASH] = style.thrift


@rule
def rate_reveal(state: State, view: Outlook, ratings: Ratings) -> None:
    # Not `view.total`, which would count this turn's income twice.
    total = own_ship(state).cash + own_ship(state).bank
    ratings.of[Action.CONCEAL] = 0.0
    ratings.of[Action.REVEAL] = -PRIVACY if total < TARGET else WIN if total >= view.best_rival else -WIN


@rule
def _raider_worth(state: State, space: int) -> float:
    """What a Raider on this space does for the decider, and against the rivals."""
    worth = 0.0
    for seat in range(state.players):
        ship = state.ships[seat]
        effect = PREY if lasers(ship) >= 2 else -toll_chance(ship) * max(1, pirate_demand(ship))
        share = 1.0 if seat == state.player else -1.0 / (state.players - 1)
        # The Raider takes one more step for each turn that begins before that ship can move.
        distance, steps = DISTANCE[space][ship.space], (seat - state.player + state.players) % state.players
        worth += share * effect * (1 / (1 + distance) + 1 / (1 + max(0, distance - steps))) / 2
    return worth


@rule
def _best_step(state: State, start: int, other_raider: int) -> int:
    """Where the decider would send a Raider."""
    best, best_worth = start, -WIN
    for step in bits(steps_from(state, start, other_raider)):
        end = start if step == STAY else NEIGHBOUR[start][step]
        if _raider_worth(state, end) > best_worth:
            best, best_worth = end, _raider_worth(state, end)
    return best


@rule
def rate_raider_order(state: State, ratings: Ratings) -> None:
    for raider in range(MAX_RAIDERS):
        leader = _best_step(state, state.raiders[raider], state.raiders[1 - raider])
        follower = _best_step(state, state.raiders[1 - raider], leader)
        ratings.of[Action.RAIDER_FIRST + raider] = _raider_worth(state, leader) + _raider_worth(state, follower)


@rule
def rate_raider_direction(state: State, ratings: Ratings) -> None:
    start = state.raiders[state.turn.pending]
    for direction in bits(EXITS[start]):
        ratings.of[Action.STEER_RAIDER + direction] = _raider_worth(state, NEIGHBOUR[start][direction])


@rule
def rate_tolls(state: State, style: Style, view: Outlook, ratings: Ratings) -> None:
    for resource in bits(resources_aboard(own_ship(state))):
        ratings.of[Action.PAY + resource] = -loss_of(style, view, resource)
    ratings.of[Action.PAY + CASH] = -cash_toll(state)


@rule
def rate_drilling(style: Style, view: Outlook, ratings: Ratings) -> None:
    for resource in range(RESOURCES):
        ratings.of[Action.MINE + resource] = tile_gain(style, view, resource)
    ratings.of[Action.MAKE_ROOM] = -WASTE - view.spare_worth
    ratings.of[Action.DONE] = 0.0


@rule
def rate_further_sales(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    tile = view.tile_at[own_ship(state).space]
    bonus = WIN if has_won(view) else winning_sale(state, pack, view, tile)
    for resource in bits(resources_aboard(own_ship(state))):
        ratings.of[Action.SELL + resource] = bonus + sale_gain(state, pack, style, view, tile, resource)
    ratings.of[Action.DONE] = 0.0


@rule
def rate_sacrifices(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    ship, new = own_ship(state), state.turn.pending
    for upgrade in range(UPGRADES):
        if ship.upgrades[upgrade] > 0:
            loss = worth_keeping(state, pack, style, view, upgrade)
            needs_lasers = new == Upgrade.LASER or new == Upgrade.JOLLY_ROGER
            if upgrade == new or (needs_lasers and (upgrade == Upgrade.LASER or upgrade == Upgrade.DOUBLE_LASER)):
                loss += max(0.0, view.upgrade_gain[new])  # the new one would add nothing
            ratings.of[Action.SACRIFICE + upgrade] = -loss


@rule
def _cabin_gain(view: Outlook, place: int) -> float:
    """Over a bed: a free hold, and a Tourist's higher fare."""
    return view.wage + (place >= MAX_MISSIONS) * (CABIN_FARE - BED_FARE) * view.turns


@rule
def rate_berths(state: State, view: Outlook, ratings: Ratings) -> None:
    ship = own_ship(state)
    ratings.of[Action.BOARD_CABIN] = _cabin_gain(view, state.turn.pending) if free_cabins(ship) > 0 else -WIN
    ratings.of[Action.BOARD_BED] = 0.0 if free_beds(ship) > 0 else -WIN / 2


@rule
def rate_stowage(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    """Discarding, abandoning and rehousing."""
    ship = own_ship(state)
    for resource in bits(resources_aboard(ship)):
        ratings.of[Action.DISCARD_RESOURCE + resource] = -loss_of(style, view, resource)
    for place in range(JOBS):
        if ship.jobs[place].card != NONE:
            ratings.of[Action.DISCARD_JOB + place] = -job_worth(state, pack, style, view, place) - view.wage
            ratings.of[Action.REHOUSE + place] = _cabin_gain(view, place) if state.phase == Phase.MOVE_IN else 0.0
    ratings.of[Action.DONE] = 0.0
