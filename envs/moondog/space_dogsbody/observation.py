"""What a seat observes. The map is shuffled, so places are given as seen from the viewer's ship."""

import math

from moondog.engine.features import few, level, relative_seat
from moondog.engine.header import MAX_PLAYERS, has, seat_after
from moondog.engine.native import bits, count_bits, rule
from moondog.engine.records import Array, Record, sized, table
from moondog.space_dogsbody.components import (
    KINDS,
    MAX_CARDS,
    MAX_OFFERS,
    NONE,
    RESOURCES,
    REWARDS_PER_TRACK,
    TILES,
    TOURISTS,
    TRACKS,
    UPGRADES,
    Kind,
    Mission,
    Pack,
)
from moondog.space_dogsbody.rules import cargo, trade, upgrades
from moondog.space_dogsbody.rules.money import TARGET
from moondog.space_dogsbody.rules.raiders import raider_at
from moondog.space_dogsbody.sector import (
    ALL_SPACES,
    DIRECTIONS,
    DISTANCE,
    NEIGHBOUR,
    SIDE,
    SPACES,
    offset,
)
from moondog.space_dogsbody.state import (
    ACTIONS_PER_TURN,
    MAX_MISSIONS,
    MAX_RAIDERS,
    Phase,
    Ship,
    State,
    Stowage,
    is_face_up,
)

PHASES = len(Phase)
MONEY = 64  # the sum that reads as 1


class Bearing(Record):
    """Where something lies. All zero if there is no such thing, or it is face down."""

    near: float  # 1 / (1 + distance)
    east: float  # 0.625 for one space up to 1 for four, and negative for west
    north: float


class CardView(Record):
    kind: Array[float] = sized(len(Mission))
    fee: float
    falls_by: float
    needs: Array[float] = sized(RESOURCES)
    ready: float  # the viewer carries what it needs
    destination: Bearing


class DecisionView(Record):
    phase: Array[float] = sized(PHASES)
    seat: Array[float] = sized(MAX_PLAYERS)
    pending: Array[float] = sized(UPGRADES)  # the Raider, upgrade, offer or job that it is about
    actions_left: Array[float] = sized(ACTIONS_PER_TURN)
    boosts_left: float
    can_boost: float
    boosting: float
    must_take: float
    refitting: float
    drilling: float
    raider_to_follow: float
    installed: float
    traded: float
    destroyed: float
    explored: float
    warped: float
    began_explored: float


class ProgressView(Record):
    own_seat: Array[float] = sized(MAX_PLAYERS)
    round: float
    rounds_left: float
    market: float
    ending: float
    over: float
    lair_destroyed: float
    lead: float  # over the richest rival, by what is known of their money
    could_end: float  # the viewer has $40 in all


class HeldView(Record):
    card: float
    fee: float
    near: float  # of its destination, to its holder
    in_hold: float
    in_cabin: float


class ShipView(Record):
    place: Bearing
    cash: float
    total: float  # cash and bank; for a rival, the last public balance
    known_bank: float
    deposits: float
    upgrades: Array[float] = sized(UPGRADES)
    free_slots: float
    resources: Array[float] = sized(RESOURCES)
    free_holds: float
    reputation: Array[float] = sized(TRACKS)
    tourists: Array[float] = sized(TOURISTS)  # 0.5 in a bed, 1 in a cabin
    missions: Array[HeldView] = sized(MAX_MISSIONS)


class HereView(Record):
    column: float
    row: float
    kind: Array[float] = sized(KINDS)
    raider: float
    resources: Array[float] = sized(RESOURCES)
    cash: float
    prices: Array[float] = sized(RESOURCES)
    cargo_value: float  # at the Wholesale's fixed prices


class OfferView(Record):
    card: CardView
    tourist: Array[float] = sized(TOURISTS)


class ExitView(Record):
    open: float
    face_down: float
    raider: float
    vortex: float
    resources: float


