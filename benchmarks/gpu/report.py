"""Runs the tests, the benchmarks and a short training on a GPU, and writes one report."""

import importlib.util
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import torch

import moondog
import moondog_agents
from benchmarks import ours
from benchmarks.gpu import batches, kernels
from benchmarks.records import OUR_GAMES, keep, processor

ROOT = Path(__file__).parents[2]
# Only these are collected, since other tests import libraries that the machine may lack.
GPU_TESTS = ("tests/positions", "tests/training/test_self_play_runs.py", "tests/training/test_cuda_graphs.py")
TRAINED_GAME = "space_dogsbody-v1"


@dataclass(frozen=True)
class Plan:
    """What is run. A rehearsal changes it to suit the stand-in for a GPU."""

    device: str = "cuda"
    tests: tuple[str, ...] = ("-m", "cuda", "--numprocesses", "auto", *GPU_TESTS)
    sizes: tuple[int, ...] = (4096, 65536, 1048576)
    block_sizes: tuple[int, ...] = (8, 16, 32, 64)
    training: dict[str, Any] = field(default_factory=lambda: {"minutes": 1, "evaluations": 1})


def _run_tests(plan: Plan) -> dict[str, Any]:
    """They also make the driver compile the games side by side, so that the later stages find them in its cache."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tests.xml")
        command = [sys.executable, "-m", "pytest", "--quiet", f"--junitxml={path}", *plan.tests]
        done = subprocess.run(command, cwd=ROOT, env={"MOONDOG_TEST_BOUNDSCHECK": "0", **os.environ}, check=False)
        cases = ElementTree.parse(path).findall(".//testcase") if path.exists() else []
    return {
        "status": done.returncode,
        "passed": sum(len(case) == 0 for case in cases),
        "not_passed": [f"{case.get('name')}: {case[0].tag}" for case in cases if len(case) > 0],
    }


def _scattered_games() -> list[moondog.Positions]:
    return [ours.scattered(moondog.load(f"{name}-v1", players=ours.PLAYERS)) for name in OUR_GAMES]


def _time_kernels(plan: Plan) -> list[dict[str, Any]]:
    device = torch.device(plan.device)
    sizes = plan.sizes[:2]  # the largest would take minutes
    return [row for games in _scattered_games() for row in kernels.kernel_times(games, sizes, plan.block_sizes, device)]


def _time_batches(plan: Plan) -> list[dict[str, Any]]:
    device = torch.device(plan.device)
    modes = [(size, "uint8", "random") for size in plan.sizes]
    modes += [(plan.sizes[1], "float32", "random"), (plan.sizes[1], "uint8", "heuristic")]
    return [
        batches.our_rate(games, size, device, dtype, spec)
        for games in _scattered_games()
        for size, dtype, spec in modes
    ]


def _train(plan: Plan) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        run = moondog_agents.selfplay(TRAINED_GAME, Path(folder, "run"), device=plan.device, **plan.training)
    return {
        "game": TRAINED_GAME,
        "steps": run.steps,
        "steps_per_second": run.steps / run.seconds,
        "wins": {standing.opponent: standing.win_rate for standing in run.standings},
    }


def _time_pgx(plan: Plan) -> list[dict[str, Any]] | str:
    if importlib.util.find_spec("pgx") is None:
        return "Pgx is not installed."
    torch.cuda.empty_cache()  # JAX cannot use the memory that torch keeps
    return [batches.pgx_rate("connect_four", plan.sizes[-1]), batches.pgx_rate("backgammon", plan.sizes[1])]


STAGES: dict[str, Callable[[Plan], Any]] = {
    "tests": _run_tests,
    "kernels": _time_kernels,
    "batches": _time_batches,
    "training": _train,
    "pgx": _time_pgx,
}


def _machine(plan: Plan) -> dict[str, Any]:
    return {
        "gpu": torch.cuda.get_device_name() if plan.device == "cuda" else "none: this is a rehearsal",
        "processor": processor(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        "torch": torch.__version__,
        "moondog": moondog.__version__,
    }


def write_report(plan: Plan, path: Path) -> bool:
    """Returns whether every test passed. The report is written after each stage, so a failure loses no earlier one."""
    seconds: dict[str, float] = {}
    report: dict[str, Any] = {"machine": _machine(plan), "seconds": seconds}
    for name, stage in STAGES.items():
        start = time.perf_counter()
        report[name] = stage(plan)
        seconds[name] = time.perf_counter() - start
        keep(path, report)
        print(f"{name}: done in {seconds[name]:.0f} s, and written to {path}", flush=True)
    return report["tests"]["status"] == 0 and not report["tests"]["not_passed"]
