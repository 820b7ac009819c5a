"""The final scoring."""

from moondog.kit import NOBODY, Array, bits, report, rule, table
from moondog.shackleton_base.model import causes
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import IN_PLAY, PROJECTS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, Part, Source, State, board_source
from moondog.shackleton_base.model.terms import Corporation, Structure, When
from moondog.shackleton_base.rules import corporations
from moondog.shackleton_base.rules.abilities import project_card, project_cause, trigger
from moondog.shackleton_base.rules.corporations import sky_watch
from moondog.shackleton_base.rules.economy import gain_vp, lose_vp

LABORATORY_VP: Array[int] = table([0, 2, 5, 10])  # by the astronauts of its type


@rule
def laboratory_vp(pack: Pack, agency: Agency) -> int:
    total = 0
    for index in range(len(pack.laboratory_types)):
        total += LABORATORY_VP[agency.housed[Structure.TOP_LABORATORY + index][pack.laboratory_types[index]]]
    return total


@rule
def _score_corporation(state: State, pack: Pack, board: int) -> None:
    corporation, source = state.boards[board].corporation, board_source(board, Part.FINAL_SCORING)
    if corporation == Corporation.SKY_WATCH:
        sky_watch.announce_outcome(state, pack)
    for seat in range(state.players):
        amount = corporations.final_vp(state, pack, corporation, seat)
        if amount < 0:
            lose_vp(state, seat, -amount, source, Cause.THE_ASTEROID)
        else:
            gain_vp(state, seat, amount, source, causes.FINAL_SCORING_OF + corporation)


@rule
def score_game(state: State, pack: Pack) -> None:
    report(state, Event.FINAL_SCORING, NOBODY)
    for seat in range(state.players):
        agency = state.agencies[seat]
        for project in bits(agency.projects):
            source = board_source(project // PROJECTS, Part.PROJECTS)
            gain_vp(state, seat, project_card(state, pack, project).vp, source, project_cause(state, project))
        trigger(state, pack, seat, When.GAME_END)
        gain_vp(state, seat, laboratory_vp(pack, agency), Source.LABORATORIES, Cause.ASTRONAUTS_IN_LABORATORIES)
        gain_vp(state, seat, agency.reputation, Source.REPUTATION, Cause.THE_REPUTATION_TRACK)
    for board in range(IN_PLAY):
        _score_corporation(state, pack, board)
    for seat in range(state.players):
        state.tie_breaks[seat] = state.agencies[seat].reputation
        report(state, Event.FINAL_SCORE, seat, state.scores[seat])
    state.over = True
