import itertools
import re
import signal
from pathlib import Path

import pytest
from PIL import Image

import moondog_agents
from moondog import Replay
from moondog_agents.play import menus
from moondog_agents.play.review.story import in_words, is_news
from tests.replays.samples import FORMAT_1
from tests.support.games import contract, load


@pytest.fixture
def type_in(monkeypatch):
    """Answers the prompts from a script. Where that ends, so does the input; an exception in it is raised."""

    def script(answers):
        answers = iter(answers)

        def answer(prompt):
            if isinstance(typed := next(answers, EOFError()), BaseException):
                raise typed
            print(prompt + typed)
            return typed

        monkeypatch.setattr("builtins.input", answer)

    return script


def only_replay(folder):
    (path,) = Path(folder).iterdir()
    return Replay.load(path)


@pytest.mark.parametrize("name", ["shackleton_base-v1", "space_dogsbody-v0"])  # the second has private events
def test_a_scripted_game_runs_to_its_end_and_shows_only_what_the_person_may_know(name, moondog_command, type_in):
    type_in(itertools.repeat("1"))
    printed = moondog_command(f"play {name} --against heuristic ppo{name[-3:]} --seat 1 --seed 4 --record games")
    replay = only_replay("games")
    assert replay.is_over
    assert replay.agents == [f"heuristic{name[-3:]}", "human", f"ppo{name[-3:]}"]
    assert "You lost." in printed
    for state, step in zip(replay.states(), replay.steps, strict=False):
        if step.player == 1:
            assert set(menus.path_to(menus.menu(state), state.game.action_names.index(step.action))) == {1}
            assert state.to_text(1) in printed
            assert f"  1. {step.text}\n" in printed
    events = [*replay.deal, *(event for step in replay.steps for event in step.events)]
    said = [(event, in_words(event, replay.loaded_game.action_phrases)) for event in events]
    seen = {words for event, words in said if event.visible_to(1) and is_news(event)}
    chosen = {words for event, words in said if event.visible_to(1) and event.kind == "chosen"}
    lines = {line.strip() for line in printed.splitlines()}
    assert seen | chosen <= lines
    assert not ({words for event, words in said if not event.visible_to(1)} - seen - chosen) & lines


def test_a_typing_mistake_asks_again_and_a_hint_takes_no_action(moondog_command, type_in):
    mistakes = ["", "0", "999", "-1", "1.5", "one", "\x1b[2J"]
    type_in([*mistakes, "HINT", "b", " 2. ", "quit"])
    printed = moondog_command("play space_dogsbody --seat 0 --seed 4 --record games")
    replay = only_replay("games")
    state, step = next(pair for pair in zip(replay.states(), replay.steps, strict=False) if pair[1].player == 0)
    assert printed.count("is not one of the choices") == len(mistakes)
    assert printed.count("\x1b") == 1  # as typed
    advised = moondog_agents.make("mcts", state.game).act(state)
    assert f"mcts would choose {state.legal_actions().index(advised) + 1}: {state.describe(advised)}" in printed
    assert step.text == state.describe(state.legal_actions()[1])


def test_a_newcomer_is_told_the_goal_and_can_ask_for_help_and_the_rules_and_undo(moondog_command, type_in):
    type_in(["undo", "help", "rules", "1", "u", "2", "q"])
    printed, replay = moondog_command("play space_dogsbody-v1 --seat 0 --seed 4 --record games"), only_replay("games")
    game, own = load("space_dogsbody-v1"), [step for step in replay.steps if step.player == 0]
    assert printed.splitlines()[1].startswith("Be the richest")
    assert all(each in printed for each in ("no choice to take back", "  undo   take back", game.rules()))
    assert replay.undone == [replay.steps.index(own[0])]
    assert [f"  2. {step.text}\n" in printed for step in own] == [True]


def test_a_long_menu_comes_in_short_steps_with_a_way_back(moondog_command, type_in):
    type_in([*"1112", "m", "q"])
    printed = moondog_command("play shackleton_base-v1 --seat 0 --seed 4")
    assert printed.count("  2. Engineer to the crater (30 choices)") == 2
    sectors = [int(count) for count in re.findall(r"\. Slots that activate (\d) sector", printed)]
    assert sectors == sorted(sectors, reverse=True) != sorted(sectors)
    assert not re.search(r"^ 10\. ", printed, re.M)


@pytest.mark.parametrize(("stop", "status"), [("q", 0), (EOFError(), 0), (KeyboardInterrupt(), 130)])
def test_a_game_that_is_left_and_resumed_goes_on_as_an_unbroken_one(name, moondog_command, type_in, stop, status):
    short = "".join(f" --{key.replace('_', '-')} {value}" for key, value in contract(name).SHORT.items())
    start = f"play {name} --against random --seed 4{short}"
    type_in(itertools.repeat("2"))
    moondog_command(f"{start} --record whole")
    type_in([*"22222", stop])
    printed = moondog_command(start, status)
    assert len(only_replay("runs/play").steps) >= 5
    type_in(itertools.repeat("2"))
    again = f"play {name}-v1 --resume runs/play/{name}-0001.json"
    moondog_command(again)
    assert status or printed.endswith(f"To go on: moondog {again}\n")
    assert only_replay("runs/play") == only_replay("whole")


