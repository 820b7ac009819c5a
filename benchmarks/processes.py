"""How many steps `selfplay` learns from in two processes, beside one: python -m benchmarks.processes

Each process has one thread and the default settings. The runs take turns, so the machine needs two idle cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.records import OUR_GAMES, RESULTS, keep, processor, rounded

TORCHRUN = ["-m", "torch.distributed.run", "--nproc-per-node", "2"]
ON_A_FREE_LOCAL_PORT = ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]


def steps(launcher: list[str], name: str, minutes: float) -> int:
    """Only one process plays the curve's games, so the run has none."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *launcher, "-m", "moondog_agents", "selfplay", name, "--out", folder]
        command += ["--minutes", str(minutes), "--threads", "1", "--device", "cpu"]
        command += ["--evaluations", "1", "--curve-games", "2", "--final-games", "2"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return int(json.loads(Path(folder, "results.json").read_text("utf-8"))["steps"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1, help="of each run")
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()
    games = {}
    for name in OUR_GAMES:
        one = steps([], name, arguments.minutes)
        two = steps(TORCHRUN + ON_A_FREE_LOCAL_PORT, name, arguments.minutes)
        games[name] = {"one_process": one, "two_processes": two, "ratio": two / one}
        print(name, rounded(games[name]), flush=True)
    keep(arguments.out / "processes.json", {"processor": processor(), "minutes": arguments.minutes, **games})


if __name__ == "__main__":
    main()
