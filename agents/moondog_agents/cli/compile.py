"""Compile a game and its heuristic ahead of time, for images and clusters."""

import argparse

from moondog import compiled, rng
from moondog.storage import write_atomically
from moondog_agents import make
from moondog_agents.cli import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    target_help = "cuda compiles for both, and needs no GPU (default cpu)"
    parser.add_argument("--target", choices=("cpu", "cuda"), default="cpu", help=target_help)
    parser.add_argument("--out", type=arguments.output_file, metavar="FILE", help="write the PTX here instead")


def run(parsed: argparse.Namespace) -> None:
    if parsed.out is not None and parsed.target != "cuda":
        raise ValueError("--out writes PTX, so it needs --target cuda")
    if options := arguments.given_options(parsed):
        raise ValueError(f"one build serves every option and pack, so leave out {arguments.flag(next(iter(options)))}")
    game = arguments.load_game(parsed)
    if parsed.out is not None:
        write_atomically(parsed.out, compiled.whole_ptx(game).encode())
        print(f"the PTX of {game.id} is in {parsed.out}")
        return
    folder = compiled.precompile(game, parsed.target)
    # These compile at their first use.
    rng.mix_each(0, 0)
    make("mcts", game).agent.warm_up()
    print(f"{game.id} is compiled for {parsed.target} in {folder}")
