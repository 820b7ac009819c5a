"""PPO (Schulman and others, 2017) in which one network learns from its decisions in every seat.

One update collects a rollout from many games, estimates advantages, and takes gradient steps on minibatches. Three
things differ from the single-agent algorithm.

- Generalised advantage estimation (Schulman and others, 2016) runs along each seat's own decisions, with the other
  seats as a part of its environment. The network gives a value for every seat, which a search needs, so it runs on
  vectors of values. A move's advantage is the entry of the seat that made it.
- A win says little about any one move, so a move is also credited with the score margin that follows it. A network may
  predict that margin with a second value head. Otherwise it is added to the reward.
- Two auxiliary losses can speed the start: imitating a teacher, and a penalty on actions that the heuristic rates
  badly. `schedule` fades them out, with the margin and the entropy bonus, so the policy ends by being paid the
  game's reward alone. The values of both heads are fitted throughout.

On a GPU, `collect_rollout` and `gradient_step` read no tensor's value, and every shape in them is fixed. The numbers
that change between updates are in a tensor. So `cuda_graphs` can replay each as one graph.

Shapes use T for the steps of a rollout, N for the games, H for the value heads (1 or 2) and S for the four seats.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from moondog.kit import MAX_PLAYERS
from moondog_agents.networks.network import MARGIN_UNIT, VALUES
from moondog_agents.payoffs import payoff_unit
from moondog_agents.training.self_play.advantages import gae, normalised, rotate_seats
from moondog_agents.training.self_play.envs import SelfPlayEnvs
from moondog_agents.training.self_play.league import League
from moondog_agents.training.self_play.muon import Muon
from moondog_agents.training.self_play.schedule import Schedule
from moondog_agents.training.settings import SelfPlaySettings
from moondog_agents.training.torch_tools import autocast, logsumexp, masked_log_softmax, sample_actions

VALUE_COEF = 1.0
MAX_GRAD_NORM = 1.0
PRIORITY_FLOOR = 0.3  # times the mean, it is added to each of the learner's decisions, since the values need them all
ROWS_AT_A_TIME = 16  # a forward pass is rounded up to a multiple, since in bfloat16 each new size compiles a kernel
LEAST_LOG_APPROVAL = -1e4  # finite, and far below any log-probability


class Transition(NamedTuple):
    """One step of all N games. Stacked over a rollout, each field gains a first axis of length T."""

    players: Tensor  # [N], the seat that decided
    values: Tensor  # [N, H, S], with the seats counted from that one
    actions: Tensor  # [N], whether the learner or an opponent chose them
    log_probs: Tensor  # [N], of those actions, where the learner chose them
    is_learner: Tensor  # [N], whether the learner chose the action
    teacher_actions: Tensor  # [N]
    log_approvals: Tensor  # [N, actions], the heuristic's; [N, 1] of zeros while there is no penalty
    rewards: Tensor  # [N, S], by absolute seat
    margin_gains: Tensor  # [N, S], by absolute seat
    dones: Tensor  # [N]


class Samples(NamedTuple):
    """What is learned from, with a row for each decision. The fields without a comment are as in `Transition`."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probs: Tensor
    is_learner: Tensor
    teacher_actions: Tensor
    log_approvals: Tensor
    advantages: Tensor  # 0 for an opponent's decision
    returns: Tensor  # [rows, H, S], the targets of the values
    is_seated: Tensor  # [rows, S], which seats the game has

    def select(self, rows: Tensor) -> "Samples":
        return Samples(*(field.index_select(0, rows) for field in self))


