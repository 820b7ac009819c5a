"""`search`: an improved policy and values from any network, as AlphaZero needs for its targets.

It follows Gumbel AlphaZero at the root (Danihelka and others, 2022). A few candidates are drawn from the policy without
replacement, and sequential halving shares the budget among them. Each candidate's logit then moves with its advantage,
and the further the more rollouts it has had. So a small budget makes a small step, and noise is not taken for a lead.
Below the root there is no tree, since chance and hidden facts leave few positions in common. Rollouts take its place.
"""

import functools
import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog import Positions, checks, rng
from moondog.agents import masked_softmax
from moondog_agents.networks.network import Floats, Network
from moondog_agents.payoffs import payoff_unit
from moondog_agents.searches import rollouts
from moondog_agents.searches.network_search import MAX_SIMULATIONS, SearchSettings, policy_probs
from moondog_agents.searches.rollouts import Candidates, Integers, Values

STEP_SIZE = 4.0  # what an advantage of one payoff in one rollout adds to a logit
PROB_FLOOR = 0.005  # added to a candidate's probability, so that an action which the policy has ruled out can return
MAX_DEPTH = 1000
_SETTINGS = SearchSettings()


class SearchResult(NamedTuple):
    """What `search` returns, with a row for each position.

    Attributes:
        actions: The likeliest action of `policy`, int64 [n].
        policy: The improved policy, float32 [n, actions]. Each row sums to 1, and an illegal action has 0.
        values: Each seat's expected payoff under that policy, float32 [n, players]. Column `s` is seat `s`, as in
            `Positions.returns`.
    """

    actions: Integers
    policy: Floats
    values: Floats


def search(
    positions: Positions,
    network: Network | str | os.PathLike[str],
    simulations: int = 300,
    seed: int | None = 0,
    *,
    depth: int = _SETTINGS.depth,
) -> SearchResult:
    """Looks ahead from each position with a network. It reads nothing that is hidden from the seat that decides.

    Args:
        positions: The games, which are left as they are. The search runs on the CPU.
        network: A `Network`, or what `Network.load` takes. Its values must be what each seat has yet to earn, by the
            game's default `reward`. If it has only the viewer's, the other seats share its opposite, so that is refused
            in a game that has partners or is not zero-sum. Any temperature that it has is ignored.
        simulations: The most positions that the network evaluates for each row, besides that row itself.
        seed: It decides the candidates, the hidden facts and the chance. None draws one at random.
        depth: The most decisions in a rollout. Shallow ones are less noisy, and lean more on the network's values.

    Returns:
        The actions, the improved policy and the values. A finished game has the action -1, a policy of zeros, and its
        returns.

    Raises:
        ValueError: An argument is wrong, the network is for another game, or it gives a number that is not finite.
    """
    if not isinstance(positions, Positions):
        raise ValueError(f"search takes Positions, as game.stack([state]) gives, not {checks.show(positions)}")
    game = positions.game
    network = network if isinstance(network, Network) else Network.load(network, game)
    if network.game.definition is not game.definition:
        raise ValueError(f"the network was made for {network.game.id}, not for {game.id}")
    simulations = checks.integer("simulations", simulations, 1, MAX_SIMULATIONS)
    depth = checks.integer("depth", depth, 1, MAX_DEPTH)
    keys = rng.mix_each(rng.mix(checks.seed(seed), rng.Purpose.AGENT), np.arange(len(positions)))

    positions = game.stack([positions])
    is_going = ~positions.is_over
    policy = np.zeros((len(positions), game.num_actions), np.float32)
    values = positions.returns().astype(np.float32)
    if is_going.any():
        roots = positions[is_going].determinize(seed=keys[is_going])
        policy[is_going], values[is_going] = _improve(roots, network.with_temperature(1), simulations, depth)
    return SearchResult(np.where(is_going, policy.argmax(axis=1), -1), policy, values)


def _improve(roots: Positions, network: Network, simulations: int, depth: int) -> tuple[Floats, Values]:
    """Returns the improved policy [n, actions] and the values [n, players]."""
    masks = roots.action_mask()
    probs = policy_probs(network, roots)
    width = rollouts.affordable_width(min(_SETTINGS.candidates, masks.shape[1]), simulations)
    drawn = _draw_candidates(probs, masks, roots.rng_keys, width)
    rounds, depths = rollouts.plan_rounds(drawn, simulations, depth)
    play = functools.partial(
        rollouts.roll_out, network, td_lambda=_SETTINGS.td_lambda, logit_scale=_SETTINGS.logit_scale
    )

    players = roots.game.players
    candidates = drawn
    logits = np.log(np.take_along_axis(probs, drawn.actions, axis=1) + PROB_FLOOR)
    total_payoffs = np.zeros((*logits.shape, players))
    rollout_counts = np.zeros(logits.shape, np.int64)
    for number in range(rounds.max()):
        counts = simulations // (rounds * candidates.active.sum(axis=1) * depths) * (number < rounds)
        done = rollout_counts.max(axis=1)
        totals = rollouts.play_round(roots, candidates, done, counts, depths, play, (2, players))
        total_payoffs += totals[:, :, 0]
        rollout_counts += counts[:, None] * candidates.active

        own_totals = totals[np.arange(len(roots)), :, :, roots.player]
        utilities = own_totals[:, :, 0] + _SETTINGS.margin_weight * own_totals[:, :, 1]
        # Advantages are over the policy's own mean, so an action that is not tried keeps its standing.
        baseline = (masked_softmax(logits, candidates.active) * utilities).sum(axis=1, keepdims=True)
        logits = logits + STEP_SIZE * (utilities - baseline) * candidates.active
        candidates = candidates.better_half(logits)

    all_logits = np.log(probs + np.finfo(np.float32).tiny)
    np.put_along_axis(all_logits, drawn.actions, logits, axis=1)
    mean_payoffs = total_payoffs / np.maximum(rollout_counts, 1)[:, :, None]
    values = (masked_softmax(logits, drawn.active)[:, :, None] * mean_payoffs).sum(axis=1)
    return masked_softmax(all_logits, masks), values * payoff_unit(roots.game)


def _draw_candidates(probs: Floats, masks: NDArray[np.bool_], keys: Integers, width: int) -> Candidates:
    """The likeliest action comes first. The others are drawn without replacement, by the Gumbel-top-k trick."""
    random_bits = rng.mix_each(rng.mix_each(keys, -1)[:, None], np.arange(probs.shape[1]))
    uniform = ((random_bits >> 11) + 0.5) / 2**52
    scores = np.where(masks, np.log(probs + PROB_FLOOR / masks.sum(axis=1, keepdims=True)), -np.inf)
    scores -= np.log(-np.log(uniform))
    scores[np.arange(len(probs)), probs.argmax(axis=1)] = np.inf
    actions = np.argsort(-scores, axis=1)[:, :width]
    return Candidates(actions, np.take_along_axis(masks, actions, axis=1))
