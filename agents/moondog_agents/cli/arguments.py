"""The arguments that the commands share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

import moondog
from moondog import catalogue
from moondog.engine.definition import Option
from moondog.engine.game import SHARED_OPTIONS
from moondog_agents import folders
from moondog_agents.cli.output import progress_bar, shell_line


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today could become ambiguous when a flag is added.
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see {self.prog} --help")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _game_options() -> dict[str, tuple[Option, str]]:
    """Each with its help."""
    options = {name: (option, option.help) for name, option in SHARED_OPTIONS.items()}
    for game in moondog.games():
        options |= {name: (each, f"{game}: {each.help}") for name, each in catalogue.definition(game).options.items()}
    return options


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", help=" or ".join(moondog.games()))
    group = parser.add_argument_group("game options")
    for name, (option, text) in _game_options().items():
        if option.from_text is None:
            group.add_argument(flag(name), action="store_true", default=None, help=text)
        else:
            group.add_argument(flag(name), type=option.from_text, help=text)


def given_options(parsed: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _game_options() if (value := getattr(parsed, name)) is not None}


def load_game(parsed: argparse.Namespace, **defaults: Any) -> moondog.Game:
    return moondog.load(parsed.game, **{**defaults, **given_options(parsed)})


def add_record(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", type=Path, metavar="DIR", help="keep a replay of each game in this folder")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", type=output_file, metavar="FILE", help="also write the result as JSON")


def add_play(parser: argparse.ArgumentParser, games: str = "rounded up to whole rotations") -> None:
    parser.add_argument("--games", type=int, default=1000, help=f"{games} (default 1000)")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same games (default 0)")
    parser.add_argument("--workers", type=int, default=1, help="processes to play in; the results stay the same")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on this running Ray cluster instead: HOST:PORT or auto")
    add_json(parser)


@contextmanager
def playing(parsed: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """What `add_play` asked for, and a progress bar, as keyword arguments."""
    with progress_bar() as progress:
        yield {name: getattr(parsed, name) for name in ("games", "seed", "workers", "ray")} | {"progress": progress}


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one under runs/)")
    parser.add_argument("--resume", action="store_true", help="go on with the interrupted run in DIR")


@contextmanager
def run_folder(parsed: argparse.Namespace, name: str, checkpoint: str) -> Iterator[Path]:
    """If the run is cut short once it has written its `checkpoint`, the message says how to go on."""
    if parsed.resume and parsed.out is None:
        raise ValueError("--resume needs --out, the folder of the run")
    with nullcontext(parsed.out) if parsed.out else folders.new_folder(Path("runs"), name) as folder:
        try:
            yield folder
        except (KeyboardInterrupt, MemoryError, OSError) as error:
            if (folder / checkpoint).exists():
                error.add_note(f"to go on, repeat the command with {shell_line('--out', folder, '--resume')}")
            raise


def output_file(text: str) -> Path:
    """Refuses now what could not be written after the work is done."""
    path = Path(text)
    if path.is_dir() or not folders.can_write_in(path.parent):
        raise argparse.ArgumentTypeError(f"cannot write a file at {text!r}")
    return path
