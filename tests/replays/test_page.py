"""The HTML page, in headless Chromium."""

import dataclasses
import re

import pytest

import moondog_agents
from moondog import Replay
from moondog_agents.play.review import story
from tests.replays.samples import FORMAT_1, ending_in_a_secret, forged, recorded
from tests.support.games import load
from tests.support.pictures import MARKUP, check_readable, texts_of, with_markup_for_names

SCRIPT = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.fixture
def watch(tab, tmp_path):
    """Opens a replay's page. Afterwards, it must have asked for nothing else and met no error."""
    path, requests, errors = tmp_path / "game.html", [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda message: errors.append(message.text))  # a blocked request shows only here

    def open_page(replay):
        replay.save_html(path)
        tab.goto(path.as_uri())
        tab.wait_for_selector("#log li[aria-current]")
        return path

    yield open_page
    assert {url.partition("#")[0] for url in requests if not url.startswith(("blob:", "data:"))} == {path.as_uri()}
    assert not errors


def from_one(text):
    """The page counts seats from 1."""
    return re.sub(r"Player (\d)", lambda found: f"Player {int(found[1]) + 1}", text)


def board_of(tab):
    return tab.locator("#board text").all_text_contents()


def drawn(state, viewer=None):
    return texts_of(story.frames(state, [viewer])[0]["board"])


def test_a_four_player_game_is_small_and_shows_each_position_asked_for(name, tab, watch, tmp_path):
    game = load(f"{name}-v1", players=4)
    moondog_agents.match(game, ["ppo", "heuristic", "heuristic", "random"], 1, record=tmp_path / "all")
    replay = Replay.load(min((tmp_path / "all").iterdir()))
    assert watch(replay).stat().st_size < 5_000_000
    states, last = list(replay.states()), len(replay.steps)
    passes_on = next(number for number, step in enumerate(replay.steps) if step.player != replay.steps[0].player)
    moves = [
        (lambda: tab.keyboard.press("ArrowLeft"), 0),
        (lambda: tab.keyboard.press("ArrowDown"), passes_on),
        (lambda: tab.keyboard.press("ArrowRight"), passes_on + 1),
        (lambda: tab.keyboard.press("End"), last),
        (lambda: tab.click("#forward"), last),
        (lambda: tab.click("#back"), last - 1),
        (lambda: tab.fill("#slider", "40"), 40),
        (tab.reload, 40),
        (lambda: tab.locator("#log li").nth(25).click(), 25),
        (lambda: tab.click("#chart", position={"x": tab.locator("#chart").bounding_box()["width"] - 2, "y": 40}), last),
        (lambda: tab.keyboard.press("Home"), 0),
    ]
    for move, position in moves:
        move()
        tab.wait_for_selector(f"#board[data-position='{position}']")
        assert tab.text_content("#position") == f"{position} / {last}"
        assert board_of(tab) == drawn(states[position])
        step = replay.steps[position - 1]
        title = f"Player {step.player + 1} chooses to {game.action_phrases[step.action]}" if position else "The deal"
        assert title in tab.text_content("[aria-current]")
        assert title in tab.text_content("#move")
        assert tab.is_visible("#ending") == tab.is_visible("#score-sheet") == (position == last)
    assert tab.locator("#chart polyline").count() == 4
    own = [number for number, step in enumerate(replay.steps, start=1) if step.choices]
    longest = max(own, key=lambda number: sum(len(each.text) for each in replay.steps[number - 1].choices))
    for position in (longest, last):
        tab.fill("#slider", str(position))
        check_readable(tab)
    tab.fill("#slider", str(longest))
    assert tab.evaluate("desk.scrollHeight <= desk.clientHeight")


def test_a_step_shows_the_choices_that_its_network_weighed_and_marks_what_it_changed(tab, watch):
    watch(replay := Replay.load(FORMAT_1))
    position, step = next(
        (number, step)
        for number, step in enumerate(replay.steps, 1)
        if len(step.choices) == 5 and "move" in step.action
    )
    tab.locator("#log li").nth(position).click()
    expected = [f"{choice.probability:.1%}{choice.text}" for choice in step.choices]
    assert tab.locator("#choices div").all_text_contents() == expected
    spaces = [
        each.to_dict()["ships"][step.player]["space"] for each in list(replay.states())[position - 1 : position + 1]
    ]
    assert {f"space {each}" for each in spaces} <= {
        each.get_attribute("data-spot") for each in tab.locator("#board .changed").all()
    }


def test_a_seats_view_hides_what_the_seat_may_not_know(tab, watch):
    replay, secret = ending_in_a_secret(["one", "other"])
    watch(replay)
    assert from_one(secret.text()) in tab.text_content("#log")
    tab.select_option("#viewer", str(other := 1 - secret.seat))
    assert from_one(secret.text()) not in tab.text_content("#log")
    assert board_of(tab) == drawn(first := next(replay.states()), other) != drawn(first)


def test_play_goes_on_by_itself_until_paused(tab, watch):
    tab.clock.install(time=0)
    watch(Replay.load(FORMAT_1))
    tab.clock.pause_at(3600)
    tab.click("#back")  # Space must play, and not press this again
    for expected in ("4 /", "4 /", "8 /"):
        tab.keyboard.press("Space")
        tab.clock.run_for(2000)
        assert tab.text_content("#position").startswith(expected)


def test_names_from_packs_agents_and_files_stay_text(name, tab, watch, tmp_path):
    replay = recorded(with_markup_for_names(name, tmp_path))
    steps = [dataclasses.replace(step, text=SCRIPT) for step in replay.steps]
    watch(dataclasses.replace(replay, agents=[SCRIPT, "$script"], steps=steps))
    tab.keyboard.press("ArrowRight")
    assert MARKUP in tab.text_content("#panels")
    assert all(SCRIPT in tab.text_content(part) for part in ("#panels", "#move"))
    assert tab.evaluate("[window.ran ?? 0, document.images.length, document.scripts.length]") == [0, 0, 2]


def test_where_the_rules_part_the_pictures_stop_and_the_log_goes_on(tab, watch, tmp_path):
    watch(replay := Replay.load(forged(tmp_path, {"steps.4.action": "warp"})))
    tab.fill("#slider", "4")
    assert board_of(tab)
    tab.fill("#slider", "5")
    assert tab.text_content("#board") == from_one(replay.divergence)
    assert tab.locator("#log li").count() == len(replay.steps) + 1


def test_progress_counts_the_pictures(tmp_path):
    game, told = load("space_dogsbody"), []
    replay = Replay.record(game, 0, game.new_state(0).legal_actions()[:1])
    replay.save_html(tmp_path / "page.html", lambda *counts: told.append(counts))
    assert told == [(1, 2), (2, 2)]
