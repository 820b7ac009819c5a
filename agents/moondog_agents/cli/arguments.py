"""The arguments that the commands share."""

import argparse
import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

import moondog
from moondog import checks
from moondog_agents import folders
from moondog_agents.cli.output import progress_bar, shell_line

_FLAGS_OF_FILES = ("--content", "--json", "--out", "--plot", "--record", "--settings")


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today could become ambiguous when a flag is added.
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see {self.prog} --help")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def games_help() -> str:
    names = " or ".join(moondog.games())
    return f"{names}: the newest version, unless a suffix such as -v0 names another; or FILE.py, which registers a game"


def add_game_file(parser: argparse.ArgumentParser) -> None:
    """For a command whose file names its game."""
    parser.add_argument("--game", metavar="FILE.py", help="the file that registers its game, if that is not installed")


def game_file(words: Sequence[str]) -> str | None:
    """The word that stands for a game's Python file, if there is one. It is needed before the words can be parsed."""
    known = {*moondog.games(), *moondog.game_ids()}
    for before, word in itertools.pairwise(words):
        if word in known:
            return None
        if word.endswith(".py") and before not in _FLAGS_OF_FILES and not word.startswith(("-", "py:")):
            return word
    return None


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", help=games_help())
    parser.set_defaults(option_names=[])


def add_game_options(parser: argparse.ArgumentParser, words: Sequence[str]) -> None:
    """Those of a game that these words name, and of our own. Others are not imported, so they can break nothing."""
    known = {*moondog.games(), *moondog.game_ids()}
    group = parser.add_argument_group("game options")
    names = parser.get_default("option_names")
    for game in [*[word for word in words if word in known][:1], *moondog.game_ids(built_in=True)]:
        definition = moondog.definition(game)
        for option in (each for each in definition.all_options if each.name not in names):
            names.append(option.name)
            valued = {"type": option.from_text, "metavar": option.name.upper()}
            how: Any = valued if option.from_text else {"action": "store_true", "default": None}
            text = option.help.replace("%", "%%")
            if option in definition.options:
                text = f"{definition.name}: {text}"
            try:
                group.add_argument(flag(option.name), dest=f"option {option.name}", help=text, **how)
            except argparse.ArgumentError:
                raise ValueError(
                    f"the option {option.name} of {game} has the name of a flag of {parser.prog}"
                ) from None
    if "packs" not in names:
        group.add_argument(
            "--packs", nargs="+", dest="option content", metavar="PACK", help="several packs to deal from"
        )


def given_options(parsed: argparse.Namespace) -> dict[str, Any]:
    options = {name: getattr(parsed, f"option {name}") for name in parsed.option_names}
    return {name: value for name, value in options.items() if value is not None}


def seats_for(parsed: argparse.Namespace, agents: int) -> int:
    """The nearest number of players that the game takes."""
    return min(moondog.definition(parsed.game).players, key=lambda count: abs(count - agents))


def load_game(parsed: argparse.Namespace, **defaults: Any) -> moondog.Game:
    return moondog.load(parsed.game, **{**defaults, **given_options(parsed)})


def refuse_reward(parsed: argparse.Namespace) -> None:
    """For a command that pays no learner. A run that was begun with a reward may still be resumed with it."""
    reward = given_options(parsed).get("reward")
    if reward is None or getattr(parsed, "resume", None):
        return
    checks.one_of("reward", reward, ("win", "rank", "score", "margin"))
    payoff = "win" if parsed.game is None else moondog.definition(parsed.game).payoff
    if reward != payoff:
        raise ValueError(
            f"moondog {parsed.command} goes by the game's own payoff, which is the {payoff}, so it would ignore "
            "--reward; that is for selfplay, train and record"
        )


def add_record(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", type=Path, metavar="DIR", help="keep a replay of each game in this folder")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", type=output_file, metavar="FILE", help="also write the result as JSON")


def add_play(parser: argparse.ArgumentParser, games: str = "rounded up to whole rotations") -> None:
    parser.add_argument("--games", type=int, default=1000, help=f"{games} (default 1000)")
    add_workers(parser)


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same games (default 0)")
    parser.add_argument("--workers", type=int, default=1, help="processes to play in; the results stay the same")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on this running Ray cluster instead: HOST:PORT or auto")
    add_json(parser)


@contextmanager
def playing(parsed: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """What `add_play` asked for, and a progress bar, as keyword arguments."""
    with progress_bar() as progress:
        given = {name: value for name, value in vars(parsed).items() if name in ("games", "seed", "workers", "ray")}
        yield given | {"progress": progress}


def add_folder(parser: argparse.ArgumentParser, default: str = "a new one under runs/") -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help=f"the run's folder (default: {default})")
    parser.add_argument("--resume", action="store_true", help="go on with the interrupted run in DIR")


@contextmanager
def run_folder(parsed: argparse.Namespace, name: str, checkpoint: str) -> Iterator[Path]:
    """If the run is cut short once it has written its `checkpoint`, the message says how to go on."""
    if parsed.resume and parsed.out is None:
        raise ValueError("--resume needs --out, the folder of the run")
    with nullcontext(parsed.out) if parsed.out else folders.new_folder(Path("runs"), name) as folder:
        try:
            yield folder
        except (KeyboardInterrupt, MemoryError, OSError, moondog.AgentError) as error:
            if (folder / checkpoint).exists():
                error.add_note(f"to go on, repeat the command with {shell_line('--out', folder, '--resume')}")
            raise


def output_file(text: str) -> Path:
    """Refuses now what could not be written after the work is done."""
    path = Path(text)
    if path.is_dir() or not folders.can_write_in(path.parent):
        raise argparse.ArgumentTypeError(f"cannot write a file at {text!r}")
    return path
