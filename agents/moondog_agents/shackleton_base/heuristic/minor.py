"""The small decisions."""

from moondog.kit import Ratings, bits, count_bits, local, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Corporation, Good, Leader, Pack, State, counts
from moondog_agents.shackleton_base.heuristic import corporate, crew, leaders, power, sites
from moondog_agents.shackleton_base.heuristic.boards import module_worth
from moondog_agents.shackleton_base.heuristic.outlook import NUDGE, Outlook, gain_worth, worth
from moondog_agents.shackleton_base.heuristic.styles import Style
from moondog_agents.shackleton_base.heuristic.turn import astronaut_worth

RECRUIT_LATER = 0.5  # the Gateway's astronaut can still be taken after the action, which may want its slot


@rule
def _place_in_order(state: State, shuttle: int) -> float:
    """From 0, with every other Shuttle on offer as likely as any to be left over."""
    ahead = 0
    for seat in range(state.players):
        ahead += rules.NONE < state.agencies[seat].shuttle < shuttle
    others = count_bits(state.shuttles_offered) - 1
    return ahead + count_bits(state.shuttles_offered & ((1 << shuttle) - 1)) * (others - 1) / others


@rule
def rate_shuttles(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    for choice in bits(state.shuttles_offered >> rules.first_shuttle(state)):
        shuttle = pack.shuttles[rules.first_shuttle(state) + choice]
        rating = gain_worth(view, shuttle.cargo)
        if state.round == 1 and shuttle.cargo.amounts[Good.RARE_EARTH] > 0:
            rating += style.first_panel
        rating -= style.turn_order * _place_in_order(state, rules.first_shuttle(state) + choice)
        for astronaut in range(counts.ASTRONAUTS):
            for count in range(shuttle.astronauts[astronaut]):
                rating += style.drafting * astronaut_worth(style, astronaut) / (1 + count)
        ratings.of[Action.SHUTTLE + choice] = rating


@rule
def rate_tokens(state: State, style: Style, view: Outlook, ratings: Ratings) -> None:
    """Activating one, placing a new one, or taking a sample."""
    for kind in range(counts.TOKEN_KINDS):
        ratings.of[Action.ACTIVATE + kind] = view.price[counts.FIRST_TOKEN + kind]
    for kind in range(counts.SAMPLE_KINDS):
        ratings.of[Action.SAMPLE + kind] = view.price[Good.ICE_SAMPLES + kind]
    for index in range(counts.IN_PLAY):
        board = state.boards[index]
        if board.tokens_placed < counts.BOARD_TOKENS:
            price = view.price[counts.FIRST_TOKEN + board.tokens[board.tokens_placed]]
            ratings.of[Action.PLACE_TOKEN + index] = price + style.token_site * view.youth


@rule
def rate_corporation_actions(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    options = local(corporate.Shortlist)
    corporate.shortlist(state, pack, style, view, options, ratings)
    power.rate_needless_power(state, pack, view, options.best[0], ratings)
    if state.turn.recruit_due:
        crew.rate_recruits(style, view, ratings)
        for action in range(Action.HOUSE, Action.HOUSE + counts.PLACES * counts.ASTRONAUTS):
            ratings.of[action] = min(0.0, ratings.of[action] - view.price[Good.ASTRONAUTS])
            ratings.of[action] += options.best[0] - RECRUIT_LATER


@rule
def rate_leader_ability(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    if rules.own_agency(state).leader == Leader.EUROPE_B:
        options = local(corporate.Shortlist)
        corporate.shortlist(state, pack, style, view, options, ratings)
        benefit = options.best[0]
    else:
        benefit = leaders.ability_benefit(state, pack, view, rules.task_in_hand(state).detail)
    ratings.of[Action.USE_LEADER] = leaders.paid_for(pack, rules.own_agency(state), view, benefit) - NUDGE


@rule
def rate_greenhouses(state: State, pack: Pack, view: Outlook, ratings: Ratings) -> None:
    covered = rules.gardens(rules.own_agency(state))
    for sector in bits(rules.greenhouse_sites(state, pack)):
        ratings.of[Action.SECTOR + sector] = sites.garden_worth(state, pack, view, covered, sector)


@rule
def rate_modules(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    ground, own, board = local(sites.Survey), state.colours[state.player], state.board_of[Corporation.TO_MARS]
    sites.survey(state, pack, style, view, ground)
    for sector in bits(own.sectors):
        kind = rules.kind_in(own, sector)
        leaving = sites.site_worth(pack, view, ground, sector, -counts.SIZE[kind])
        ratings.of[Action.SECTOR + sector] = module_worth(state, pack, style, view, board, kind) + leaving


@rule
def rate_feeding(pack: Pack, view: Outlook, ratings: Ratings) -> None:
    kept = -worth(view, Good.PLANTS, -1) if view.turns > 0 else 0.0
    ratings.of[Action.FEED] = pack.farms.vp_per_meal - kept + NUDGE


@rule
def rate_seats(pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    seated = pack.mars.crewed_vp + gain_worth(view, pack.mars.boarding)
    for berth in range(rules.BERTHS):
        at_home = view.recruit[pack.mars.berths[berth].seat] * (view.room >= 0)
        ratings.of[Action.CREW + berth] = seated - style.staying * at_home
