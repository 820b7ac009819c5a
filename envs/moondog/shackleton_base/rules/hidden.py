"""Redrawing what is hidden. It is the same for every player: the order of the undrawn cards and tiles."""

from moondog.kit import reshuffle, rule
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import PROJECTS, ROUNDS, SHUTTLES_PER_ROUND
from moondog.shackleton_base.model.state import State
from moondog.shackleton_base.model.terms import NONE, Corporation


@rule
def redraw(state: State, pack: Pack, viewer: int) -> None:
    for round_index in range(ROUNDS):
        start = SHUTTLES_PER_ROUND * round_index
        revealed = state.players + 1 if round_index < state.round else 0
        reshuffle(state.chance, state.shuttles, start + revealed, start + SHUTTLES_PER_ROUND)
    for board in state.boards:
        reshuffle(state.chance, board.deck, board.drawn, PROJECTS)
    if state.board_of[Corporation.SELENIUM_RESEARCH] != NONE:
        reshuffle(state.chance, state.contracts, state.contracts_drawn, pack.research.contract_count)
    if state.board_of[Corporation.SKY_WATCH] != NONE:
        reshuffle(state.chance, state.asteroids, state.asteroids_turned, pack.watch.asteroid_count)
