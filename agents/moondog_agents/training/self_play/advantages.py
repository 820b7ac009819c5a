"""Advantages in a game of several seats.

Shapes use T for the steps of a rollout, N for the games, H for the value heads and S for the four seats.
"""

import torch
from torch import Tensor

from moondog.kit import MAX_PLAYERS


def gae(values: Tensor, rewards: Tensor, dones: Tensor, players: Tensor, gamma: float, gae_lambda: float) -> Tensor:
    """Returns the generalised advantage of each step, [T, N, H, S], as the seat that decided estimates it.

    A seat bootstraps only from the values of its own later decisions. Another seat's values hold that seat's guess at
    who it is playing, and would pay a weak learner for ending its turn early. Where the rollout stops before the seat's
    next decision and before the end of the game, its temporal difference is 0.

    Args:
        values: [T + 1, N, H, S]. The last is of the position in which the rollout stopped.
        rewards: [T, N, H, S].
        dones: [T, N]. Nothing is bootstrapped across the end of a game.
        players: [T + 1, N], the seat that decides in each position.
        gamma: The discount for each decision, whichever seat takes it.
        gae_lambda: The decay for each decision. At 0 only the seat's next value counts, and at 1 only its last.
    """
    # From here on an axis for the seat that estimates comes after that of the games.
    values = values[:, :, None]
    rewards = rewards[:, :, None]
    dones = dones[..., None, None, None]
    is_deciding = (players[..., None] == torch.arange(MAX_PLAYERS, device=players.device))[..., None, None]
    discounts = gamma * ~dones

    next_values = values[-1]
    is_known = is_deciding[-1]
    later_advantages = torch.zeros_like(next_values)
    advantages = []
    for step in reversed(range(len(rewards))):
        targets = rewards[step] + discounts[step] * next_values
        is_known = is_known | dones[step]
        differences = (targets - values[step]) * (is_deciding[step] & is_known)
        later_advantages = differences + gae_lambda * discounts[step] * later_advantages
        advantages.append((later_advantages * is_deciding[step]).sum(1))
        next_values = torch.where(is_deciding[step], values[step], targets)
        is_known = is_known | is_deciding[step]
    return torch.stack(advantages[::-1])


def normalised(advantages: Tensor, is_learner: Tensor, groups: Tensor) -> Tensor:
    """Gives the learner's advantages [T, N] a variance of 1, and a mean of 0 in each group of games. Others become 0.

    `groups` is [groups, N], with a 1 for each game of one opponent. The values are not told who the opponent is, so
    without this every move against a strong one would look bad.
    """
    advantages = advantages * is_learner
    counts = is_learner.sum(0).float()
    means = (groups @ advantages.sum(0)) / (groups @ counts).clamp_min(1)
    centred = (advantages - means @ groups) * is_learner
    return centred / ((centred.square().sum() / counts.sum().clamp_min(1)).sqrt() + 1e-8)


def rotate_seats(values: Tensor, shifts: Tensor, seat_counts: Tensor) -> Tensor:
    """Gives seat `s` the value of seat `(s + shift) % seat_count`. A seat that the game does not have gets 0.

    Args:
        values: [..., N, H, S].
        shifts: [..., N]. The viewer's seat turns absolute seats into the viewer's, and its negative turns them back.
        seat_counts: [N].
    """
    seats = torch.arange(MAX_PLAYERS, device=values.device)
    counts = seat_counts[:, None, None]
    sources = (seats + shifts[..., None, None]) % counts
    return values.gather(-1, sources.expand_as(values)) * (seats < counts)
