"""Measures Moondog beside its peers in one run, and writes JSON and a chart: python -m benchmarks.speed"""

import argparse
import dataclasses
import importlib.metadata
import json
import os
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import builds, footprint, lookahead, ours, peers
from benchmarks.records import OUR_GAMES, RESULTS, processor, rounded
from benchmarks.sampling import Figure, measure, ratio
from moondog.storage import write_atomically
from moondog_agents import formatting, plots

LIBRARIES = ("moondog", "numba", "numpy", "open_spiel", "pettingzoo", "catanatron", "pgx", "jax")
VERSIONS = [f"{name}-v{version}" for version in (1, 0) for name in OUR_GAMES]


def ratios(figures: Sequence[Figure], name: str) -> dict[str, list[float]]:
    """The median, least and greatest of each ratio, taken round by round."""
    rates = {(each.library, each.game, each.mode): each.rates for each in figures}

    own = {mode: each for (_, game, mode), each in rates.items() if game == name}
    yardstick = rates["OpenSpiel", "backgammon", peers.YARDSTICK]
    against = (ours.AEC, ours.BATCH, ours.BYTES, ours.PLAYOUTS)
    pairs = {f"{mode} / backgammon": (own[mode], yardstick) for mode in against if mode in own}
    if ours.BYTES in own:
        pairs |= {
            "two threads / one": (own[ours.TWO_THREADS], own[ours.ONE_THREAD]),
            "batch of 65,536 / 1,024": (own[ours.HUGE_BATCH], own[ours.BATCH]),
            "time of an expansion / of a batch step": (own[ours.BATCH], own[ours.EXPANSION]),
            "time of a child / of a batch step": (own[ours.BATCH], own[ours.CHILDREN]),
            "time of a child / of a batch step, bytes": (own[ours.BYTES], own[ours.CHILDREN_BYTES]),
            "clone / OpenSpiel's": (own[ours.CLONE], rates["OpenSpiel", "backgammon", ours.CLONE]),
            "batch / only zeroing it": (own[ours.BATCH], own[ours.ZEROING]),
        }
    return {label: ratio(*pair) for label, pair in pairs.items()}


def machine() -> dict[str, Any]:
    return {
        "processor": processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        **{library: importlib.metadata.version(library) for library in LIBRARIES},
    }


def _label(figure: Figure) -> str:
    return f"{figure.library} {figure.game}, {figure.mode}"


def print_figures(figures: Sequence[Figure]) -> None:
    rows = [
        (
            _label(each),
            f"{each.steps_per_second:,.0f}",
            f"{min(each.rates):,.0f} to {max(each.rates):,.0f}",
            f"{each.games_per_second:,.0f}" if each.games_per_second else "-",
            f"{each.decisions_per_game:,.0f}" if each.decisions_per_game else "-",
            str(each.observation_size or "-"),
            str(each.actions or "-"),
        )
        for each in figures
    ]
    print(formatting.table(("", "steps/s", "spread", "games/s", "decisions a game", "observation", "actions"), rows))


def draw(figures: Sequence[Figure], path: Path) -> None:
    left_out = {ours.CLONE, ours.ZEROING, ours.ONE_THREAD, ours.HUGE_BATCH}
    left_out |= {ours.EXPANSION, ours.CHILDREN, ours.CHILDREN_BYTES}
    shown = [each for each in figures if each.mode not in left_out and not each.game.endswith("-v0")]
    shown.sort(key=lambda each: each.steps_per_second)
    figure = plots.new_figure(10, 1.2 + 0.33 * len(shown))
    axes = figure.subplots()
    rates = [each.steps_per_second for each in shown]
    errors = [[abs(end(each.rates) - each.steps_per_second) for each in shown] for end in (min, max)]
    colours = ["C0" if each.library == "Moondog" else "C7" for each in shown]
    bars = axes.barh(list(map(_label, shown)), rates, xerr=errors, color=colours, log=True)
    axes.bar_label(bars, [f"{rate:,.0f}" for rate in rates], padding=4)
    axes.set(xlabel="steps a second (median and range; log scale)", xlim=(100, 8 * max(rates)))
    figure.suptitle("Random legal play. The games differ, so a step is not the same work.")
    plots.save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each measure in each round")
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()

    subjects = [*peers.subjects(), *(subject for name in VERSIONS for subject in ours.subjects(name))]
    figures = measure(subjects, arguments.rounds, arguments.seconds)
    del subjects
    print_figures(figures)
    speedups = builds.native_speedups(VERSIONS[: len(OUR_GAMES)], arguments.rounds, arguments.seconds)
    games = {}
    for name in VERSIONS:
        games[name] = {
            "ratios": ratios(figures, name),
            "builds": speedups.get(name, {}),
            "footprint": dataclasses.asdict(footprint.measure(name)),
        }
        print(f"\n{name}")
        for group in games[name].values():
            for label, value in group.items():
                print(f"  {label}: {rounded(value)}")
        for warning in builds.slower_natives(speedups.get(name, {})):
            print(f"  {warning}")
    report: dict[str, Any] = {"machine": machine(), "figures": list(map(dataclasses.asdict, figures)), "games": games}
    report["one_ply_outside_the_network"] = share = lookahead.share_outside_the_network()
    print(f"\nthe one-ply search spends {share:.1%} of its time outside its network")
    write_atomically(arguments.out / "speed.json", f"{json.dumps(rounded(report), indent=1)}\n".encode())
    draw(figures, arguments.out / "speed.png")


if __name__ == "__main__":
    main()
