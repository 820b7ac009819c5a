"""Train a network in every seat against a league, on the CPU or a GPU, and measure it against the baselines."""

import argparse

from moondog_agents import selfplay
from moondog_agents.cli import training
from moondog_agents.training import launch
from moondog_agents.training.settings import SelfPlaySettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    training.add_arguments(parser, SelfPlaySettings)
    parser.epilog = "A game may have defaults of its own, as Shackleton Base does."


def run(parsed: argparse.Namespace) -> None:
    if launch.rank() > 0:  # process 0 reads the files, and tells the others what to train
        selfplay(parsed.game, "")
        return
    training.run(
        parsed,
        SelfPlaySettings,
        lambda game, folder, changes: selfplay(game, folder, resume=parsed.resume, progress=True, **changes),
    )
