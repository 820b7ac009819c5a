"""Play agents against each other, one a seat or a side, with each deal in every rotation of the seats."""

import argparse
from contextlib import nullcontext

import moondog
from moondog.kit import MAX_PLAYERS, MIN_PLAYERS
from moondog_agents.cli import arguments, output
from moondog_agents.evaluation.arena import journal
from moondog_agents.evaluation.arena.match import match
from moondog_agents.language.agent import LanguagePlayer
from moondog_agents.specs import named_agents


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument(
        "specs", nargs="+", metavar="SPEC", help="such as random, heuristic, FILE.safetensors or FILE.onnx"
    )
    arguments.add_play(parser)
    arguments.add_record(parser)
    arguments.add_folder(parser, "none, or for a language model a new one under runs/")


def run(parsed: argparse.Namespace) -> None:
    if not MIN_PLAYERS <= len(parsed.specs) <= MAX_PLAYERS:
        raise ValueError(f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} agents, one a seat, not {len(parsed.specs)}")
    # A game that needs more players may take an agent for each side. If not, `match` says how many it needs.
    seats = moondog.definition(parsed.game).players
    game = arguments.load_game(parsed, players=min(max(len(parsed.specs), min(seats)), max(seats)))
    entrants = named_agents(game, parsed.specs)
    calls_a_model = any(isinstance(agent, LanguagePlayer) for agent in entrants)
    kept = parsed.out or parsed.resume or calls_a_model  # its calls cost money
    with (
        arguments.run_folder(parsed, f"{game.name}-match", journal.FILE) if kept else nullcontext() as folder,
        arguments.playing(parsed) as how,
    ):
        result = match(game, entrants, record=parsed.record, out=folder, resume=parsed.resume, **how)
    output.show(result, parsed)
    if kept:
        print(f"The results are in {folder}")
