"""The HTML page, in headless Chromium."""

import dataclasses

import pytest

import moondog_agents
from moondog import Replay
from tests.replays.samples import FORMAT_1, forged, recorded
from tests.support.games import load
from tests.support.pictures import MARKUP, texts_of, with_markup_for_names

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
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [path.as_uri()]
    assert not errors


def board_of(tab):
    return tab.locator("#board text").all_text_contents()


def test_a_four_player_game_is_small_and_shows_each_position_asked_for(name, tab, watch, tmp_path):
    moondog_agents.match(load(name, players=4), ["ppo", "heuristic", "heuristic", "random"], 1, record=tmp_path / "all")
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
        (lambda: tab.locator("#log li").nth(25).click(), 25),
        (lambda: tab.keyboard.press("Home"), 0),
    ]
    for move, position in moves:
        move()
        assert tab.text_content("#position") == f"{position} / {last}"
        assert board_of(tab) == texts_of(states[position].to_svg())
        scores = [int(row.rpartition(": ")[2]) for row in tab.locator("#agents div").all_text_contents()]
        assert scores == states[position].scores().tolist()
        assert (replay.steps[position - 1].text if position else "The deal") in tab.text_content("[aria-current]")
    lines = tab.locator("#chart polyline").all()
    assert [len(line.get_attribute("points").split()) for line in lines] == [last + 1] * 4


def test_a_networks_choices_are_shown_with_their_probabilities(tab, watch):
    watch(replay := Replay.load(FORMAT_1))
    position, step = next((number, step) for number, step in enumerate(replay.steps) if len(step.choices) == 5)
    tab.fill("#slider", str(position))
    expected = [f"{choice.probability:.1%}{choice.text}" for choice in step.choices]
    assert tab.locator("#choices div").all_text_contents() == expected


def test_play_goes_on_by_itself_until_paused(tab, watch):
    tab.clock.install(time=0)
    watch(Replay.load(FORMAT_1))
    tab.clock.pause_at(3600)
    for expected in ("4 /", "4 /", "8 /"):
        tab.keyboard.press("Space")
        tab.clock.run_for(2000)
        assert tab.text_content("#position").startswith(expected)


def test_names_from_packs_agents_and_files_stay_text(name, tab, watch, tmp_path):
    replay = recorded(with_markup_for_names(name, tmp_path))
    steps = [dataclasses.replace(step, text=SCRIPT) for step in replay.steps]
    watch(dataclasses.replace(replay, agents=[SCRIPT, "$script"], steps=steps))
    assert any(MARKUP in text for text in board_of(tab))
    assert all(SCRIPT in tab.text_content(part) for part in ("#agents", "#log", "#choices"))
    assert tab.evaluate("[window.ran ?? 0, document.images.length, document.scripts.length]") == [0, 0, 2]


def test_where_the_rules_part_the_pictures_stop_and_the_log_goes_on(tab, watch, tmp_path):
    watch(replay := Replay.load(forged(tmp_path, {"steps.4.action": "warp"})))
    tab.fill("#slider", "4")
    assert board_of(tab)
    tab.fill("#slider", "5")
    assert tab.text_content("#board") == replay.divergence
    assert tab.locator("#log li").count() == len(replay.steps) + 1


def test_progress_counts_the_pictures(tmp_path):
    game, told = load("space_dogsbody"), []
    replay = Replay.record(game, 0, game.new_state(0).legal_actions()[:1])
    replay.save_html(tmp_path / "page.html", lambda *counts: told.append(counts))
    assert told == [(1, 2), (2, 2)]
