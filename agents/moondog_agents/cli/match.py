"""Play agents against each other, one a seat, with each deal in every rotation of the seats."""

import argparse
from contextlib import nullcontext

from moondog.engine.header import MAX_PLAYERS, MIN_PLAYERS
from moondog.seats.waiting import WaitingActor
from moondog_agents.arena import journal
from moondog_agents.arena.match import match
from moondog_agents.cli import arguments, output
from moondog_agents.specs import named_actors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("specs", nargs="+", metavar="SPEC", help="such as random, heuristic or FILE.safetensors")
    arguments.add_play(parser)
    arguments.add_record(parser)
    arguments.add_folder(parser, "none, or for a language model a new one under runs/")


def run(parsed: argparse.Namespace) -> None:
    if not MIN_PLAYERS <= len(parsed.specs) <= MAX_PLAYERS:
        raise ValueError(f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} agents, one a seat, not {len(parsed.specs)}")
    game = arguments.load_game(parsed, players=len(parsed.specs))
    actors = named_actors(game, parsed.specs)
    kept = parsed.out or parsed.resume or any(isinstance(actor, WaitingActor) for actor in actors)  # calls cost money
    with (
        arguments.run_folder(parsed, f"{game.name}-match", journal.FILE) if kept else nullcontext() as folder,
        arguments.playing(parsed) as how,
    ):
        result = match(game, actors, record=parsed.record, out=folder, resume=parsed.resume, **how)
    output.show(result, parsed)
    if kept:
        print(f"The results are in {folder}")
