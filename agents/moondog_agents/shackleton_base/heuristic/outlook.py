"""How much of the game is left, and what goods are therefore worth to the player who decides."""

from moondog.kit import Array, Record, bits, count_bits, rule, sized
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Astronaut, Bundle, Good, Pack, State, Step, Structure, counts
from moondog_agents.shackleton_base.heuristic.styles import Style

TURNS = counts.ROUNDS * counts.TURNS_PER_ROUND
NEVER = -1000.0  # the worth of what cannot be done
NUDGE = 0.01  # settles a tie
ACTION_IN_TURNS = 0.3  # what a Corporation action still to come in this turn adds to the horizon


class Demand(Record):
    """Each further unit of a stocked good is worth less, from `first` down towards `last`."""

    first: float
    last: float
    appetite: float  # the stock at which three quarters of that fall have happened
    held: float  # for Credits, less those set aside for upkeep, so it may be negative
    held_worth: float


class Outlook(Record):
    """Every worth is in VP."""

    turns: int  # own turns after this one
    turns_in_round: int
    maintenances: int  # this round's included
    horizon: float  # the turns in which goods can still be spent
    youth: float  # the share of the game that is left

    demand: Array[Demand] = sized(counts.STOCKED_GOODS)
    price: Array[float] = sized(counts.GOODS)  # of one more
    bill: int  # this round's upkeep, before astronauts help with it
    debt: float  # the cost of a Credit that will be missing then

    crew: Array[int] = sized(counts.ASTRONAUTS)  # on the base, or about to be retrieved
    room: int  # slots that will be left after the retrieval; negative if too few
    recruit: Array[float] = sized(counts.ASTRONAUTS)  # one more, given room
    retrieval: Array[float] = sized(counts.ASTRONAUTS)  # one more at the end of the round, room or not

    progress: Array[int] = sized(counts.IN_PLAY)
    advance: Array[float] = sized(counts.IN_PLAY)  # what a board action brings besides its printed gain
    impact: float  # the chance that the asteroid strikes
    threatened: int  # sectors
    triggers: Array[float] = sized(counts.WHENS)  # what the player's abilities give each time
    board_triggers: Array[float] = sized(counts.IN_PLAY)


