"""Record agents' decisions as a Parquet dataset, for imitation and offline RL."""

import argparse

from moondog.checks import printable
from moondog_agents.cli import arguments, output
from moondog_agents.datasets.record import record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("specs", nargs="+", metavar="SPEC", help="one for each seat, or one for all")
    parser.add_argument("--out", type=arguments.output_file, required=True, metavar="FILE", help="a new .parquet file")
    arguments.add_play(parser, "each with a deal of its own")


def run(parsed: argparse.Namespace) -> None:
    if parsed.json is not None and parsed.json.suffix.lower() == ".parquet":
        raise ValueError(f"--json writes a summary, which must not take the place of a dataset: {parsed.json}")
    game = arguments.load_game(parsed, players=arguments.seats_for(parsed, len(parsed.specs)))
    with arguments.playing(parsed) as how:
        result = record(game, parsed.specs, parsed.out, **how)
    output.show(result, parsed)
    print(printable(f"Wrote {parsed.out}"))
