import dataclasses

import numpy as np
import pytest
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

import moondog
import moondog_agents
from moondog_agents import Settings
from moondog_agents.training.sb3.buffer import LeanBuffer
from moondog_agents.training.sb3.learner import Learner
from moondog_agents.training.sb3.schedule import Schedule
from tests.training.tiny import TINY, last_legal


@pytest.mark.slow
def test_training_learns_to_outscore_random_play(tmp_path):
    game = moondog.load("space_dogsbody", max_rounds=30)
    settings = Settings(steps=300_000, envs=128, batch=512, layers=(64,), opponents=("random",), learning_rate=3e-3)
    settings = settings.changed({"imitation": 0, "rollout": 32, "epochs": 2, "gamma": 0.99, "gae_lambda": 0.9})
    result = moondog_agents.train(game, tmp_path, settings.changed({"evaluations": 1, "final_games": 100}))
    untrained = moondog_agents.match(game, ["random", "random"], games=100).agents[0].mean_score
    assert result.standings[0].mean_score > 2 * untrained


def test_the_lean_policy_matches_sb3s_masked_distribution(game, learner):
    step = game.new_batch(2000, seed=1).reset()
    observations = torch.from_numpy(learner.inputs(step.observation))
    masks = np.random.default_rng(0).random(step.action_mask.shape) < 0.1
    masks[:, 5] = True
    with torch.no_grad():
        actions, _, log_probabilities = learner.policy(observations, action_masks=masks)
        _, evaluated, entropy = learner.policy.evaluate_actions(observations, actions, masks)
        stock = learner.policy.get_distribution(observations, masks)
    assert masks[np.arange(2000), actions].all()
    np.testing.assert_allclose(log_probabilities, stock.log_prob(actions), atol=1e-5)
    np.testing.assert_allclose(evaluated, log_probabilities, atol=1e-6)
    np.testing.assert_allclose(entropy, stock.entropy(), atol=1e-5)
    assert (actions == 5).numpy().mean() == pytest.approx(stock.distribution.probs[:, 5].mean().item(), abs=0.025)


def test_a_checkpoint_restores_the_weights_the_optimizer_and_the_snapshots(game, learner):
    learner.own_opponents.take_snapshot()
    other = Learner([game], TINY, learner.inputs, seed=1)
    other.restore(learner.tensors())
    assert any(name.startswith("optimizer") for name in other.tensors())
    np.testing.assert_equal(other.tensors(), learner.tensors())


def test_the_lean_buffer_gives_what_sb3s_does_each_time_that_it_is_filled():
    arguments = (5, spaces.Box(-1, 1, (3,)), spaces.Discrete(4), "cpu", 0.9, 0.99, 6)
    buffers = MaskableRolloutBuffer(*arguments), LeanBuffer(*arguments, precision=torch.float32)
    for seed in range(2):
        samples = []
        for buffer in buffers:
            draw = np.random.default_rng(seed).random
            buffer.reset()
            for _ in range(5):
                step = draw((6, 3), np.float32), (4 * draw((6, 1))).astype(int), draw(6), draw(6) < 0.3
                judged = torch.from_numpy(draw((6, 1), np.float32)), torch.from_numpy(draw(6, np.float32))
                buffer.add(*step, *judged, action_masks=draw((6, 4)) < 0.5)
            buffer.compute_returns_and_advantage(torch.ones(6), draw(6) < 0.3)
            columns = [torch.cat(column).reshape(30, -1).float() for column in zip(*buffer.get(8), strict=True)]
            samples.append(sorted(torch.cat(columns, 1).tolist()))
        assert samples[0] == samples[1]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_imitation_learns_to_choose_as_the_teacher_does(game, learner, precision):
    changes = {"teacher": "py:tests.training.tiny.last_legal", "imitation": 0.9, "layers": [64], "precision": precision}
    pupil = Learner([game], TINY.changed({**changes, "opponents": ["random"]}), learner.inputs, 0)
    batch, mover = game.new_batch(256, seed=1), moondog_agents.make("random", game)
    step = batch.reset()
    for _ in range(5):
        step = batch.step(mover.act_batch(batch))

    def agreement():
        chosen = moondog_agents.make(pupil.network(game, pupil.tensors()), game).act_batch(batch)
        return (chosen == last_legal(step.observation, step.action_mask)).mean()

    assert agreement() < 0.5
    for _ in range(150):
        pupil.update(0.2)
    assert agreement() > 0.7
    pupil.update(0.95)
    assert "train/approx_kl" in pupil.figures()
    assert "train/imitation_loss" not in pupil.figures()