@rule
def look_around(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    _count_turns(state, view)
    agency = rules.own_agency(state)
    view.price[Good.VP] = 1.0
    view.price[Good.ENERGY] = style.energy * view.youth
    view.price[Good.REPUTATION] = 1.0 + style.reputation * view.youth * (agency.reputation < counts.MAX_REPUTATION)
    _price_credits(state, pack, style, view)
    first, appetite = 1.0 + style.early_ore * view.youth, style.ore_appetite * view.horizon
    set_demand(view, Good.TITANIUM, agency.stock[Good.TITANIUM], style.titanium * first, 0.0, appetite)
    set_demand(view, Good.RARE_EARTH, agency.stock[Good.RARE_EARTH], style.rare_earth * first, 0.0, appetite)


@rule
def _count_turns(state: State, view: Outlook) -> None:
    step, to_deploy = rules.task_in_hand(state).step, rules.own_agency(state).to_deploy
    view.maintenances = counts.ROUNDS + 1 - max(1, state.round)
    if state.round == 0 or step == Step.SHUTTLE:
        view.turns_in_round = counts.TURNS_PER_ROUND
    else:
        view.turns_in_round = to_deploy[0] + to_deploy[1] + to_deploy[2] - (step == Step.MAIN_ACTION)
    view.turns = view.turns_in_round + counts.TURNS_PER_ROUND * (view.maintenances - 1)
    view.youth = view.turns / TURNS
    actions = -1 if step == Step.CORPORATION_ACTION else 0
    for index in range(state.depth):
        if state.agenda[index].step == Step.CORPORATION_ACTION:
            actions += state.agenda[index].count
    view.horizon = view.turns + ACTION_IN_TURNS * actions


@rule
def _price_credits(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    agency, step = rules.own_agency(state), rules.task_in_hand(state).step
    view.bill = rules.upkeep_before_engineers(pack, agency)
    owed = view.bill
    # While astronauts are being rearranged, prices must not depend on where they stand.
    if step != Step.LIFT and step != Step.HOUSE:
        owed -= rules.ENGINEER_SAVING * agency.housed[Structure.WORKSHOP][Astronaut.ENGINEER]
        owed -= rules.TECHNICIAN_CREDITS * agency.housed[Structure.DOME][Astronaut.TECHNICIAN]
        owed -= pack.tours.fare.amounts[Good.CREDITS] * rules.tourists_hosted(agency)
    spare = agency.stock[Good.CREDITS] - max(0, owed) / (1.0 + style.carefree * view.turns_in_round)
    first = style.credit * (1.0 + style.early_credit * view.youth)
    penalty = view.price[Good.REPUTATION] if agency.reputation > 0 else float(rules.VP_PER_MISSING_CREDIT)
    view.debt = max(first, penalty)
    set_demand(view, Good.CREDITS, spare, first, 0.0, style.credit_appetite * view.horizon)


@rule
def set_demand(view: Outlook, good: int, held: float, first: float, last: float, appetite: float) -> None:
    demand = view.demand[good]
    demand.first, demand.last, demand.appetite, demand.held = max(first, last), last, appetite + NUDGE, held
    demand.held_worth = _stock_worth(view, demand, held)
    view.price[good] = _stock_worth(view, demand, held + 1.0) - demand.held_worth


@rule
def _stock_worth(view: Outlook, demand: Demand, stock: float) -> float:
    if stock < 0:
        return stock * view.debt
    return stock * (demand.last + (demand.first - demand.last) * demand.appetite / (demand.appetite + stock))


@rule
def worth(view: Outlook, good: int, change: int) -> float:
    """Of gaining so many of a good, or of losing them if `change` is negative."""
    if good >= counts.STOCKED_GOODS:
        return view.price[good] * change
    demand = view.demand[good]
    return _stock_worth(view, demand, demand.held + change) - demand.held_worth


@rule
def gain_worth(view: Outlook, gain: Bundle) -> float:
    total = 0.0
    for good in bits(gain.goods):
        amount = gain.amounts[good]
        total += view.price[good] if amount == 1 else worth(view, good, amount)
    return total


@rule
def cost_worth(view: Outlook, cost: Bundle) -> float:
    """What paying it gives up. Goods that the player lacks count at the price of getting them."""
    total = 0.0
    for good in bits(cost.goods):
        amount = cost.amounts[good]
        lacking = good > Good.CREDITS and good < counts.STOCKED_GOODS and view.demand[good].held < amount
        total += view.price[good] * amount if lacking else -worth(view, good, -amount)
    return total


@rule
def later_worth(style: Style, view: Outlook, gain: Bundle) -> float:
    """Of a gain that comes in some later turn, when today's stocks no longer matter."""
    total = 0.0
    for good in bits(gain.goods):
        total += later_price(style, view, good) * gain.amounts[good]
    return total


@rule
def later_price(style: Style, view: Outlook, good: int) -> float:
    if good >= counts.STOCKED_GOODS:
        return view.price[good]
    demand = view.demand[good]
    return demand.last + (demand.first - demand.last) * style.later * view.turns / (view.turns + counts.TURNS_PER_ROUND)


@rule
def token_worth(view: Outlook, kinds: int) -> float:
    """Of activating the best of these kinds of token."""
    best = 0.0
    for kind in bits(kinds):
        best = max(best, view.price[counts.FIRST_TOKEN + kind])
    return best


@rule
def ore_worth(pack: Pack, view: Outlook, sectors: int) -> float:
    rare = count_bits(sectors & pack.rare_sectors)
    return worth(view, Good.TITANIUM, count_bits(sectors) - rare) + worth(view, Good.RARE_EARTH, rare)


@rule
def clamp(amount: float, most: float) -> float:
    return max(0.0, min(amount, most))


@rule
def odds(lead: float, doubt: float) -> float:
    """The chance that a lead holds: a half for no lead, and three quarters for a lead of `doubt`."""
    return 0.5 + 0.5 * lead / (abs(lead) + doubt + NUDGE)
