import re
import sys

import numpy as np
import pytest

import moondog
from moondog_agents import make
from tests.support.frequencies import assert_drawn_from
from tests.support.games import OUR_GAMES, after, finished, first_legal, load, positions, raw, same, short

pytestmark = pytest.mark.parametrize("name", OUR_GAMES)

OWN_AGENTS = """
import numpy as np
import moondog

def rising(observations, masks):
    return np.cumsum(masks, axis=1) * 0.1

class Last(moondog.Agent):
    def act(self, state):
        return state.legal_actions()[-1]

number = 3
"""


class Last(moondog.Agent):
    def act(self, state):
        return state.legal_actions()[-1]


@pytest.fixture
def state(name):
    """One with four or more legal actions."""
    return next(state for state in positions(name, 2, 200) if 4 <= len(state.legal_actions()) <= 12)


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    (tmp_path / "own_agents.py").write_text(OWN_AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("own_agents", None)


def draws(agent, state, count, seed=0):
    player = make(agent, state.game, seed)
    return [player.act(state) for _ in range(count)]


def constant(logits):
    return lambda observations, masks: np.tile(logits, (len(masks), 1))


@pytest.mark.parametrize("agent", ["random", "heuristic", first_legal, Last])
def test_every_kind_of_agent_gives_legal_actions_and_changes_nothing(name, agent):
    game = load(name, players=3)
    player, state, batch = make(agent, game, seed=0), after(game, 9), game.new_batch(8, seed=0)
    before, action = raw(state), player.act(state)
    assert type(action) is int
    assert action in state.legal_actions()
    assert raw(state) == before
    step = batch.reset()
    for _ in range(30):
        actions = player.act_batch(batch)
        assert step.action_mask[np.arange(8), actions].all()
        step = batch.step(actions)


@pytest.mark.parametrize("spec", ["random", "heuristic"])
def test_a_bare_name_is_recorded_with_its_version(name, spec):
    versioned = make(spec, load(name)).name
    assert re.fullmatch(rf"{spec}-v\d+", versioned)
    assert make(versioned, load(name)).name == versioned


def test_random_is_uniform_and_follows_its_seed(state):
    assert_drawn_from(draws("random", state, 3000), dict.fromkeys(state.legal_actions(), 1))
    assert draws("random", state, 30, seed=1) == draws("random", state, 30, seed=1) != draws("random", state, 30, 2)


def test_a_policy_is_shown_what_each_decider_sees(name):
    shown = []

    def policy(observations, masks):
        shown.append((observations, masks))
        return first_legal(observations, masks)

    batch, player = load(name).new_batch(6, seed=0), make(policy, load(name))
    step = batch.reset()
    for _ in range(20):
        actions = player.act_batch(batch)
        same(shown[-1], (step.observation, step.action_mask))
        same(actions, step.action_mask.argmax(axis=1))
        step = batch.step(actions)


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 0), (np.float64, 1000), (np.float16, -5)])
def test_logits_are_masked_and_sampled_by_their_softmax(state, dtype, offset):
    weights = dict(zip(state.legal_actions(), (1, 2, 5), strict=False))
    logits = np.where(state.action_mask(), -np.inf, 9000)
    logits[list(weights)] = np.log(list(weights.values())) + offset
    assert_drawn_from(draws(constant(logits.astype(dtype)), state, 2500), weights)


def test_a_network_may_answer_with_a_tensor_that_has_gradients(state):
    import torch

    logits = torch.arange(state.game.num_actions, dtype=torch.float32, requires_grad=True)
    assert draws(lambda observations, masks: 100 * logits.expand(masks.shape), state, 1) == state.legal_actions()[-1:]


def test_equal_logits_are_sampled_evenly_however_low(state):
    logits = np.full(state.game.num_actions, np.finfo(np.float32).min)
    assert_drawn_from(draws(constant(logits), state, 1000), dict.fromkeys(state.legal_actions(), 1))


def test_the_logits_of_illegal_actions_may_be_anything(state):
    logits = np.where(state.action_mask(), 0, np.nan)
    assert set(draws(constant(logits), state, 200)) == set(state.legal_actions())


