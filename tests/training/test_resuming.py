"""Stopping a run and going on with it, in both trainers."""

import hashlib
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import moondog
import moondog_agents
from moondog_agents import Network, Settings, baselines, space_dogsbody
from moondog_agents.networks import tensor_files
from moondog_agents.training import loop, report
from moondog_agents.training.runs import BEST, CHECKPOINT, POLICY, Run
from moondog_agents.training.sb3.learner import Learner
from moondog_agents.training.self_play.learner import SelfPlayLearner
from moondog_agents.training.settings import SelfPlaySettings
from tests.support.games import load
from tests.test_migrations import holds
from tests.training.modules import TwoHeads
from tests.training.tiny import RELEASED_RUN, TINY_SELF_PLAY

pytestmark = pytest.mark.usefixtures("unplotted_curves")

GAME = load("space_dogsbody-v1", max_rounds=3)
LEARNERS = {"selfplay": SelfPlayLearner, "train": Learner}
UPDATES = 6
SMALL = TINY_SELF_PLAY | {"steps": UPDATES * 128, "evaluations": 3, "device": "cpu"}
HERE = "py:tests.training.test_resuming"

both_trainers = pytest.mark.parametrize("trainer", LEARNERS)


class Remembering(moondog.Agent):
    """Its choices depend on a generator of its own, and on all that it has noticed."""

    def __init__(self, game, seat, seed):
        self.generator = random.Random(seed)
        self.noticed = 0

    def notice(self, event):
        self.noticed += 1

    def act(self, state):
        legal = state.legal_actions()
        return legal[(self.generator.randrange(1000) + self.noticed) % len(legal)]


class Drawing(moondog.BatchAgent):
    """Its choices depend on how often it has been asked."""

    def __init__(self, game, seed):
        self.generator = np.random.default_rng(seed)

    def act(self, positions):
        masks = positions.action_mask()
        return ((1 + self.generator.random(masks.shape)) * masks).argmax(1)


def start(trainer, out, callback=None, **changes):
    if trainer == "selfplay":
        return moondog_agents.selfplay(GAME, out, callback=callback, **SMALL | changes)
    return moondog_agents.train(GAME, out, Settings(**SMALL | changes), callback=callback)


def resume(trainer, out, **changes):
    if trainer == "selfplay":
        return moondog_agents.selfplay(GAME, out, resume=True, **changes)
    return moondog_agents.train(GAME, out, Run.load(out, GAME)[0].settings.changed(changes), resume=True)


def stop(trainer, out, update, meanwhile=lambda: None, **changes):
    """Ctrl-C comes when this update, counted from 0, has already changed the weights and the games."""
    original = LEARNERS[trainer].update

    def interrupted(learner, progress):
        steps = original(learner, progress)
        if progress == update / UPDATES:
            meanwhile()
            raise KeyboardInterrupt
        return steps

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LEARNERS[trainer], "update", interrupted)
        with pytest.raises(KeyboardInterrupt):
            start(trainer, out, **changes)


def files_in(folder):
    return {each.relative_to(folder): each.read_bytes() for each in folder.rglob("[!.]*") if each.is_file()}


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def without_seconds(result):
    curve = [point | {"seconds": None} for point in result.to_dict()["curve"]]
    return result.to_dict() | {"seconds": None, "curve": curve}


@both_trainers
def test_a_run_that_is_stopped_in_any_update_ends_as_an_unbroken_one_does(trainer, tmp_path):
    changes = {"opponents": ["self", "past", "heuristic", "random"], "player_counts": [2, 3], "imitation": 0.3}
    unbroken = start(trainer, tmp_path / "unbroken", **changes)
    for update in (0, 1, 2, 5):
        folder = tmp_path / str(update)
        stop(trainer, folder, update, **changes)
        resumed = resume(trainer, folder)
        assert sha256(folder / POLICY) == sha256(tmp_path / "unbroken" / POLICY)
        assert without_seconds(resumed) == without_seconds(unbroken)


