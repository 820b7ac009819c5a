"""Collecting and fulfilling missions, and what Tourists pay."""

from moondog.kit import allow, report, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import MAX_MISSIONS, MAX_OFFERS, NONE, RESOURCES, Card, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import Phase, Ship, State, Stowage, Turn, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Mission, Tourist, Track, Upgrade
from moondog.space_dogsbody.rules.cargo import carries, give_up, take_on_board
from moondog.space_dogsbody.rules.money import advance_reputation, earn
from moondog.space_dogsbody.rules.supply import discard_card, fill_offers

BUSINESS_CARDS_BONUS = 2
BED_FARE = 1
CABIN_FARE = 2


@rule
def needs_berth(card: Card) -> bool:
    return card.kind == Mission.PASSENGER or card.kind == Mission.TOURIST


@rule
def can_collect(ship: Ship, card: Card) -> bool:
    return not needs_berth(card) or ship.upgrades[Upgrade.SPARE_BED] + ship.upgrades[Upgrade.LUXURY_CABIN] > 0


@rule
def list_offers(state: State, pack: Pack, with_cargo: bool) -> None:
    """Either the missions here that bring a Package or Passenger, or the others."""
    for slot in range(MAX_OFFERS):
        offer = site_here(state).offers[slot]
        if offer != NONE:
            card = pack.cards[offer]
            if (card.kind != Mission.SUPPLY) == with_cargo and can_collect(own_ship(state), card):
                allow(state, Action.COLLECT + slot)


@rule
def free_mission_place(pack: Pack, ship: Ship) -> int:
    for place in range(pack.most_missions):
        if ship.jobs[place].card == NONE:
            return place
    return NONE


@rule
def collect(state: State, pack: Pack, slot: int) -> None:
    ship, offers = own_ship(state), site_here(state).offers
    card = pack.cards[offers[slot]]
    place = MAX_MISSIONS + card.tourist if card.kind == Mission.TOURIST else free_mission_place(pack, ship)
    if place == NONE:
        state.phase, state.turn.pending = Phase.ABANDON, slot
        return
    job = ship.jobs[place]
    job.card, job.fee = offers[slot], card.fee
    report(state, Event.COLLECTS, state.player, job.card)
    offers[slot] = NONE
    fill_offers(state, pack, tile_here(state))
    if needs_berth(card):
        state.phase, state.turn.pending = Phase.BERTH, place
    else:
        job.stowage = Stowage.NOWHERE if card.kind == Mission.SUPPLY else Stowage.HOLD
        take_on_board(state, Phase.ACTION)


@rule
def list_abandonments(state: State, pack: Pack) -> None:
    for place in range(pack.most_missions):
        allow(state, Action.DISCARD_JOB + place)


@rule
def abandon(state: State, pack: Pack, place: int) -> None:
    give_up(state, own_ship(state).jobs[place])
    collect(state, pack, state.turn.pending)


@rule
def list_berths(state: State) -> None:
    """An occupied berth may be chosen too: one of the Passengers is then discarded."""
    upgrades = own_ship(state).upgrades
    if upgrades[Upgrade.SPARE_BED] > 0:
        allow(state, Action.BOARD_BED)
    if upgrades[Upgrade.LUXURY_CABIN] > 0:
        allow(state, Action.BOARD_CABIN)


@rule
def board(state: State, berth: int) -> None:
    own_ship(state).jobs[state.turn.pending].stowage = berth
    take_on_board(state, Phase.ACTION)


@rule
def replace_offers(state: State, pack: Pack) -> None:
    offers = site_here(state).offers
    for slot in range(MAX_OFFERS):
        if offers[slot] != NONE:
            discard_card(state, offers[slot])
            offers[slot] = NONE
    fill_offers(state, pack, tile_here(state))


@rule
def list_deliveries(state: State, pack: Pack) -> None:
    ship = own_ship(state)
    for place in range(MAX_MISSIONS):
        if ship.jobs[place].card != NONE:
            card = pack.cards[ship.jobs[place].card]
            if card.destination == tile_here(state) and carries(ship, card.needs):
                allow(state, Action.FULFIL + place)


@rule
def payment(ship: Ship, fee: int) -> int:
    return fee + BUSINESS_CARDS_BONUS * ship.upgrades[Upgrade.BUSINESS_CARDS]


@rule
def fulfil(state: State, pack: Pack, place: int) -> None:
    ship = own_ship(state)
    job = ship.jobs[place]
    for resource in range(RESOURCES):
        ship.resources[resource] -= pack.cards[job.card].needs[resource]
    report(state, Event.FULFILS, state.player, job.card, payment(ship, job.fee))
    earn(state, payment(ship, job.fee))
    give_up(state, job)
    advance_reputation(state, pack, Track.FREELANCER)


@rule
def lower_urgent_fees(state: State, pack: Pack) -> None:
    for job in own_ship(state).jobs:
        if job.fee > 1 and pack.cards[job.card].falls_by > 0:
            job.fee = max(1, job.fee - pack.cards[job.card].falls_by)
            report(state, Event.FEE_FALLS, state.player, job.card, job.fee)


@rule
def tip(turn: Turn, tourist: int) -> int:
    """What a Tourist adds to the fare for this turn's deeds."""
    if tourist == Tourist.GEEK:
        return 3 * turn.installed
    if tourist == Tourist.CONSUMERIST:
        return 2 * turn.traded
    if tourist == Tourist.THRILL_SEEKER:
        return 2 * turn.destroyed
    return 1 * (turn.warped if turn.began_explored else turn.explored)


@rule
def fare(berth: int) -> int:
    return CABIN_FARE if berth == Stowage.CABIN else BED_FARE
