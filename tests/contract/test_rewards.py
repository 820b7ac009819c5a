import numpy as np
import pytest

import moondog
import moondog_agents
from tests.support.games import after, cut_off_payoffs, load, random_actions

SIZE = 24


def standings(state):
    return list(zip(state.scores().tolist(), state._record.tie_breaks, strict=False))


def win_payoffs(state):
    won = np.array([standing == max(standings(state)) for standing in standings(state)])
    return np.zeros(len(won)) if won.all() else np.where(won, 1 / won.sum(), -1 / (~won).sum())


def rank_payoffs(state):
    """Tied players share the prizes of their places."""
    order = sorted(standings(state), reverse=True)
    prizes = np.linspace(1, -1, len(order))
    return [prizes[[other == own for other in order]].mean() for own in standings(state)]


def episodes(game, agent="heuristic"):
    """The rewards of each step of some games, with their final states."""
    batch, player = game.new_batch(SIZE, seed=0), moondog_agents.make(agent, game)
    batch.reset()
    rewards, finals = [], {}
    while len(finals) < SIZE:
        step = batch.step(player.act_batch(batch))
        rewards.append(step.rewards)
        for index in np.flatnonzero(step.terminated | step.truncated):
            finals.setdefault(index, (len(rewards), batch.final_state(index)))
    return [(np.array(rewards[:length])[:, index], final) for index, (length, final) in finals.items()]


@pytest.mark.parametrize(("reward", "payoffs"), [("win", win_payoffs), ("rank", rank_payoffs)])
def test_win_and_rank_pay_only_at_the_end(name, players, reward, payoffs):
    ended = [each for each in episodes(load(name, players=players, reward=reward)) if not each[1].truncated]
    assert ended
    for rewards, final in ended:
        assert not rewards[:-1].any()
        assert np.allclose(rewards[-1], payoffs(final))
        assert np.allclose(final.returns(), win_payoffs(final))


def test_score_rewards_sum_to_the_final_score(name, players):
    for rewards, final in episodes(load(name, players=players, reward="score")):
        assert rewards.sum(axis=0).tolist() == final.scores().tolist()
        assert np.allclose(final.returns(), cut_off_payoffs(final) if final.truncated else win_payoffs(final))


def test_score_pays_each_change_as_it_happens_in_game_after_game(name, options):
    batch, rng = load(name, **options, reward="score").new_batch(1, seed=0), np.random.default_rng(0)
    step = batch.reset()
    for _ in range(2):
        paid, over = 0, False
        while not over:
            step = batch.step(random_actions(step.action_mask, rng))
            paid, over = paid + step.rewards[0], step.terminated[0] or step.truncated[0]
            assert paid.tolist() == (batch.final_state(0) if over else batch.state(0)).scores().tolist()


@pytest.mark.parametrize(("reward", "payoffs"), [("win", win_payoffs), ("rank", rank_payoffs)])
def test_a_truncated_game_pays_nothing_in_version_0_and_as_it_stands_later(name, truncating, reward, payoffs):
    for rewards, final in episodes(load(name, **truncating, reward=reward), "random"):
        assert final.truncated
        assert not rewards[:-1].any()
        assert np.allclose(rewards[-1], payoffs(final) if final.game.version else 0)


def test_the_reward_does_not_change_the_game(name, players):
    win, rank, score = (after(load(name, players=players, reward=each), 30) for each in ("win", "rank", "score"))
    assert win.to_dict() == rank.to_dict() == score.to_dict()


def test_the_margin_sums_to_zero_at_every_step_and_to_each_seats_final_lead(name, options):
    game = moondog.load(name, **options, reward="margin")
    batch, agent, paid = game.new_batch(1, seed=3), moondog_agents.make("heuristic", game), []
    step = batch.reset()
    while not (step.terminated | step.truncated)[0]:
        paid.append((step := batch.step(agent.act_batch(batch))).rewards[0])
    scores = batch.final_state(0).scores()
    leads = [score - np.delete(scores, seat).mean() for seat, score in enumerate(scores)]
    np.testing.assert_allclose(np.sum(paid, axis=1), 0, atol=1e-4)
    np.testing.assert_allclose(np.sum(paid, axis=0), leads, atol=1e-3)
    assert np.count_nonzero(np.any(paid, axis=1)) > 5