def test_the_schedule_imitates_first_and_ends_with_the_games_own_reward_alone():
    settings = Settings(imitation=0.2, learning_rate=0.01, entropy=0.1, shaping=0.5)
    assert [Schedule.at(progress, settings).imitating for progress in (0, 0.19, 0.2)] == [True, True, False]
    # PPO has four fifths of the run, so these are 50%, 65% and 81% of the way through it.
    assert dataclasses.astuple(Schedule.at(0.6, settings)) == pytest.approx((False, 0.005, 0.05, 0.5))
    assert Schedule.at(0.72, settings).margin_coef == pytest.approx(0.25)
    assert dataclasses.astuple(Schedule.at(0.848, settings)) == pytest.approx((False, 0.0019, 0, 0))
    assert Schedule.at(1, settings) == Schedule(False, 0, 0, 0)
    assert not Schedule.at(0, Settings(imitation=0)).imitating


def test_the_last_updates_of_a_default_run_learn_from_the_games_own_reward_alone(game, learner):
    own = Learner([game], TINY.changed({"rollout": 64}), learner.inputs, 0)
    own.update(0.5)
    assert not set(own.model.rollout_buffer.rewards.flat) <= {-1, 0, 1}
    own.update(0.85)
    assert set(own.model.rollout_buffer.rewards.flat) == {-1, 0, 1}
    assert own.model.ent_coef == 0


def test_self_is_the_latest_policy_and_past_is_a_snapshot(game, learner):
    own = Learner([game], TINY, learner.inputs, 0)
    seen = game.new_batch(11, seed=1).reset()[:2]
    own.update(0.5)
    earlier = own.network(game, own.tensors())(seen[0])[0]
    own.own_opponents.take_snapshot()
    own.update(0.5)
    own.own_opponents.begin_update()
    assert np.abs(own.network(game, own.tensors())(seen[0])[0] - earlier).max() > 1e-4
    np.testing.assert_allclose(own.own_opponents.latest(*seen), own.network(game, own.tensors())(seen[0])[0], atol=1e-6)
    np.testing.assert_allclose(own.own_opponents.past(*seen), earlier, atol=1e-6)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("rounds", [6, 200])
def test_the_shaped_reward_adds_up_to_the_payoff_plus_the_lead_gained(learner, players, rounds):
    game = moondog.load("space_dogsbody", players=players, max_rounds=rounds)
    env = Learner([game], TINY.changed({"opponents": ["heuristic"]}), learner.inputs, 0).env
    env.margin_coef, (group,) = 0.25, env.groups

    def lead(scores, seat):
        return scores[seat] - np.delete(scores, seat).mean()

    def leads():
        return [lead(each.game_state.scores(), each.seat) for each in group.envs]

    env.reset()
    starts, earned, ended = leads(), np.zeros(env.num_envs), 0
    while ended < 40:
        actions = [moondog_agents.make("heuristic", game).act(each.game_state) for each in group.envs]
        _, rewards, over, infos = env.step(np.array(actions))
        earned += rewards
        for row in np.flatnonzero(over):
            info = infos[row]
            gained = lead(info["scores"], info["seat"]) - starts[row]
            assert earned[row] == pytest.approx(info["episode"]["r"] + 0.25 * gained, abs=1e-4)
            assert not info["TimeLimit.truncated"]  # a tie, which SB3 must not bootstrap from
            starts[row], earned[row], ended = leads()[row], 0, ended + 1
