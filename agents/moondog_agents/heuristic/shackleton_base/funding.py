"""The command Fund a Project."""

from moondog.engine.native import rule
from moondog.shackleton_base.actions import Action
from moondog.shackleton_base.components import Pack
from moondog.shackleton_base.rules.funding import credits_asked, energy_asked, price_on
from moondog.shackleton_base.state import State, own_agency
from moondog.shackleton_base.terms import IN_PLAY, NONE, OFFERS, Good, Leader, When
from moondog_agents.heuristic.ratings import Ratings
from moondog_agents.heuristic.shackleton_base import leaders, power
from moondog_agents.heuristic.shackleton_base.abilities import project_worth
from moondog_agents.heuristic.shackleton_base.outlook import NEVER, Outlook, worth
from moondog_agents.heuristic.shackleton_base.styles import Style


@rule
def plan_funding(state: State, pack: Pack, style: Style, view: Outlook, fee: int, ratings: Ratings) -> float:
    """Rates the offers, and gives the best rating. `fee` is the cost of the command's slot, if unpaid."""
    agency, best = own_agency(state), NEVER
    power.begin_plan(ratings)
    for index in range(IN_PLAY):
        board = state.boards[index]
        credits = fee + credits_asked(pack, agency, board)
        if credits > agency.stock[Good.CREDITS]:
            continue
        common, first = power.power_up(state, pack, view, energy_asked(pack, agency, board), credits, 0)
        if common == NEVER:
            continue
        common += style.funding + view.triggers[When.FUND] + worth(view, Good.CREDITS, -credits)
        common -= price_on(pack, board).consumption * view.price[Good.ENERGY]
        if first == NONE:
            common += max(0.0, power.panel_worth(state, pack, view, 0))
        if agency.leader == Leader.JAPAN_B:
            token = leaders.ability_benefit(state, pack, view, index)
            common += leaders.follow_up(state, pack, view, Leader.JAPAN_B, token, credits)
        for offer in range(OFFERS):
            if board.offers[offer] != NONE:
                project = pack.sheets[board.corporation].projects[board.offers[offer]]
                rating = common + project_worth(state, pack, style, view, index, project)
                power.propose(ratings, Action.FUND + OFFERS * index + offer, first, rating)
                best = max(best, rating)
    return best
