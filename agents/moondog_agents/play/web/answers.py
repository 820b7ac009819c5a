"""What the server answers, apart from HTTP. Nothing that it gives a seat is a fact that the seat may not know."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from moondog import AgentError, Replay, State, checks
from moondog.kit import RuleError
from moondog.rng import mix
from moondog_agents.formatting import markdown_text
from moondog_agents.play import analysis, hints, menus
from moondog_agents.play.review import story
from moondog_agents.play.review.story import Data
from moondog_agents.play.table import HUMAN, Table, verdict
from moondog_agents.play.web.offers import Offers
from moondog_agents.play.web.saved import SavedGame, SavedGames

# The rules hold no markup of their own, and their links lead outside the page.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "autolink"])
for _rule in ("link_open", "link_close"):
    _MARKDOWN.add_render_rule(_rule, lambda *given: "")

_NOT_YET = "this game's players have secrets, which its steps would give away; review it once it is over"


class Answers:
    def __init__(self, offers: Offers, folder: Path, seed: int | None) -> None:
        self._offers = offers
        self.games = SavedGames(folder, offers)
        key = checks.seed(seed)
        # A finished game shows its seed, which must not tell the next one's unless the user chose it.
        later = (checks.seed(None) if seed is None else mix(key, number) for number in itertools.count(1))
        self._seeds = itertools.chain([key], later)

    def start(self, asked: Data) -> Data:
        return {"games": self._offers.to_data(), **self.games.to_data(checks.integer("skip", asked.get("skip", 0), 0))}

    def new_game(self, asked: Data) -> Data:
        seats = asked.get("seats")
        game = self._offers.game(
            asked.get("game"), len(seats) if isinstance(seats, list) else 0, asked.get("options", {}), asked.get("pack")
        )
        seated = self._offers.seat(game, seats)
        return {"id": self.games.add(Table(game, next(self._seeds), seated).replay())}

    def about_game(self, id: str, verb: str, asked: Data) -> Data:
        if verb == "delete":
            self.games.delete(id)
            return {}
        if verb == "analysis":  # it takes seconds, in which the review must go on getting its frames
            with self.games.opened(id) as saved:
                replay = saved.replay
                knower = _knower(saved, asked)
            return {"analysis": analysis.analyse(replay, knower)}
        verbs: dict[str, Callable[[SavedGame, Data], Data]] = {**_VERBS, "rivals": self._rivals, "fork": self._fork}
        answer = verbs[checks.one_of("request", verb, verbs)]
        with self.games.opened(id) as saved:
            try:
                return answer(saved, asked)
            except (AgentError, RuleError, ValueError) as error:  # these name the seed, which tells all that is hidden
                error.args = (str(error).replace(f"seed {saved.replay.seed}", "a hidden seed"),)
                raise

    def _rivals(self, saved: SavedGame, asked: Data) -> Data:
        return {"rivals": list(self._offers.rivals(saved.replay.loaded_game))}

    def _fork(self, saved: SavedGame, asked: Data) -> Data:
        """A new game from one of this one's positions."""
        replay = saved.replay
        if saved.knower(None) is not None and replay.loaded_game.definition.has_secret_choices:
            raise ValueError(_NOT_YET)
        kept = _position(saved, asked)
        seated = self._offers.seat(replay.loaded_game, asked.get("seats"))
        table = Table(replay.loaded_game, replay.seed, seated, replay.steps[:kept], replay.undone)
        if any(saved.knower(seat) not in (None, seat) for seat in table.people):
            raise ValueError("until this game is over, a person cannot take an agent's seat and see its secrets")
        if table.state.is_over:
            raise ValueError("the game is over in this position; step back first")
        table.take_back(kept)
        return {"id": self.games.add(table.replay())}


def _seat(table: Table, asked: Data) -> int:
    """Returns the person's seat that is asked for. By default it is that of the one who decides, or else the first."""
    if asked.get("seat") is None:
        decider = table.state.current_player
        return decider if decider is not None and decider in table.people else table.people[0]
    seat = checks.integer("seat", asked["seat"], 0)
    if seat not in table.people:
        raise ValueError(f"seat {seat} is not a person's")
    return seat


def _revision(table: Table) -> list[int]:
    """It differs after any move or undo, so that a tab that has fallen behind changes nothing."""
    is_secret = table.game.definition.has_secret_choices
    return [len(table.undone), sum(step.player in table.people or not is_secret for step in table.steps)]


def _log(table: Table, seat: int, known: Any) -> Data:
    """It is given from where the revision that the browser has ends."""
    phrases = table.game.action_phrases
    logs = [table.deal, *(step.events for step in table.steps)]
    if table.game.definition.has_secret_choices:

        def up_to(steps: int) -> list[Data]:
            return story.entries_by_action(list(itertools.chain(*logs[: steps + 1])), seat, phrases)

        return {
            "log_start": 0,
            "log": up_to(len(table.steps)),
            "undone": [len(up_to(kept)) - 1 for kept in table.undone],
        }
    undos, steps = _revision(table)
    follows = isinstance(known, list) and known[:1] == [undos] and known[-1] in range(steps + 1)
    start = int(known[-1]) + 1 if follows else 0
    entries = list(zip([None, *table.steps], logs, strict=True))[start:]
    log = [story.entry(step, events, seat, phrases) for step, events in entries]
    return {"log_start": start, "log": log, "undone": table.undone}


