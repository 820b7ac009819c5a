"""Print a game's standard content pack to edit, or check an edited one."""

import argparse
import sys

import moondog
from moondog import packs
from moondog.checks import printable
from moondog_agents.cli.arguments import add_game_file, games_help


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True, dest="verb")
    export = verbs.add_parser("export", help="print the standard pack")
    export.add_argument("game", help=games_help())
    export.add_argument("--generated", type=int, metavar="SEED", help="print this generated pack instead")
    check = verbs.add_parser("check", help="say whether a pack can be used, or what is wrong")
    check.add_argument("file")
    add_game_file(check)


def run(parsed: argparse.Namespace) -> None:
    if parsed.verb == "export":
        content = "standard" if parsed.generated is None else f"generated:{parsed.generated}"
        sys.stdout.write(moondog.load(parsed.game, content=content).pack_text)
        return
    game = packs.load_file(parsed.file)
    print(f"{printable(game.options['content'])} is a valid pack for {game.id}, with hash {game.content_hash}")
