"""The three steps of a turn, and the two ways in which the game ends."""

from moondog.kit import NOBODY, clear, report, rule, seat_after
from moondog.space_dogsbody.model.components import MAX_MISSIONS, NONE, TARGET, TOURISTS, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.sector import ALL_SPACES
from moondog.space_dogsbody.model.state import ACTIONS_PER_TURN, Phase, State, own_ship
from moondog.space_dogsbody.model.terms import Upgrade
from moondog.space_dogsbody.rules.missions import fare, lower_urgent_fees, tip
from moondog.space_dogsbody.rules.money import could_end, earn, publish_balance
from moondog.space_dogsbody.rules.raiders import begin_pirate_movement
from moondog.space_dogsbody.rules.trade import drift_stocks


@rule
def begin_turn(state: State, pack: Pack, seat: int) -> None:
    state.player = seat
    turn = state.turn
    clear(turn)
    turn.actions_left = ACTIONS_PER_TURN
    turn.boosts_left = own_ship(state).upgrades[Upgrade.BOOSTER]
    turn.began_explored = state.face_up == ALL_SPACES
    report(state, Event.TURN, seat, state.round)
    begin_pirate_movement(state, pack)


@rule
def income_due(state: State) -> int:
    ship = own_ship(state)
    income = ship.upgrades[Upgrade.ADVERTISING_SPACE]
    for tourist in range(TOURISTS):
        job = ship.jobs[MAX_MISSIONS + tourist]
        if job.card != NONE:
            income += fare(job.stowage) + tip(state.turn, tourist)
    return income


@rule
def _collect_income(state: State) -> None:
    ship = own_ship(state)
    advertising = ship.upgrades[Upgrade.ADVERTISING_SPACE]
    if advertising > 0:
        report(state, Event.ADVERTISING_INCOME, state.player, advertising)
        earn(state, advertising)
    for tourist in range(TOURISTS):
        job = ship.jobs[MAX_MISSIONS + tourist]
        if job.card != NONE:
            income = fare(job.stowage) + tip(state.turn, tourist)
            report(state, Event.TOURIST_INCOME, state.player, income, job.card)
            earn(state, income)


@rule
def end_actions(state: State, pack: Pack) -> None:
    state.turn.actions_left = state.turn.boosts_left = 0
    _collect_income(state)
    lower_urgent_fees(state, pack)
    # Where balances are hidden, anyone who has banked is asked, so that being asked tells nothing.
    if could_end(state) or (not pack.remembered and own_ship(state).bank > 0 and not state.ending):
        state.phase = Phase.REVEAL
    else:
        end_turn(state, pack)


@rule
def reveal(state: State, pack: Pack) -> None:
    ship = own_ship(state)
    publish_balance(ship)
    report(state, Event.REVEALS, state.player, ship.bank)
    state.ending = ship.cash + ship.bank >= TARGET
    if state.phase == Phase.REVEAL:
        end_turn(state, pack)


@rule
def end_turn(state: State, pack: Pack) -> None:
    following = seat_after(state, state.player, 1)
    if state.ending:
        _end_game(state)
    elif following > 0:
        begin_turn(state, pack, following)
    elif state.round == pack.max_rounds:
        state.truncated = True
        report(state, Event.CUT_OFF if pack.ranked else Event.TRUNCATED, NOBODY, state.round)
        _end_game(state)
    else:
        state.round += 1
        if pack.market:
            drift_stocks(state, pack)
        begin_turn(state, pack, following)


@rule
def _end_game(state: State) -> None:
    state.over = True
    for seat in range(state.players):
        ship = state.ships[seat]
        publish_balance(ship)
        report(state, Event.FINAL_TOTAL, seat, ship.cash + ship.bank)
