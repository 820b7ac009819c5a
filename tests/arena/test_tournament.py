import dataclasses
import itertools
import json
from collections import Counter

import numpy as np
import pytest

import moondog
from moondog_agents import tournament
from moondog_agents.evaluation.arena import ratings
from moondog_agents.evaluation.arena.tournament import round_robin
from moondog_agents.networks import graphs
from moondog_agents.networks.network import Network
from tests.arena.entrants import Crashing, Hasty, indifferent, lasting
from tests.support.games import OUR_GAMES, PLAYER_COUNTS, load, short

each_game = pytest.mark.parametrize("name", OUR_GAMES)
DOGSBODY = "space_dogsbody"


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 60)


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("agents", [2, 3, 4, 6])
def test_every_line_up_plays_every_deal_with_everyone_in_every_seat_equally(agents, players):
    deals = round_robin(agents, tuple(range(players)), 500, seed=1)
    games = [(deal.seed, seating) for deal in deals for seating in deal.seatings]
    seeds = {seed for seed, _ in games}
    assert len(set(games)) == len(games)
    assert 500 <= len(games) < 500 + len(games) / len(seeds)
    tables = itertools.combinations_with_replacement(range(agents), players)
    even = [table for table in tables if np.ptp(np.bincount(table, minlength=agents)) <= 1]
    for seed in seeds:
        own = [seating for other, seating in games if other == seed]
        assert Counter(tuple(sorted(seating)) for seating in own) == dict.fromkeys(even, players)
        seats = Counter(place for seating in own for place in enumerate(seating))
        assert list(seats.values()) == [len(own) / agents] * (agents * players)


def test_neighbours_change_from_deal_to_deal():
    seatings = {seating for deal in round_robin(4, (0, 1, 2, 3), 400, seed=1) for seating in deal.seatings}
    assert seatings == set(itertools.permutations(range(4)))


@each_game
def test_heuristic_joins_the_pool_at_1000_and_the_summary_follows_from_the_records(name):
    result = tournament(load(name), {"weak": "random", "hasty": lambda _, masks: masks.argmax(axis=1)}, games=115)
    weak, _, anchor = result.agents
    assert [agent.name for agent in result.agents] == ["weak", "hasty", "heuristic-v1"]
    assert (anchor.rating, anchor.rating_interval) == (1000, (1000, 1000))
    assert weak.rating_interval[0] < weak.rating < weak.rating_interval[1] < 1000
    assert [1000 + each for each in result.difference_intervals[0][2]] == list(weak.rating_interval)
    assert (result.games, [agent.games for agent in result.agents]) == (120, [80] * 3)
    assert result.truncated == sum(record.truncated for record in result.records)
    assert sum(agent.truncated for agent in result.agents) == 2 * result.truncated
    for one, other in itertools.permutations(range(3), 2):
        met = [record for record in result.records if set(record.seating) == {one, other}]
        share = np.mean([(1 + record.returns[record.seating.index(one)]) / 2 for record in met])
        assert result.head_to_head[one][other] == pytest.approx(share)
    assert [result.head_to_head[index][index] for index in range(3)] == [None] * 3
    assert str(result).splitlines()[2].split()[:3] == ["1.", "heuristic-v1", "1000"]


@pytest.mark.parametrize(
    ("pool", "names", "anchor"),
    [
        (["random", "heuristic"], ["random-v0", "heuristic-v1"], 1),
        ({"base": "heuristic-v1", "other": "random"}, ["base", "other"], 0),
        (["heuristic:miner"], ["heuristic-v1:miner", "heuristic-v1"], 1),
        ({"heuristic": "random"}, ["heuristic", "heuristic-v1"], 1),
    ],
)
def test_the_anchor_is_the_plain_heuristic_under_any_name(pool, names, anchor):
    agents = tournament(load(DOGSBODY), pool, games=8).agents
    assert [agent.name for agent in agents] == names
    assert [agent.rating_interval == (1000, 1000) for agent in agents] == [index == anchor for index in range(2)]


@pytest.mark.parametrize(("agents", "players"), [(3, 2), (2, 3), (3, 4)])
def test_like_agents_get_their_fair_share(agents, players):
    game = load(DOGSBODY, players=players)
    result = tournament(game, ["heuristic"] * agents, games=240)
    assert len({tuple(record.actions) for record in result.records}) > 60
    for agent in result.agents:
        assert agent.win_rate_interval[0] <= 1 / players <= agent.win_rate_interval[1]
        assert agent.rating_interval[0] <= 1000 <= agent.rating_interval[1]


@each_game
def test_every_kind_of_agent_gets_the_same_results_for_any_workers(name, tmp_path):
    game, path = short(name, players=3), tmp_path / "net.safetensors"
    outputs = game.num_actions + 1
    layer = np.zeros((1, outputs), np.float32), np.linspace(0, 1, outputs, dtype=np.float32)
    Network(game, graphs.perceptron(game.observation_size, np.zeros(1, np.int32), [layer])).save(path)
    pool = ["mcts:8", "py:tests.arena.entrants.indifferent", path, Hasty]
    alone = tournament(game, pool, games=30, seed=4)
    assert [agent.name for agent in alone.agents] == ["mcts-v0:8", pool[1], str(path), "Hasty", "heuristic-v1"]
    assert lasting(tournament(game, pool, games=30, seed=4, workers=2)) == lasting(alone)


def test_the_attributes_are_the_json_keys(tmp_path):
    result = tournament(short(DOGSBODY), [indifferent], games=2, out=tmp_path)
    stored = json.loads((tmp_path / "results.json").read_text())
    assert stored == json.loads(json.dumps(dataclasses.asdict(result)))
    assert (stored["kind"], stored["content_hash"]) == ("tournament", short(DOGSBODY).content_hash)
    assert (tmp_path / "ratings.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("agent", "error", "workers"),
    [
        (lambda observations, masks: 1 // 0, moondog.AgentError, 1),
        (lambda observations, masks: masks.argmin(axis=1), moondog.IllegalAction, 2),
    ],
)
def test_a_faulty_agent_is_named_with_its_seed(agent, error, workers):
    seeds = "|".join(str(deal.seed) for deal in round_robin(3, (0, 1), 12, seed=8))
    with pytest.raises(error, match=f"agent mine, in the game with seed ({seeds})"):
        tournament(short(DOGSBODY), {"sound": Hasty, "mine": agent}, games=12, seed=8, workers=workers)


def test_an_agent_that_takes_its_process_down_is_reported():
    with pytest.raises(moondog.AgentError, match="a worker process died"):
        tournament(short(DOGSBODY), [Crashing], games=16, workers=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"agents": []}, "2 to 32 agents"),
        ({"agents": ["heuristic"]}, "2 to 32 agents"),
        ({"agents": ["random"] * 32}, "heuristic-v1 included, not 33"),
        ({"agents": "random"}, "a list, or a dict"),
        ({"games": 0}, "games must be"),
        ({"workers": 0}, "workers must be"),
        ({"resume": True}, "no run to resume"),
        ({"resume": True, "out": None}, "resume needs out"),
    ],
)
def test_bad_arguments_are_refused_and_leave_nothing(arguments, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        tournament(short(DOGSBODY), **({"agents": ["random"], "games": 2, "out": tmp_path / "run"} | arguments))
    assert not list(tmp_path.iterdir())
