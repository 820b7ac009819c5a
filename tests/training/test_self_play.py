"""The parts of self-play, against values worked out by hand."""

import numpy as np
import pytest
import torch

import moondog_agents
from moondog_agents.training.inputs import Inputs
from moondog_agents.training.self_play.advantages import gae, normalised, rotate_seats
from moondog_agents.training.self_play.architectures import EntityNetwork
from moondog_agents.training.self_play.envs import SelfPlayEnvs
from moondog_agents.training.self_play.learner import SelfPlayLearner
from moondog_agents.training.self_play.muon import Muon, orthogonalise
from moondog_agents.training.self_play.ppo import log_approvals_of
from moondog_agents.training.self_play.schedule import Schedule
from moondog_agents.training.self_play.variants import env_counts
from moondog_agents.training.settings import SelfPlaySettings
from moondog_agents.training.torch_tools import logsumexp, masked_log_softmax, sample_actions
from tests.support.games import load
from tests.training.modules import TwoHeads
from tests.training.tiny import TINY_SELF_PLAY, last_legal

GAME = load("space_dogsbody-v1", max_rounds=4)
LAST = "py:tests.training.tiny.last_legal"
PLAIN_PPO = Schedule(learning_rate=0, policy_coef=1, imitation_coef=0, penalty_coef=0, entropy_coef=0, margin_coef=0)


def self_play(**changes):
    return SelfPlayLearner(None, None, GAME, SelfPlaySettings().changed(TINY_SELF_PLAY | changes), 0, None)


def rollout_under(ppo, schedule):
    ppo.follow(schedule)
    return ppo.collect_rollout()


def test_values_turn_between_the_viewers_seats_and_the_tables():
    from_viewer, player, players = torch.tensor([[[10.0, 11, 12, 13]]] * 2), torch.tensor([2, 1]), torch.tensor([3, 4])
    by_seat = rotate_seats(from_viewer, -player, players)
    assert by_seat[:, 0].tolist() == [[11, 12, 10, 0], [13, 10, 11, 12]]
    assert rotate_seats(by_seat, player, players)[:, 0].tolist() == [[10, 11, 12, 0], [10, 11, 12, 13]]


@pytest.mark.parametrize(
    ("ended", "players", "expected"),
    [
        # From the last: 3 + 8 / 2 - 4; then 1 - 2, with nothing after the end; then 2 / 2 - 1, and an eighth of -1.
        ([0, 1, 0], [0, 0, 0, 0], [-0.125, -1, 3]),
        # Seat 0 skips the value 2: (1 + 4 / 2) / 2 - 1, and its later 3 decays twice. Seat 3 never decides again.
        ([0, 0, 0], [0, 3, 0, 0], [0.5 + 3 / 64, 0, 3]),
        # Seat 1 ends the game, so seat 0 gets half of 1 for its value of 1.
        ([0, 1, 0], [0, 1, 0, 0], [-0.5, -1, 3]),
        # Seat 0 gets (1 + 4 / 2) / 2 - 1 and then nothing. Seat 1 gets 1 + (3 + 8 / 2) / 2 - 2.
        ([0, 0, 0], [0, 1, 0, 1], [0.5, 2.5, 0]),
        # The end of the game settles seat 0's second decision: 1 + 3 / 2 - 2.
        ([0, 0, 1], [0, 0, 1, 1], [0.5 / 8, 0.5, -1]),
    ],
)
def test_a_seats_advantages_stop_at_the_end_of_a_game_and_use_no_other_seats_values(ended, players, expected):
    values = torch.tensor([1.0, 2, 4, 8]).view(-1, 1, 1, 1)
    rewards = torch.tensor([0.0, 1, 3]).view(-1, 1, 1, 1)
    dones = torch.tensor(ended).bool()[:, None]
    advantages = gae(values, rewards, dones, torch.tensor(players)[:, None], gamma=0.5, gae_lambda=0.25)
    assert advantages.flatten().tolist() == expected


def test_advantages_are_centred_for_each_opponent_and_scaled_together():
    advantages = torch.tensor([[10.0, -6, 12], [99, -4, 99]])
    is_learner = torch.tensor([[True, True, True], [False, True, False]])
    groups = torch.tensor([[1.0, 0, 1], [0, 1, 0]])
    assert normalised(advantages, is_learner, groups).tolist() == [[-1, -1, 1], [0, 1, 0]]


