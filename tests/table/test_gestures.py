"""One gesture does one thing, with a mouse, a keyboard or a finger, and every screen is accessible."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from moondog import Replay
from tests.support.serving import serving
from tests.table.pages import start, waiting

DOGSBODY = "space_dogsbody-v1"


def begin(tab, address, seats):
    start(tab, address, seats)
    tab.click("#sheet .close")
    tab.select_option("#pace", "0")
    return waiting(tab)


def moves(folder):
    """Of the people, in the newest game."""
    replay = Replay.load(max(folder.glob("*.json")))
    return [step.action for step in replay.steps if replay.agents[step.player] == "human"]


def double_click(tab, selector, has_answered):
    """The second click comes once the first has been answered. The page's clock moves 200 ms between them."""
    tab.locator(selector).first.hover()
    tab.clock.pause_at(tab.evaluate("Date.now()") / 1000 + 1)
    tab.mouse.down()
    tab.mouse.up()
    has_answered()
    tab.clock.run_for(200)
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.clock.resume()


def moved_on(tab, revision):
    tab.wait_for_selector(f"#table:not([aria-busy]) #desk[data-turn=yours]:not([data-revision='{revision}'])")


def test_a_double_click_plays_one_move_and_never_the_next_persons(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        tab.clock.install()
        revision = begin(tab, address, ["human", "human"])
        for count in range(1, 5):
            double_click(tab, ".choice[data-action]", lambda revision=revision: moved_on(tab, revision))
            revision = waiting(tab)
            assert len(moves(tmp_path)) == count


def test_a_double_click_on_skip_chooses_nothing(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        tab.clock.install(time=0)
        start(tab, address, ["human", "heuristic-v1", "heuristic-v1"])
        tab.wait_for_selector("#sheet[open]")
        tab.clock.pause_at(3600)
        tab.keyboard.press("Escape")
        tab.wait_for_selector("#skip").click()
        revision = waiting(tab)
        tab.clock.run_for(200)
        box = tab.locator(".choice[data-action]").first.bounding_box()
        tab.mouse.click(box["x"] + 9, box["y"] + 9)
        assert (waiting(tab), moves(tmp_path)) == (revision, [])


def test_a_double_click_on_play_on_saves_one_game(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        begin(tab, address, ["human", "heuristic-v1"])
        tab.goto(address)
        tab.click(".saved >> text=Review")
        tab.click("#fork")
        tab.dblclick("#begin")
        waiting(tab)
    assert len(list(tmp_path.glob("*.json"))) == 2


def test_a_held_key_makes_one_choice(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        begin(tab, address, ["human", "human"])
        for _ in range(6):
            tab.keyboard.down("1")  # each after the first is a repeat
            waiting(tab)
        assert len(moves(tmp_path)) == 1


def test_undo_asks_before_it_takes_back_another_persons_move_and_redo_restores_it(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        revision = begin(tab, address, ["human", "human"])
        prompts = []
        while len(prompts) < 2 or tab.inner_text("#prompt")[:8] == prompts[-1]:  # until the screen comes back
            prompts = [*dict.fromkeys([*prompts, tab.inner_text("#prompt")[:8]])]
            tab.keyboard.press("1")
            moved_on(tab, revision)
            revision = waiting(tab)
        played = moves(tmp_path)
        tab.click("#undo")
        assert "Another person has made" in tab.wait_for_selector("#sheet[open]").inner_text()
        assert moves(tmp_path) == played
        tab.click("#agree")
        moved_on(tab, revision)
        assert len(moves(tmp_path)) <= len(played) - 2
        revision = waiting(tab)
        tab.click("#redo")
        moved_on(tab, revision)
        assert moves(tmp_path) == played


def test_a_tap_on_an_outlined_piece_explains_it_and_never_commits(phone, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        begin(phone, address, ["human", "heuristic-v1"])
        while not phone.locator("#board .lit").count():
            phone.tap(".choice[data-action] >> nth=0")
            waiting(phone)
        before = moves(tmp_path)
        for _ in range(2):
            phone.tap("#board .lit >> nth=0")
            assert phone.inner_text("#note")
        waiting(phone)
        assert moves(tmp_path) == before
        phone.tap(".choice[data-action] >> nth=0")
        waiting(phone)
        assert len(moves(tmp_path)) == len(before) + 1


def test_a_phone_needs_no_sideways_scrolling_and_keeps_the_prompt_in_sight(name, phone, tmp_path):
    with serving(tmp_path, name) as address:
        begin(phone, address, ["human", "heuristic-v1"])
        for _ in range(12):
            assert phone.evaluate("document.documentElement.scrollWidth") <= 390
            assert 0 <= phone.locator("#prompt").bounding_box()["y"] < 844
            phone.keyboard.press("1")
            waiting(phone)


def test_a_saved_game_is_deleted_only_once_that_is_confirmed(tab, tmp_path):
    with serving(tmp_path, DOGSBODY) as address:
        begin(tab, address, ["human", "heuristic-v1"])
        tab.goto(address)
        tab.click(".saved >> text=Delete")
        assert list(tmp_path.glob("*.json"))
        tab.click("#agree")
        tab.wait_for_selector(".saved", state="detached")
    assert not list(tmp_path.glob("*.json"))


def serious_findings(tab):
    violations = Axe().run(tab).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"][:200], node["failureSummary"]) for each in serious for node in each["nodes"]]


@pytest.mark.parametrize("device", ["tab", "phone"])
def test_no_screen_has_a_serious_fault_of_accessibility(name, device, request, tmp_path):
    tab = request.getfixturevalue(device)
    with serving(tmp_path, name) as address:
        start(tab, address, ["human", "heuristic-v1", "heuristic-v1", "heuristic-v1"])
        tab.wait_for_selector("#sheet[open]")
        assert serious_findings(tab) == []
        tab.click("#sheet .close")
        tab.select_option("#pace", "0")
        tab.focus("#desk")
        for _ in range(15):
            waiting(tab)
            tab.keyboard.press("1")
        waiting(tab)
        assert serious_findings(tab) == []
        tab.goto(address)
        tab.wait_for_selector(".saved")
        assert serious_findings(tab) == []
        tab.click(".saved >> text=Review")
        tab.wait_for_selector("#plotted:has-text('Chance of winning')")
        tab.keyboard.press("End")
        tab.wait_for_selector("#board:not([aria-busy])")
        assert serious_findings(tab) == []
