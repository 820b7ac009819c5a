"""Cash, the bank and reputation."""

from moondog.kit import allow_each, report, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import REWARDS_PER_TRACK, TARGET, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import Phase, Ship, State, own_ship


@rule
def earn(state: State, amount: int) -> None:
    ship = own_ship(state)
    ship.cash += amount
    if ship.cash >= TARGET:
        state.ending = True


@rule
def pay_cash(state: State, amount: int) -> None:
    if amount > 0:
        own_ship(state).cash -= amount
        report(state, Event.PAYS_CASH, state.player, amount)


@rule
def deposit(state: State, pack: Pack) -> None:
    if pack.every_choice:
        state.phase = Phase.DEPOSIT
    else:
        bank_all_but(state, pack, 0)


@rule
def list_sums_to_keep(state: State) -> None:
    allow_each(state, Action.KEEP, (1 << min(own_ship(state).cash, TARGET)) - 1)


@rule
def bank_all_but(state: State, pack: Pack, kept: int) -> None:
    ship = own_ship(state)
    amount = ship.cash - kept
    ship.bank += amount
    ship.cash = kept
    if pack.remembered:
        publish_balance(ship)
        report(state, Event.BANKS, state.player, amount, ship.bank)
    else:
        ship.deposits += 1
        report(state, Event.DEPOSITS, state.player)
        report(state, Event.BALANCE, state.player, amount, ship.bank)


@rule
def publish_balance(ship: Ship) -> None:
    ship.known_bank = ship.bank
    ship.deposits = 0


@rule
def could_end(state: State) -> bool:
    """Whether revealing the bank would end a game that would otherwise go on."""
    return not state.ending and own_ship(state).cash + own_ship(state).bank >= TARGET


@rule
def count_money(state: State) -> None:
    for seat in range(state.players):
        state.scores[seat] = state.ships[seat].cash + state.ships[seat].bank


@rule
def reputation_reward(state: State, pack: Pack, track: int, space: int) -> int:
    """What the current player gets for reaching a space of a track, which they have not reached yet."""
    for highlight in pack.highlights[track]:
        if highlight.space == space:
            for seat in range(state.players):
                if state.ships[seat].reputation[track] >= space:
                    return highlight.cash
            return highlight.cash + highlight.first_bonus
    return 0


@rule
def advance_reputation(state: State, pack: Pack, track: int) -> None:
    """One space. The marker rests on the last highlighted one."""
    ship = own_ship(state)
    space = ship.reputation[track] + 1
    if space > pack.highlights[track][REWARDS_PER_TRACK - 1].space:
        return
    reward = reputation_reward(state, pack, track, space)
    ship.reputation[track] = space
    if reward > 0:
        report(state, Event.REPUTATION_REWARD, state.player, reward, space, track)
        earn(state, reward)
    else:
        report(state, Event.REPUTATION, state.player, space, track)
