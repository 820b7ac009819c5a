"""`make gpu`, rehearsed on the stand-in."""

import json
import os
import subprocess
import sys

import pytest
import torch

from benchmarks.gpu import batches, kernels, report
from moondog import compiled
from moondog.compiler import cuda
from moondog.engine import choosers, position_kernels
from tests.support.devices import stand_in_for_torch_devices
from tests.support.processes import ROOT
from tests.training.tiny import TINY_SELF_PLAY

QUICK_TEST = "tests/positions/test_devices.py::test_threads_are_refused_on_a_gpu"


@pytest.mark.slow
def test_the_report_has_the_tests_every_kernel_the_batches_and_the_training(monkeypatch, tmp_path):
    stand_in_for_torch_devices(monkeypatch)
    monkeypatch.setenv("MOONDOG_TEST_BOUNDSCHECK", "1")  # this build is in the cache
    monkeypatch.setattr(batches, "pgx_rate", lambda name, size: {"game": name})  # it runs only where Pgx is installed
    plan = report.Plan("cpu", ("-k", "stand-in", QUICK_TEST), (8, 16), (16, 64), TINY_SELF_PLAY)
    assert report.write_report(plan, tmp_path / "gpu.json")

    written = json.loads((tmp_path / "gpu.json").read_text())
    assert written["tests"] == {"status": 0, "passed": 2, "not_passed": []}
    on_devices = [*position_kernels.ON_DEVICES, *choosers.ON_DEVICES, *choosers.rating_unit.kernels]
    assert {row["kernel"].partition(",")[0] for row in written["kernels"]} == {
        each.function.__name__ for each in on_devices
    }
    assert {(row["size"], *row["milliseconds"]) for row in written["kernels"]} == {(8, "16", "64"), (16, "16", "64")}
    assert len(written["batches"]) == 2 * 4
    assert written["training"]["steps"] >= TINY_SELF_PLAY["steps"]
    assert list(written["seconds"]) == list(report.STAGES)


@pytest.mark.slow
@pytest.mark.skipif(torch.cuda.is_available(), reason="here the tests are not skipped")
def test_a_skipped_test_is_no_pass(monkeypatch, tmp_path):
    monkeypatch.setattr(report, "STAGES", {"tests": report.STAGES["tests"]})
    assert not report.write_report(report.Plan("cpu", ("-m", "cuda", QUICK_TEST)), tmp_path / "gpu.json")


def test_a_call_that_would_take_too_long_is_left_out(game, monkeypatch):
    stand_in_for_torch_devices(monkeypatch)
    monkeypatch.setattr(kernels, "_seconds", lambda prepare, device: 0.6 * kernels.LONGEST_CALL)
    rows = kernels.kernel_times(game.new_positions(2, 0), (2, 3, 6), (64,), torch.device("cpu"))
    assert {(row["size"], len(row["milliseconds"])) for row in rows} == {(2, 1), (3, 1), (6, 0)}


def test_it_collects_every_test_that_needs_a_gpu():
    marked = [path for path in ROOT.glob("tests/**/*.py") if "NEEDS_A_GPU" in path.read_text("utf-8")]
    collected = [ROOT / each for each in (*report.GPU_TESTS, "tests/support")]
    assert [path for path in marked if not any(map(path.is_relative_to, collected))] == []


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs make")
def test_make_gpu_installs_nothing_and_says_when_there_is_no_gpu():
    command = ["make", "gpu", "BIN=nowhere", f"PYTHON={sys.executable}"]
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, cwd=ROOT, env=hidden, capture_output=True, text=True)
    assert "pip" not in done.stdout
    assert "this needs a GPU" in done.stderr


def test_the_block_size_reaches_the_launch(monkeypatch):
    calls = []
    monkeypatch.setattr(cuda, "_context", lambda gpu: None)
    monkeypatch.setattr(cuda, "_call", lambda *call: calls.append(call))
    function = cuda.Function(b"", "entry", 0)
    with compiled.cuda_block_size(16):
        function.launch(0, 100, [])
    function.launch(0, 100, [])
    assert [call[2:8] for call in calls if call[0] == "cuLaunchKernel"] == [(7, 1, 1, 16, 1, 1), (2, 1, 1, 64, 1, 1)]
    with pytest.raises(ValueError, match="threads must be a whole number from 1 to 256"), compiled.cuda_block_size(0):
        pass