def _view(saved: SavedGame, asked: Data) -> Data:
    table = saved.table
    if table.game.definition.has_secret_choices and table.is_rivals_turn:  # a pause would show who has had a choice
        with saved.changing():
            table.let_rivals_play()
    state = table.state
    seat = _seat(table, asked)
    turn = (
        "over"
        if state.is_over
        else "rival"
        if table.is_rivals_turn
        else "yours"
        if state.current_player == seat
        else "other"
    )
    is_alone_at_the_end = state.is_over and len(table.people) == 1
    return {
        **story.about(table.game, table.names),
        "you": seat,
        "revision": _revision(table),
        "turn": turn,
        "frame": story.frames(state, [seat])[0],
        **_log(table, seat, asked.get("revision")),
        "menu": [entry.to_data() for entry in menus.menu(state)] if turn == "yours" else [],
        "refusals": state.refusals() if turn == "yours" else [],
        "verdict": verdict(state.returns().tolist(), seat, table.game.definition.payoff) if is_alone_at_the_end else "",
        "can_undo": table.last_step_of(seat) is not None,
        "undo_erases": table.others_moves_after(seat),
        "can_redo": table.can_redo,
        "secrets": _have_secrets(saved.replay, state),
    }


def _have_secrets(replay: Replay, state: State) -> bool:
    """Whether one person may know what another may not, in a game that has come to this state."""
    people = [seat for seat, name in enumerate(replay.agents) if name == HUMAN]
    if len(people) < 2:
        return False
    first, *others = (state.to_dict(seat) | {"viewer": None} for seat in people)
    events = itertools.chain(replay.deal, *(step.events for step in replay.steps))
    has_differing_views = any(view != first for view in others)
    return state.game.definition.has_secret_choices or has_differing_views or any(event.private for event in events)


def _changing(change: Callable[[Table, int, Data], None]) -> Callable[[SavedGame, Data], Data]:
    def answer(saved: SavedGame, asked: Data) -> Data:
        seat = _seat(saved.table, asked)
        stale = asked.get("revision") != _revision(saved.table)
        if not stale:
            with saved.changing():
                change(saved.table, seat, asked)
        return _view(saved, asked | {"seat": seat}) | {"stale": stale}

    return answer


def _check_turn(table: Table, seat: int) -> None:
    if table.state.current_player != seat:
        raise ValueError(f"it is not the turn of Player {seat}")


def _move(table: Table, seat: int, asked: Data) -> None:
    _check_turn(table, seat)
    table.take(checks.integer("action", asked.get("action"), 0))


def _advance(table: Table, seat: int, asked: Data) -> None:
    if asked.get("all"):
        table.let_rivals_play()
    elif table.is_rivals_turn:
        table.let_a_rival_play()


def _undo(table: Table, seat: int, asked: Data) -> None:
    last = table.last_step_of(seat)
    if last is None:
        raise ValueError("you have made no choice to take back")
    if table.others_moves_after(seat) and not asked.get("agreed"):
        raise ValueError("that would take back another person's moves too, so they must agree to it")
    table.take_back(last)


def _redo(table: Table, seat: int, asked: Data) -> None:
    if not table.can_redo:
        raise ValueError("nothing has been taken back since the last move")
    table.redo()


def _hint(saved: SavedGame, asked: Data) -> Data:
    table = saved.table
    if asked.get("revision") != _revision(table):
        return {"stale": True}
    _check_turn(table, _seat(table, asked))
    return {
        "by": saved.judge.name,
        "ranked_by": saved.judge.ranked_by,
        **hints.hint(table.state, saved.judge)._asdict(),
    }


def _rules(saved: SavedGame, asked: Data) -> Data:
    """Their first paragraph gives the options as a program does, so it is put in plain words."""
    game = saved.replay.loaded_game
    title, _, rest = game.rules().split("\n\n", 2)
    own = [(option.name.replace("_", " "), game.options[option.name]) for option in game.definition.options]
    chosen = [name if value is True else f"{name} {value}" for name, value in own if value not in (None, False)]
    setting = ", ".join([f"These are the rules for {game.players} players", *chosen])
    return {"html": _MARKDOWN.render(f"{title}\n\n{markdown_text(setting)}.\n\n{rest}")}


def _knower(saved: SavedGame, asked: Data) -> int | None:
    knower = saved.knower(checks.as_integer(asked.get("seat")))
    replay = saved.replay
    if knower is not None and (
        replay.loaded_game.definition.has_secret_choices or _have_secrets(replay, replay.positions[-1])
    ):
        raise ValueError(_NOT_YET)
    return knower


def _position(saved: SavedGame, asked: Data) -> int:
    replay = saved.replay
    position = checks.integer("position", asked.get("position"), 0, len(replay.steps))
    if position >= len(replay.positions):
        raise ValueError(replay.divergence)
    return position


def _frame(saved: SavedGame, asked: Data) -> Data:
    knower = _knower(saved, asked)
    viewer: Any = asked.get("seat") if knower is None else knower
    return story.frames(saved.replay.positions[_position(saved, asked)], [viewer])[0]


_VERBS: dict[str, Callable[[SavedGame, Data], Data]] = {
    "view": _view,
    "move": _changing(_move),
    "advance": _changing(_advance),
    "undo": _changing(_undo),
    "redo": _changing(_redo),
    "hint": _hint,
    "rules": _rules,
    "story": lambda saved, asked: story.story(saved.replay, _knower(saved, asked)),
    "frame": _frame,
}
