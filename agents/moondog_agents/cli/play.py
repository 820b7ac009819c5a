"""Play a game in the terminal against agents."""

import argparse
from pathlib import Path

from moondog import BatchAgent, Game, Replay, checks
from moondog.agents import resolve
from moondog.kit import MAX_PLAYERS
from moondog.rng import Purpose, mix
from moondog_agents.cli import arguments
from moondog_agents.cli.output import shell_line
from moondog_agents.evaluation.arena.recording import ReplayFolder
from moondog_agents.play import terminal
from moondog_agents.play.table import HUMAN, Table
from moondog_agents.specs import runs_code

DEFAULT_RIVAL = "heuristic"
UNFINISHED = Path("runs", "play")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    against = f"one for each rival, or one for all (default {DEFAULT_RIVAL})"
    parser.add_argument("--against", nargs="+", metavar="SPEC", help=against)
    parser.add_argument("--seat", type=int, help="yours, from 0 (default: drawn)")
    parser.add_argument("--seed", type=int, help="of the deal (default: a new one)")
    arguments.add_record(parser)
    parser.add_argument("--resume", type=Path, metavar="FILE", help="go on with the game that you quit")


def run(parsed: argparse.Namespace) -> None:
    table = _new_table(parsed) if parsed.resume is None else _resumed_table(parsed)
    home = UNFINISHED if parsed.resume is None else parsed.resume.parent
    resumed = None if parsed.resume is None else parsed.resume.read_bytes()
    replays = ReplayFolder(parsed.record or home, table.state.game)  # fails now, if at all, rather than after the game
    try:
        terminal.play(table)
    except EOFError:  # Ctrl-D
        print()
    finally:  # whatever stopped the game, it is not lost
        moved_on = resumed is not None and parsed.resume.is_file() and parsed.resume.read_bytes() != resumed
        if moved_on:
            print(checks.printable(f"{parsed.resume} has changed meanwhile, so it is left as it is."))
        _keep(
            table, replays, None if moved_on else parsed.resume, moved_on or parsed.record is not None, parsed.game_file
        )


def _new_table(parsed: argparse.Namespace) -> Table:
    specs = parsed.against or [DEFAULT_RIVAL]
    if len(specs) >= MAX_PLAYERS:
        raise ValueError(f"--against takes at most {MAX_PLAYERS - 1} agents, not {len(specs)}")
    game = arguments.load_game(parsed, players=arguments.seats_for(parsed, len(specs) + 1))
    seed = checks.seed(parsed.seed)
    seat = mix(seed, Purpose.SEATING) % game.players if parsed.seat is None else parsed.seat
    seat = checks.integer("seat", seat, 0, game.players - 1)
    rivals = _rivals(game, specs)
    return Table(game, seed, [*rivals[:seat], None, *rivals[seat:]])


def _resumed_table(parsed: argparse.Namespace) -> Table:
    replay = Replay.load(parsed.resume)
    id = f"{replay.game}-v{replay.game_version}"
    if parsed.game not in (replay.game, id):  # the file says which version a bare name means
        raise ValueError(f"{parsed.resume} is a game of {id}, not of {parsed.game}")
    if replay.is_over or HUMAN not in replay.agents:
        raise ValueError(f"{parsed.resume} is not an unfinished game of yours; watch it with moondog replay")
    if replay.agents.count(HUMAN) > 1:
        raise ValueError(f"{parsed.resume} has several people in it; go on with it in moondog serve")
    if replay.divergence is not None:
        raise ValueError(f"{parsed.resume} cannot be resumed. {replay.divergence}")
    game = replay.loaded_game
    seat = replay.agents.index(HUMAN)
    stored = {**game.options, "seed": replay.seed, "seat": seat}
    for name, value in (arguments.given_options(parsed) | {"seed": parsed.seed, "seat": parsed.seat}).items():
        if value is not None and value != stored.get(name):
            raise ValueError(f"a resumed game keeps its options, seed and seat: leave out {arguments.flag(name)}")
    specs = [name for other, name in enumerate(replay.agents) if other != seat]
    if parsed.against is None and any(map(runs_code, specs)):
        raise ValueError(
            f"a rival of this game runs code or calls a server; to allow it, add --against {shell_line(*specs)}"
        )
    rivals = _rivals(game, parsed.against or specs)
    if [rival.name for rival in rivals] != specs:
        raise ValueError(f"a resumed game keeps its rivals, which are {shell_line(*specs)}")
    return Table.resumed(replay, [*rivals[:seat], None, *rivals[seat:]])


def _rivals(game: Game, specs: list[str]) -> list[BatchAgent]:
    count = game.players - 1
    if len(specs) not in (1, count):
        raise ValueError(f"with {game.players} players, --against takes one agent for each rival, or one for all")
    return [resolve(spec, game) for spec in (specs * count)[:count]]


def _keep(table: Table, replays: ReplayFolder, resumed: Path | None, recording: bool, game_file: str | None) -> None:
    game = table.state.game
    replay = table.replay()
    if resumed is not None and replays.holds(resumed):
        path = resumed
        replay.save(path)
    elif recording or not replay.is_over:
        path = replays.add(replay)
    else:
        return
    if replay.is_over:
        its_game = [] if game_file is None else ["--game", game_file]
        advice = f"To watch it again: {shell_line('moondog', 'replay', path, *its_game)}"
    else:
        specs = [agent.name for agent in table.seated if agent is not None]
        against = ["--against", *specs] if any(map(runs_code, specs)) else []
        advice = f"To go on: {shell_line('moondog', 'play', game_file or game.id, '--resume', path, *against)}"
    print(checks.printable(f"The game is saved. {advice}"))