def test_without_a_teacher_nothing_is_learned_from_an_opponents_decisions():
    """The entropy bonus has nothing to hold it back there, and would erase the policy where the opponent plays."""
    ppo = self_play(opponents=["heuristic"], rollout=32).ppo
    rollout = rollout_under(ppo, PLAIN_PPO._replace(entropy_coef=1, penalty_coef=1, margin_coef=1))

    def gradient(is_taken):
        batch = rollout.select(is_taken.nonzero()[:, 0])
        loss, _ = ppo.loss(batch, torch.ones(len(batch.actions)))
        return torch.nn.utils.parameters_to_vector(torch.autograd.grad(loss, list(ppo.model.parameters())))

    assert not gradient(~rollout.is_learner).any()
    assert gradient(rollout.is_learner).any()
    torch.testing.assert_close(gradient(torch.ones_like(rollout.is_learner)), gradient(rollout.is_learner))


def test_the_learners_log_probabilities_are_of_its_own_rows_when_opponents_hold_the_rest():
    ppo = self_play(opponents=["random"], envs=64).ppo
    ppo.model.head.weight.data.normal_()
    rollout = rollout_under(ppo, PLAIN_PPO)
    own = rollout.select(rollout.is_learner.nonzero()[:, 0])
    log_probs = masked_log_softmax(ppo.forward(ppo.model, own.observations)[0], own.masks)
    torch.testing.assert_close(own.log_probs, log_probs.gather(1, own.actions[:, None])[:, 0], atol=1e-4, rtol=0)


def test_the_schedule_leaves_the_teacher_and_then_every_other_aid_behind():
    settings = SelfPlaySettings(
        imitation=0.2, learning_rate=0.01, entropy=0.1, shaping=0.5, imitation_coef=0.04, heuristic_penalty=0.3
    )
    assert [Schedule.at(each, settings).policy_coef for each in (0, 0.1, 0.15, 0.2)] == pytest.approx([0, 0, 0.5, 1])
    assert Schedule.at(0.15, settings).imitation_coef == pytest.approx(0.5 + 0.04 * 0.85)
    assert Schedule.at(0.5, settings) == pytest.approx((0.005, 1, 0.02, 0.15, 0.055, 0.5))
    assert Schedule.at(0.75, settings).margin_coef == pytest.approx(0.25)
    assert Schedule.at(0.8, settings) == pytest.approx((0.002, 1, 0, 0, 0, 0))
    assert Schedule.at(1, settings).learning_rate == 0


@pytest.mark.parametrize("columns", [None, 1, 4, 8])
def test_in_the_last_fifth_of_a_run_the_policy_learns_from_the_games_reward_alone(columns):
    """With every kind of value head, the default network's first."""
    model = columns and TwoHeads(columns)

    def learned(progress, **aids):
        settings = SelfPlaySettings().changed(TINY_SELF_PLAY | {"rollout": 32} | aids)
        ppo = SelfPlayLearner(model, None, GAME, settings, 0, None).ppo
        ppo.update(progress)
        return torch.nn.utils.parameters_to_vector(ppo.model.parameters())

    no_aids = {"shaping": 0, "entropy": 0}
    assert torch.equal(learned(0.8, imitation_coef=0.1, heuristic_penalty=0.1), learned(0.8, **no_aids))
    assert not torch.equal(learned(0.7, entropy=0), learned(0.7, **no_aids))


def test_the_default_network_goes_on_predicting_the_margin_once_it_is_no_longer_paid_for():
    ppo = self_play(rollout=64).ppo
    margins = rollout_under(ppo, Schedule.at(0.9, ppo.settings)).returns[:, 1]
    assert margins.abs().max() > 0.04  # a point is 0.05


