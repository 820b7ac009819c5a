import itertools
import re

import numpy as np
import pytest
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
from tianshou.data import Collector
from tianshou.env import DummyVectorEnv, PettingZooEnv

import moondog
from tests.docs.pages import INTEGRATIONS, blocks
from tests.integrations import loopback
from tests.support.games import OUR_GAMES, gymnasium_id
from tests.support.processes import finish, start

# What marks an example, and what it must print.
EXPECTED = {
    "MaskableEvalCallback": r"Success rate: \d+",
    "SubprocVecEnv": "256 steps",
    "new_batch": r"trained +\d",
    "mlflow": r"tracked at \[1024, 2048, 3072, 4096\]",
    "optuna": r"the best is \{'learning_rate': 0\.",
    "tianshou": "2048 steps",
    "torchrl": r"steps, payoffs \[(1.0, -1.0|-1.0, 1.0|0.0, 0.0)\]",
    "Sampler": r"Sampler +\d",
    "pyspiel": "ISMCTS takes [a-z]",
    "parquet": r"\(4096, (1109|1307)\) \(4096,\)",
    "rllib": r"8\d{3}(.0)? steps\n.*\n.*\npolicy +\d",
}
EXAMPLES = blocks("python", [INTEGRATIONS]).values()


def test_every_example_is_run():
    marks = [*EXPECTED, loopback.MARK]
    found = [[mark for mark in marks if mark in code] for code in EXAMPLES]
    assert sorted(found) == sorted([mark] for mark in marks)


@pytest.mark.parametrize(("mark", "name"), list(zip(EXPECTED, itertools.cycle(reversed(OUR_GAMES)))))
def test_an_example_runs_with_no_illegal_action(name, mark, tmp_path, request):
    """The examples take the games in turn. The contract tests put both games through every adapter."""
    (code,) = (code for code in EXAMPLES if mark in code)
    code = code.replace("space_dogsbody", name).replace("moondog/SpaceDogsbody-v1", gymnasium_id(f"{name}-v1"))
    if mark == "rllib":
        code = code.replace("127.0.0.1:6379", request.getfixturevalue("cluster").address)
    (tmp_path / "example.py").write_text(code, "utf-8")
    out, err = finish(start("example.py", cwd=tmp_path, OMP_NUM_THREADS=1, TEST_TMPDIR=tmp_path))
    assert re.search(EXPECTED[mark], out), out
    assert "IllegalAction" not in out + err  # RLlib would restart a runner that raised


def test_tianshous_multi_agent_collector_gets_every_seats_payoff():
    env = PettingZooEnv(moondog.env("shackleton_base", players=3))
    everyone = MultiAgentOffPolicyAlgorithm(algorithms=[Random(env.action_space) for _ in range(3)], env=env)
    returns = Collector(everyone, DummyVectorEnv([lambda: env])).collect(n_episode=3, reset_before_collect=True).returns
    assert returns.shape == (3, 3)
    np.testing.assert_allclose(returns.sum(axis=1), 0, atol=1e-6)
    assert returns.any()
