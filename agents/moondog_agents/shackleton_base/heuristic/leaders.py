"""Agency leaders: which to draft, and what using one is worth."""

from moondog.kit import Array, Ratings, rule, table
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Agency, Good, Leader, Pack, State, counts
from moondog_agents.shackleton_base.heuristic.outlook import Outlook, later_price, token_worth, worth
from moondog_agents.shackleton_base.heuristic.styles import Style

# By Leader: how often in a game its number counts, and the VP that it brings each time before that number.
USES: Array[float] = table([4, 4, 10, 4, 4, 3, 5, 5], float)
BENEFIT: Array[float] = table([2.1, 2.7, 0.2, 3.0, 0.0, 3.1, 2.8, 2.3], float)


@rule
def _use_worth(leader: int, number: int, credit: float) -> float:
    if leader == Leader.EUROPE_A or leader == Leader.JAPAN_A:
        return BENEFIT[leader] + number * credit
    return max(0.0, BENEFIT[leader] - number * credit)


@rule
def rate_draft(pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    credit = later_price(style, view, Good.CREDITS)
    for leader in range(counts.LEADERS):
        ratings.of[Action.LEADER + leader] = USES[leader] * _use_worth(leader, pack.leaders[leader][0], credit)


@rule
def promotion_worth(pack: Pack, agency: Agency, style: Style, view: Outlook) -> float:
    """What the Headquarters would add to the leader."""
    leader, credit = agency.leader, later_price(style, view, Good.CREDITS)
    better = _use_worth(leader, pack.leaders[leader][1], credit) - _use_worth(leader, pack.leaders[leader][0], credit)
    return better * USES[leader] * view.youth


@rule
def paid_for(pack: Pack, agency: Agency, view: Outlook, benefit: float) -> float:
    return benefit + worth(view, Good.CREDITS, -rules.leader_number(pack, agency))


@rule
def ability_benefit(state: State, pack: Pack, view: Outlook, board: int) -> float:
    """Of a side B other than Europe's, right after the action that it follows."""
    match rules.own_agency(state).leader:
        case Leader.CANADA_B:
            return view.price[Good.ASTRONAUTS]
        case Leader.JAPAN_B:
            kinds = counts.TOKENS_OF[state.boards[board].corporation]
            return token_worth(view, rules.kinds_on(state, rules.ALL_CORNERS) & kinds)
        case _:
            return view.price[rules.ore_of(pack, state.turn.sector)]


@rule
def follow_up(state: State, pack: Pack, view: Outlook, leader: int, benefit: float, credits: int) -> float:
    """What an optional ability adds to an action that costs `credits`, if the player has that leader."""
    agency = rules.own_agency(state)
    if agency.leader != leader or agency.stock[Good.CREDITS] < credits + rules.leader_number(pack, agency):
        return 0.0
    return max(0.0, paid_for(pack, agency, view, benefit))
