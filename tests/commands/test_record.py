import json
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest

import moondog
import moondog_agents
from moondog_agents.datasets import parquet
from tests.support.games import contract, load


def games_in(path):
    rows = pyarrow.parquet.read_table(path).to_pylist()
    return [[row for row in rows if row["game"] == number] for number in range(rows[-1]["game"] + 1)]


@pytest.mark.parametrize("reward", ["win", "rank", "score"])
def test_the_rows_are_what_the_environment_gives_each_seat(name, reward, moondog_command):
    printed = moondog_command(f"record {name} heuristic random ppo --games 2 --reward {reward} --out a.parquet")
    env, games = moondog.env(name, players=3, reward=reward), games_in("a.parquet")
    assert f"2 games, seed 0, {sum(map(len, games)):,} decisions" in printed
    for rows, seating in zip(games, ([0, 1, 2], [2, 0, 1]), strict=True):
        env.reset(seed=rows[0]["seed"])
        earned = [[] for _ in seating]  # before each of a seat's decisions, and at its end
        for step, row in enumerate(rows):
            seen, paid, *_ = env.last()
            assert (row["step"], f"player_{row['seat']}") == (step, env.agent_selection)
            assert row["agent"] == seating[row["seat"]]
            assert np.array_equal(row["observation"], seen["observation"])
            assert np.array_equal(row["action_mask"], seen["action_mask"])
            earned[row["seat"]].append(paid)
            env.step(row["action"])
        for seat, (first, *later) in enumerate(earned):
            expected = np.array([*later, env._cumulative_rewards[f"player_{seat}"]])
            expected[0] += first
            own, end = [row for row in rows if row["seat"] == seat], env.game_state
            assert [row["reward"] for row in own] == pytest.approx(expected)
            assert [row["terminated"] for row in own] == [False] * (len(own) - 1) + [True]
            assert {(row["returns"], row["score"], row["truncated"]) for row in own} == {
                (end.returns()[seat], end.scores()[seat], False)
            }


@pytest.mark.parametrize(
    ("version", "ending", "never"), [(1, "terminated", "truncated"), (0, "truncated", "terminated")]
)
def test_a_game_that_is_cut_off_says_so_at_each_seats_last_decision(version, ending, never, tmp_path):
    game = load(f"space_dogsbody-v{version}", **contract("space_dogsbody").TRUNCATING)
    moondog_agents.record(game, ["random"], tmp_path / "a.parquet", games=1)
    (rows,) = games_in(tmp_path / "a.parquet")
    assert sorted(row["seat"] for row in rows if row[ending]) == [0, 1]
    assert all(row["cut_off"] == row[ending] and not row[never] for row in rows)


def test_the_agents_take_every_seating_in_turn(tmp_path):
    game = load("space_dogsbody", players=3, max_rounds=1)
    moondog_agents.record(game, ["random"] * 3, tmp_path / "a.parquet", games=6)
    seatings = {frozenset((row["seat"], row["agent"]) for row in rows) for rows in games_in(tmp_path / "a.parquet")}
    assert len(seatings) == 6


def test_whole_games_are_written_as_they_are_played_whatever_the_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 300)
    sizes, agents = [], ["py:tests.arena.entrants.Hasty", "heuristic"]

    def watch(done, total):
        sizes.append(sum(path.stat().st_size for path in tmp_path.iterdir()))

    result = moondog_agents.record("space_dogsbody", agents, tmp_path / "a.parquet", games=21, progress=watch)
    assert 0 < sizes[10] < sizes[-1]
    file = pyarrow.parquet.ParquetFile(tmp_path / "a.parquet")
    assert [file.read_row_group(group)["step"][0].as_py() for group in range(3)] == [0, 0, 0]
    counts = {"decisions": len(file.read()), "fallbacks": [0, 0]}
    assert json.loads(file.schema_arrow.metadata[b"moondog"]) | counts == result.to_dict()
    seeds = set(file.read()["seed"].to_pylist())
    assert len(seeds) == 21
    assert not seeds & {each.seed for each in moondog_agents.match("space_dogsbody", agents, 42).records}
    moondog_agents.record("space_dogsbody", agents, tmp_path / "b.parquet", games=21, workers=2)
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_dataset(tmp_path):
    path = tmp_path / "a.parquet"
    with pytest.raises(FileExistsError, match="kept as"):
        moondog_agents.record("space_dogsbody", ["heuristic"], path, 2, progress=lambda *_: path.write_text("mine"))
    assert path.read_text() == "mine"
    assert len(games_in(*tmp_path.glob("a-*.parquet"))) == 2


def test_an_interrupted_recording_leaves_no_file(tmp_path):
    def interrupt(done, total):
        if done == 150:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        moondog_agents.record("space_dogsbody", ["heuristic"], tmp_path / "a.parquet", progress=interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("random --out old.parquet", "never overwritten"),
        ("random --out a.parquet --json old.parquet", "place of a dataset"),
        ("random --out a.csv", "must end in .parquet"),
        ("random random --players 3 --out a.parquet", "one agent a seat, or one for all"),
        ("random --games 0 --out a.parquet", "games must be"),
        ("random", "--out"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(moondog_command, line, cause):
    Path("old.parquet").write_text("mine")
    assert cause in moondog_command(f"record space_dogsbody {line}", status=2)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


class Known(moondog.BatchAgent):
    def act(self, positions):
        return positions.action_mask().argmax(1)

    def action_probs(self, positions):
        return np.eye(positions.game.num_actions)[self.act(positions)]


class Contrary(moondog.agents.PolicyAgent):
    def act(self, positions):
        return positions.action_mask().argmax(1)


def test_the_behaviour_policy_is_recorded_where_the_agent_has_one(tmp_path):
    game = load("space_dogsbody", max_rounds=4)

    def recorded(agent):
        moondog_agents.record(game, [agent], path := tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet", games=2)
        table = pyarrow.parquet.read_table(path)
        return (np.array(table[name].to_pylist()) for name in ("action_probs", "action_mask", "action"))

    def thrice_as_often_if_even(observations, masks):
        return np.log(3 - 2 * (np.arange(masks.shape[1]) % 2)) + np.zeros(masks.shape)

    probs, masks, _ = recorded("random")
    np.testing.assert_allclose(probs, masks / masks.sum(1, keepdims=True), rtol=1e-6)
    probs, masks, _ = recorded(thrice_as_often_if_even)
    odds = masks * (3 - 2 * (np.arange(game.num_actions) % 2))
    np.testing.assert_allclose(probs, odds / odds.sum(1, keepdims=True), rtol=1e-5)
    for agent in ("ppo:greedy", "heuristic", "heuristic:miner", Known):
        probs, _, actions = recorded(agent)
        np.testing.assert_allclose(probs[np.arange(len(probs)), actions], 1 / (probs > 0).sum(1), rtol=1e-6)
        assert np.median(probs.max(1)) == 1
    for agent in ("mcts:2", lambda observations, masks: masks.argmax(1), Contrary(game, thrice_as_often_if_even)):
        assert np.isnan(next(recorded(agent))).all()