@both_trainers
@pytest.mark.parametrize("agent", [f"{HERE}.Remembering", f"{HERE}.Drawing", "mcts:2"])
def test_that_holds_for_rivals_and_teachers_with_a_state_of_their_own(trainer, agent, tmp_path):
    changes = {"opponents": [agent, "self"], "teacher": agent, "imitation": 0.9}
    start(trainer, tmp_path / "unbroken", **changes)
    stop(trainer, tmp_path / "broken", 3, **changes)
    resume(trainer, tmp_path / "broken")
    assert sha256(tmp_path / "broken" / POLICY) == sha256(tmp_path / "unbroken" / POLICY)


@both_trainers
def test_a_run_that_is_going_on_has_a_policy_and_can_be_killed(trainer, tmp_path, monkeypatch):
    """A copy of the folder in the middle of an update is what a killed process leaves."""
    start(trainer, tmp_path / "unbroken")
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    killed = tmp_path / "killed"
    stop(trainer, tmp_path / "stopped", 4, lambda: shutil.copytree(tmp_path / "stopped", killed))
    assert tensor_files.load(killed / POLICY, "policy", GAME)[1]["steps"] == str(4 * 128)
    assert moondog_agents.match(GAME, [killed / POLICY, "random"], 2).games == 2
    assert sha256(tmp_path / "stopped" / POLICY) == sha256(killed / POLICY)  # so it has none of the fifth update
    draft = killed / f".{CHECKPOINT}.0123abcd"
    draft.touch()
    resume(trainer, killed)
    assert sha256(killed / POLICY) == sha256(tmp_path / "unbroken" / POLICY)
    assert not draft.exists()


