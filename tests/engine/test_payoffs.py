import pytest

from moondog.engine import driver
from moondog.engine.driver import Reward, Rules
from moondog.engine.header import Header
from tests.support.games import load

THIRD = 1 / 3


def ending(scores, tie_breaks=(), over=True, truncated=False):
    state = Header()
    state.players, state.over, state.truncated = len(scores), over, truncated
    state.scores[: len(scores)] = scores
    state.tie_breaks[: len(tie_breaks)] = tie_breaks
    return state


@pytest.fixture(params=["plain", "compiled"])
def rewards(request):
    collect = driver.collect_reward if request.param == "plain" else load("space_dogsbody")._kernels.collect_reward

    def each_seat(state, reward):
        rules = Rules()
        rules.reward = reward
        return [collect(rules, state, seat) for seat in range(state.players)]

    return each_seat


@pytest.mark.parametrize(
    ("scores", "tie_breaks", "win", "rank"),
    [
        ([3, 9], [], [-1, 1], [-1, 1]),
        ([5, 5], [], [0, 0], [0, 0]),
        ([5, 5], [1, 0], [1, -1], [1, -1]),
        ([5, 6], [255, 0], [-1, 1], [-1, 1]),
        ([-4, -3], [255, 0], [-1, 1], [-1, 1]),
        ([2, 9, 4], [], [-0.5, 1, -0.5], [-1, 1, 0]),
        ([9, 9, 4], [], [0.5, 0.5, -1], [0.5, 0.5, -1]),
        ([-1, -1, -1], [], [0, 0, 0], [0, 0, 0]),
        ([1, 4, 3, 2], [], [-THIRD, 1, -THIRD, -THIRD], [-1, 1, THIRD, -THIRD]),
        ([7, 7, 1, 1], [], [0.5, 0.5, -0.5, -0.5], [2 * THIRD, 2 * THIRD, -2 * THIRD, -2 * THIRD]),
        ([7, 7, 7, 1], [], [THIRD, THIRD, THIRD, -1], [THIRD, THIRD, THIRD, -1]),
        ([7, 7, 7, 1], [0, 2, 0, 9], [-THIRD, 1, -THIRD, -THIRD], [0, 1, 0, -1]),
    ],
)
def test_win_and_rank_payoffs(rewards, scores, tie_breaks, win, rank):
    assert rewards(ending(scores, tie_breaks), Reward.WIN) == pytest.approx(win)
    assert rewards(ending(scores, tie_breaks), Reward.RANK) == pytest.approx(rank)


@pytest.mark.parametrize("reward", [Reward.WIN, Reward.RANK])
def test_running_and_truncated_games_pay_nothing(rewards, reward):
    assert rewards(ending([1, 9], over=False), reward) == [0, 0]
    assert rewards(ending([1, 9], truncated=True), reward) == [0, 0]


def test_score_pays_each_gain_and_loss_once(rewards):
    state = ending([0, 4], over=False)
    assert rewards(state, Reward.SCORE) == [0, 4]
    state.scores[:2] = [3, 1]
    assert rewards(state, Reward.SCORE) == [3, -3]
    assert rewards(state, Reward.SCORE) == [0, 0]
    state.scores[0], state.over, state.truncated = 5, True, True
    assert rewards(state, Reward.SCORE) == [2, 0]
