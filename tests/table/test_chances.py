import dataclasses

import numpy as np
import pytest

from moondog import Replay
from moondog_agents.play.analysis import analyse
from moondog_agents.play.hints import hint
from moondog_agents.play.judges import NetworkJudge, PlayoutJudge, judge_for
from tests.replays.samples import recorded
from tests.support.games import after, load


def pig_at(pig, banked, total):
    state = next(state for seed in range(9) if (state := pig.new_state(seed)).step(0) or state.current_player == 0)
    state._record.banked[0], state._record.banked[1], state._record.turn_total = *banked, total
    return state


def test_a_choice_that_wins_at_once_comes_first_with_certainty(pig):
    (best, chance), (_, other) = hint(pig_at(pig, (90, 99), 10), judge_for(pig)).choices
    assert (pig.action_names[best], chance) == ("hold", 1)
    assert other < 5 / 6  # a 1 loses the turn


@pytest.mark.parametrize("name", ["space_dogsbody", "space_dogsbody-v1", "shackleton_base-v1"])
def test_a_hint_owes_nothing_to_hidden_facts_or_coming_dice(name):
    state, judge = after(load(name), 30), judge_for(load(name))
    advice = hint(state, judge)
    assert advice == hint(state.determinize(state.current_player, 7), judge)
    assert all(action in state.legal_actions() and 0 <= chance <= 1 for action, chance in advice.choices)


def test_a_network_judges_only_a_pack_that_it_has_trained_on(name):
    assert isinstance(judge_for(load(f"{name}-v1")), NetworkJudge)
    unseen = load(f"{name}-v1", content="generated:1000000")
    assert isinstance(judge_for(unseen), PlayoutJudge)
    state = after(unseen, 30)
    advice = hint(state, judge_for(unseen))
    assert advice == hint(state.determinize(state.current_player, 7), judge_for(unseen))
    assert "first" in advice.why


def test_the_chances_of_all_seats_sum_to_one_and_end_with_the_result(name):
    replay = recorded(load(f"{name}-v1", players=3))
    positions, chances = zip(*analyse(replay)["chances"], strict=True)
    assert (positions[0], positions[-1]) == (0, len(replay.steps))
    np.testing.assert_allclose(np.sum(chances, axis=1), 1, atol=0.01)
    assert np.argmax(chances[-1]) == np.argmax(chances[-3]) == np.argmax(replay.returns)
    assert max(chances[0]) < 0.6


def test_throwing_away_a_won_game_is_marked(pig, monkeypatch):
    monkeypatch.setattr(PlayoutJudge, "effort", PlayoutJudge.effort._replace(candidates=999, review_samples=200))
    state, actions, blunders = pig.new_state(2), [], []
    while not state.is_over:
        data = state.to_dict()
        could_win = data["banked"][state.current_player] + data["turn_total"] >= 100
        blunders += [len(actions) + 1] * (could_win and not blunders)
        actions.append(int((could_win or data["turn_total"] >= 20) and blunders != [len(actions) + 1]))
        state.step(actions[-1])
    marked = {each["step"]: each["better"] for each in analyse(Replay.record(pig, 2, actions))["costly"]}
    assert marked[blunders[0]] == "hold"


def test_the_costliest_steps_come_worst_first(name):
    losses = [each["loss"] for each in analyse(recorded(load(f"{name}-v1")))["costly"]]
    assert losses == sorted(losses, reverse=True) != sorted(losses)


def test_a_game_that_todays_rules_cannot_deal_has_no_analysis():
    assert analyse(dataclasses.replace(recorded(load("space_dogsbody")), game_version=7)) is None
