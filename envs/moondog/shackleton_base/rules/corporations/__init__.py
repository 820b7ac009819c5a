"""The seven corporations, each in a module of its own. This one calls whichever is in play."""

from moondog.kit import lowest_bit, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import BOARD_TOKENS, TOKENS_OF
from moondog.shackleton_base.model.state import Board, State
from moondog.shackleton_base.model.terms import Corporation
from moondog.shackleton_base.rules.corporations import (
    artemis_tours,
    evergreen_farms,
    moon_mining,
    selenium_research,
    sky_watch,
    space_robotics,
    to_mars,
)


@rule
def set_up(state: State, pack: Pack, board: Board) -> int:
    """Fills the corporation's board, and gives the kind of its token for the centre."""
    if board.corporation == Corporation.SELENIUM_RESEARCH:
        return selenium_research.set_up(state, pack, board)
    if board.corporation == Corporation.SKY_WATCH:
        sky_watch.set_up(state, pack)
    elif board.corporation == Corporation.TO_MARS:
        to_mars.set_up(state)
    kind = lowest_bit(TOKENS_OF[board.corporation])
    for slot in range(BOARD_TOKENS):
        board.tokens[slot] = kind
    return kind


@rule
def list_actions(state: State, pack: Pack, corporation: int) -> None:
    match corporation:
        case Corporation.ARTEMIS_TOURS:
            artemis_tours.list_actions(state, pack)
        case Corporation.MOON_MINING:
            moon_mining.list_actions(state, pack)
        case Corporation.SELENIUM_RESEARCH:
            selenium_research.list_actions(state, pack)
        case Corporation.EVERGREEN_FARMS:
            evergreen_farms.list_actions(state, pack)
        case Corporation.SKY_WATCH:
            sky_watch.list_actions(state, pack)
        case Corporation.SPACE_ROBOTICS:
            space_robotics.list_actions(state, pack)
        case Corporation.TO_MARS:
            to_mars.list_actions(state, pack)


@rule
def take_action(state: State, pack: Pack, family: int, choice: int) -> int:
    """Gives the corporation whose board action it was."""
    match family:
        case Action.HOUSE_TOURIST:
            artemis_tours.house_tourist(state, pack, choice)
            return Corporation.ARTEMIS_TOURS
        case Action.FILL_HOLD:
            moon_mining.fill_hold(state, pack)
            return Corporation.MOON_MINING
        case Action.HAND_IN:
            selenium_research.hand_in(state, pack, choice)
            return Corporation.SELENIUM_RESEARCH
        case Action.GREENHOUSE:
            evergreen_farms.buy_greenhouse(state, pack)
            return Corporation.EVERGREEN_FARMS
        case Action.CONTRIBUTE:
            sky_watch.contribute(state, pack, choice)
            return Corporation.SKY_WATCH
        case Action.DEVELOP:
            space_robotics.develop(state, pack, choice)
            return Corporation.SPACE_ROBOTICS
        case Action.ROBOT_MINE:
            space_robotics.mine(state, pack, choice)
            return Corporation.SPACE_ROBOTICS
        case _:
            to_mars.book_berth(state, pack, choice)
            return Corporation.TO_MARS


@rule
def maintain(state: State, pack: Pack, corporation: int) -> None:
    """Space Robotics acts later, in the upkeep, and To Mars after the retrieval."""
    match corporation:
        case Corporation.ARTEMIS_TOURS:
            artemis_tours.maintain(state, pack)
        case Corporation.MOON_MINING:
            moon_mining.maintain(state, pack)
        case Corporation.SELENIUM_RESEARCH:
            selenium_research.maintain(state, pack)
        case Corporation.EVERGREEN_FARMS:
            evergreen_farms.maintain(state, pack)
        case Corporation.SKY_WATCH:
            sky_watch.maintain(state, pack)


@rule
def progress(state: State, corporation: int, seat: int) -> int:
    """What the corporation's goals count."""
    agency = state.agencies[seat]
    match corporation:
        case Corporation.ARTEMIS_TOURS:
            return artemis_tours.progress(agency)
        case Corporation.MOON_MINING:
            return moon_mining.progress(agency)
        case Corporation.SELENIUM_RESEARCH:
            return selenium_research.progress(agency)
        case Corporation.EVERGREEN_FARMS:
            return evergreen_farms.progress(agency)
        case Corporation.SKY_WATCH:
            return sky_watch.progress(agency)
        case Corporation.SPACE_ROBOTICS:
            return space_robotics.progress(agency)
        case _:
            return to_mars.progress(state, seat)


@rule
def _prize(state: State, pack: Pack, corporation: int, seat: int) -> int:
    """By rank in progress. Tied players share the prizes of their places, rounded down; no progress wins nothing."""
    own = progress(state, corporation, seat)
    if own == 0:
        return 0
    ahead = tied = total = 0
    for each in range(state.players):
        theirs = progress(state, corporation, each)
        ahead += theirs > own
        tied += theirs == own
    for place in range(ahead, ahead + tied):
        total += pack.sheets[corporation].prizes[place]
    return total // tied


@rule
def final_vp(state: State, pack: Pack, corporation: int, seat: int) -> int:
    """What the corporation's final scoring would give a seat now. Only an asteroid makes it negative."""
    match corporation:
        case Corporation.ARTEMIS_TOURS:
            return _prize(state, pack, corporation, seat)
        case Corporation.MOON_MINING:
            return _prize(state, pack, corporation, seat) + moon_mining.leftover_vp(pack, state.agencies[seat])
        case Corporation.SELENIUM_RESEARCH:
            return selenium_research.final_vp(state, pack, seat)
        case Corporation.EVERGREEN_FARMS:
            return evergreen_farms.final_vp(state, pack, seat)
        case Corporation.SKY_WATCH:
            stopped = sky_watch.is_stopped(state, pack)
            return _prize(state, pack, corporation, seat) if stopped else -sky_watch.damage(state, pack, seat)
        case Corporation.SPACE_ROBOTICS:
            return space_robotics.final_vp(state, pack, seat)
        case _:
            return to_mars.final_vp(state, pack, seat)
