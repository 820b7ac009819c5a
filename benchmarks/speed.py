"""Measures steps and games a second, beside OpenSpiel: python -m benchmarks.speed"""

import argparse

import moondog
from benchmarks import ours, peers
from benchmarks.sampling import measure
from moondog_agents import tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measure in each round")
    arguments = parser.parse_args()
    subjects = [peers.yardstick(), *(subject for name in moondog.games() for subject in ours.subjects(name))]
    figures = measure(subjects, arguments.rounds, arguments.seconds)
    rows = [
        (
            f"{each.library} {each.game}, {each.mode}",
            f"{each.steps_per_second:,.0f}",
            f"{each.steps_per_second / figures[0].steps_per_second:.1f}",
            f"{each.games_per_second or 0:,.0f}",
        )
        for each in figures
    ]
    print(tables.table(("", "steps/s", "x OpenSpiel", "games/s"), rows))


if __name__ == "__main__":
    main()
