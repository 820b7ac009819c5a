"""Everything maximises and reports a game's own payoff."""

import json

import gymnasium
import numpy as np
import pytest
import torch

import moondog
import moondog_agents
from benchmarks.leduc import always_raise
from moondog_agents import Network, Scorecard
from moondog_agents.payoffs import has_partners, ranking_of
from moondog_agents.play import hints, judges
from tests.support.games import VERSIONS, load
from tests.training.tiny import TINY

IN_THOUSANDS = "POINT = 1", "POINT = 1000"
FOLD, CALL, RAISE = range(3)


def copier(observations, masks):
    return observations[:, :3].argmax(axis=1)


def timid(observations, masks):
    return np.where(masks[:, FOLD], FOLD, CALL)


def test_a_cooperative_game_pays_both_seats_their_score_everywhere(small_game, tmp_path):
    game = small_game("copycat")
    state = game.new_state(0)
    rewards = np.zeros(2)
    for _ in range(20):
        assert state.returns().tolist() == [0, 0]
        state.step(1)
        rewards += [state.collect_reward(seat) for seat in range(2)]
    assert state.returns().tolist() == rewards.tolist() == game.stack([state]).returns()[0].tolist() == [10, 10]
    for returns in game.new_state(0).playouts(3000, 0).returns, game.new_positions(3000, 0).playouts():
        assert returns.mean(axis=0) == pytest.approx([10 / 3] * 2, abs=0.1)
    moondog.Replay.record(game, 0, [1] * 20).save(tmp_path / "game.json")
    assert moondog.Replay.load(tmp_path / "game.json").ending() == [
        "The game is over: Player 0 gets 10, Player 1 gets 10."
    ]


@pytest.mark.parametrize("changes", [(), IN_THOUSANDS])
def test_two_searches_cooperate_at_any_scale_of_score(small_game, changes):
    result = moondog_agents.match(small_game("copycat", *changes), ["mcts", "mcts"], games=20)
    assert result.agents[0].mean_return >= 9 * (1000 if changes else 1)
    assert "mean payoff" in str(result)
    assert "wins" not in str(result)


def test_a_match_gives_the_mean_payoff_with_its_interval(small_game):
    own, rival = moondog_agents.match(small_game("leduc"), [always_raise, timid], games=200).agents
    assert (own.mean_return, rival.mean_return) == (1, -1)  # the ante, every time
    assert 0 < own.mean_return_interval[0] < 1 < own.mean_return_interval[1] < 2


def test_without_a_range_the_interval_still_holds_the_true_mean(small_game):
    game = small_game("copycat")
    results = [moondog_agents.match(game, ["random", "random"], games=100, seed=seed) for seed in range(60)]
    intervals = [result.agents[0].mean_return_interval for result in results]
    assert sum(low < 10 / 3 < high for low, high in intervals) >= 54
    assert max(high - low for low, high in intervals) < 1


def test_ratings_go_by_chips_and_not_by_pots_won(small_game, tmp_path):
    game = small_game("leduc")
    result = moondog_agents.tournament(game, {"raise": always_raise, "mcts": "mcts"}, games=3000, out=tmp_path)
    raiser, searcher, anchor = result.agents
    assert raiser.outright_win_rate > searcher.outright_win_rate
    assert result.difference_intervals[1][0][0] > 0
    assert searcher.rating == pytest.approx(searcher.mean_return - anchor.mean_return)
    assert result.head_to_head[0][1] == pytest.approx(-result.head_to_head[1][0])
    assert str(result).splitlines()[2].startswith("1. mcts")


def test_partners_keep_their_seats_and_are_ranked_by_payoff(small_game):
    game = small_game("tricks")
    result = moondog_agents.match(game, ["mcts", "random", "mcts", "random"], games=600)
    assert all(record.seating.index(0) ^ 2 == record.seating.index(2) for record in result.records)
    assert (result.ranked_by, result.agents[0].outright_win_rate) == ("payoff", 0)
    assert result.agents[0].mean_return_interval[0] > 0


def test_an_agent_has_a_whole_side_in_a_tournament_and_in_a_match_of_two(small_game):
    game = small_game("tricks")
    rated = moondog_agents.tournament(game, {"a": "mcts", "b": "mcts", "c": "random"}, games=1200)
    matched = moondog_agents.match(game, ["mcts", "random"], games=10)
    for result, games in (rated, 1200), (matched, 10):
        assert len(result.records) == result.games == games
        assert all(each.seating[:2] == each.seating[2:] != each.seating[1:3] for each in result.records)
    assert rated.agents[0].rating_interval[0] > 0
    assert rated.head_to_head[0][2] == -rated.head_to_head[2][0] > abs(rated.head_to_head[0][1])
    with pytest.raises(ValueError, match="needs 4 agents, or one for each of its 2 sides, not 3"):
        moondog_agents.match(game, ["random"] * 3)


