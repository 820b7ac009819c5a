"""Any torch module trains, however it is wrapped, and whether or not it can be stored."""

import warnings

import numpy as np
import pytest
import torch
from torch import nn

import moondog_agents
from moondog_agents import Network
from moondog_agents.networks import exporting
from moondog_agents.training.runs import BEST, EARLIER, POLICY
from moondog_agents.training.self_play.learner import SelfPlayLearner
from moondog_agents.training.settings import SelfPlaySettings
from tests.support.games import load
from tests.training.modules import SIZE, Researchers, TwoHeads, Wrapped
from tests.training.tiny import TINY_SELF_PLAY

pytestmark = pytest.mark.usefixtures("unplotted_curves")

GAME = load("space_dogsbody-v1", max_rounds=3)
SEEN = GAME.new_positions(8, 0).observe()


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(2, 8, sparse=True)
        self.layers = nn.ModuleDict({"a/b": nn.GRU(8, 8, 2, batch_first=True, dropout=0.5)})
        self.unused = nn.Linear(1, 1)

    def forward(self, x):
        x.mul_(2)  # it must not change the rollout
        return self.layers["a/b"](self.embedding((x[:, :3] > 0).long()))[0][:, -1]

    def get_extra_state(self):
        return {"version": 1}

    def set_extra_state(self, state):
        assert state == {"version": 1}


WRAPPED = {
    "compiled": lambda: torch.compile(TwoHeads(), backend="eager"),
    "data parallel": lambda: nn.DataParallel(TwoHeads()),
    "scripted": lambda: torch.jit.script(TwoHeads()),
    "weight norm": lambda: TwoHeads(trunk=nn.utils.weight_norm(nn.Linear(SIZE, 8))),
    "parametrised": lambda: TwoHeads(trunk=nn.utils.parametrizations.spectral_norm(nn.Linear(SIZE, 8))),
    "lazy": lambda: TwoHeads(trunk=nn.LazyLinear(8)),
    "double": lambda: TwoHeads().double(),
    "bfloat16": lambda: TwoHeads().bfloat16(),
    "recurrent": lambda: TwoHeads(trunk=Recurrent()),
    "squeezed": lambda: Wrapped(lambda logits, values: [logits.squeeze(), values.squeeze()], seats=1),
}


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("kind", WRAPPED)
def test_its_weights_are_trained_and_restored(kind, precision):
    settings = SelfPlaySettings().changed(TINY_SELF_PLAY | {"precision": precision, "opponents": ["self", "past"]})
    learner, twin = (SelfPlayLearner(WRAPPED[kind](), None, GAME, settings, seed, None) for seed in (0, 1))
    before = learner.tensors()
    learner.update(0.5)
    after = learner.tensors()
    trained = [name for name in after if name.startswith("policy/") and ("trunk" in name or "actor" in name)]
    assert sum((before[name] != after[name]).any() for name in trained) >= 4
    twin.restore(after)
    np.testing.assert_equal(twin.tensors(), after)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["researchers", "compiled", "parametrised", "squeezed"])
def test_the_stored_policy_is_the_trained_module(kind, tmp_path):
    make = WRAPPED.get(kind, Researchers)
    with warnings.catch_warnings(action="error", category=UserWarning):
        moondog_agents.selfplay(GAME, tmp_path, model=make(), **TINY_SELF_PLAY | {"steps": 128})
        result = moondog_agents.selfplay(GAME, tmp_path, model=(given := make()), resume=True, steps=256)
    assert type(result.model).__name__ == type(given).__name__
    logits = Network.load(tmp_path / POLICY, GAME)(SEEN)[0] * result.settings["temperature"]
    np.testing.assert_allclose(logits, result.model(torch.tensor(SEEN))[0].detach(), atol=1e-4)


def test_a_module_that_cannot_be_exported_trains_resumes_and_is_given_back(tmp_path):
    module = Wrapped(lambda logits, values: (logits if values.sum().item() < 1e9 else -logits, values))
    with pytest.warns(UserWarning, match="torch cannot export it to ONNX.*goes on without a policy file") as warned:
        first = moondog_agents.selfplay(GAME, tmp_path, model=module, **TINY_SELF_PLAY)
    assert len(warned) == 1
    assert (first.weights, len(first.curve), first.standings[1].games) == ({}, 2, 4)
    assert not {POLICY, BEST} & {path.name for path in tmp_path.iterdir()}
    assert not torch.equal(first.model.inner.actor.weight, module.inner.actor.weight)

    again = moondog_agents.selfplay(GAME, tmp_path, model=module, resume=True)
    assert again.to_dict() == first.to_dict()
    assert torch.equal(again.model.inner.actor.weight, first.model.inner.actor.weight)


def test_a_policy_file_is_kept_under_another_name_when_later_weights_cannot_be_stored(tmp_path, monkeypatch):
    stored = []

    def refuse(*arguments):
        raise ValueError("its export gives other numbers")

    def spoil_later_exports(metrics):
        stored.append((tmp_path / POLICY).read_bytes())
        monkeypatch.setattr(exporting, "checked_network", refuse)
        return False

    with pytest.warns(UserWarning, match="other numbers"):
        result = moondog_agents.selfplay(GAME, tmp_path, callback=spoil_later_exports, **TINY_SELF_PLAY)
    assert result.weights == {}
    assert not (tmp_path / POLICY).exists()
    assert (tmp_path / EARLIER).read_bytes() == stored[0]
