"""The `moondog` command."""

import sys
from collections.abc import Sequence

import moondog
from moondog.engine.checks import printable
from moondog.extras import MissingExtra
from moondog_agents.cli import balance, content, match, tournament, train
from moondog_agents.cli.arguments import Parser

MISTAKE = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(prog="moondog", description="Train and compare agents on Moondog's games.")
    parser.add_argument("--version", action="version", version=f"moondog {moondog.__version__}")
    commands = parser.add_subparsers(required=True, dest="command")
    for command in (train, match, tournament, balance, content):
        name = command.__name__.rpartition(".")[2]
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    try:
        parsed = parser.parse_args(arguments)
        parsed.run(parsed)
    except (ValueError, OSError, MissingExtra, moondog.AgentError) as error:
        print(f"moondog: {printable(str(error))}", file=sys.stderr)
        return MISTAKE
    except KeyboardInterrupt as advice:
        print(f"moondog: interrupted{printable(str(advice))}", file=sys.stderr)
        return INTERRUPTED
    return 0
