"""Print a game's standard content pack to edit, or check an edited one."""

import argparse
import sys

import moondog
from moondog.checks import printable
from moondog.engine import catalogue
from moondog.storage import packs
from moondog_agents.cli.arguments import games_help


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True, dest="verb")
    export = verbs.add_parser("export", help="print the standard pack")
    export.add_argument("game", help=games_help())
    export.add_argument("--generated", type=int, metavar="SEED", help="print this generated pack instead")
    verbs.add_parser("check", help="say whether a pack can be used, or what is wrong").add_argument("file")


def run(parsed: argparse.Namespace) -> None:
    if parsed.verb == "export":
        content = "standard" if parsed.generated is None else f"generated:{parsed.generated}"
        sys.stdout.write(moondog.load(parsed.game, content=content)._pack_text)
        return
    path = parsed.file if parsed.file.partition(":")[0] not in ("standard", "generated") else f"./{parsed.file}"
    entry = packs.Entry.parse_any(packs.read_pack_text(path), path)
    name = moondog.games()[entry.choice("game", moondog.games())]
    game = moondog.load(f"{name}-v{entry.integer('version', 0, dict(catalogue.ids())[name])}", content=path)
    print(f"{printable(path)} is a valid pack for {game.name}-v{game.version}, with hash {game.content_hash}")