@pytest.mark.parametrize("name", VERSIONS)
def test_our_own_games_have_no_partners_even_where_they_are_cut_off_in_ties(name):
    options = {"max_rounds": 1} if name.startswith("space") else {}
    games = [load(name, players=4), load(name, players=3, **options)]
    assert [(has_partners(game), ranking_of(game)) for game in games] == [(False, "wins")] * 2


def test_a_scorecard_is_of_payoffs_and_survives_its_file(small_game, tmp_path):
    game = small_game("copycat")
    card = moondog_agents.benchmark(game, [copier], quick=True, out=tmp_path / "run")
    against_random, with_a_search = (task.mean_return for task in card.tasks)
    assert against_random.interval[0] < (10 + 10 / 3) / 2 < against_random.interval[1]
    assert card.tracks["strength"].value == pytest.approx((against_random.value + with_a_search.value) / 2)
    assert "mean payoff" in card.to_markdown()
    assert Scorecard.load(tmp_path / "run" / "results.json") == card
    weaker = moondog_agents.benchmark(game, ["random"], quick=True)
    assert moondog_agents.compare(card, weaker).tracks["strength"].interval[0] > 2
    data = card.to_dict()
    data["tasks"][0]["returns"][0][0] += 5
    (tmp_path / "edited.json").write_text(json.dumps(data))
    with pytest.raises(ValueError, match="the mean payoff against random-v0, 2 players is given as"):
        Scorecard.load(tmp_path / "edited.json")


def test_balance_shows_the_payoff_of_each_seat(small_game, tmp_path):
    result = moondog_agents.balance(small_game("leduc"), timid, games=50)
    assert result.seat_returns[0].mean == -result.seat_returns[1].mean
    assert "outright" not in str(result)
    result.plot(tmp_path / "balance.png")


@pytest.mark.parametrize("trainer", ["selfplay", "train"])
def test_both_trainers_learn_to_cooperate_for_thousands_of_points(small_game, trainer, tmp_path):
    game = small_game("copycat", *IN_THOUSANDS)
    settings = {"steps": 60_000, "envs": 64, "rollout": 16, "batch": 256, "learning_rate": 0.01, "opponents": ["self"]}
    settings |= {"layers": (32, 32), "evaluations": 1, "final_games": 20, "precision": "float32", "threads": 1}
    if trainer == "selfplay":
        result = moondog_agents.selfplay(game, tmp_path, **settings | {"share": 1, "batch": 64})
    else:
        result = moondog_agents.train(game, tmp_path, TINY.changed(settings))
    assert (result.settings["shaping"], "mean payoff" in str(result)) == (0, True)
    network = Network.load(tmp_path / "policy.safetensors", game)
    assert moondog_agents.match(game, [network, network], games=100).agents[0].mean_return > 9000
    assert network(game.new_positions(1, 0).observe())[1][0, 0] == pytest.approx(10_000, rel=0.2)


class Exact(torch.nn.Module):
    """A policy that knows nothing, and the points that are still to come if Player 1 copies from the next round on."""

    def __init__(self, seats):
        super().__init__()
        self.seats = seats

    def forward(self, observations):
        return 0 * observations[:, :3], (10_000 * (1 - observations[:, 3:])).repeat(1, self.seats)


def test_a_search_with_a_network_adds_its_values_to_the_score_so_far(small_game):
    game = small_game("copycat", *IN_THOUSANDS)
    state = game.new_state(0)
    for action in 0, 0, 0, 1, 2:
        state.step(action)
    found = moondog_agents.search(game.stack([state]), Network.from_torch(Exact(2), game), depth=1)
    assert found.actions.tolist() == [2]
    assert found.values[0] == pytest.approx([9000, 9000], abs=10)
    with pytest.raises(ValueError, match="a value for each seat"):
        moondog_agents.search(game.stack([state]), Network.from_torch(Exact(1), game))


def test_a_hint_is_in_chips(small_game):
    game = small_game("leduc")
    state = game.new_state(0)
    state.step(RAISE)
    assert dict(hints.hint(state, judges.judge_for(game)).choices)[FOLD] == -1


def test_a_forfeit_costs_more_than_any_hand(small_game):
    small_game("leduc")
    env = gymnasium.make("moondog/Leduc-v0", seat=0)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        assert env.step(FOLD)[1] < -13


@pytest.mark.parametrize(
    "line",
    [
        "match pig random random --reward score",
        "tournament pig mcts --reward margin",
        "benchmark pig random --reward score",
        "exploit pig random --reward score",
        "balance pig --reward rank",
        "play pig --reward score",
        "compile pig --players 2",
        "selfplay pig --imitation 0.2",
        "selfplay pig --init policy.safetensors --layers 8",
        "train pig --imitation 0 --teacher mcts",
    ],
)
def test_a_command_refuses_an_option_that_it_would_ignore(pig, moondog_command, line):
    assert line.split()[-2] in moondog_command(line, status=2)