class NearestView(Record):
    stocked_belt: Bearing
    rich_belt: Bearing  # a stocked one that draws from the red bag
    loot: Bearing
    missions: Bearing
    delivery: Bearing  # of a mission that is ready
    face_down: Bearing


class UpgradeView(Record):
    station: Bearing  # the nearest that offers it
    ready: float  # the share of its cost that the viewer carries


class TileView(Record):
    place: Bearing
    resources: Array[float] = sized(RESOURCES)
    cash: float
    offers: Array[float] = sized(MAX_OFFERS)  # card numbers


class Observation(Record):
    decision: DecisionView
    progress: ProgressView
    ships: Array[ShipView] = sized(MAX_PLAYERS)
    missions: Array[CardView] = sized(MAX_MISSIONS)
    here: HereView
    offers: Array[OfferView] = sized(MAX_OFFERS)
    exits: Array[ExitView] = sized(DIRECTIONS)
    raiders: Array[Bearing] = sized(MAX_RAIDERS)
    nearest: NearestView
    upgrades: Array[UpgradeView] = sized(UPGRADES)
    tiles: Array[TileView] = sized(TILES)
    discards: Array[float] = sized(MAX_CARDS)


def _bearing(start: int, end: int) -> list[float]:
    # The jump at zero makes the way to go stand out, even for a place next door.
    leans = [math.copysign(0.5 + abs(steps) / 8, steps) if steps else 0.0 for steps in offset(start, end)]
    return [1 / (1 + DISTANCE[start][end]), *leans]


_BEARINGS: Array[Array[Array[float]]] = table([[_bearing(a, b) for b in range(SPACES)] for a in range(SPACES)], float)


