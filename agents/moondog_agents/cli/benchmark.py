"""Play a frozen protocol with an agent, or with several training seeds of one method, and give its scorecard."""

import argparse

from moondog_agents import folders
from moondog_agents.cli import arguments, output
from moondog_agents.evaluation.scorecards.benchmark import LATEX, MARKDOWN, PLOT, benchmark


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("specs", nargs="+", metavar="SPEC", help="one agent, or one for each training seed")
    parser.add_argument("--quick", action="store_true", help="a smaller protocol: about two minutes for a network")
    parser.add_argument("--protocol", type=int, help="1, to compare with scorecards of that version (default: 2)")
    parser.add_argument("--name", help="of the method, for titles (default: the first spec)")
    arguments.add_workers(parser)
    arguments.add_folder(parser)


def run(parsed: argparse.Namespace) -> None:
    game = arguments.load_game(parsed)
    players = arguments.given_options(parsed).get("players")
    with (
        arguments.run_folder(parsed, f"{game.name}-benchmark", folders.PLAN) as folder,
        arguments.playing(parsed) as how,
    ):
        terms = {"protocol": parsed.protocol, "name": parsed.name, "players": players}
        card = benchmark(game, parsed.specs, parsed.quick, out=folder, resume=parsed.resume, **terms, **how)
    output.show(card, parsed)
    print(f"The scorecard is in {folder}, as {folders.RESULTS}, {MARKDOWN}, {LATEX} and {PLOT}")
