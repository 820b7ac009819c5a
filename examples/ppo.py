"""Self-play PPO (Schulman and others, 2017) in one file, for any Moondog game and any number of players.

    python examples/ppo.py space_dogsbody --reward margin --players 3 --steps 5000000

One network plays every seat of many games at once. That changes one thing from single-agent PPO: the network gives a
value for each seat, and generalised advantage estimation (Schulman and others, 2016) runs on that vector, whoever is to
move. A move's advantage is the entry of the seat that made it, so no reward has to be carried across the rivals' turns.

It needs Moondog's `train` extra. Shapes use T for the steps of a rollout, N for the games and P for the players.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

import moondog
import moondog_agents


@dataclass(frozen=True)
class Config:
    envs: int = 512  # games that are played at once
    rollout: int = 32  # decisions in each game between updates
    minibatches: int = 8
    epochs: int = 2
    width: int = 128
    learning_rate: float = 2e-3  # it falls linearly to 0, as the entropy bonus does
    entropy_coef: float = 0.02
    value_coef: float = 1.0
    gamma: float = 1.0
    gae_lambda: float = 0.9
    clip: float = 0.2
    max_grad_norm: float = 1.0


class ActorCritic(nn.Module):
    """Put your own network here. Any module with these inputs and outputs will do."""

    def __init__(self, game: moondog.Game, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(game.observation_size, width),
            nn.LayerNorm(width),
            nn.ReLU(),
            nn.Linear(width, width),
            nn.ReLU(),
        )
        self.actor = nn.Linear(width, game.num_actions)
        self.critic = nn.Linear(width, game.players)
        nn.init.zeros_(self.actor.weight)  # the first policy is then nearly uniform

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Returns logits [n, actions], and values [n, P] that are counted from the viewer, as observations are."""
        features = self.trunk(observations)
        return self.actor(features), self.critic(features)


class Transition(NamedTuple):
    """One step of all N games. Stacked over a rollout, each field gains a first axis of length T."""

    observations: Tensor  # [N, size], of the seat that decides
    masks: Tensor  # [N, actions], which are legal
    players: Tensor  # [N], the seat that decides
    actions: Tensor  # [N]
    log_probs: Tensor  # [N], of those actions
    values: Tensor  # [N, P], by seat
    rewards: Tensor  # [N, P], by seat
    dones: Tensor  # [N], whether the game ended and was dealt again