class SelfPlayPPO:
    """Trains `model` in place, one `update` at a time.

    `synchronised_model` is the same module, or with several processes its wrapper in DistributedDataParallel.
    """

    def __init__(
        self,
        model: nn.Module,
        synchronised_model: nn.Module,
        envs: SelfPlayEnvs,
        league: League,
        settings: SelfPlaySettings,
        precision: torch.dtype,
    ) -> None:
        self.model = model
        self.synchronised_model = synchronised_model
        self.envs = envs
        self.league = league
        self.settings = settings
        self.precision = precision
        self.payoff_unit = payoff_unit(envs.batches[0].game)
        self.optimizer = Muon((weight for weight in model.parameters() if weight.requires_grad), precision)
        self._coefs = torch.zeros(len(Schedule._fields), device=envs.players.device)
        self.coefs = Schedule(*self._coefs)  # views, which `follow` changes in place
        self.optimizer.learning_rate = self.coefs.learning_rate
        # These are most of a rollout's memory, so they are written in place and not stacked from transitions.
        self._observations = envs.observations.new_empty(settings.rollout, *envs.observations.shape)
        self._masks = envs.masks.new_empty(settings.rollout, *envs.masks.shape)

    def update(self, progress: float) -> dict[str, float]:
        """Collects one rollout and learns from it. `progress` goes from 0 to 1 over the run.

        It returns the mean of each term of the loss.
        """
        self.follow(Schedule.at(progress, self.settings))
        self.league.begin_update()
        samples = self.collect_rollout()
        history = []
        for _ in range(self.settings.epochs):
            for rows, row_weights in zip(*self.draw_minibatches(samples), strict=True):
                history.append(self.gradient_step(samples, rows, row_weights))
        self.envs.check()
        return {name: torch.stack([terms[name] for terms in history]).mean().item() for name in history[0]}

    def follow(self, schedule: Schedule[float]) -> None:
        """Takes the learning rate and the coefficients for an update."""
        self._coefs.copy_(torch.tensor(schedule))
        self._is_warm_start = schedule.policy_coef < 1
        self._imitates = schedule.imitation_coef > 0
        self._penalises = schedule.penalty_coef > 0

    def forward(self, model: nn.Module, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Returns logits [n, actions] and float32 values [n, H, S], with the seats counted from the viewer.

        Head 0 is the expected reward. A model with eight columns of values has a head 1 too, which is the score margin
        that is still to be gained.
        """
        with autocast(observations.device, self.precision):
            logits, values = model(self.envs.as_floats(observations))
        columns = values.float().reshape(len(observations), -1)
        heads = 2 if columns.shape[1] == VALUES else 1
        columns = nn.functional.pad(columns, (0, heads * MAX_PLAYERS - columns.shape[1]))
        return logits.reshape(len(observations), -1), columns.unflatten(1, (heads, MAX_PLAYERS))

    @torch.no_grad()
    def collect_rollout(self) -> Samples:
        """Takes `settings.rollout` decisions in every game, and returns them with their advantages."""
        envs = self.envs
        transitions = []
        for step in range(self.settings.rollout):
            self._observations[step] = envs.observations
            self._masks[step] = envs.masks
            transitions.append(self._step())
        rollout = Transition(*map(torch.stack, zip(*transitions, strict=True)))
        _, last_values = self.forward(self.model, envs.observations)
        advantages, returns = self._advantages_and_returns(rollout, last_values)
        by_step = Samples(
            observations=self._observations,
            masks=self._masks,
            actions=rollout.actions,
            log_probs=rollout.log_probs,
            is_learner=rollout.is_learner,
            teacher_actions=rollout.teacher_actions,
            log_approvals=rollout.log_approvals,
            advantages=advantages,
            returns=returns,
            is_seated=envs.is_seated.expand(self.settings.rollout, -1, -1),
        )
        return Samples(*(field.flatten(0, 1) for field in by_step))

    def _step(self) -> Transition:
        envs = self.envs
        players = envs.players.clone()
        is_learner = self.league.is_learners_turn()
        actions, log_probs, values = self._decide(is_learner)
        actions = self.league.override(actions)
        teacher_actions = self.league.teacher_actions() if self._imitates else actions
        if self._penalises:
            log_approvals = log_approvals_of(envs.heuristic_values())
        else:
            log_approvals = torch.zeros_like(log_probs[:, None])
        outcome = envs.step(actions)
        self.league.reseat(outcome.dones)
        return Transition(
            players=players,
            values=values,
            actions=actions,
            log_probs=log_probs,
            is_learner=is_learner,
            teacher_actions=teacher_actions,
            log_approvals=log_approvals,
            rewards=outcome.rewards,
            margin_gains=outcome.margin_gains,
            dones=outcome.dones,
        )

    def _decide(self, is_learner: Tensor) -> list[Tensor]:
        """Returns the learner's action, its log-probability and the values, in the games where it is its turn."""
        envs = self.envs
        if envs.is_on_gpu:  # picking the learner's rows out would wait for it
            return self._sample(envs.observations, envs.masks)
        count = ROWS_AT_A_TIME * (1 + int(is_learner.sum()) // ROWS_AT_A_TIME)
        rows = is_learner.argsort(descending=True, stable=True)[:count]
        own = self._sample(envs.observations.index_select(0, rows), envs.masks.index_select(0, rows))
        return [each.new_zeros(len(is_learner), *each.shape[1:]).index_copy_(0, rows, each) for each in own]

    def _sample(self, observations: Tensor, masks: Tensor) -> list[Tensor]:
        logits, values = self.forward(self.model, observations)
        log_probs = masked_log_softmax(logits, masks)
        actions = sample_actions(log_probs)
        return [actions, log_probs.gather(1, actions[:, None])[:, 0], values]

    def _advantages_and_returns(self, rollout: Transition, last_values: Tensor) -> tuple[Tensor, Tensor]:
        """The advantages [T, N] of the seats that decided, and the returns [T, N, H, S] counted from those seats."""
        seat_counts = self.envs.seat_counts
        margin_coef = self.coefs.margin_coef
        if rollout.values.shape[2] == 1:
            rewards = (rollout.rewards + margin_coef * rollout.margin_gains)[:, :, None]
        else:  # the second head is still trained once its weight has faded, since a search reads it
            rewards = torch.stack([rollout.rewards, MARGIN_UNIT * rollout.margin_gains], 2)

        # Values from different viewers can be chained only once they are by absolute seat, as the rewards are.
        values = rotate_seats(rollout.values, -rollout.players, seat_counts)
        last_values = rotate_seats(last_values, -self.envs.players, seat_counts)
        values = torch.cat([values, last_values[None]])
        players = torch.cat([rollout.players, self.envs.players[None]])
        advantages = gae(values, rewards, rollout.dones, players, self.settings.gamma, self.settings.gae_lambda)
        advantages = rotate_seats(advantages, rollout.players, seat_counts)
        returns = rollout.values + advantages

        head_advantages = advantages[..., 0]  # seat 0 is now the one that decided
        margin_advantages = head_advantages[..., 1:].sum(2) / MARGIN_UNIT  # 0 without a second head
        own_advantages = head_advantages[..., 0] + margin_coef * margin_advantages
        return normalised(own_advantages, rollout.is_learner, self.league.groups), returns

    def draw_minibatches(self, samples: Samples) -> tuple[Tensor, Tensor]:
        """Returns the rows of each minibatch of one epoch, and their importance weights. Both are [minibatches, size].

        An epoch draws `settings.share` of the rollout. If that is less than all of it, it draws among the learner's
        decisions. Those with large policy gradients are drawn more often and weigh less, as in prioritised replay
        (Schaul and others, 2016). That keeps the gradient unbiased. A row's gradient is large if its advantage is, and
        if its action was unlikely. In the warm start every row has a label to learn from, so all are used.
        """
        total = len(samples.actions)
        device = samples.actions.device
        size = min(self.settings.batch, total)
        if self.settings.share == 1 or self._is_warm_start:
            count = total // size
            rows = torch.randperm(total, device=device)[: count * size].view(count, size)
            return rows, torch.ones_like(rows, dtype=torch.float32)

        # Systematic sampling: evenly spaced marks with one random offset, in a random order.
        gradient_sizes = (samples.advantages.abs() * (1 - samples.log_probs.exp())).double()
        priorities = gradient_sizes + PRIORITY_FLOOR * gradient_sizes.mean() * samples.is_learner + 1e-8
        cumulative = priorities.cumsum(0)
        count = max(1, round(self.settings.share * total / size))
        draws = count * size
        marks = (torch.randperm(draws, device=device) + torch.rand((), device=device).double()) / draws
        rows = torch.searchsorted(cumulative, marks * cumulative[-1]).clamp_max(total - 1).view(count, size)
        return rows, (priorities.mean() / priorities[rows]).float() * samples.is_learner[rows]

    def gradient_step(self, samples: Samples, rows: Tensor, row_weights: Tensor) -> dict[str, Tensor]:
        """Learns from the minibatch of these rows, and returns the terms of its loss."""
        loss, terms = self.loss(samples.select(rows), row_weights)
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRAD_NORM)
        self.optimizer.step()
        return {name: term.detach() for name, term in terms.items()}

    def loss(self, batch: Samples, row_weights: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Returns the loss of a minibatch, and the weighted mean of each of its terms.

        Only imitation learns from opponents' decisions. No advantage would hold the entropy bonus back there, so it
        would flatten the policy in just the positions that a strong opponent reaches.
        """
        logits, values = self.forward(self.synchronised_model, batch.observations)
        log_probs = masked_log_softmax(logits, batch.masks)
        picked = log_probs.gather(1, torch.stack([batch.actions, batch.teacher_actions], 1))
        action_log_probs, teacher_log_probs = picked.unbind(1)

        log_ratio = (action_log_probs - batch.log_probs) * batch.is_learner
        ratio = log_ratio.exp()
        clipped_ratio = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        squared_errors = ((values - batch.returns) / self.payoff_unit).square().sum(1) * batch.is_seated
        zeros = torch.zeros_like(ratio)
        by_row = {
            "policy_loss": -torch.minimum(ratio * batch.advantages, clipped_ratio * batch.advantages),
            "value_loss": squared_errors.sum(1) / batch.is_seated.sum(1),
            "entropy": -(torch.softmax(log_probs, 1) * log_probs).sum(1),
            # Minus the log of the policy's expected approval, so it is 0 if only approved actions are played.
            "penalty_loss": -logsumexp(log_probs + batch.log_approvals) if self._penalises else zeros,
            "approx_kl": (ratio - 1 - log_ratio).detach(),  # it is only reported
        }
        own_means = weighted_mean(torch.stack(list(by_row.values())), row_weights * batch.is_learner)
        terms = dict(zip(by_row, own_means, strict=True))
        terms["imitation_loss"] = weighted_mean(-teacher_log_probs if self._imitates else zeros, row_weights)
        loss = (
            self.coefs.policy_coef * terms["policy_loss"]
            + self.coefs.imitation_coef * terms["imitation_loss"]
            + self.coefs.penalty_coef * terms["penalty_loss"]
            + VALUE_COEF * terms["value_loss"]
            - self.coefs.entropy_coef * terms["entropy"]
        )
        return loss, terms


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    """Along the last axis. It is 0 if all the weights are."""
    return (values * weights).sum(-1) / weights.sum().clamp_min(1e-8)


def log_approvals_of(ratings: Tensor) -> Tensor:
    """How far the heuristic approves of each action: 1 for its best, and 1 / e for one that it rates a point lower.

    Imitation asks for the teacher's one action. The heuristic penalty asks only that the policy's probability stays on
    approved actions, and leaves the choice among those to PPO.
    """
    return (ratings - ratings.amax(1, keepdim=True)).clamp_min_(LEAST_LOG_APPROVAL)
