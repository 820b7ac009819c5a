"""A rival learns an action only if the game declares it public, and never whether it was forced."""

import json
import random

import pyspiel
import pytest

import moondog
import moondog_agents
from moondog import kit, openspiel
from moondog_agents import TextAgent
from moondog_agents.play.review import story
from tests.support.client import Client
from tests.support.serving import serving

HANDS = ("rock", "paper", "scissors")
ANNOUNCED = "redraw=redraw,", "redraw=redraw, public_actions=[Action.SHOW],"


class Listener(moondog.Agent):
    """Beats the hand that it has been told of, or else the one in its determinized state."""

    told = None

    def notice(self, event):
        if event.seat != self.seat and "action" in event.values:
            self.told = HANDS.index(event.values["action"].split()[1])

    def act(self, state):
        return ((state.to_dict()["hands"][0] if self.told is None else self.told) + 1) % 3


def wins_in_the_second_seat(game):
    records = moondog_agents.match(game, [Listener, "random"], games=1200).records
    return sum(record.returns[1] > 0 for record in records if record.seating[1] == 0) / 600


def test_an_agent_that_listens_wins_a_third_unless_the_hand_is_public(small_game):
    game = small_game("roshambo")
    assert kit.check_game(game).games == 200
    assert wins_in_the_second_seat(game) == pytest.approx(1 / 3, abs=0.06)
    assert wins_in_the_second_seat(small_game("roshambo", *ANNOUNCED)) == 1


def test_a_language_model_is_told_nothing_of_a_secret_action(small_game):
    questions = []

    def reply(messages):
        questions.append(messages[-1]["content"])
        return "Answer: 1"

    moondog_agents.match(small_game("roshambo"), [TextAgent(reply), "random"], games=2)
    (second,) = (each for each in questions if each.startswith("You are Player 1"))
    assert "show" not in second.partition("Your choices")[0]


def test_the_terminal_tells_nothing_of_a_secret_action(small_game, moondog_command, monkeypatch):
    small_game("roshambo")
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert "Player 0 cho" not in moondog_command("play roshambo --seat 1 --against random")


def a_game_of_tricks(game, seed):
    log = []
    state = game.new_state(seed, log)
    steps = 0
    while not state.is_over:
        state.step(random.Random(seed + steps).choice(state.legal_actions()), log)
        steps += 1
    return state, log, steps


def test_a_forced_card_is_told_and_counted_as_any_other(small_game):
    game = small_game("tricks")
    assert kit.check_game(game).games == 200
    state, log, steps = a_game_of_tricks(game, 0)
    assert steps < 12
    assert [(event.kind, event.private) for event in log] == [("chosen", False)] * 12
    assert state.decisions == 12


def test_a_forced_action_that_is_secret_is_told_to_its_own_seat_alone(small_game):
    _, log, _ = a_game_of_tricks(small_game("tricks", "    public_actions=[Action.PLAY],\n", ""), 0)
    assert {event.kind for event in log} == {"chosen", "forced"}
    assert all(event.text(seat) is None for event in log for seat in range(4) if seat != event.seat)


def test_a_determinized_state_lists_the_actions_of_the_redrawn_hand(small_game):
    state = small_game("tricks").new_state(0)
    for seed in range(20):
        twin = state.determinize(1, seed)
        assert twin.legal_actions() == list(kit.bits(twin.to_dict()["hands"][0]))


def test_a_replay_from_when_forced_actions_were_told_still_plays(small_game, tmp_path):
    told = small_game("tricks", "public_actions=[Action.PLAY]", "open_choices=True")
    record = moondog_agents.match(told, ["random"] * 4, games=4).records[0]
    moondog.Replay.record(told, record.seed, record.actions).save(tmp_path / "old.json")
    assert '"forced"' in (tmp_path / "old.json").read_text()
    small_game("tricks")
    replay = moondog.Replay.load(tmp_path / "old.json")
    assert replay.divergence is None
    assert "no choice" not in json.dumps(story.story(replay))