@pytest.mark.parametrize("logit", [np.nan, np.inf, -np.inf])
def test_logits_without_a_softmax_are_refused(state, logit):
    with pytest.raises(moondog.IllegalAction, match="logits"):
        draws(constant(np.full(state.game.num_actions, logit)), state, 1)


@pytest.mark.parametrize(
    "policy",
    [
        lambda observations, masks: None,
        lambda observations, masks: masks,
        lambda observations, masks: masks.argmax(),
        lambda observations, masks: masks.argmax(axis=1) * 1.0,
        lambda observations, masks: masks[:, 1:] * 1.0,
    ],
    ids=["none", "bools", "one number", "float actions", "narrow logits"],
)
def test_an_answer_of_another_form_names_both_forms(state, policy):
    with pytest.raises(moondog.IllegalAction, match=rf"actions \[1\] or float logits \[1, {state.game.num_actions}\]"):
        draws(policy, state, 1)


def test_a_policy_cannot_make_an_action_legal_by_editing_its_mask(state):
    def policy(observations, masks):
        illegal = masks.argmin(axis=1)
        masks.fill(True)
        return illegal

    with pytest.raises(moondog.IllegalAction, match="not legal"):
        draws(policy, state, 1)


def test_py_specs_find_policies_and_classes_in_the_working_folder(state, own_module):
    legal = state.legal_actions()
    assert set(draws("py:own_agents.rising", state, 300)) == set(legal)
    assert draws("py:own_agents.rising:greedy", state, 20) == draws("py:own_agents.Last", state, 20) == legal[-1:] * 20
    assert make("py:own_agents.Last", state.game).name == "py:own_agents.Last"


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("randon", "did you mean 'random'.*heuristic"),
        ("", "choose from: .*random"),
        ("random-v99", "choose from: .*random"),
        ("random:3", "takes no setting"),
        ("heuristic:nonsense", "style 'nonsense'.*choose from: .*default"),
        ("py:own_agents", r"py:module\.name"),
        ("py:no_such_module.policy", "no_such_module"),
        ("py:own_agents.missing", "has no 'missing'"),
        ("py:own_agents.number", "3 is not an agent"),
        ("py:own_agents.Last:greedy", "not a policy"),
        (None, "not an agent"),
        (dict, "not an agent"),
        (Last(None, 0, 0), "pass the class Last itself"),
    ],
)
def test_what_is_no_agent_is_refused(name, own_module, agent, message):
    with pytest.raises(ValueError, match=message):
        make(agent, load(name))


def test_an_agent_refuses_what_it_cannot_act_on(name):
    game = short(name)
    player = make("random", game)
    with pytest.raises(ValueError, match="over"):
        player.act(finished(game)[0])
    with pytest.raises(ValueError, match="takes a State"):
        player.act(game.new_state(0).observe(0))
    with pytest.raises(ValueError, match="takes a Batch"):
        player.act_batch([game.new_state(0)])
    with pytest.raises(RuntimeError, match="reset"):
        player.act_batch(game.new_batch(2))
    with pytest.raises(ValueError, match=r"moondog\.load"):
        make("random", name)
    for other in set(OUR_GAMES) - {name}:
        with pytest.raises(ValueError, match=f"made for {name}"):
            player.act(load(other).new_state(0))


@pytest.mark.parametrize(
    ("code", "message"),
    [("\nx = 1 / 0", r"ZeroDivisionError at .*broken\.py:2"), ("def (", r"SyntaxError: .*broken\.py, line 1")],
)
def test_a_module_that_fails_to_import_is_reported_with_the_place(name, code, message, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match=message):
        make("py:broken.policy", moondog.load(name))


@pytest.mark.parametrize("kind", ["bfloat16", "float16", "float8_e5m2"])
def test_logits_in_a_narrow_float_are_taken(name, kind):
    import torch

    def lowest_id(observations, masks):
        return torch.from_numpy(4096.0 * (masks.cumsum(axis=1) <= 1)).to(getattr(torch, kind)).requires_grad_()

    game = load(name)
    masks = (batch := game.new_batch(16, seed=0)).reset().action_mask
    assert (make(lowest_id, game).act_batch(batch) == masks.argmax(axis=1)).all()
