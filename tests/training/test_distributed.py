"""Runs that `torchrun` spreads over two processes on the CPU."""

import json
import textwrap

import pytest

from tests.support.processes import ROOT, finish, start

pytestmark = pytest.mark.slow

TORCHRUN = ["-m", "torch.distributed.run", "--nproc-per-node", "2", "--rdzv-backend", "c10d"]
TORCHRUN += ["--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]
SCRIPT = """
    import hashlib, json, os
    from pathlib import Path

    import numpy as np, torch

    import moondog, moondog_agents
    from moondog_agents.networks import tensor_files
    from tests.training.modules import TwoHeads
    from tests.training.tiny import TINY_SELF_PLAY

    rank = os.environ["RANK"]
    game = moondog.load("space_dogsbody-v1", max_rounds=3)
    settings = TINY_SELF_PLAY | {"steps": 1024, "opponents": ["self", "past", "heuristic"], "device": "cpu"}
    out = lambda name: name if rank == "0" else "/nowhere"  # only the leader needs the folder

    def module():
        torch.manual_seed(int(rank))
        made = TwoHeads()
        made.unused = torch.nn.Linear(2, 2)
        return made

    seen = []
    whole = moondog_agents.selfplay(game, out("whole"), model=module(), callback=seen.append, **settings)
    stop = lambda metrics: metrics["steps"] < 512
    stopped = moondog_agents.selfplay(game, out("broken"), model=module(), callback=stop, **settings)
    resumed = moondog_agents.selfplay(game, out("broken"), model=module(), resume=True)
    errors = []
    for call in (lambda: moondog_agents.selfplay(game, out("whole")), lambda: moondog_agents.train(game, "other")):
        try:
            call()
        except ValueError as error:
            errors.append(str(error))
    weights = torch.nn.utils.parameters_to_vector(whole.model.parameters()).detach().numpy()
    report = {
        "model": hashlib.sha256(weights).hexdigest(),
        "steps": [whole.steps, stopped.steps, resumed.steps, whole.processes],
        "policies": [whole.weights, resumed.weights],
        "errors": errors,
        "seen": [metrics["steps"] for metrics in seen],
    }
    if rank == "0":
        tensors, _ = tensor_files.load("whole/checkpoint.safetensors", "checkpoint", game)
        assert not np.array_equal(tensors["games.0/positions"], tensors["process.1/games.0/positions"])
    Path(f"{rank}.json").write_text(json.dumps(report))
"""


def test_two_processes_train_one_model_on_their_own_games_and_resume_exactly(tmp_path):
    (tmp_path / "script.py").write_text(textwrap.dedent(SCRIPT))
    finish(start(*TORCHRUN, "script.py", cwd=tmp_path, PYTHONPATH=ROOT))
    leader, follower = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert (leader.pop("seen"), follower.pop("seen")) == ([256, 512, 768, 1024], [])
    assert leader == follower
    assert leader["steps"] == [1024, 512, 1024, 2]
    assert leader["policies"][0] == leader["policies"][1]
    assert "already holds a run" in leader["errors"][0]
    assert "train runs in one process" in leader["errors"][1]


def test_the_command_leaves_one_run_which_one_process_can_go_on_with(tmp_path, moondog_command):
    flags = "--max-rounds 3 --envs 8 --rollout 8 --layers 8 --steps 256 --evaluations 1 --curve-games 2 --final-games 2"
    line = [*TORCHRUN, "-m", "moondog_agents", "selfplay", "space_dogsbody", "--device", "cpu", *flags.split()]
    printed, _ = finish(start(*line, cwd=tmp_path))
    (folder,) = (tmp_path / "runs").iterdir()
    assert printed.count("256 steps") == 1
    assert "320 steps" in moondog_command(f"selfplay space_dogsbody --out {folder} --resume --steps 320")