class Samples(NamedTuple):
    """What is learned from, with a row for each decision."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probs: Tensor
    advantages: Tensor
    returns: Tensor  # [rows, P], counted from the viewer


def masked_policy(logits: Tensor, masks: Tensor) -> torch.distributions.Categorical:
    """Illegal actions get a probability of 0 (Huang and Ontañón, 2022)."""
    return torch.distributions.Categorical(logits=logits.masked_fill(~masks, -1e9), validate_args=False)


def rotate_seats(values: Tensor, shifts: Tensor) -> Tensor:
    """Gives column `s` the value in column `s + shift`.

    A shift by the viewer's seat turns values by seat into values counted from the viewer. Its negative turns them back.
    """
    players = values.shape[-1]
    columns = (torch.arange(players, device=values.device) + shifts[..., None]) % players
    return values.gather(-1, columns)


def as_tensors(step: moondog.BatchStep) -> moondog.BatchStep:
    """A batch gives NumPy arrays on the CPU, and torch tensors on a GPU."""
    return moondog.BatchStep(*map(torch.as_tensor, step))


@torch.no_grad()
def collect_rollout(
    model: nn.Module, batch: moondog.Batch, step: moondog.BatchStep, length: int
) -> tuple[Transition, moondog.BatchStep]:
    """Plays on from `step`, and returns the rollout with the step at which it stopped."""
    transitions = []
    for _ in range(length):
        logits, values = model(step.observation)
        policy = masked_policy(logits, step.action_mask)
        actions = policy.sample()
        next_step = as_tensors(batch.step(actions))
        transition = Transition(
            observations=step.observation,
            masks=step.action_mask,
            players=step.player,
            actions=actions,
            log_probs=policy.log_prob(actions),
            values=rotate_seats(values, -step.player),
            rewards=next_step.rewards,
            dones=next_step.terminated | next_step.truncated,
        )
        transitions.append(transition)
        step = next_step
    batch.check()  # a GPU reports its errors only when it is asked
    return Transition(*map(torch.stack, zip(*transitions, strict=True))), step


@torch.no_grad()
def with_advantages(model: nn.Module, rollout: Transition, last_step: moondog.BatchStep, config: Config) -> Samples:
    """Estimates the advantages of all seats at once. Nothing is bootstrapped across the end of a game."""
    _, last_values = model(last_step.observation)
    next_values = rotate_seats(last_values, -last_step.player)
    next_advantages = torch.zeros_like(next_values)
    advantages = torch.empty_like(rollout.values)
    for t in reversed(range(len(advantages))):
        discount = config.gamma * ~rollout.dones[t, :, None]
        td_errors = rollout.rewards[t] + discount * next_values - rollout.values[t]
        advantages[t] = td_errors + discount * config.gae_lambda * next_advantages
        next_values = rollout.values[t]
        next_advantages = advantages[t]

    own_advantages = rotate_seats(advantages, rollout.players)[..., 0]
    by_step = Samples(
        observations=rollout.observations,
        masks=rollout.masks,
        actions=rollout.actions,
        log_probs=rollout.log_probs,
        advantages=(own_advantages - own_advantages.mean()) / (own_advantages.std() + 1e-8),
        returns=rotate_seats(advantages + rollout.values, rollout.players),
    )
    return Samples(*(field.flatten(0, 1) for field in by_step))


def losses(model: nn.Module, minibatch: Samples, clip: float) -> dict[str, Tensor]:
    logits, values = model(minibatch.observations)
    policy = masked_policy(logits, minibatch.masks)
    ratio = (policy.log_prob(minibatch.actions) - minibatch.log_probs).exp()
    clipped_ratio = ratio.clamp(1 - clip, 1 + clip)
    return {
        "policy": -torch.minimum(ratio * minibatch.advantages, clipped_ratio * minibatch.advantages).mean(),
        "value": nn.functional.mse_loss(values, minibatch.returns),
        "entropy": policy.entropy().mean(),
    }


def learn(
    model: nn.Module, optimizer: torch.optim.Optimizer, samples: Samples, config: Config, share_left: float
) -> dict[str, float]:
    """Takes gradient steps on one rollout, and returns the losses of the last minibatch."""
    optimizer.param_groups[0]["lr"] = share_left * config.learning_rate
    entropy_coef = share_left * config.entropy_coef
    for _ in range(config.epochs):
        for rows in torch.randperm(len(samples.actions)).chunk(config.minibatches):
            terms = losses(model, Samples(*(field[rows] for field in samples)), config.clip)
            loss = terms["policy"] + config.value_coef * terms["value"] - entropy_coef * terms["entropy"]
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), config.max_grad_norm)
            optimizer.step()
    return {name: term.item() for name, term in terms.items()}


def train(game: moondog.Game, steps: int, seed: int, device: str, config: Config) -> nn.Module:
    torch.manual_seed(seed)
    model = ActorCritic(game, config.width).to(device)
    optimizer = torch.optim.Adam(model.parameters())
    batch = game.new_batch(config.envs, seed, device=device)
    step = as_tensors(batch.reset())
    steps_per_update = config.envs * config.rollout
    began = time.monotonic()
    for update, steps_done in enumerate(range(0, steps, steps_per_update)):
        rollout, step = collect_rollout(model, batch, step, config.rollout)
        samples = with_advantages(model, rollout, step, config)
        terms = learn(model, optimizer, samples, config, share_left=1 - steps_done / steps)
        if update % 20 == 0:
            figures = ", ".join(f"{name} {value:.3f}" for name, value in terms.items())
            print(f"{steps_done + steps_per_update:,} steps in {time.monotonic() - began:.0f} s: {figures}", flush=True)
    return model


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Train a network by self-play PPO.")
    parser.add_argument("game", help="the name of any installed game, such as space_dogsbody")
    parser.add_argument("--steps", type=int, default=5_000_000, help="decisions to train on, in all seats")
    parser.add_argument("--players", type=int, help="by default, the fewest that the game takes")
    parser.add_argument("--reward", help="by default, the game's payoff; score or margin help in long games")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu", help="cpu or cuda, for both the games and the network")
    parser.add_argument("--out", type=Path, help="the policy's file; by default, a new one under runs/")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    options = {"players": arguments.players, "reward": arguments.reward}
    game = moondog.load(arguments.game, **{name: value for name, value in options.items() if value is not None})
    model = train(game, arguments.steps, arguments.seed, arguments.device, Config())

    path = arguments.out or Path("runs", f"{game.id}-ppo-{time.time_ns()}.safetensors")
    network = moondog_agents.Network.from_torch(model, game)
    network.save(path)
    print(moondog_agents.match(game, [network] + ["random"] * (game.players - 1), games=200))
    print(f"The policy is {path}")


if __name__ == "__main__":
    main()
