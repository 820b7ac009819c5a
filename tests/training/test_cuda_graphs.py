"""What a CUDA graph needs of the rollout and the gradient step, shown on the stand-in for a GPU.

A graph replays recorded operations. So none may read a value, and no shape or plain number may differ between updates.
"""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map

from moondog_agents.networks.generators import own_random_generators, seed_generators
from moondog_agents.training.self_play.cuda_graphs import GraphedPPO
from moondog_agents.training.self_play.learner import SelfPlayLearner
from moondog_agents.training.self_play.schedule import Schedule
from moondog_agents.training.settings import SelfPlaySettings
from tests.support.devices import NEEDS_A_GPU, stand_in_for_torch_devices
from tests.support.games import load
from tests.training.modules import TwoHeads
from tests.training.tiny import TINY_SELF_PLAY

GAME = load("space_dogsbody-v1", max_rounds=2)
WAITING = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
LEAGUE = {"opponents": ["self", "past", "heuristic", "random"], "player_counts": [2, 3], "envs": 16}
AIDS = {"imitation": 0, "imitation_coef": 0.1, "heuristic_penalty": 0.1}


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.operations, self.waits = [], []

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        described = tree_map(lambda x: (x.shape, x.dtype) if torch.is_tensor(x) else x, (arguments, keywords))
        if operation.namespace == "aten":  # and not the profiler's marks
            self.operations.append(f"{operation}{described}")
        is_indexing = operation.overloadpacket in (torch.ops.aten.index, torch.ops.aten.index_put_)
        by_mask = is_indexing and any(index is not None and index.dtype == torch.bool for index in arguments[1])
        is_upload = operation is torch.ops.aten.lift_fresh.default and arguments[0].ndim > 0
        if by_mask or is_upload or (not is_indexing and WAITING & set(operation.tags)):
            self.waits.append(str(operation))
        return operation(*arguments, **keywords or {})


@pytest.fixture
def recorded_update(monkeypatch):
    stand_in_for_torch_devices(monkeypatch)

    def record(ppo, progress):
        ppo.follow(Schedule.at(progress, ppo.settings))
        ppo.league.begin_update()
        with Recording() as recording, monkeypatch.context() as patch:
            for name in ("numpy", "tolist"):  # these read values without an operation
                patch.setattr(torch.Tensor, name, lambda *_, name=name, **__: pytest.fail(f"it calls {name}"))
            samples = ppo.collect_rollout()
            rows, weights = ppo.draw_minibatches(samples)
            ppo.gradient_step(samples, rows[0], weights[0])
        return recording

    return record


def learner(model=None, **changes):
    changes = {"device": "cpu"} | changes
    return SelfPlayLearner(model, None, GAME, SelfPlaySettings().changed(TINY_SELF_PLAY | changes), 0, None).ppo


def state_of(ppo):
    """The tensors that carry over between updates. A graph knows them by their addresses."""
    holders = [ppo, ppo.envs, ppo.league, ppo.league._past, ppo.optimizer]
    values = [value for holder in holders for value in vars(holder).values()]
    values += [value for state in ppo.optimizer.state.values() for value in state.values()]
    return [value for value in (*values, *ppo.model.parameters()) if torch.is_tensor(value)]


@pytest.mark.parametrize("architecture", ["mlp", "entity"])
def test_two_updates_are_the_same_operations_and_none_waits(architecture, recorded_update):
    ppo = learner(architecture=architecture, **LEAGUE, **AIDS)
    assert ppo.envs.is_on_gpu
    assert ppo._observations.dtype == torch.uint8
    ppo.update(0.1)  # the kernels are compared with the CPU, and the optimizer makes its state
    state = state_of(ppo)
    first, second = recorded_update(ppo, 0.3), recorded_update(ppo, 0.75)
    assert first.waits == second.waits == []
    assert first.operations == second.operations
    assert all(now is before for now, before in zip(state_of(ppo), state, strict=True))


def test_the_recording_notices_an_opponent_that_waits(recorded_update):
    with pytest.raises(pytest.fail.Exception, match="it calls numpy"):
        recorded_update(learner(opponents=["mcts:2"], imitation=0), 0.3)
    with Recording() as recording:
        values = torch.ones(3)
        values[values > 0].sum().item()
        values.nonzero()
    assert len(recording.waits) == 3


class TestOnARealGpu:
    pytestmark = NEEDS_A_GPU

    @staticmethod
    def trained(**changes):
        """The games and the losses after each update. Imitation ends on the way, so the graphs are recorded twice."""
        device = torch.device("cuda")
        history = []
        with own_random_generators(device):
            ppo = learner(device="cuda", **LEAGUE, imitation=0.5, heuristic_penalty=0.1, **changes)
            for update in range(6):
                seed_generators(update, device)
                losses = ppo.update(update / 6)
                history.append((ppo.envs.observations.tolist(), losses))
        return ppo, history

    @pytest.mark.parametrize("architecture", ["mlp", "entity"])
    def test_graphs_play_the_same_games_and_learn_the_same(self, architecture):
        plain, expected = self.trained(architecture=architecture, cuda_graphs="never")
        graphed, found = self.trained(architecture=architecture, cuda_graphs="auto")
        assert (isinstance(plain, GraphedPPO), isinstance(graphed, GraphedPPO)) == (False, True)
        for (games, losses), (expected_games, expected_losses) in zip(found, expected, strict=True):
            assert games == expected_games
            assert losses == pytest.approx(expected_losses, abs=1e-3)
        torch.testing.assert_close(graphed.model.state_dict(), plain.model.state_dict(), atol=1e-3, rtol=0)

    def test_a_module_of_ones_own_is_recorded_only_on_request(self):
        assert not isinstance(learner(TwoHeads(), device="cuda", cuda_graphs="auto"), GraphedPPO)
        ppo = learner(TwoHeads(), device="cuda", cuda_graphs="always")
        assert isinstance(ppo, GraphedPPO)
        losses = [ppo.update(0.5)["value_loss"] for _ in range(3)]
        assert len(set(losses)) == 3

    def test_an_opponent_that_needs_python_is_never_recorded(self):
        assert not isinstance(learner(device="cuda", opponents=["mcts:2"], cuda_graphs="auto"), GraphedPPO)
        with pytest.raises(ValueError, match="no agents but 'random' and 'heuristic'"):
            learner(device="cuda", opponents=["mcts:2"], cuda_graphs="always")
