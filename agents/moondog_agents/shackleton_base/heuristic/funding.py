"""The command Fund a Project."""

from moondog.kit import Ratings, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Good, Leader, Pack, State, When, counts
from moondog_agents.shackleton_base.heuristic import leaders, power
from moondog_agents.shackleton_base.heuristic.abilities import project_worth
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, Outlook, worth
from moondog_agents.shackleton_base.heuristic.styles import Style


@rule
def plan_funding(state: State, pack: Pack, style: Style, view: Outlook, fee: int, ratings: Ratings) -> float:
    """Rates the offers, and gives the best rating. `fee` is the cost of the command's slot, if unpaid."""
    agency, best = rules.own_agency(state), NEVER
    power.begin_plan(ratings)
    for index in range(counts.IN_PLAY):
        board = state.boards[index]
        credits = fee + rules.credits_asked(pack, agency, board)
        if credits > agency.stock[Good.CREDITS]:
            continue
        common, first = power.power_up(state, pack, view, rules.energy_asked(pack, agency, board), credits, 0)
        if common == NEVER:
            continue
        common += style.funding + view.triggers[When.FUND] + worth(view, Good.CREDITS, -credits)
        common -= rules.price_on(pack, board).consumption * view.price[Good.ENERGY]
        if first == rules.NONE:
            common += max(0.0, power.panel_worth(state, pack, view, 0))
        if agency.leader == Leader.JAPAN_B:
            token = leaders.ability_benefit(state, pack, view, index)
            common += leaders.follow_up(state, pack, view, Leader.JAPAN_B, token, credits)
        for offer in range(counts.OFFERS):
            if board.offers[offer] != rules.NONE:
                project = pack.sheets[board.corporation].projects[board.offers[offer]]
                rating = common + project_worth(state, pack, style, view, index, project)
                power.propose(ratings, Action.FUND + counts.OFFERS * index + offer, first, rating)
                best = max(best, rating)
    return best