def test_the_table_shows_no_secret_action_and_reviews_only_a_finished_game(small_game, tmp_path):
    small_game("roshambo")
    with serving(tmp_path / "games", name="roshambo") as address:
        client = Client(address, tmp_path / "games")
        game = client.new("roshambo-v0", ["random-v0", "human"])
        view = client.ask(f"{game}/view")
        assert (view["turn"], [entry["title"] for entry in view["log"]]) == ("yours", ["The deal"])
        for verb in "story", "frame", "analysis", "fork":
            assert "review it once it is over" in client.ask(f"{game}/{verb}", 400, position=1)
        client.play(game, 1)
        assert [entry["only"] for entry in client.ask(f"{game}/story")["log"]] == [None, 0, 1]


def test_the_table_gives_every_card_a_line_and_counts_only_a_persons_steps(small_game, tmp_path):
    small_game("tricks")
    with serving(tmp_path / "games", name="tricks", seed=1) as address:
        client = Client(address, tmp_path / "games")
        game = client.new("tricks-v0", ["human", *["random-v0"] * 3])
        views = client.play(game, 3)
    assert [view["revision"][1] for view in views] == list(range(len(views)))
    assert [(" chooses: play " in entry["title"], entry["events"]) for entry in views[-1]["log"][1:]] == [
        (True, [])
    ] * 12


def test_a_seats_view_of_a_replay_leaves_out_the_others_secret_actions(small_game, tab, tmp_path):
    moondog.Replay.record(small_game("roshambo"), 0, [2, 0]).save_html(tmp_path / "game.html")
    tab.goto(f"{(tmp_path / 'game.html').as_uri()}#step=1")
    tab.wait_for_selector("#log li")
    assert "scissors" in tab.inner_text("#table")
    tab.select_option("#viewer", "1")
    tab.wait_for_function("!document.getElementById('board').textContent.includes('hands')")
    assert "scissors" not in tab.inner_text("#table")
    assert "Player 1 chooses: show rock" in tab.inner_text("#log")


def test_in_openspiel_the_second_seat_cannot_tell_the_first_hands_apart(small_game):
    small_game("roshambo")
    start = pyspiel.load_game(openspiel.register("roshambo")).new_initial_state()
    children = [start.child(hand) for hand in range(3)]
    assert len({(each.information_state_string(1), each.observation_string(1)) for each in children}) == 1
    assert len({each.information_state_string(0) for each in children}) == 3
    assert [each.child(1).returns()[1] for each in children] == [1, 0, -1]


@pytest.mark.parametrize(
    ("name", "changes", "problem"),
    [
        ("roshambo", ANNOUNCED, r'seat 1 is told "Player 0 chooses: show \w+", which gives away hands.*public_actions'),
        ("roshambo", ("seat == 1 and state.player", "seat == 2 and state.player"), "seat 1 is never shown hands"),
        ("tricks", ("public_actions=[Action.PLAY]", "open_choices=True"), "which actions are legal"),
        ("leduc", ("    seen.raises = state.raised\n", "", "not state.raised[each][move]", "True"), "perfect_recall"),
        ("leduc", ("-MOST_CHIPS, MOST_CHIPS", "-5, 5"), "outside the score_range of -5 to 5"),
        ("leduc", ("= -state.stakes[loser]", "= 0"), "do not add up to 0"),
        ("copycat", ('    payoff="score",\n', ""), 'nobody can win: all seats tie.*payoff="score"'),
        ("copycat", ("POINT = 1", "POINT = 0"), "nobody can win: every score is 0"),
    ],
    ids=["public", "not redrawn", "open choices", "recall", "range", "sum", "cooperative", "no scores"],
)
def test_check_finds_a_declaration_that_is_untrue(small_game, name, changes, problem):
    with pytest.raises(kit.GameFault, match=problem):
        kit.check_game(small_game(name, *changes))


def test_one_game_that_ties_by_chance_is_no_fault(small_game):
    game = small_game("roshambo")
    assert all(kit.check_game(game, games=1, seed=seed).games == 1 for seed in range(12))
