"""What the two training commands share."""

import argparse
import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from moondog import Game, definition
from moondog_agents.cli import arguments, output
from moondog_agents.specs import heuristic_of
from moondog_agents.training import runs
from moondog_agents.training.report import TrainingResult
from moondog_agents.training.settings import LIMITS, Settings, read_settings


def add_arguments(parser: argparse.ArgumentParser, kind: type[Settings]) -> None:
    arguments.add_game(parser)
    arguments.add_folder(parser)
    parser.add_argument("--settings", metavar="FILE", help="a TOML file of settings; flags override it")
    arguments.add_json(parser)
    group = parser.add_argument_group("settings")
    for setting in dataclasses.fields(kind):
        default = setting.default
        nargs = None
        if isinstance(default, tuple):
            default = " ".join(map(str, default))
            nargs = "+"
        text = setting.metadata["help"]
        if default not in (None, ""):
            text += f" (default {default})"
        group.add_argument(arguments.flag(setting.name), type=setting.metadata["type"], nargs=nargs, help=text)


def run(
    parsed: argparse.Namespace, kind: type[Settings], train: Callable[[Game, Path, dict[str, Any]], TrainingResult]
) -> None:
    """`train` gets the settings that the file and the flags give."""
    definition(parsed.game)  # before a folder is named after it
    with arguments.run_folder(parsed, parsed.game, runs.CHECKPOINT) as folder:
        game = arguments.load_game(parsed, **(runs.stored_options(folder) if parsed.resume else {}))
        given = {} if parsed.settings is None else read_settings(parsed.settings, kind)
        flags = {setting.name: getattr(parsed, setting.name) for setting in dataclasses.fields(kind)}
        flags = {name: value for name, value in flags.items() if value is not None}
        if LIMITS & set(flags):
            given = {name: value for name, value in given.items() if name not in LIMITS}
        if not parsed.resume:
            _refuse_unused(game, given | flags, flags)
        try:
            result = train(game, folder, given | flags)
        except KeyboardInterrupt as interruption:
            if (folder / runs.POLICY).exists():
                interruption.add_note(f"the policy so far is {folder / runs.POLICY}")
            raise
    output.show(result, parsed)
    print(f"The policy is {folder / runs.POLICY}, and its learning curve {folder / runs.CURVE}")


def _refuse_unused(game: Game, settings: dict[str, Any], flags: dict[str, Any]) -> None:
    """Raises ValueError for a flag that the other settings, or the game, leave without any effect."""
    has_no_teacher = not heuristic_of(game) and settings.get("teacher", "heuristic") == "heuristic"
    imitates = settings.get("imitation", not settings.get("init")) or settings.get("imitation_coef")
    reasons = {
        "layers": settings.get("init") and "--init brings its own",
        "architecture": settings.get("init") and "--init brings its own",
        "imitation": has_no_teacher and f"{game.id} has no heuristic, and no --teacher is given",
        "teacher": not imitates and "nothing is imitated",
        "shaping": game.definition.payoff == "score" and f"{game.id} pays the score itself",
    }
    for name, reason in reasons.items():
        if reason and flags.get(name):
            raise ValueError(f"{arguments.flag(name)} would be ignored, since {reason}; leave it out")