@rule
def observe(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    ship = state.ships[viewer]
    if not state.over:
        _observe_decision(state, viewer, view.decision)
    _observe_progress(state, pack, viewer, view.progress)
    for steps in range(state.players):
        _observe_ship(state, pack, viewer, seat_after(state, viewer, steps), view.ships[steps])
    for place in range(MAX_MISSIONS):
        if ship.jobs[place].card != NONE:
            _observe_card(state, pack, ship, ship.jobs[place].card, view.missions[place])
            view.missions[place].fee = level(ship.jobs[place].fee, 20)
    _observe_here(state, pack, ship, view)
    _observe_exits(state, pack, ship, view)
    for raider in range(state.raider_count):
        _point(view.raiders[raider], ship.space, state.raiders[raider])
    _observe_tiles(state, pack, ship, view)
    _observe_upgrades(state, pack, ship, view)
    for card in bits(state.discards):
        view.discards[card] = 1.0


@rule
def _heap(amount: int) -> float:
    """For amounts that have no limit: 8 reads as 0.5, and no two read the same."""
    return amount / (amount + 8)


@rule
def _point(bearing: Bearing, start: int, end: int) -> None:
    values = _BEARINGS[start][end]
    bearing.near, bearing.east, bearing.north = values[0], values[1], values[2]


@rule
def _nearest(start: int, spaces: int) -> int:
    """The nearest of a set of spaces that is not empty; of equals, the lowest numbered."""
    best = SPACES << 5
    for space in bits(spaces):
        best = min(best, DISTANCE[start][space] << 5 | space)
    return best & 31


@rule
def _point_to_nearest(bearing: Bearing, start: int, spaces: int) -> None:
    if spaces != 0:
        _point(bearing, start, _nearest(start, spaces))


@rule
def _observe_decision(state: State, viewer: int, view: DecisionView) -> None:
    turn, phase = state.turn, state.phase
    view.phase[phase] = 1.0
    view.seat[relative_seat(state, viewer, state.player)] = 1.0
    match phase:
        case Phase.RAIDER_DIRECTION:
            view.pending[turn.pending] = 1.0
            view.raider_to_follow = count_bits(turn.raiders_moved) + 1 < state.raider_count
        case Phase.SACRIFICE | Phase.ABANDON | Phase.BERTH:
            view.pending[turn.pending] = 1.0
        case Phase.MAKE_ROOM | Phase.DISCARD:
            view.drilling = turn.resume == Phase.DRILL
    for action in range(turn.actions_left):
        view.actions_left[action] = 1.0
    view.boosts_left = level(turn.boosts_left, 2)
    view.can_boost = turn.just_moved and turn.boosts_left > 0
    view.boosting, view.must_take, view.refitting = turn.boosting, turn.must_take, turn.refitting
    view.installed, view.traded, view.destroyed = turn.installed, turn.traded, turn.destroyed
    view.explored, view.warped, view.began_explored = turn.explored, turn.warped, turn.began_explored


@rule
def _observe_progress(state: State, pack: Pack, viewer: int, view: ProgressView) -> None:
    view.own_seat[viewer] = 1.0
    view.round = level(state.round, 32)
    view.rounds_left = level(pack.max_rounds - state.round, 32)
    view.market, view.ending, view.over = pack.market, state.ending, state.over
    view.lair_destroyed = state.lair_destroyed
    richest = 0
    for seat in range(state.players):
        if seat != viewer:
            richest = max(richest, state.ships[seat].cash + state.ships[seat].known_bank)
    view.lead = level(state.scores[viewer] - richest, 32)
    view.could_end = state.scores[viewer] >= TARGET


@rule
def _observe_ship(state: State, pack: Pack, viewer: int, seat: int, view: ShipView) -> None:
    ship = state.ships[seat]
    _point(view.place, state.ships[viewer].space, ship.space)
    view.cash = level(ship.cash, MONEY)
    view.total = level(ship.cash + (ship.bank if seat == viewer else ship.known_bank), MONEY)
    view.known_bank = level(ship.known_bank, MONEY)
    view.deposits = _heap(ship.deposits)
    for upgrade in range(UPGRADES):
        view.upgrades[upgrade] = 0.5 * ship.upgrades[upgrade]
    view.free_slots = 0.25 * upgrades.free_slots(ship)
    for resource in range(RESOURCES):
        view.resources[resource] = few(ship.resources[resource])
    view.free_holds = 0.125 * cargo.free_holds(ship)
    for track in range(TRACKS):
        view.reputation[track] = ship.reputation[track] / pack.highlights[track][REWARDS_PER_TRACK - 1].space
    for tourist in range(TOURISTS):
        job = ship.jobs[MAX_MISSIONS + tourist]
        view.tourists[tourist] = 0.5 * (job.card != NONE) + 0.5 * (job.stowage == Stowage.CABIN)
    for place in range(MAX_MISSIONS):
        job, held = ship.jobs[place], view.missions[place]
        if job.card != NONE:
            held.card, held.fee = level(job.card + 1, MAX_CARDS), level(job.fee, 20)
            held.in_hold = job.stowage == Stowage.HOLD or job.stowage == Stowage.BED
            held.in_cabin = job.stowage == Stowage.CABIN
            destination = pack.cards[job.card].destination
            if is_face_up(state, destination):
                held.near = _BEARINGS[ship.space][state.space_of[destination]][0]


@rule
def _observe_card(state: State, pack: Pack, ship: Ship, number: int, view: CardView) -> None:
    card = pack.cards[number]
    view.kind[card.kind] = 1.0
    view.fee, view.falls_by = level(card.fee, 20), level(card.falls_by, 4)
    for resource in range(RESOURCES):
        view.needs[resource] = few(card.needs[resource])
    view.ready = cargo.carries(ship, card.needs)
    if card.destination != NONE and is_face_up(state, card.destination):
        _point(view.destination, ship.space, state.space_of[card.destination])


@rule
def _observe_here(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    tile, here = state.tile_at[ship.space], view.here
    kind, site = pack.tiles[tile].kind, state.sites[tile]
    here.column, here.row = 0.25 * (ship.space % SIDE), 0.25 * (ship.space // SIDE)
    here.kind[kind] = 1.0
    here.raider = raider_at(state, ship.space)
    here.cash = _heap(site.cash)
    value = 0
    for resource in range(RESOURCES):
        here.resources[resource] = few(site.resources[resource])
        value += ship.resources[resource] * pack.wholesale_prices[resource]
        if kind == Kind.WHOLESALE or kind == Kind.TRADING_POST:
            here.prices[resource] = level(trade.selling_price(state, pack, tile, resource), 8)
    here.cargo_value = level(value, 16)
    for slot in range(MAX_OFFERS):
        if site.offers[slot] != NONE:
            _observe_card(state, pack, ship, site.offers[slot], view.offers[slot].card)
            card = pack.cards[site.offers[slot]]
            view.offers[slot].tourist[card.tourist] = card.kind == Mission.TOURIST


@rule
def _observe_exits(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    for direction in range(DIRECTIONS):
        space, way = NEIGHBOUR[ship.space][direction], view.exits[direction]
        if space != NONE:
            way.open = 1.0
            way.raider = raider_at(state, space)
            if has(state.face_up, space):
                tile = state.tile_at[space]
                way.vortex = pack.tiles[tile].kind == Kind.VORTEX
                way.resources = not has(trade.vendors(pack), tile) and cargo.resources_lying(state.sites[tile]) != 0
            else:
                way.face_down = 1.0


@rule
def _observe_tiles(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    belts = rich_belts = loot = offering = deliveries = 0
    for space in bits(state.face_up):
        tile = state.tile_at[space]
        printed, site, seen = pack.tiles[tile], state.sites[tile], view.tiles[tile]
        _point(seen.place, ship.space, space)
        lying = 0
        for resource in range(RESOURCES):
            lying += site.resources[resource]
            seen.resources[resource] = few(site.resources[resource])
        seen.cash = _heap(site.cash)
        for slot in range(MAX_OFFERS):
            seen.offers[slot] = (site.offers[slot] + 1) * (1.0 / MAX_CARDS)
        stocked_belt = (printed.kind == Kind.ASTEROID_BELT) & (lying > 0)
        belts |= stocked_belt << space
        rich_belts |= (stocked_belt & (printed.red_squares > 0)) << space
        loot |= (trade.can_be_looted(printed.kind) & (lying + site.cash > 0)) << space
        offering |= (printed.mission_slots > 0) << space
    for place in range(MAX_MISSIONS):
        if view.missions[place].ready > 0:
            deliveries |= 1 << state.space_of[pack.cards[ship.jobs[place].card].destination]
    nearest = view.nearest
    _point_to_nearest(nearest.stocked_belt, ship.space, belts)
    _point_to_nearest(nearest.rich_belt, ship.space, rich_belts)
    _point_to_nearest(nearest.loot, ship.space, loot)
    _point_to_nearest(nearest.missions, ship.space, offering)
    _point_to_nearest(nearest.delivery, ship.space, deliveries & state.face_up)
    _point_to_nearest(nearest.face_down, ship.space, ALL_SPACES & ~state.face_up)


@rule
def _observe_upgrades(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    for upgrade in range(UPGRADES):
        spaces = 0
        for station in bits(pack.stations_offering[upgrade]):
            spaces |= 1 << state.space_of[station]
        spaces &= state.face_up
        if spaces != 0:
            space = _nearest(ship.space, spaces)
            _point(view.upgrades[upgrade].station, ship.space, space)
            cost = pack.tiles[state.tile_at[space]].costs[upgrade]
            asked = carried = 0
            for resource in range(RESOURCES):
                asked += cost[resource]
                carried += min(cost[resource], ship.resources[resource])
            view.upgrades[upgrade].ready = carried / asked
