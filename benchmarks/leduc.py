"""Holds Moondog's figures to the exact ones of Leduc hold'em, which OpenSpiel works out from its own rules."""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

import moondog
import moondog_agents
from benchmarks.records import RESULTS, keep

EXAMPLE = Path(__file__).parents[1] / "examples" / "leduc" / "moondog_leduc.py"
RANKS = ("jack", "queen", "king")
CALL = 1
RAISE = 2

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], NDArray[Any]]


def disagreements(game: moondog.Game, games: int) -> int:
    """Plays random games here and in OpenSpiel, and counts those that differ in a mover, an action or a chip."""
    theirs = pyspiel.load_game("leduc_poker")
    return sum(not _plays_alike(game.new_state(seed), theirs.new_initial_state(), seed) for seed in range(games))


def _plays_alike(ours: moondog.State, theirs: Any, seed: int) -> bool:
    choices = random.Random(seed)
    dealt = 0
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            shown = ours.to_dict()
            rank = RANKS.index([*shown["cards"], shown["board"]][dealt])
            theirs.apply_action(next(card for card in theirs.legal_actions() if card // 2 == rank))
            dealt += 1
            continue
        if (ours.current_player, ours.legal_actions()) != (theirs.current_player(), theirs.legal_actions()):
            return False
        action = choices.choice(ours.legal_actions())
        ours.step(action)
        theirs.apply_action(action)
    return ours.is_over and ours.returns().tolist() == theirs.returns()


def always_raise(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[Any]:
    return np.where(masks[:, RAISE], RAISE, CALL)


def equilibrium(game: moondog.Game, iterations: int) -> tuple[Policy, float]:
    """Returns the policy that OpenSpiel's CFR+ finds in its own Leduc, as one of ours, and its exploitability."""
    theirs = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(theirs)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    solved = solver.average_policy()
    layout = game.observation_layout
    logits = {}
    waiting = [theirs.new_initial_state()]
    while waiting:
        state = waiting.pop()
        waiting += map(state.child, state.legal_actions())
        if state.current_player() >= 0:
            probs = solved.action_probabilities(state)
            logits[_observation(state, layout).tobytes()] = np.log([probs.get(each, 0) + 1e-12 for each in range(3)])

    def policy(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[Any]:
        return np.array([logits[observation.tobytes()] for observation in observations])

    return policy, pyspiel.exploitability(theirs, solved)


def _observation(state: Any, layout: dict[str, slice]) -> NDArray[np.float32]:
    """What our game shows in one of OpenSpiel's states."""
    seen = np.zeros(max(span.stop for span in layout.values()), np.float32)
    seen[layout["card"]][state.private_card(state.current_player()) // 2] = 1
    if state.round() == 2:
        seen[layout["board"]][state.public_card() // 2] = 1
    for number, moves in enumerate([state.round1(), state.round2()]):
        for move, action in enumerate(moves):
            seen[layout["raises" if action == RAISE else "calls"]].reshape(2, -1)[number, move] = 1
    seen[layout["second_seat"]] = state.current_player()
    return seen


def best_response_to_always_raise() -> float:
    """The exact chips a hand, as the mean of both seats."""
    theirs = pyspiel.load_game("leduc_poker")
    return float(pyspiel.exploitability(theirs, pyspiel.PreferredActionPolicy([RAISE, CALL])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000_000, help="the budget of `exploit`")
    parser.add_argument("--games", type=int, default=100_000, help="of each best response")
    arguments = parser.parse_args()
    game = moondog.load(moondog.register(EXAMPLE).id)
    solved, exploitability = equilibrium(game, iterations=300)
    exact = {"CFR+": exploitability, "always-raise": best_response_to_always_raise()}
    figures: dict[str, Any] = {"disagreements_in_10000_games": disagreements(game, 10_000), **vars(arguments)}
    for name, policy in ("CFR+", solved), ("always-raise", always_raise):
        card = moondog_agents.benchmark(game, {name: policy})
        with tempfile.TemporaryDirectory() as folder:
            found = moondog_agents.exploit(game, policy, folder, threads=1, **vars(arguments))
        print(card, found, f"The exact best response gets {exact[name]:.3f}.\n", sep="\n")
        figures[name] = {
            "scorecard": vars(card.tracks["strength"]),
            "exploit": {"value": found.lower_bound, "interval": found.lower_bound_interval},
            "exact_best_response": exact[name],
        }
    print(f"{figures['disagreements_in_10000_games']} of 10,000 games differ from OpenSpiel's.")
    keep(RESULTS / "leduc.json", figures)


if __name__ == "__main__":
    main()
