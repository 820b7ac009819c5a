"""AlphaZero (Silver and others, 2018) in one file, for any Moondog game and any number of players.

    python examples/alphazero.py shackleton_base --players 3 --steps 1000000

The loop has two halves. In self-play, a search looks ahead with the network and gives a better policy than the
network's own. In training, the network learns to give that policy at once, and to predict each seat's payoff.

Two things differ from the paper, since these games have chance and hidden facts. The search is `moondog_agents.search`,
which is Gumbel AlphaZero's at the root (Danihelka and others, 2022), with rollouts in place of a tree. And the target
of the values is a lambda-return of the search's values, which is far less noisy than the result of one game.

It needs Moondog's `train` extra. Shapes use T for the steps of an iteration, N for the games and P for the players.
"""

import argparse
import collections
import math
import time
from collections.abc import Iterable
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
    rollout: int = 64  # decisions in each game between trainings
    simulations: int = 32  # positions that the network evaluates for each decision
    depth: int = 1  # decisions in each of the search's rollouts
    td_lambda: float = 0.8  # at 1, the target of the values is the result of the game, as in the paper
    kept_iterations: int = 2  # in the replay buffer
    minibatch: int = 512
    gradient_steps: int = 256  # in each iteration
    width: int = 128
    learning_rate: float = 3e-3  # it falls linearly to 0
    value_coef: float = 4.0
    weight_decay: float = 0.01


class PolicyAndValues(nn.Module):
    """Put your own network here. Any module with these inputs and outputs will do, if torch exports it to ONNX."""

    def __init__(self, game: moondog.Game, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(game.observation_size, width),
            nn.LayerNorm(width),
            nn.ReLU(),
            nn.Linear(width, width),
            nn.ReLU(),
        )
        self.policy = nn.Linear(width, game.num_actions)
        self.values = nn.Linear(width, game.players)
        self.squash = nn.Tanh() if game.definition.payoff == "win" else nn.Identity()  # a score has no bounds
        # The first search then has neither a favourite action nor a false hope.
        nn.init.zeros_(self.policy.weight)
        nn.init.zeros_(self.values.weight)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Returns logits [n, actions], and values [n, P] that are counted from the viewer, as observations are."""
        features = self.trunk(observations)
        return self.policy(features), self.squash(self.values(features))


class Transition(NamedTuple):
    """One step of all N games. Stacked over an iteration, each field gains a first axis of length T."""

    observations: Tensor  # [N, size], of the seat that decides
    masks: Tensor  # [N, actions], which are legal
    players: Tensor  # [N], the seat that decides
    policies: Tensor  # [N, actions], the search's
    values: Tensor  # [N, P], the search's, by seat, of what is still to be earned
    rewards: Tensor  # [N, P], by seat
    dones: Tensor  # [N], whether the game ended and was dealt again


class Samples(NamedTuple):
    """What is learned from, with a row for each decision."""

    observations: Tensor
    masks: Tensor
    policies: Tensor
    returns: Tensor  # [rows, P], counted from the viewer


def self_play(network: moondog_agents.Network, batch: moondog.Batch, length: int, config: Config) -> Transition:
    """Takes so many decisions in every game, each drawn from the search's policy."""
    transitions = []
    for _ in range(length):
        positions = batch.positions
        seed = int(torch.randint(2**62, ()))
        found = moondog_agents.search(positions, network, config.simulations, seed, depth=config.depth)
        policies = torch.from_numpy(found.policy)
        earned = positions.scores() if batch.game.definition.payoff == "score" else 0
        step = batch.step(torch.multinomial(policies, 1)[:, 0])
        transition = Transition(
            observations=torch.from_numpy(positions.observe()),
            masks=torch.from_numpy(positions.action_mask()),
            players=torch.from_numpy(positions.player),
            policies=policies,
            values=torch.from_numpy(found.values - earned).float(),
            rewards=torch.from_numpy(step.rewards),
            dones=torch.from_numpy(step.terminated | step.truncated),
        )
        transitions.append(transition)
    return Transition(*map(torch.stack, zip(*transitions, strict=True)))


