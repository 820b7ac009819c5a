"""How well the table's hints play: python -m benchmarks.hints

One seat always takes the top hint, against `heuristic`. Each game has its own generated pack that no network has seen.
"""

import statistics
import time

import moondog
import moondog_agents
from benchmarks.records import OUR_GAMES, RESULTS, keep
from moondog.packs import TEST_SEEDS
from moondog_agents.play.hints import hint
from moondog_agents.play.judges import judge_for

GAMES = 40


def play(name: str, number: int) -> tuple[bool, list[float], list[float]]:
    """Returns whether the hints won, the chance of winning that each promised, and the seconds that each took."""
    game = moondog.load(name, content=f"generated:{TEST_SEEDS[number]}")
    judge = judge_for(game)
    rival = moondog_agents.make("heuristic", game, number)
    seat = number % 2
    state = game.new_state(number)
    promises = []
    seconds = []
    while not state.is_over:
        if state.current_player != seat:
            state.step(rival.act(state))
            continue
        start = time.perf_counter()
        action, promise = hint(state, judge).choices[0]
        seconds.append(time.perf_counter() - start)
        promises.append(promise)
        state.step(action)
    return bool(state.returns()[seat] > 0), promises, seconds


def main() -> None:
    results = {}
    for name in (f"{each}-v1" for each in OUR_GAMES):
        wins, promises, seconds = zip(*(play(name, number) for number in range(GAMES)), strict=True)
        results[name] = {
            "games": GAMES,
            "wins": sum(wins),
            "mean_promise": statistics.fmean(map(statistics.fmean, promises)),
            "median_ms": 1000 * statistics.median(each for game in seconds for each in game),
        }
        print(name, results[name], flush=True)
    keep(RESULTS / "hints.json", results)


if __name__ == "__main__":
    main()
