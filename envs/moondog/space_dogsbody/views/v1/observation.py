"""What a seat observes of the turn and the ships. `sector` adds the map."""

from moondog.kit import count_bits, has, relative_seat, rule, seat_after
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.components import MAX_MISSIONS, MAX_PRICE, NONE, RESOURCES, TARGET, Pack
from moondog.space_dogsbody.model.sector import FIRST_WILD, SPACES
from moondog.space_dogsbody.model.state import Phase, Ship, State, Stowage
from moondog.space_dogsbody.model.terms import Mission
from moondog.space_dogsbody.rules import cargo, missions, money, upgrades
from moondog.space_dogsbody.views.v1 import layout
from moondog.space_dogsbody.views.v1.layout import FEW, Observation
from moondog.space_dogsbody.views.v1.sector import observe_card, observe_sector, point


@rule
def observe(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    ship = state.ships[viewer]
    if not state.over:
        _observe_decision(state, viewer, view.decision)
    _observe_progress(state, pack, viewer, view.progress)
    _observe_ship(state, pack, ship, view.ship)
    for steps in range(state.players - 1):
        rival = state.ships[seat_after(state, viewer, steps + 1)]
        point(view.rivals[steps].place, ship.space, rival.space)
        _observe_ship(state, pack, rival, view.rivals[steps].ship)
    observe_sector(state, pack, ship, view)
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
    view.can_boost = turn.just_moved and turn.boosts_left > 0
    view.boosting, view.must_take, view.refitting = turn.boosting, turn.must_take, turn.refitting
    view.installed, view.traded, view.destroyed = turn.installed, turn.traded, turn.destroyed
    view.explored, view.warped, view.began_explored = turn.explored, turn.warped, turn.began_explored


@rule
def _observe_progress(state: State, pack: Pack, viewer: int, view: layout.ProgressView) -> None:
    view.own_seat[viewer] = True
    view.round, view.rounds_left = min(state.round, TARGET), min(pack.max_rounds - state.round, TARGET)
    view.market, view.ending, view.over = pack.market, state.ending, state.over
    richest = 0
    for seat in range(state.players):
        if seat != viewer:
            richest = max(richest, state.scores[seat])
    lead = max(-TARGET, min(state.scores[viewer] - richest, TARGET))
    view.ahead, view.behind = max(0, lead), max(0, -lead)
    view.could_end = state.scores[viewer] >= TARGET
    for space in range(FIRST_WILD, SPACES):
        view.face_down[space - FIRST_WILD] = not has(state.face_up, space)


@rule
def _observe_ship(state: State, pack: Pack, ship: Ship, view: layout.ShipView) -> None:
    view.cash, view.total = min(ship.cash, TARGET), min(ship.cash + ship.bank, layout.MOST_MONEY)
    for upgrade in range(components.UPGRADES):
        view.upgrades[upgrade] = ship.upgrades[upgrade]
    for resource in range(RESOURCES):
        view.resources[resource] = ship.resources[resource]
    view.free_slots, view.free_holds = upgrades.free_slots(ship), max(0, cargo.free_holds(ship))
    for track in range(components.TRACKS):
        view.reputation[track] = reached = ship.reputation[track]
        for highlight in pack.highlights[track]:
            if highlight.space > reached:
                view.steps_to_reward[track] = min(highlight.space - reached, FEW)
                view.reward[track] = min(money.reputation_reward(state, pack, track, highlight.space), MAX_PRICE)
                break
    for tourist in range(components.TOURISTS):
        job = ship.jobs[MAX_MISSIONS + tourist]
        view.tourists[tourist] = missions.fare(job.stowage) * (job.card != NONE)
    for place in range(pack.most_missions):
        job, held = ship.jobs[place], view.missions[place]
        if job.card == NONE:
            view.free_missions += 1
        else:
            observe_card(state, pack, ship, pack.cards[job.card], held.card)
            held.card.fee, held.in_cabin = job.fee, job.stowage == Stowage.CABIN


@rule
def _observe_deck(state: State, pack: Pack, view: layout.DeckView) -> None:
    """Every other card is in sight, so all can tell what is left, though not in what order."""
    for index in range(state.deck_size):
        card = pack.cards[state.deck[index]]
        view.cards[state.deck[index]] = True
        view.of_kind[card.kind] += view.of_kind[card.kind] < FEW
        if card.kind == Mission.TOURIST:
            view.tourists[card.tourist] = True