def lambda_returns(played: Transition, td_lambda: float) -> Tensor:
    """Returns the target of each step's values, [T, N, P], by seat.

    It mixes the search's value there with the step's reward and the next step's target.
    """
    returns = torch.empty_like(played.values)
    next_returns = played.values[-1]  # what follows the last step has not been searched
    for t in reversed(range(len(returns))):
        future = played.rewards[t] + next_returns * ~played.dones[t, :, None]
        returns[t] = (1 - td_lambda) * played.values[t] + td_lambda * future
        next_returns = returns[t]
    return returns


def from_the_viewer(values: Tensor, viewers: Tensor) -> Tensor:
    """Turns values by seat into values whose first column is the viewer's, and whose second is the next seat's."""
    players = values.shape[-1]
    seats = (torch.arange(players) + viewers[..., None]) % players
    return values.gather(-1, seats)


def as_samples(played: Transition, td_lambda: float) -> Samples:
    returns = from_the_viewer(lambda_returns(played, td_lambda), played.players)
    by_step = Samples(played.observations, played.masks, played.policies, returns)
    return Samples(*(field.flatten(0, 1) for field in by_step))


def losses(model: nn.Module, minibatch: Samples) -> dict[str, Tensor]:
    logits, values = model(minibatch.observations)
    legal_logits = logits.masked_fill(~minibatch.masks, -1e9)
    return {
        "policy": nn.functional.cross_entropy(legal_logits, minibatch.policies),
        "value": nn.functional.mse_loss(values, minibatch.returns),
    }


def learn(
    model: nn.Module, optimizer: torch.optim.Optimizer, replay_buffer: Iterable[Samples], config: Config
) -> dict[str, float]:
    """Takes gradient steps on decisions from the buffer, and returns the losses of the last minibatch."""
    samples = Samples(*map(torch.cat, zip(*replay_buffer, strict=True)))
    for _ in range(config.gradient_steps):
        rows = torch.randint(len(samples.returns), (config.minibatch,))
        terms = losses(model, Samples(*(field[rows] for field in samples)))
        loss = terms["policy"] + config.value_coef * terms["value"]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return {name: term.item() for name, term in terms.items()}


def train(game: moondog.Game, steps: int, seed: int, config: Config) -> nn.Module:
    torch.manual_seed(seed)
    model = PolicyAndValues(game, config.width)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=config.weight_decay)
    batch = game.new_batch(config.envs, seed)
    batch.reset()
    replay_buffer = collections.deque[Samples](maxlen=config.kept_iterations)
    steps_done = 0
    began = time.monotonic()
    while steps_done < steps:
        # The search runs an ONNX copy of the network, which is faster than torch and needs no gradients.
        network = moondog_agents.Network.from_torch(model, game)
        # The last iteration may be shorter, so that a short trial stays short.
        length = min(config.rollout, math.ceil((steps - steps_done) / config.envs))
        played = self_play(network, batch, length, config)
        replay_buffer.append(as_samples(played, config.td_lambda))

        optimizer.param_groups[0]["lr"] = (1 - steps_done / steps) * config.learning_rate
        terms = learn(model, optimizer, replay_buffer, config)
        steps_done += length * config.envs
        figures = ", ".join(f"{name} {value:.3f}" for name, value in terms.items())
        print(f"{steps_done:,} steps in {time.monotonic() - began:.0f} s: {figures}", flush=True)
    return model


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Train a network as AlphaZero does.")
    parser.add_argument("game", help="the name of any installed game, such as shackleton_base")
    parser.add_argument("--steps", type=int, default=1_000_000, help="searched decisions to train on, in all seats")
    parser.add_argument("--players", type=int, help="by default, the fewest that the game takes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="the policy's file; by default, a new one under runs/")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    game = moondog.load(arguments.game)
    if arguments.players is not None:
        game = game.with_options(players=arguments.players)
    model = train(game, arguments.steps, arguments.seed, Config())

    path = arguments.out or Path("runs", f"{game.id}-alphazero-{time.time_ns()}.safetensors")
    network = moondog_agents.Network.from_torch(model, game)
    network.save(path)
    print(moondog_agents.match(game, [network] + ["random"] * (game.players - 1), games=200))
    print(f"The policy is {path}. The spec guided:300:{path} plays it with a search.")


if __name__ == "__main__":
    main()
