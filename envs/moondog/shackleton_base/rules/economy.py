"""Gaining and paying: goods, Energy, Reputation and VP."""

from moondog.kit import bits, report, rule
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Ability, Bundle, Exchange
from moondog.shackleton_base.model.counts import MAX_ENERGY, MAX_REPUTATION, STOCKED_GOODS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, Source, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import Good

# Far beyond the standard pack's reach. They keep any other pack's numbers within their fields.
MOST_IN_STOCK = 9999
MOST_OWED = 12


@rule
def gain_vp(state: State, seat: int, amount: int, source: int, cause: int) -> None:
    if amount > 0:
        state.agencies[seat].vp[source] += amount
        state.scores[seat] += amount
        report(state, Event.GAINS, seat, amount, Good.VP, cause)


@rule
def lose_vp(state: State, seat: int, amount: int, source: int, cause: int) -> None:
    """Never below 0."""
    lost = min(amount, state.scores[seat])
    if lost > 0:
        state.agencies[seat].vp[source] -= lost
        state.scores[seat] -= lost
        report(state, Event.LOSES, seat, lost, Good.VP, cause)


@rule
def gain_reputation(state: State, seat: int, amount: int, cause: int) -> None:
    """Each step beyond the end of the track is 1 VP."""
    agency = state.agencies[seat]
    steps = min(amount, MAX_REPUTATION - agency.reputation)
    if steps > 0:
        agency.reputation += steps
        report(state, Event.GAINS, seat, steps, Good.REPUTATION, cause)
    gain_vp(state, seat, amount - steps, Source.REPUTATION, Cause.REPUTATION_BEYOND_THE_TRACK)


@rule
def add_to_stock(agency: Agency, good: int, amount: int) -> None:
    agency.stock[good] = min(agency.stock[good] + amount, MOST_IN_STOCK)


@rule
def gain_stock(state: State, seat: int, good: int, amount: int, cause: int) -> None:
    if amount > 0:
        add_to_stock(state.agencies[seat], good, amount)
        report(state, Event.GAINS, seat, amount, good, cause)


@rule
def gain_energy(state: State, seat: int, amount: int, cause: int) -> None:
    steps = min(amount, MAX_ENERGY - state.energy)
    if steps > 0:
        state.energy += steps
        report(state, Event.GAINS, seat, steps, Good.ENERGY, cause)


@rule
def _owe(state: State, step: int, seat: int, count: int) -> None:
    """Joins a like task that is due as soon, so that many abilities at once cannot flood the agenda."""
    for index in range(state.depth - 1, -1, -1):
        task = state.agenda[index]
        if task.step != Step.TOKEN_ANYWHERE and task.step != Step.RECRUIT:
            break
        if task.step == step and task.seat == seat and task.count > 0:
            task.count = min(task.count + count, MOST_OWED)
            return
    schedule(state, step, seat, min(count, MOST_OWED))


@rule
def gain(state: State, seat: int, bundle: Bundle, source: int, cause: int, times: int = 1) -> None:
    """`source` is where any VP in it are counted."""
    if times == 0:
        return
    for good in bits(bundle.goods):
        amount = bundle.amounts[good] * times
        if good < STOCKED_GOODS:
            gain_stock(state, seat, good, amount, cause)
        elif good == Good.ENERGY:
            gain_energy(state, seat, amount, cause)
        elif good == Good.REPUTATION:
            gain_reputation(state, seat, amount, cause)
        elif good == Good.VP:
            gain_vp(state, seat, amount, source, cause)
        else:
            _owe(state, Step.TOKEN_ANYWHERE if good == Good.ACTIVATIONS else Step.RECRUIT, seat, amount)


@rule
def at_hand(state: State, good: int) -> int:
    """What the current player could pay of a good. A cost holds only stocked goods and Energy."""
    return state.energy if good == Good.ENERGY else own_agency(state).stock[good]


@rule
def can_pay(state: State, cost: Bundle) -> bool:
    for good in bits(cost.goods):
        if cost.amounts[good] > at_hand(state, good):
            return False
    return True


@rule
def spend(state: State, seat: int, good: int, amount: int) -> None:
    if amount > 0:
        if good == Good.ENERGY:
            state.energy -= amount
        else:
            state.agencies[seat].stock[good] -= amount
        report(state, Event.PAYS, seat, amount, good)


@rule
def pay(state: State, cost: Bundle) -> None:
    for good in bits(cost.goods):
        spend(state, state.player, good, cost.amounts[good])


@rule
def exchange(state: State, deal: Exchange, source: int, cause: int) -> None:
    pay(state, deal.cost)
    gain(state, state.player, deal.gain, source, cause)


@rule
def adopt(agency: Agency, ability: Ability) -> None:
    agency.abilities[ability.when] += ability.worth
