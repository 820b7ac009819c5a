"""A game as JSON data for the browser: its positions, and its log. A viewer is given nothing that it may not know."""

from collections.abc import Mapping, Sequence
from typing import Any

from moondog import Event, Game, Replay, State
from moondog.kit import outcome
from moondog.kit.drawing import SEAT_COLOURS, Scene
from moondog.replays import TAKEN_BACK, Step

Data = dict[str, Any]

_MILESTONES = {"turn", "round", "maintenance", "final_scoring"}  # kinds of event that a log sets off
_VERBS = {"chosen": "chooses to", "forced": "can only"}
_NOTHING_LEFT = {"done", "end turn"}


def frames(state: State, viewers: Sequence[int | None]) -> list[Data]:
    """The position as each of these sees it. Those who see the same share a frame."""
    found: list[tuple[Data, Data]] = []
    for viewer in viewers:
        data = state.to_dict(viewer)
        seen = data | {"viewer": None}
        shared = [frame for other, frame in found if other == seen and state.game.definition.to_scene]
        found.append((seen, shared[0] if shared else _frame(state, data)))
    return [frame for _, frame in found]


def _frame(state: State, data: Data) -> Data:
    definition = state.game.definition
    if definition.to_scene is not None:
        scene = definition.to_scene(data)
    else:
        status = outcome(data) if state.is_over else f"Player {state.current_player} to decide."
        scene = Scene(definition.title, status, definition.to_svg(data))
    totals = [("Total", state.scores().tolist())] if state.is_over else []
    return {**scene.to_data(), "score_sheet": [*scene.score_sheet, *totals], "player": state.current_player}


def in_words(event: Event, phrases: Mapping[str, str]) -> str:
    """An event's own text gives an action's name, which is for programs."""
    if event.kind in _VERBS and (phrase := phrases.get(str(event.values.get("action")))):
        return f"Player {event.seat} {_VERBS[event.kind]} {phrase}"
    return str(event.text())


def entry(step: Step | None, events: Sequence[Event], viewer: int | None, phrases: Mapping[str, str]) -> Data:
    """A line of the log: the deal, or a step with what followed it. `only` marks what is for one seat's eyes."""
    action = None if step is None else next(iter(events), None)
    data = _entry(action, [event for event in events if event is not action and event.visible_to(viewer)], phrases)
    if step is not None and viewer in (None, step.player):  # these are in the words of the seat that decided
        choices = [[each.text, each.probability, each.action == step.action] for each in step.choices]
        data |= {"text": step.text, "choices": choices}
    return data


def entries_by_action(events: Sequence[Event], viewer: int, phrases: Mapping[str, str]) -> list[Data]:
    """A whole log with a line for each action that the viewer is told of. Steps would show which were forced."""
    groups: list[tuple[Event | None, list[Event]]] = [(None, [])]
    for event in events:
        if event.visible_to(viewer) and event.kind in _VERBS:
            groups.append((event, []))
        elif event.visible_to(viewer):
            groups[-1][1].append(event)
    return [_entry(action, consequences, phrases) for action, consequences in groups]


def _entry(action: Event | None, consequences: Sequence[Event], phrases: Mapping[str, str]) -> Data:
    return {
        "player": None if action is None else action.seat,
        "title": "The deal" if action is None else in_words(action, phrases),
        "only": action.seat if action is not None and action.private else None,
        "events": [
            {
                "text": in_words(event, phrases),
                "only": event.seat if event.private else None,
                "major": event.kind in _MILESTONES,
                "is_action": event.kind == "chosen",
            }
            for event in consequences
            if is_news(event)
        ],
    }


def is_news(event: Event) -> bool:
    """It is no news that nothing more could be done."""
    return not (event.kind == "forced" and event.values.get("action") in _NOTHING_LEFT)


def first_seat(game: Game) -> int:
    """People count seats from 1. A game without a scene shows its own fields, in which they count from 0."""
    return 0 if game.definition.to_scene is None else 1


def about(game: Game | None, agents: Sequence[str]) -> Data:
    """`game` is None if today's rules cannot deal it."""
    return {
        "goal": "" if game is None else game.definition.goal,
        "first_seat": 0 if game is None else first_seat(game),
        "agents": agents,
        "colours": SEAT_COLOURS,
        "taken_back": TAKEN_BACK,
    }


def story(replay: Replay, knower: int | None = None) -> Data:
    """The whole log, in today's words as far as today's rules agree. With a `knower`, only what that seat may know."""
    positions = replay.positions
    seats = list(range(len(replay.agents)))
    phrases = replay.loaded_game.action_phrases if positions else {}
    first_scores = positions[0].scores().tolist() if positions else [0] * len(seats)
    steps = zip([None, *replay.steps], replay.logs, strict=True)
    return {
        **about(replay.loaded_game if positions else None, replay.agents),
        "heading": replay.heading()[:2] if knower is None else [f"{replay.game}-v{replay.game_version}", ""],
        "ending": replay.ending() if knower is None else ["The game is not finished."],
        "viewers": [None, *seats] if knower is None else [knower],
        "log": [entry(step, log, knower, phrases) for step, log in steps],
        "undone": replay.undone,
        "secret_choices": bool(positions) and replay.loaded_game.definition.has_secret_choices,
        "pictured": len(positions),
        "scores": [first_scores, *(step.scores for step in replay.steps)] if knower is None else None,
    }
