"""Whole games at the table, in headless Chromium."""

import random
from urllib.parse import urlsplit

import pytest

from moondog import Replay
from tests.replays.samples import FORMAT_1, ending_in_a_secret
from tests.support.pictures import MARKUP, check_readable, with_markup_for_names
from tests.support.serving import command, serving
from tests.table.pages import start, waiting


def click(tab, thing):
    """It does not sit out the pause that guards against a double click."""
    tab.evaluate("document.body.classList.remove('settling')")
    thing.click()


def decide(tab, luck):
    """By pointing where that can be done, and with the buttons."""
    assert tab.locator("#desk button").count() <= 12
    if luck.random() < 0.4 and (count := tab.locator(".lit").count()):
        click(tab, tab.locator(".lit").nth(luck.randrange(count)))
    while True:
        actions = tab.eval_on_selector_all(".choice", "(all) => all.map((each) => each.dataset.action)")
        assert 0 < len(actions) < 12
        click(tab, tab.locator(".choice").nth(nth := luck.randrange(len(actions))))
        if actions[nth] is not None:
            return waiting(tab)


def screen(tab):
    return [tab.inner_text(part) for part in ("#desk", "#log")] + [tab.locator("#board text").all_text_contents()]


@pytest.mark.parametrize("name", ["shackleton_base-v1", "space_dogsbody-v1"])
def test_a_whole_game_by_clicks_with_a_reload_a_restart_an_undo_a_hint_and_its_review(name, tab, tmp_path):
    luck, line = random.Random(0), f"{name} --seed 3 --record {tmp_path} --port"
    with command(f"{line} 0") as address:
        start(tab, address, ["heuristic-v1", "human"])
        assert "The goal" in tab.wait_for_selector("#sheet[open]").inner_text()
        tab.click("#sheet .close")
        tab.select_option("#pace", "0")
        waiting(tab)
        for _ in range(12):
            decide(tab, luck)
        check_readable(tab)
        tab.locator("#jumps button").last.click()
        assert tab.inner_text(".own .note") in tab.wait_for_selector("#pinned").inner_text()
        before = screen(tab)
        tab.reload()
        waiting(tab)
        assert screen(tab) == before
    with command(f"{line} {urlsplit(address).port}"):
        decide(tab, luck)
        assert screen(tab) != before
        tab.click("#undo")
        waiting(tab)
        assert screen(tab)[::2] == before[::2]
        assert "was undone" in tab.inner_text("#log")
        tab.click("#hint")
        assert tab.wait_for_selector(".choice .chance").inner_text().endswith("%")
        tab.locator(".choice").first.click()
        while waiting(tab) and decide(tab, luck):
            pass
        replay = Replay.load(next(tmp_path.glob("*.json")))
        assert (replay.is_over, replay.divergence, len(replay.undone)) == (True, None, 1)
        assert tab.inner_text("#prompt").startswith("You won." if replay.returns[1] > 0 else "You lost. Player 1 won")
        assert tab.locator("#score-sheet tbody tr").last.inner_text().split() == [
            "Total",
            *map(str, replay.steps[-1].scores),
        ]
        check_readable(tab)

        tab.click("#review")
        tab.wait_for_selector("#plotted:has-text('Chance of winning')")
        assert tab.locator("#chart polyline").count() == 2
        assert tab.locator("#chart .costly").count() == tab.locator("#costly button").count() > 0
        step = tab.locator("#costly button").first.inner_text()
        tab.locator("#costly button").first.click()
        tab.wait_for_selector(f"#board[data-position='{step}']")
        assert "more chance of winning with" in tab.inner_text("#move")
        check_readable(tab)
        assert tab.inner_text("#fork") == "Try this step again"
        tab.click("#fork")
        tab.click("#begin")
        waiting(tab)
        assert Replay.load(max(tmp_path.glob("*.json"))).steps == replay.steps[: int(step) - 1]
        assert replay.steps[int(step) - 1].player == 1 or tab.inner_text("#prompt").startswith("Player 1, your turn")


