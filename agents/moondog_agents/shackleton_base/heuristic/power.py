"""Solar Panels and bought Energy."""

from moondog.kit import Ratings, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Good, Pack, State, When, counts
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, NUDGE, Outlook, worth


@rule
def panel_worth(state: State, pack: Pack, view: Outlook, rare_earth: int) -> float:
    """Of building this turn's panel, when that much Rare Earth is needed for something else."""
    gone = state.turn.panel_built or state.panels_taken == counts.PANELS or state.energy > rules.MOST_ENERGY_FOR_A_PANEL
    if gone or rules.own_agency(state).stock[Good.RARE_EARTH] <= rare_earth:
        return NEVER
    produced = pack.panel_energy[state.panels_taken]
    gained = rules.marks_reached(pack, state.energy, produced) * view.price[Good.REPUTATION] + view.triggers[When.PANEL]
    spent = worth(view, Good.RARE_EARTH, -rare_earth) - worth(view, Good.RARE_EARTH, -rare_earth - 1)
    return gained + produced * view.price[Good.ENERGY] - spent


@rule
def _buying_worth(state: State, pack: Pack, view: Outlook, bill: int) -> float:
    marks = rules.marks_bought(pack, state.energy, bill // pack.energy_price)
    return worth(view, Good.CREDITS, -bill) + marks * view.price[Good.REPUTATION]


@rule
def power_up(state: State, pack: Pack, view: Outlook, needed: int, credits: int, rare_earth: int) -> tuple[float, int]:
    """The worth of the best way to have enough Energy, and its first action, or NONE if there is enough.

    `credits` and `rare_earth` are needed for something else.
    """
    if state.energy >= needed:
        return 0.0, rules.NONE
    best, action = NEVER, rules.NONE
    spare, bill = rules.own_agency(state).stock[Good.CREDITS] - credits, rules.energy_bill(pack, state.energy, needed)
    if bill <= spare:
        best, action = _buying_worth(state, pack, view, bill), Action.BUY_ENERGY
    panel = panel_worth(state, pack, view, rare_earth)
    if panel > NEVER:
        bill = rules.energy_bill(pack, state.energy, needed - pack.panel_energy[state.panels_taken])
        if bill <= spare and panel + worth(view, Good.CREDITS, -bill) > best:
            best, action = panel + worth(view, Good.CREDITS, -bill), Action.BUY_ENERGY if bill > 0 else Action.PANEL
    return best, action


@rule
def begin_plan(ratings: Ratings) -> None:
    ratings.of[Action.PANEL] = ratings.of[Action.BUY_ENERGY] = NEVER


@rule
def propose(ratings: Ratings, action: int, first: int, rating: float) -> None:
    """Rates an action, and also the optional step that must come `first`, if there is one."""
    ratings.of[action] = rating
    if first != rules.NONE:
        ratings.of[first] = max(ratings.of[first], rating)


@rule
def rate_needless_power(state: State, pack: Pack, view: Outlook, best: float, ratings: Ratings) -> None:
    """A panel that the plan does not need can wait for the end of the command."""
    panel = min(0.0, panel_worth(state, pack, view, 0))
    ratings.of[Action.PANEL] = max(ratings.of[Action.PANEL], best + panel - NUDGE)
    bought = min(0.0, _buying_worth(state, pack, view, pack.energy_price))
    ratings.of[Action.BUY_ENERGY] = max(ratings.of[Action.BUY_ENERGY], best + bought - NUDGE)


@rule
def rate_last_panel(state: State, pack: Pack, view: Outlook, ratings: Ratings) -> None:
    """Against doing no more, which is 0."""
    ratings.of[Action.PANEL] = panel_worth(state, pack, view, 0)
    ratings.of[Action.BUY_ENERGY] = _buying_worth(state, pack, view, pack.energy_price) - NUDGE