def test_actions_are_drawn_by_their_chances_and_never_masked():
    torch.manual_seed(0)
    logits, masks = torch.tensor([[9.0, 0, 9, np.log(3), 9]]), torch.tensor([[False, True, False, True, False]])
    counts = sample_actions(masked_log_softmax(logits.expand(4000, 5), masks.expand(4000, 5))).bincount(minlength=5)
    assert counts[::2].tolist() == [0, 0, 0]
    assert counts[3].item() == pytest.approx(3000, abs=100)


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_muons_update_keeps_the_directions_and_evens_out_their_sizes(shape):
    matrices = torch.randn(2, *shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    inner = left.mT @ orthogonalise(matrices) @ right.mT
    assert (inner - torch.eye(20)).abs().max() < 0.35
    assert (inner * (1 - torch.eye(20))).abs().max() < 1e-3


def test_muon_fits_a_linear_map():
    torch.manual_seed(0)
    truth, model, inputs = torch.nn.Linear(20, 20), torch.nn.Linear(20, 20), torch.randn(200, 20)
    optimizer = Muon(model.parameters(), torch.float32)
    for step in range(200):
        optimizer.zero_grad()
        (loss := (model(inputs) - truth(inputs).detach()).square().mean()).backward()
        optimizer.learning_rate = 0.03 * (1 - step / 200)
        optimizer.step()
    assert loss < 1e-4


def test_muon_lets_an_idle_weights_momentum_reach_zero_before_it_is_subnormal():
    optimizer = Muon([weight := torch.ones(16, 16)], torch.float32)
    for step in range(400):  # 0.9 ** 400 is 5e-19, whose square is about the least normal number
        weight.grad = torch.full((16, 16), float(step == 0))
        optimizer.step()
        if step == 100:
            assert optimizer.state[weight]["momentum"][0, 0, 0].item() == pytest.approx(0.9**100, rel=1e-4)
    assert not optimizer.state[weight]["momentum"].any()


def test_the_games_are_shared_out_over_player_counts_and_variants():
    settings = SelfPlaySettings(envs=12, player_counts=(2, 2, 4), variants=("", " market = TRUE , max_rounds=9"))
    found = {
        (each.players, *map(each.options.get, ("market", "max_rounds"))): n
        for each, n in env_counts(GAME, settings).items()
    }
    assert found == {(2, False, 4): 4, (2, True, 9): 4, (4, False, 4): 2, (4, True, 9): 2}


def test_over_a_game_the_gains_add_up_to_the_lead_gained_and_the_rewards_to_the_payoff():
    envs = SelfPlayEnvs({GAME: 8, GAME.with_options(players=3): 8}, 0, torch.device("cpu"))

    def lead(state):
        scores = state.scores()
        return np.pad([own - np.delete(scores, seat).mean() for seat, own in enumerate(scores)], (0, 4 - len(scores)))

    rows = [(batch, row) for batch in envs.batches for row in range(8)]
    leads, paid, ends = np.array([lead(batch.state(row)) for batch, row in rows]), np.zeros((16, 4)), 0
    for _ in range(150):
        rewards, gains, ended = envs.step(sample_actions(masked_log_softmax(torch.zeros(envs.masks.shape), envs.masks)))
        leads, paid = leads + gains.numpy(), paid + rewards.numpy()
        for index in np.flatnonzero(ended):
            batch, row = rows[index]
            np.testing.assert_allclose(leads[index], lead(final := batch.final_state(row)), atol=1e-4)
            np.testing.assert_allclose(paid[index, : batch.game.players], final.returns(), atol=1e-6)
            leads[index], paid[index], ends = lead(batch.state(row)), 0, ends + bool(final.scores().std())
    assert ends > 20


def test_rivals_take_some_seats_of_their_games_and_only_the_learners_moves_have_an_advantage():
    ppo = self_play(opponents=["self", LAST], player_counts=[2, 4], rollout=64).ppo
    rollout = rollout_under(ppo, PLAIN_PPO._replace(margin_coef=0.1))
    own = rollout.is_learner.view(64, -1)
    assert own[:, ::2].all()
    assert 0.3 < own[:, 1::2].float().mean() < 0.7
    last = torch.from_numpy(last_legal(None, rollout.masks.numpy())) == rollout.actions
    assert last[~rollout.is_learner].all()
    assert not last[rollout.is_learner].all()
    assert not rollout.advantages[~rollout.is_learner].any()
    assert rollout.advantages[rollout.is_learner].square().mean().item() == pytest.approx(1, abs=1e-3)


def test_the_past_plays_as_a_snapshot_did_and_a_game_keeps_its_snapshot_to_the_end():
    """One snapshot takes the first legal action and the other the last. They are drawn anew at every update."""
    learner = self_play(opponents=["past"], architecture="mlp", rollout=4)
    ppo, bias = learner.ppo, learner.ppo.model.head.bias.data[: GAME.num_actions]
    for sign in (1, -1):
        bias[:] = sign * 50 * torch.arange(len(bias))
        learner.take_snapshot()
    step, games, ended = ppo._step, [[] for _ in range(16)], []

    def watched():
        masks, transition = ppo.envs.masks.numpy().copy(), step()
        first, last = masks.argmax(1), last_legal(None, masks)
        for row in np.flatnonzero(~transition.is_learner.numpy()):
            games[row].append({first[row]: "first", last[row]: "last"}.get(transition.actions[row].item(), "other"))
        for row in np.flatnonzero(transition.dones):
            ended.append(frozenset(games[row]))
            games[row] = []
        return transition

    ppo._step = watched
    torch.manual_seed(0)
    for _ in range(150):
        ppo.league.begin_update()
        rollout_under(ppo, PLAIN_PPO)
    assert set(ended[32:]) - {frozenset()} == {frozenset(["first"]), frozenset(["last"])}


def test_learning_from_a_share_favours_large_gradients_and_is_unbiased():
    ppo = self_play(share=0.5, envs=64, rollout=32, opponents=["self", "random"]).ppo
    rollout = rollout_under(ppo, PLAIN_PPO._replace(margin_coef=0.1))
    rows, weights = ppo.draw_minibatches(rollout)
    sizes = rollout.advantages.abs() * (1 - rollout.log_probs.exp())
    assert rows.numel() == 1024
    assert sizes[rows].mean() > 1.5 * sizes.mean()
    assert (sizes[rows] * weights).mean().item() == pytest.approx(sizes.mean().item(), rel=0.05)
    assert rollout.is_learner[rows].all()
    assert weights.mean().item() == pytest.approx(rollout.is_learner.float().mean().item(), rel=0.05)


@pytest.mark.parametrize("weights", [{"imitation": 0.9}, {"imitation": 0, "imitation_coef": 10}])
def test_imitation_learns_to_choose_as_the_teacher_does(weights):
    learner = self_play(teacher=LAST, layers=[32], learning_rate=0.01, opponents=["self"], **weights)

    def agreement():
        games = learner.ppo.envs.batches[0].positions
        logits = np.where(games.action_mask(), learner.network(GAME, learner.tensors())(games.observe())[0], -np.inf)
        return (logits.argmax(1) == last_legal(None, games.action_mask())).mean()

    assert agreement() < 0.7
    for _ in range(40):
        learner.update(0.1)
    assert agreement() > 0.85


def test_with_one_seat_the_learner_is_alone_at_each_table_and_sits_everywhere():
    league = self_play(opponents=["random"], player_counts=[4], seats="one", envs=64).ppo.league
    assert set(league._opponent_seats.tolist()) == {0b1110, 0b1101, 0b1011, 0b0111}


def test_the_heuristics_own_choice_has_no_regret_and_the_penalty_teaches_to_avoid_what_has_much():
    learner = self_play(heuristic_penalty=10, imitation=0, layers=[32], learning_rate=0.01, opponents=["self"], envs=64)
    approval, batch = log_approvals_of(learner.ppo.envs.heuristic_values()), learner.ppo.envs.batches[0]
    chosen = moondog_agents.make("heuristic", GAME).act_batch(batch)
    assert not approval[np.arange(64), chosen].any()
    assert approval[learner.ppo.envs.masks].min() < approval.max() == 0
    losses = [learner.ppo.update(0.1)["penalty_loss"] for _ in range(30)]
    assert np.mean(losses[-5:]) < 0.7 * np.mean(losses[:5])


def test_a_pointer_head_gives_the_same_score_to_the_same_features_in_another_place():
    game = load("shackleton_base-v1")
    inputs = Inputs(np.arange(size := game.observation_size), np.zeros(size, np.float32), np.ones(size, np.float32))
    model, shuttles = EntityNetwork(game, inputs, [16]), game.entities["shuttles"]
    with torch.no_grad():
        for layer in (model.entry, model.head):  # these tell the places apart
            layer.weight.zero_()
        model.kinds[model.names.index("shuttles")].pointer.weight.normal_()
        seen, swapped, order = torch.rand(3, size), torch.empty(3, size), [3, 0, 1, 2, 4]
        swapped.copy_(seen)[:, torch.tensor(shuttles.features)] = seen[:, torch.tensor(shuttles.features[order])]
        logits, swapped_logits = model(seen)[0], model(swapped)[0]
    actions = shuttles.actions[:, 0].copy()
    torch.testing.assert_close(swapped_logits[:, actions], logits[:, actions[order]])
    assert logits[:, actions].std(1).min() > 0.01
    assert not logits[:, game.action_names.index("done")].any()


def test_a_total_of_logs_has_a_gradient_however_small_it_is():
    logits = torch.tensor([[0.0, -200, -200 + np.log(3), 7]], requires_grad=True)
    log_probs = masked_log_softmax(logits, torch.tensor([[True, True, True, False]]))
    (total := logsumexp(log_probs + torch.tensor([-1e4, 0, 0, 0]))).backward()
    assert total.item() == pytest.approx(np.log(4) - 200)
    assert logits.grad[0].tolist() == pytest.approx([-1, 0.25, 0.75, 0], abs=1e-4)
