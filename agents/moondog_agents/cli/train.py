"""Train a PPO agent, and measure it against the baselines."""

import argparse
import dataclasses

from moondog.engine import catalogue
from moondog_agents import ppo
from moondog_agents.cli import arguments, output
from moondog_agents.ppo import runs
from moondog_agents.ppo.settings import Settings, read_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    arguments.add_folder(parser)
    parser.add_argument("--settings", metavar="FILE", help="a TOML file of settings; flags override it")
    arguments.add_json(parser)
    group = parser.add_argument_group("settings")
    for setting in dataclasses.fields(Settings):
        many = isinstance(setting.default, tuple)
        default = " ".join(map(str, setting.default)) if isinstance(setting.default, tuple) else setting.default
        text = setting.metadata["help"] + (f" (default {default})" if default not in (None, "") else "")
        kind = setting.metadata["kind"]
        group.add_argument(arguments.flag(setting.name), type=kind, nargs="+" if many else None, help=text)


def run(parsed: argparse.Namespace) -> None:
    catalogue.definition(parsed.game)  # before a folder is named after it
    with arguments.run_folder(parsed, parsed.game, runs.CHECKPOINT) as folder:
        game = arguments.load_game(parsed, **(runs.stored_options(folder) if parsed.resume else {}))
        settings = runs.Run.load(folder, game)[0].settings if parsed.resume else Settings()
        if parsed.settings is not None:
            settings = settings.changed(read_settings(parsed.settings))
        flags = {setting.name: getattr(parsed, setting.name) for setting in dataclasses.fields(Settings)}
        settings = settings.changed({name: value for name, value in flags.items() if value is not None})
        result = ppo.train(game, folder, settings, resume=parsed.resume, progress=True)
    output.show(result, parsed)
    print(f"The policy is {folder / runs.POLICY}, and its learning curve {folder / runs.CURVE}")
