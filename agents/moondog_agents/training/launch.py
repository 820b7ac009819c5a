"""This process's place among those that `torchrun` has started. Asking does not import torch."""

import os


def processes() -> int:
    """How many processes share the run. Other launchers set WORLD_SIZE too, for runs that are apart."""
    return int(os.environ["WORLD_SIZE"]) if "TORCHELASTIC_RUN_ID" in os.environ else 1


def rank() -> int:
    """This process's number. Process 0 leads the run."""
    return int(os.environ["RANK"]) if processes() > 1 else 0


def refuse_several(command: str) -> None:
    if processes() > 1:
        raise ValueError(f"{command} runs in one process; only selfplay is spread by torchrun")
