"""What a seat observes of the turn and the ships. `sector` adds the map."""

from moondog.kit import Array, Record, UInt8, count_bits, local, relative_seat, rule, seat_after, sized, unpack_bits
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.components import MAX_MISSIONS, NONE, TARGET, TRACKS, Pack
from moondog.space_dogsbody.model.sector import FIRST_WILD
from moondog.space_dogsbody.model.state import Phase, Ship, State, Stowage
from moondog.space_dogsbody.rules import cargo, missions, upgrades
from moondog.space_dogsbody.views import layout
from moondog.space_dogsbody.views.faces import ShownPack
from moondog.space_dogsbody.views.layout import FEW, Observation
from moondog.space_dogsbody.views.outlook import Outlook, bearing_to, complete_card, find_places, look_from
from moondog.space_dogsbody.views.sector_observation import observe_sector


class _Furthest(Record):
    """The best reputation on each track. A first bonus up to there has been taken."""

    on: Array[UInt8] = sized(TRACKS)


@rule
def observe(state: State, pack: ShownPack, viewer: int, view: Observation) -> None:
    outlook, furthest = local(Outlook), local(_Furthest)
    find_places(state, outlook)
    for ship in state.ships:
        for track in range(TRACKS):
            furthest.on[track] = max(furthest.on[track], ship.reputation[track])
    if not state.over:
        _observe_decision(state, viewer, view.decision)
    _observe_progress(state, pack, viewer, view.progress)
    for steps in range(state.players):
        ship, seen = state.ships[seat_after(state, viewer, steps)], view.rivals[steps - 1].ship if steps else view.ship
        look_from(ship, outlook)
        _observe_ship(ship, seen)
        _observe_reputation(pack, ship, furthest, seen)
        _observe_jobs(pack, ship, outlook, seen)
    look_from(state.ships[viewer], outlook)
    for steps in range(1, state.players):
        view.rivals[steps - 1].place = bearing_to(outlook, state.ships[seat_after(state, viewer, steps)].space)
    observe_sector(state, pack, state.ships[viewer], outlook, view)
    _observe_deck(state, pack, view.deck)


@rule
def _observe_decision(state: State, viewer: int, view: layout.DecisionView) -> None:
    turn, phase = state.turn, state.phase
    view.phase[phase] = view.seat[relative_seat(state, viewer, state.player)] = True
    match phase:
        case Phase.RAIDER_DIRECTION:
            view.pending[turn.pending] = True
            view.raider_to_follow = count_bits(turn.raiders_moved) + 1 < state.raider_count
        case Phase.SACRIFICE | Phase.ABANDON | Phase.BERTH:
            view.pending[turn.pending] = True
        case Phase.MAKE_ROOM | Phase.DISCARD:
            view.drilling = turn.resume == Phase.DRILL
    view.actions_left, view.boosts_left = turn.actions_left, turn.boosts_left
    view.can_boost = turn.just_moved & (turn.boosts_left > 0)
    view.boosting, view.must_take, view.refitting = turn.boosting, turn.must_take, turn.refitting
    view.installed, view.traded, view.destroyed = turn.installed, turn.traded, turn.destroyed
    view.explored, view.warped, view.began_explored = turn.explored, turn.warped, turn.began_explored


@rule
def _observe_progress(state: State, pack: Pack, viewer: int, view: layout.ProgressView) -> None:
    view.own_seat[viewer] = True
    view.round, view.rounds_left = min(state.round, TARGET), min(pack.max_rounds - state.round, TARGET)
    view.market, view.ending, view.over = pack.market, state.ending, state.over
    richest = 0
    for steps in range(1, state.players):
        richest = max(richest, state.scores[seat_after(state, viewer, steps)])
    lead = max(-TARGET, min(state.scores[viewer] - richest, TARGET))
    view.ahead, view.behind = max(0, lead), max(0, -lead)
    view.could_end = state.scores[viewer] >= TARGET
    unpack_bits(view.face_down, ~state.face_up >> FIRST_WILD)


@rule
def _observe_ship(ship: Ship, view: layout.ShipView) -> None:
    view.cash, view.total = min(ship.cash, TARGET), min(ship.cash + ship.bank, layout.MOST_MONEY)
    view.upgrades = ship.upgrades
    view.resources = ship.resources
    view.free_slots, view.free_holds = upgrades.free_slots(ship), max(0, cargo.free_holds(ship))


@rule
def _observe_reputation(pack: ShownPack, ship: Ship, furthest: _Furthest, view: layout.ShipView) -> None:
    view.reputation = ship.reputation
    for track in range(TRACKS):
        ahead = pack.reward_faces[track][ship.reputation[track]]
        view.steps_to_reward[track] = ahead.steps
        view.reward[track] = ahead.cash[furthest.on[track] < ahead.space]


@rule
def _observe_jobs(pack: ShownPack, ship: Ship, outlook: Outlook, view: layout.ShipView) -> None:
    for tourist in range(components.TOURISTS):
        job = ship.jobs[MAX_MISSIONS + tourist]
        view.tourists[tourist] = missions.fare(job.stowage) * (job.card != NONE)
    free = pack.most_missions
    for place in range(MAX_MISSIONS):
        job, seen = ship.jobs[place], view.missions[place]
        face, held = pack.card_faces[1 + job.card], job.card != NONE
        seen.card = face.shown.card
        complete_card(face, outlook, seen.card)
        seen.card.fee, seen.in_cabin = job.fee * held, (job.stowage == Stowage.CABIN) & held
        free -= held
    view.free_missions = free


@rule
def _observe_deck(state: State, pack: ShownPack, view: layout.DeckView) -> None:
    """Every other card is in sight, so all can tell what is left, though not in what order."""
    cards = 0
    for index in range(state.deck_size):
        cards |= 1 << state.deck[index]
    unpack_bits(view.cards, cards)
    for kind in range(len(view.of_kind)):
        view.of_kind[kind] = min(count_bits(cards & pack.cards_of_kind[kind]), FEW)
    for tourist in range(components.TOURISTS):
        view.tourists[tourist] = cards & pack.cards_of_tourist[tourist] != 0