@both_trainers
def test_a_run_that_is_stopped_in_its_last_evaluation_only_finishes(trainer, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(report, "evaluate", interrupt)
        with pytest.raises(KeyboardInterrupt):
            start(trainer, tmp_path, evaluations=1)
    policy = sha256(tmp_path / POLICY)
    assert resume(trainer, tmp_path).weights == {POLICY: policy}


def test_a_module_that_is_given_again_takes_its_buffers_from_the_checkpoint(tmp_path):
    class Projected(TwoHeads):
        def __init__(self, seed):
            torch.manual_seed(seed)
            super().__init__()
            self.register_buffer("gain", torch.rand(GAME.observation_size))

        def forward(self, observations):
            return super().forward(observations * self.gain)

    start("selfplay", tmp_path / "unbroken", model=Projected(1))
    stop("selfplay", tmp_path / "broken", 3, model=Projected(1))
    resume("selfplay", tmp_path / "broken", model=Projected(2))
    assert sha256(tmp_path / "broken" / POLICY) == sha256(tmp_path / "unbroken" / POLICY)


@both_trainers
@pytest.mark.parametrize("cause", ["layout", "release"])
def test_games_that_were_stored_otherwise_are_dealt_anew(trainer, cause, tmp_path, monkeypatch):
    start(trainer, tmp_path / "unbroken")
    with monkeypatch.context() as patch:
        if cause == "layout":
            patch.setattr("moondog.engine.seals.layout", lambda record: "another layout")
        else:
            patch.setattr("moondog.engine.seals.__version__", "0.0.1")
        stop(trainer, tmp_path / "broken", 3)
    assert resume(trainer, tmp_path / "broken").steps == UPDATES * 128
    assert sha256(tmp_path / "broken" / POLICY) != sha256(tmp_path / "unbroken" / POLICY)


@both_trainers
@pytest.mark.parametrize("role", ["rival", "teacher"])
def test_the_weights_of_a_rival_or_teacher_are_recorded_and_must_not_change(trainer, role, tmp_path):
    path = tmp_path / "other.safetensors"
    first = Network.from_torch(TwoHeads(), GAME)
    first.save(path)
    original = sha256(path)
    folder = tmp_path / "run"
    stop(trainer, folder, 2, **({"opponents": [path]} if role == "rival" else {"teacher": path}))
    before = files_in(folder)
    Network.from_torch(TwoHeads(), GAME).save(path)
    with pytest.raises(ValueError, match=f"other.safetensors has changed: .*{original}"):
        resume(trainer, folder)
    assert files_in(folder) == before
    first.save(path)
    resume(trainer, folder)
    agents = json.loads((folder / "results.json").read_text())["agents"]
    assert agents[str(path)]["weights"] == {"other.safetensors": original}


@both_trainers
def test_a_bare_baseline_stays_the_version_that_the_run_began_with(trainer, tmp_path, monkeypatch):
    given = {"opponents": ["ppo"], "teacher": "guided:1"}
    with monkeypatch.context() as earlier_release:
        earlier_release.delitem(space_dogsbody.POLICY, 2)
        earlier_release.delitem(baselines.GUIDED, 2)
        stop(trainer, tmp_path, 2, **given)
    result = resume(trainer, tmp_path)
    assert {spec: agent["name"] for spec, agent in result.agents.items()} == {
        "ppo": "ppo-v1",
        "guided:1": "guided-v1:1",
    }


@pytest.mark.parametrize("kind", ["network", "spec"])
def test_an_agent_that_is_given_a_name_must_not_change_either(kind, tmp_path):
    first, second = (
        [Network.from_torch(TwoHeads(), GAME) for _ in range(2)] if kind == "network" else ["random", "mcts"]
    )
    stop("selfplay", tmp_path, 2, opponents=["mine"], agents={"mine": first})
    with pytest.raises(ValueError, match="the agent mine has changed"):
        resume("selfplay", tmp_path, agents={"mine": second})
    assert resume("selfplay", tmp_path, agents={"mine": first}).steps == UPDATES * 128


def test_the_pack_of_a_variant_is_recorded_and_must_not_change(tmp_path):
    first, second = (load("space_dogsbody-v1", content=f"generated:{seed}") for seed in (1, 2))
    path = tmp_path / "pack.toml"
    path.write_text(first.pack_text, encoding="utf-8")
    folder = tmp_path / "run"
    stop("selfplay", folder, 2, variants=["", f"content={path}"])
    before = files_in(folder)
    path.write_text(second.pack_text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"pack of the variant .* has changed: .*{first.content_hash}"):
        resume("selfplay", folder)
    assert files_in(folder) == before
    path.write_text(f"# A comment changes nothing.\n{first.pack_text}", encoding="utf-8")
    assert resume("selfplay", folder).variant_hashes == {f"content={path}": first.content_hash}


@both_trainers
@pytest.mark.parametrize(
    ("limit", "lower"), [({"steps": 200}, {"steps": 100}), ({"steps": None, "minutes": 0.01}, {"minutes": 0.005})]
)
def test_resuming_a_finished_run_changes_no_file(trainer, limit, lower, tmp_path):
    result = start(trainer, tmp_path, **limit)
    before = files_in(tmp_path)
    for changes in ({}, {"threads": 1}, lower):
        assert resume(trainer, tmp_path, **changes).to_dict() == result.to_dict()
    assert files_in(tmp_path) == before
    assert result.weights == {POLICY: sha256(tmp_path / POLICY)}


@both_trainers
def test_a_finished_run_that_is_extended_keeps_what_it_had_finished_with(trainer, tmp_path):
    start(trainer, tmp_path, steps=128)
    ends = []
    for steps in (256, 384):
        ends.append(
            {Path(name): (tmp_path / name).read_bytes() for name in (POLICY, BEST, "results.json", "curve.png")}
        )
        result = resume(trainer, tmp_path, steps=steps)
        assert (result.steps, result.weights) == (steps, {POLICY: sha256(tmp_path / POLICY)})
    assert [files_in(tmp_path / f"finished-{number}") for number in (1, 2)] == ends


@both_trainers
def test_a_run_that_is_extended_imitates_no_more_and_gets_new_points_and_snapshots(trainer, tmp_path, monkeypatch):
    first = start(trainer, tmp_path, steps=4 * 128, imitation=0.5, evaluations=4)
    update, seen = LEARNERS[trainer].update, []
    monkeypatch.setattr(LEARNERS[trainer], "update", lambda self, at: seen.append(at) or update(self, at))
    longer = resume(trainer, tmp_path, steps=20 * 128)
    # A fifth of the new limit is used, which would be in its imitation. The other 16 updates share the second half.
    assert seen == pytest.approx([0.5 + step / 32 for step in range(16)])
    assert [point.steps // 128 for point in first.curve] == [1, 2, 3, 4]
    assert [point.steps // 128 for point in longer.curve] == [1, 2, 3, 12, 20]


def test_a_changed_limit_is_remembered_and_goes_on_with_any_imitation_that_was_left(tmp_path):
    run = Run(Settings(steps=1000, imitation=0.5), steps=400)
    run.go_on_with(Settings(steps=4400, imitation=0.5))
    run.steps += 2000
    run.save(tmp_path, GAME, {})
    assert Run.load(tmp_path, GAME)[0].progress == pytest.approx(0.4 + 0.6 / 2)


def test_damaged_results_are_named_and_not_replaced(tmp_path):
    start("selfplay", tmp_path, steps=128)
    (tmp_path / "results.json").write_text('{"format": 1, "kind": "training"}')
    with pytest.raises(ValueError, match=r"results\.json is damaged"):
        resume("selfplay", tmp_path)


def test_a_finished_run_of_the_first_release_is_left_alone_and_can_be_extended(tmp_path):
    folder = shutil.copytree(RELEASED_RUN, tmp_path / "run")
    stored = json.loads((folder / "results.json").read_text())
    game = moondog.load("space_dogsbody-v1", **stored["options"])
    result = moondog_agents.selfplay(game, folder, resume=True)
    assert holds(result.to_dict(), stored)
    assert files_in(folder) == files_in(RELEASED_RUN)

    result = moondog_agents.selfplay(game, folder, resume=True, steps=stored["steps"] + 64)
    assert result.steps == stored["steps"] + 64
    assert holds(result.to_dict()["curve"][0], stored["curve"][0])
    assert sha256(folder / "finished-1" / POLICY) == sha256(RELEASED_RUN / POLICY)
    assert Run.load(folder, game, SelfPlaySettings)[0].sources.variant_hashes == {
        "content=generated:7": load("space_dogsbody-v1", content="generated:7").content_hash
    }


def test_the_command_says_where_the_policy_of_a_stopped_run_is(moondog_command, monkeypatch):
    def interrupt(learner, progress):
        raise KeyboardInterrupt

    monkeypatch.setattr(SelfPlayLearner, "update", interrupt)
    printed = moondog_command("selfplay space_dogsbody-v1 --envs 8 --layers 8 --out run", status=130)
    assert f"the policy so far is {Path('run', POLICY)}; to go on" in printed


def test_an_entity_network_of_format_2_gives_the_same_outputs_and_trains_on(tmp_path):
    """Moondog 0.4.0 left this checkpoint, and gave these outputs with its weights."""
    shutil.copy(Path(__file__).with_name("format-2-entity.checkpoint"), tmp_path / CHECKPOINT)
    game = load("space_dogsbody-v1")
    result = moondog_agents.selfplay(game, tmp_path, resume=True, steps=128)
    logits, values = Network.load(tmp_path / POLICY, game)(game.new_state(0).observe(0)[None])
    released = [0.0109091, 0.0115258, 0.0086599, 0.0132054, 0.0059571, 0.0022222]
    assert [*logits[0, 4:8], *values[0]] == pytest.approx(released, abs=1e-6)
    assert (result.steps, moondog_agents.selfplay(game, tmp_path, resume=True, steps=256).steps) == (128, 256)