def test_a_resumed_game_that_has_gone_on_elsewhere_is_not_overwritten(moondog_command, type_in):
    path = Path("runs/play/space_dogsbody-0001.json")

    def answers():
        yield "1"
        path.write_bytes(FORMAT_1.read_bytes())

    type_in("11")
    moondog_command("play space_dogsbody --seat 0 --seed 1")
    before = Replay.load(path).steps
    type_in(answers())
    assert "has changed meanwhile" in moondog_command(f"play space_dogsbody --resume {path}")
    assert path.read_bytes() == FORMAT_1.read_bytes()
    later = Replay.load(path.with_stem("space_dogsbody-0002")).steps
    assert (later[: len(before)], len(later) > len(before)) == (before, True)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_closed_terminal_or_a_kill_saves_the_game(moondog_command, type_in, ending):
    def answers():
        yield from "111"
        assert callable(signal.getsignal(ending))  # or the signal would end the tests
        signal.raise_signal(ending)

    type_in(answers())
    before = signal.signal(ending, signal.SIG_DFL)  # the tests may run under nohup
    moondog_command("play space_dogsbody --seat 0 --seed 1", status=130)
    assert signal.signal(ending, before) == signal.SIG_DFL
    assert sum(step.player == 0 for step in only_replay("runs/play").steps) == 3


def test_a_game_that_could_not_be_saved_does_not_begin(moondog_command, type_in):
    Path("runs").touch()
    type_in([AssertionError("it began")])
    assert "not a writable folder" in moondog_command("play space_dogsbody", status=2)


def test_a_saved_game_runs_no_code_unasked(moondog_command, type_in):
    rival, resume = (
        "py:tests.arena.entrants.Hasty",
        "play space_dogsbody-v1 --resume runs/play/space_dogsbody-0001.json",
    )
    type_in([])
    assert moondog_command(f"play space_dogsbody --against {rival}").endswith(f"{resume} --against {rival}\n")
    assert "runs code" in moondog_command(resume, status=2)
    assert "Player" in moondog_command(f"{resume} --against {rival}")
    assert "keeps its rivals" in moondog_command(f"{resume} --against ppo", status=2)
    assert "leave out --players" in moondog_command(f"{resume} --players 3", status=2)


def test_match_and_tournament_record_games_that_replay_prints(moondog_command):
    moondog_command("match space_dogsbody random heuristic --games 2 --record games")
    moondog_command("tournament space_dogsbody heuristic:miner --games 4 --record games")
    paths = sorted(Path("games").iterdir())
    assert [path.name for path in paths] == [f"space_dogsbody-000{number}.json" for number in range(1, 7)]
    printed = moondog_command(f"replay {paths[0]}")
    assert printed == Replay.load(paths[0]).to_text() + "\n"
    assert re.search(r"rolls? ", printed)


def test_replay_writes_a_page_and_a_frame_for_each_time_that_the_decision_passes_on(moondog_command):
    game, actions = load("space_dogsbody"), []
    state, passes = game.new_state(0), 0
    while passes < 2:
        player = state.current_player
        actions.append(state.legal_actions()[0])
        state.step(actions[-1])
        passes += state.current_player != player
    Replay.record(game, 0, actions).save("game.json")
    assert moondog_command("replay game.json --html a.html --gif a.gif") == "Wrote a.html and a.gif\n"
    assert Path("a.html").read_text().startswith("<!doctype html>")
    with Image.open("a.gif") as gif:
        assert gif.n_frames == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("replay nowhere.json", "nowhere.json: no such file"),
        ("replay game.json --html game.json", "must end in .html"),
        ("replay game.json --html a.html --gif a.html", "must end in .gif"),
        ("replay .", "it is a folder"),
        ("match space_dogsbody random random --record game.json", "not a writable folder"),
        ("play space_dogsbody --seat 2", "seat must be"),
        ("play space_dogsbody --against random random --players 4", "one agent for each rival"),
        ("play space_dogsbody --against random random random random", "at most 3"),
        ("play space_dogsbody --resume game.json", "not an unfinished game"),
        ("play shackleton_base --resume game.json", "a game of space_dogsbody"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(moondog_command, line, cause):
    Path("game.json").write_bytes(FORMAT_1.read_bytes())
    assert cause in moondog_command(line, status=2)
    assert [path.read_bytes() for path in Path().iterdir()] == [FORMAT_1.read_bytes()]