def test_the_keyboard_alone_plays_and_rivals_wait_for_their_pace_unless_skipped(tab, tmp_path):
    with serving(tmp_path, "space_dogsbody-v1") as address:
        tab.clock.install(time=0)
        start(tab, address, ["human", "heuristic-v1", "heuristic-v1"])
        tab.wait_for_selector("#sheet[open]")
        tab.clock.pause_at(3600)
        tab.keyboard.press("Escape")
        tab.wait_for_selector("#desk[data-turn=rival][data-revision='0,0']")  # two rivals choose their starting cash
        tab.clock.run_for(800)
        tab.wait_for_selector("#desk[data-revision='0,1']")
        tab.keyboard.press("Space")
        revision = waiting(tab)
        while not tab.evaluate("document.activeElement.matches('#board .lit')"):
            tab.keyboard.press("Tab")
        assert tab.is_visible("#tip")
        spot = tab.evaluate("document.activeElement.dataset.spot")
        tab.keyboard.press("Enter")
        assert spot.split()[1] in tab.inner_text("#menu")
        assert waiting(tab) == revision  # it shows what the move does first
        tab.keyboard.press("1")
        assert waiting(tab) != revision
        assert tab.locator(f"#board .changed[data-spot='{spot}']").count() == 1
        tab.keyboard.press("r")
        assert "Double Laser" in tab.wait_for_selector("#sheet[open]").inner_text()


def test_people_with_secrets_pass_the_screen_behind_a_curtain(tab, tmp_path):
    replay, _ = ending_in_a_secret(["human", "human"])
    replay.save(tmp_path / "space_dogsbody-0001.json")
    *_, state = replay.states()
    with serving(tmp_path, "space_dogsbody") as address:
        tab.goto(address)
        tab.click("text=Go on")
        for seat in state.current_player, 1 - state.current_player:
            assert tab.wait_for_selector("#curtain button").inner_text() == f"I am Player {seat + 1}"
            assert tab.text_content("#table").strip() == ""
            for key in "Space", "Enter":
                tab.keyboard.press(key)
            assert tab.locator("#curtain").count() == 1 > tab.locator("#table[aria-busy], .choice").count()
            tab.click("#curtain button")
            tab.wait_for_selector("#curtain", state="detached")
            assert tab.inner_text("#prompt").startswith(f"Player {seat + 1}, your turn")
            tab.keyboard.press("Escape")  # the goal shows at first
            while state.current_player == seat:
                choice = tab.wait_for_selector("#table:not([aria-busy]) .choice[data-action]")
                state.step(int(choice.get_attribute("data-action")))
                click(tab, choice)
        assert tab.wait_for_selector("#curtain")


def test_names_stay_text_and_an_upload_opens_in_review(name, tab, tmp_path):
    with serving(tmp_path / "games", name, content=with_markup_for_names(name, tmp_path).options["content"]) as address:
        start(tab, address, ["human", "human"])
        tab.click("#sheet .close")
        assert MARKUP in tab.text_content("#panels")
        tab.click("#rules")
        assert MARKUP in tab.wait_for_selector("#sheet[open]").text_content()
        assert tab.evaluate("document.images.length") == 0
        tab.goto(address)
        assert "Unfinished, after 0 of your moves.\nhuman, human" in tab.wait_for_selector(".saved").inner_text()
        tab.set_input_files("#upload", FORMAT_1)
        tab.wait_for_selector("#board[data-position='0']")
        assert tab.locator("#log li").count() == len(Replay.load(FORMAT_1).steps) + 1


def test_older_games_are_a_click_away_and_a_damaged_one_says_what_is_wrong(browser, tmp_path):
    (tmp_path / "space_dogsbody-0001.json").write_bytes(FORMAT_1.read_bytes()[:99])
    for number in range(2, 43):
        (tmp_path / f"space_dogsbody-{number:04}.json").write_bytes(FORMAT_1.read_bytes())
    with serving(tmp_path, "space_dogsbody") as address, browser.new_page() as tab:
        tab.goto(address)
        tab.click("#older")
        tab.locator(".saved").nth(41).wait_for()
        assert tab.locator("#older").count() == 0
        tab.click(".saved:has-text('A damaged file') button")
        assert "0001.json" in tab.wait_for_selector("#notice:has-text('JSON')").inner_text()
