"""The `moondog` command."""

import argparse
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import moondog
from moondog.checks import printable
from moondog.extras import MissingExtra
from moondog.kit import RuleError
from moondog_agents.cli import (
    balance,
    benchmark,
    check,
    compare,
    compile,
    content,
    exploit,
    match,
    play,
    record,
    replay,
    selfplay,
    serve,
    tournament,
    train,
)
from moondog_agents.cli.arguments import Parser, add_game_options, game_file, refuse_reward

FAULT = 1
MISTAKE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_COMMANDS = (
    *(selfplay, train, match, tournament, benchmark, compare, exploit, balance, content),
    *(serve, play, replay, record, check, compile),
)
_PAYING = ("selfplay", "train", "record", "check")  # these use the option reward
_OURS = (MissingExtra, moondog.AgentError, moondog.DeviceError, RuleError)
_EXPLAINED = (ValueError, OSError, MemoryError, KeyboardInterrupt, *_OURS)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = Parser(prog="moondog", description="Train, compare, watch and play agents, and check games.")
    parser.add_argument("--version", action="version", version=f"moondog {moondog.__version__}")
    commands = parser.add_subparsers(required=True, dest="command")
    for command in _COMMANDS:
        name = command.__name__.rpartition(".")[2]
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be in a script that the output's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        parsed = _parse(parser, commands.choices, words)
        with _ending_gently():
            parsed.run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`, which is no mistake
        _drop_output()
        return PIPE_CLOSED
    except _EXPLAINED as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        print(printable("; ".join([f"moondog: {_cause(error)}", *getattr(error, "__notes__", ())])), file=sys.stderr)
        if isinstance(error, RuleError) and words[0] == "check":
            return FAULT
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else MISTAKE
    return 0


def _parse(parser: Parser, commands: Mapping[str, argparse.ArgumentParser], words: list[str]) -> argparse.Namespace:
    """The game comes first, since its options are flags."""
    command = commands.get(words[0]) if words else None
    file = game_file(words) if command is not None and words[0] != "compare" else None
    if file is not None:
        words = words.copy()
        words[words.index(file)] = moondog.register(file).id
    has_options = command is not None and command.get_default("option_names") is not None
    if command is not None and has_options:
        add_game_options(command, words[1:])
    parsed = parser.parse_args(words, argparse.Namespace(game_file=file))
    if has_options and parsed.command not in _PAYING:
        refuse_reward(parsed)
    return parsed


def _cause(error: BaseException) -> str:
    match error:
        case KeyboardInterrupt():
            return "interrupted"
        case MemoryError():
            return f"out of memory (see ulimit -v). {error}".strip()
        case OSError(filename=str(path)):
            return f"{path}: {error.strerror}"
    return str(error)


def _drop_output() -> None:
    """Or Python would try to write it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _ending_gently() -> Iterator[None]:
    """A closed terminal and `kill` count as Ctrl-C, so that a game is saved and no draft is left."""
    endings = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    allowed = threading.current_thread() is threading.main_thread()
    ours = [ending for ending in endings if allowed and signal.getsignal(ending) == signal.SIG_DFL]
    for ending in ours:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending in ours:
            signal.signal(ending, signal.SIG_DFL)
