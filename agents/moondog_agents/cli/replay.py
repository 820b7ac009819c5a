"""Print a recorded game as a log, or turn it into a web page or an animation."""

import argparse

from moondog import Replay
from moondog.checks import printable
from moondog_agents.cli import arguments, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a replay, as --record leaves them")
    parser.add_argument("--html", type=arguments.output_file, metavar="OUT", help="write a page that steps through it")
    parser.add_argument("--gif", type=arguments.output_file, metavar="OUT", help="write an animation")
    arguments.add_game_file(parser)


def run(parsed: argparse.Namespace) -> None:
    replay = Replay.load(parsed.file)
    outputs = [path for path in (parsed.html, parsed.gif) if path is not None]
    if not outputs:
        print(replay.to_text())
        return
    for path, suffixes in ((parsed.html, (".html", ".htm")), (parsed.gif, (".gif",))):
        if path is not None and path.suffix.lower() not in suffixes:  # or a slip could overwrite a replay
            raise ValueError(f"{path} must end in {suffixes[0]}")
    if parsed.html is not None:
        with output.progress_bar("picture") as progress:
            replay.save_html(parsed.html, progress)
    if parsed.gif is not None:
        with output.progress_bar("frame") as progress:
            replay.save_gif(parsed.gif, progress)
    print(printable(f"Wrote {' and '.join(map(str, outputs))}"))
    if replay.divergence is not None:
        print(f"{replay.divergence} The pictures stop there.")
