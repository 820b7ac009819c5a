"""The example game follows its rules, and gets the whole suite from them alone."""

import ast
import json
import os
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import moondog
import moondog_agents
from benchmarks.pig import policy, solved
from moondog import kit, openspiel
from moondog_agents.searches.halving import SequentialHalving
from moondog_agents.searches.network_search import SearchSettings
from tests.kit import pigs
from tests.support.devices import StandIn, plain
from tests.support.frequencies import assert_drawn_from
from tests.support.games import play, same
from tests.support.pictures import texts_of
from tests.support.processes import finish, start
from tests.training.tiny import TINY

ROLL, HOLD = 0, 1
pytestmark = pytest.mark.filterwarnings("ignore:an illegal action forfeits", "ignore:.*Overriding environment")


def test_it_imports_the_kit_alone():
    imports = [node for node in ast.walk(ast.parse(pigs.SOURCE)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert list(map(ast.unparse, imports)) == ["from moondog import kit"]


def test_a_one_loses_the_turn_a_hold_banks_it_and_the_first_to_bank_100_wins(pig):
    assert (pig.action_names, pig.players, "pig" in moondog.games()) == (("roll", "hold"), 2, True)
    dice = []
    for seed in range(40):
        state, (banked, total, seat), told = pig.new_state(seed, log := []), ([0, 0], 0, 0), 0
        while True:
            for event in log[told:]:
                if event.kind == "rolls":
                    dice.append(die := event.values["number"])
                    total, seat = (0, 1 - seat) if die == 1 else (total + die, seat)
                elif event.values.get("action") == "hold":
                    banked[seat], total, seat = banked[seat] + total, 0, 1 - seat
            told, data = len(log), state.to_dict()
            assert (data["banked"], data["turn_total"], state.is_over) == (banked, total, max(banked) >= 100)
            if state.is_over:
                break
            assert (state.current_player, total > 0) == (seat, True)
            state.step(HOLD if total >= 10 + seed else ROLL, log)
        assert state.returns().tolist() == [1 if each >= 100 else -1 for each in banked]
    assert_drawn_from(dice, dict.fromkeys(range(1, 7), 1))


def test_its_text_and_picture_are_its_fields(pig):
    state = pig.new_state(0)
    total = state.to_dict()["turn_total"]
    assert state.to_text(0).endswith(f"banked: [0, 0]\nturn total: {total}")
    assert {"Pig", "banked:", str(total)} <= set(texts_of(state.to_svg(0)))
    assert state.describe(HOLD) == "hold"


def test_a_game_that_nobody_ends_is_truncated(pig):
    (record, _) = moondog_agents.match(pig, [lambda seen, masks: np.zeros(len(seen), int)] * 2, 2).records
    assert (record.truncated, len(record.actions), record.returns) == (True, 10_000, [0, 0])


def test_the_libraries_checkers_pass(pig):
    api_test(pettingzoo.make("aec", "moondog/pig-v0"), 200)
    check_env(gymnasium.make("moondog/Pig-v0", opponents="mcts:5").unwrapped)


def test_a_learner_is_dealt_again_if_the_game_ends_before_its_first_decision(register):
    register("GOAL = 100", "GOAL = 4")
    envs = gymnasium.make_vec("moondog/Pig-v0", 200, seat=1, on_illegal="raise", autoreset_mode="SameStep")
    envs.reset(seed=0)
    assert any(state.seed != seed for seed, state in enumerate(envs.get_attr("game_state")))
    for _ in range(5):
        assert envs.action_masks().all()
        envs.step(np.full(200, HOLD))


def test_search_without_a_heuristic_beats_random_play_and_random_stands_in_for_the_heuristic(pig):
    result = moondog_agents.tournament(pig, ["mcts"], 200)
    assert [(agent.name, agent.rating == 1000) for agent in result.agents] == [("mcts-v0", False), ("random-v0", True)]
    assert result.agents[0].outright_win_rate_interval[0] > 0.6
    assert len(moondog_agents.tournament(pig, ["mcts:2", "random"], 2).agents) == 2
    for spec, cause in {"heuristic:bold": "has no heuristic", "guided": "no trained policy"}.items():
        with pytest.raises(ValueError, match=cause):
            moondog_agents.make(spec, pig)


def test_training_needs_no_heuristic_and_resumes(pig, tmp_path):
    moondog_agents.train(pig, tmp_path, TINY)
    result = moondog_agents.train(pig, tmp_path, TINY.changed({"steps": 640}), resume=True)
    assert (result.settings["imitation"], [each.opponent for each in result.standings]) == (0, ["random-v0"])


HOLD_AT_20 = (
    "PIG = ",
    """def rate(state: State, pack: kit.Record, style: kit.Record, ratings: kit.Ratings) -> None:
    ratings.of[Action.HOLD] = state.turn_total - 19.5


PIG = """,
    "    observe=observe,",
    "    observe=observe,\n    heuristic=kit.Heuristic(rate),",
)


def test_each_version_has_its_own_heuristic_and_a_bare_name_is_the_newest(register):
    register(*HOLD_AT_20)
    register(*HOLD_AT_20, "19.5", "4.5", 'name="pig",', 'name="pig", version=1,')
    for name, version, least in ("pig-v0", 0, 20), ("pig", 1, 5):
        game = moondog.load(name)
        state, agent = game.new_state(0), moondog_agents.make("heuristic", game)
        assert (game.version, agent.name) == (version, f"heuristic-v{version}")
        for _ in play(state, care=1):
            assert agent.act(state) == (state.to_dict()["turn_total"] >= least)
    assert gymnasium.make("moondog/Pig-v1").unwrapped.game.version == 1


WITH_GOAL = (
    "class Observation",
    "class Pack(kit.Record):\n    goal: kit.UInt8\n\n\nclass Observation",
    "apply(state: State, pack: kit.Record",
    "apply(state: State, pack: Pack",
    ">= GOAL",
    ">= pack.goal",
    "players=(2,),",
    'players=(2,), options=[kit.Option.integer("goal", 100, 1, 1000, "100% of a win")],',
)


def test_options_reach_the_rules_and_the_command_line(register, moondog_command):
    register(*WITH_GOAL)
    moondog_command("match pig random random --games 20 --goal 10 --json r.json")
    assert all(10 <= max(each["scores"]) < 50 for each in json.loads(Path("r.json").read_text())["records"])
    assert "does not fit" in moondog_command("match pig random random --goal 300", status=2)
    assert "a match of 2 players needs 2 agents, not 3" in moondog_command("match pig random random random", status=2)


def test_running_a_notebooks_cell_again_plays_the_new_rules(register):
    for goal, field in (7, ""), (30, "    spare: kit.Int16\n"):
        names = {"__name__": "__main__"}
        exec(pigs.source("GOAL = 100", f"GOAL = {goal}", "    banked:", f"{field}    banked:"), names)
        moondog.register(names["PIG"])
        records = moondog_agents.match("pig", ["random", "random"], 40).records
        assert min(max(each.scores) for each in records) == goal


def test_a_game_travels_by_name_and_never_as_another_of_that_name(register):
    register()
    state = moondog.load("pig").new_state(3)
    assert pickle.loads(pickle.dumps(state)).to_dict() == state.to_dict()
    register("GOAL = 100", "GOAL = 50")
    with pytest.raises(pickle.PicklingError, match="not the registered pig-v0"):
        pickle.dumps(state)
    with pytest.raises(ValueError, match="another space_dogsbody-v0 is installed"):
        register('name="pig"', 'name="space_dogsbody"')
    with pytest.raises(ValueError, match=r"takes a moondog\.kit\.Definition"):
        moondog.register(kit)


def test_workers_that_cannot_find_the_game_say_so(pig):
    with pytest.raises(ValueError, match="cannot find pig-v0"):
        moondog_agents.match(pig, ["mcts:2", "random"], 16, workers=2)


def command(folder, line):
    return start("-m", "moondog_agents", *line.split(), cwd=folder, PYTHONPATH=os.fspath(folder))


def test_an_installed_game_works_in_the_commands(tmp_path):
    pigs.install(tmp_path)
    (tmp_path / "pig.toml").write_text(finish(command(tmp_path, "content export pig"))[0])
    for line, printed in {
        "check pig --games 20 --json check.json": "no fault in 20 games",
        "content check pig.toml": "valid pack for pig-v0",
        "match pig mcts:5 random --games 16 --workers 2 --record games --content pig.toml": "16 games",
        "replay games/pig-0001.json --html game.html": "Wrote game.html",
        "balance pig --games 5": "action: hold",
        "record pig random --games 2 --out pig.parquet": "Wrote pig.parquet",
    }.items():
        assert printed in finish(command(tmp_path, line))[0]
    assert json.loads((tmp_path / "check.json").read_text())["fault"] is None


def test_a_broken_game_is_named_and_breaks_no_other(tmp_path):
    pigs.install(tmp_path, "GOAL = 100", "GOAL = 100 // 0")
    assert "2 games" in finish(command(tmp_path, "match space_dogsbody random random --games 2"))[0]
    for line, status in ("check pig", 1), ("match pig random random", 2):
        (printed,) = (process := command(tmp_path, line)).communicate()[1].splitlines()
        assert (process.returncode, "ZeroDivisionError at" in printed, "moondog_pig.py:5" in printed) == (
            status,
            True,
            True,
        )


def test_an_observation_of_bytes_is_scaled_by_its_annotations(register):
    changes = ["GOAL = 100", "from typing import Annotated\n\nGOAL = 100", "own_turn: float", "own_turn: bool"]
    for field, value in ("own_bank", "banked[seat]"), ("rival_bank", "banked[1 - seat]"), ("turn_total", "turn_total"):
        changes += [f"{field}: float", f"{field}: Annotated[kit.UInt8, GOAL]"]
        changes += [f"kit.level(state.{value}, GOAL)", f"min(state.{value}, GOAL)"]
    register(*changes)
    game = moondog.load("pig")
    assert game.observation_names == ("own_bank", "rival_bank", "turn_total", "own_turn")
    assert game.observation_scale.tolist() == pytest.approx([0.01, 0.01, 0.01, 1])
    state = game.new_state(0)
    assert state.observe(state.current_player).tolist() == pytest.approx([0, 0, state.to_dict()["turn_total"] / 100, 1])
    assert kit.check_game(game, 20).games == 20
    assert "A 1 loses".lower() in game.rules().lower()


def test_it_runs_on_a_gpu_with_nothing_added(pig):
    here, there = (pig.new_batch(64, seed=0, device=device) for device in ("cpu", StandIn(pig)))
    same(plain(there.reset()), here.reset())
    for _ in range(300):
        actions = moondog_agents.make("random", pig).act_batch(here)
        same(plain(there.step(actions)), here.step(actions))


def test_a_position_has_one_key_however_it_was_reached(pig):
    keys, visits = {}, 0
    for seed in range(60):
        state = pig.new_state(seed)
        for _ in play(state, seed):
            data, visits = state.to_dict(), visits + 1
            keys.setdefault((state.current_player, *data["banked"], data["turn_total"]), set()).add(state.key())
    assert len(keys) < visits - 20
    assert len(set().union(*keys.values())) == sum(map(len, keys.values())) == len(keys)


def test_value_iteration_gives_the_first_player_the_published_chance():
    assert solved()[0][0, 0, 0] == pytest.approx(0.5306, abs=5e-5)  # Neller and Presser, 2004


@pytest.mark.slow
def test_self_play_from_nothing_comes_near_the_optimal_player(pig, tmp_path):
    sizes = {"steps": 1_000_000, "layers": [32, 32], "envs": 512, "batch": 1024, "precision": "float32", "threads": 1}
    moondog_agents.selfplay(pig, tmp_path, evaluations=1, final_games=2, learning_rate=0.01, **sizes)
    result = moondog_agents.match(pig, [tmp_path / "policy.safetensors", policy(solved()[1])], 4000)
    assert 0.43 < result.agents[0].win_rate < 0.52  # random play wins under 10%


def test_search_with_exact_values_corrects_a_policy_that_knows_nothing(pig):
    wins, holds = solved()

    class Oracle:
        game, predicts_margins, weight_hashes = pig, False, None

        def __call__(self, observations):
            own, rival, total = np.rint(100 * observations[:, :3]).astype(int).T
            return np.zeros((len(own), 2), np.float32), (2 * wins[own, rival, total] - 1)[:, None] * [1, -1]

        forward = __call__

    states = [state.clone() for seed in range(20) for state in [pig.new_state(seed)] for _ in play(state, seed)]
    games = pig.stack(states)
    best = holds[tuple(np.rint(100 * games.observe()[:, :3]).astype(int).T)]

    def agreement(simulations):
        search = SequentialHalving(Oracle(), simulations, SearchSettings(depth=1))
        return (moondog_agents.make(search, pig).act_batch(games) == best).mean()

    assert agreement(2) < agreement(20) < agreement(400)
    assert agreement(400) > 0.95


def test_openspiel_takes_it_with_a_chance_node_for_each_die(pig):
    game = pyspiel.load_game(openspiel.register("pig"))
    pyspiel.random_sim_test(game, num_sims=3, serialize=False, verbose=False)
    after_a_one = game.new_initial_state().child(0)  # the rival's first roll is forced too
    assert after_a_one.chance_outcomes() == [(face, 1 / 6) for face in range(6)]
    rolled = after_a_one.child(3).child(ROLL)
    assert rolled.position.current_player == 1
    assert [rolled.child(face).position.to_dict()["turn_total"] for face in range(1, 6)] == [6, 7, 8, 9, 10]
