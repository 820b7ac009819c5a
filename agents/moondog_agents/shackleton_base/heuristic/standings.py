"""The races with rivals: for goals, for prizes by rank, and against the asteroid."""

from moondog.kit import Ratings, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Corporation, Good, Kind, Pack, State, counts
from moondog_agents.shackleton_base.heuristic.outlook import NUDGE, Outlook, clamp, odds
from moondog_agents.shackleton_base.heuristic.styles import Style


@rule
def _stride(pack: Pack, corporation: int) -> int:
    """The progress that one board action usually makes."""
    if corporation == Corporation.SKY_WATCH:
        return 1 + pack.watch.contributions[0].gain.amounts[Good.DEFENCE_STEPS]
    return counts.SIZE[Kind.WORKSHOP] if corporation == Corporation.TO_MARS else 1


@rule
def _reach(pack: Pack, style: Style, view: Outlook, corporation: int, missing: int) -> float:
    """The chance of making this much more progress."""
    if missing <= 0:
        return 1.0
    actions, time = max(1.0, missing / _stride(pack, corporation)), style.goal_pace * view.horizon
    return style.goal_hope * time / (time + actions * actions)


@rule
def _goal_prospect(state: State, pack: Pack, style: Style, view: Outlook, board: int, progress: int) -> float:
    """The VP expected from a board's goal: each level adds what it pays over the one below, if reached."""
    corporation, total, below = state.boards[board].corporation, 0.0, 0
    for level in range(counts.GOAL_LEVELS):
        vp = rules.goal_vp(state, pack, state.player, board, level)
        if vp > below and rules.free_goal_slots(state, pack, board, level) > 0:
            missing = pack.sheets[corporation].goals[level].needs - progress
            total += (vp - below) * _reach(pack, style, view, corporation, missing)
            below = vp
    return total


@rule
def goal_gain(state: State, pack: Pack, style: Style, view: Outlook, board: int, steps: int) -> float:
    if rules.own_agency(state).goals[board] != rules.NONE:
        return 0.0
    after = _goal_prospect(state, pack, style, view, board, view.progress[board] + steps)
    return style.goals * (after - _goal_prospect(state, pack, style, view, board, view.progress[board]))


@rule
def _risk(state: State, pack: Pack, style: Style, board: int, level: int) -> float:
    """The chance that rivals fill a goal's slots if the player waits."""
    corporation, contenders = state.boards[board].corporation, 0.0
    for seat in range(state.players):
        if seat != state.player and state.agencies[seat].goals[board] == rules.NONE:
            missing = pack.sheets[corporation].goals[level].needs - rules.progress(state, corporation, seat)
            contenders += style.goal_risk / (1.0 + style.goal_lead * max(0, missing) / _stride(pack, corporation))
    slots = max(1, rules.free_goal_slots(state, pack, board, level))
    return min(1.0, contenders / (slots * slots))


@rule
def rate_goals(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    """Against waiting for a higher level or a better bonus, at the risk of losing the slot."""
    agency = rules.own_agency(state)
    to_come = pack.reputation[counts.MAX_REPUTATION].goal_bonus - pack.reputation[agency.reputation].goal_bonus
    growth = clamp(style.bonus_growth * view.turns, to_come)
    for board in range(counts.IN_PLAY):
        if agency.goals[board] != rules.NONE:
            continue
        corporation, waiting = state.boards[board].corporation, 0.0
        progress = rules.progress(state, corporation, state.player)
        for level in range(counts.GOAL_LEVELS):
            if view.turns > 0 and rules.free_goal_slots(state, pack, board, level) > 0:
                missing = pack.sheets[corporation].goals[level].needs - progress
                chance = _reach(pack, style, view, corporation, missing) * (style.patience if missing > 0 else 1.0)
                chance = min(1.0, chance) * (1.0 - _risk(state, pack, style, board, level))
                vp = rules.goal_vp(state, pack, state.player, board, level) + growth
                waiting += chance * max(0.0, vp - waiting)
        for level in range(counts.GOAL_LEVELS):
            claimed = rules.goal_vp(state, pack, state.player, board, level)
            ratings.of[Action.CLAIM + counts.GOAL_LEVELS * board + level] = claimed - waiting + NUDGE


@rule
def expected_prize(state: State, pack: Pack, style: Style, view: Outlook, corporation: int, progress: int) -> float:
    doubt, place = style.rank_doubt * _stride(pack, corporation) * view.youth, 0.0
    for seat in range(state.players):
        if seat != state.player:
            place += odds(rules.progress(state, corporation, seat) - progress, doubt)
    prizes, whole = pack.sheets[corporation].prizes, min(int(place), state.players - 2)
    prize = prizes[whole] + (place - whole) * (prizes[whole + 1] - prizes[whole])
    return prize if progress > 0 else prize * view.youth


@rule
def prize_gain(state: State, pack: Pack, style: Style, view: Outlook, board: int, steps: int) -> float:
    corporation, progress = state.boards[board].corporation, view.progress[board]
    after = expected_prize(state, pack, style, view, corporation, progress + steps)
    return style.prizes * (after - expected_prize(state, pack, style, view, corporation, progress))


@rule
def _chance_of_stopping(state: State, pack: Pack, style: Style, view: Outlook, steps: int) -> float:
    """The cards still to be turned count as the average of those not yet seen."""
    watch, known = pack.watch, rules.asteroid_strength(state, pack)
    unseen = -known
    for card in range(watch.asteroid_count):
        unseen += watch.asteroids[card].strength * state.players
    to_turn = counts.ROUNDS - state.asteroids_turned
    strength = known + unseen * to_turn / max(1, watch.asteroid_count - state.asteroids_turned)
    lead = rules.defence(state) + steps + style.defence_to_come * view.youth * strength - strength
    return odds(lead + 0.5, style.asteroid_doubt * strength * (to_turn / counts.ROUNDS + view.youth))


@rule
def watch_the_sky(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    view.impact = 1.0 - _chance_of_stopping(state, pack, style, view, 0)
    view.threatened = rules.threatened(state, pack)


@rule
def defence_gain(state: State, pack: Pack, style: Style, view: Outlook, board: int, steps: int) -> float:
    """Stopping the asteroid helps the rivals too, so only the player's edge over them counts in full."""
    stopping = _chance_of_stopping(state, pack, style, view, steps)
    prize = expected_prize(state, pack, style, view, Corporation.SKY_WATCH, view.progress[board])
    own = prize + pack.watch.vp_lost_per_size * rules.size_within(state.colours[state.player], view.threatened)
    everyone = pack.watch.vp_lost_per_size * rules.size_within(state.all_colours, view.threatened)
    for place in range(state.players):
        everyone += pack.sheets[Corporation.SKY_WATCH].prizes[place]
    edge = own - style.rivalry * (everyone - own) / (state.players - 1)
    gained = (stopping + view.impact - 1.0) * edge + stopping * prize_gain(state, pack, style, view, board, steps)
    return gained + goal_gain(state, pack, style, view, board, steps)
