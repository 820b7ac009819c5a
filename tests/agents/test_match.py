import dataclasses
import itertools
import json
import re
import statistics
from collections import Counter

import numpy as np
import pytest

import moondog
from moondog_agents import GameRecord, make, match
from tests.support.games import OUR_GAMES, PLAYER_COUNTS, contract, first_legal, load, same, short

each_game = pytest.mark.parametrize("name", OUR_GAMES)


def even_logits(observations, masks):
    return np.zeros(masks.shape, np.float32)


class Dicer(moondog.Agent):
    def __init__(self, game, seat, seed):
        super().__init__(game, seat, seed)
        self.rng = np.random.default_rng(seed)

    def act(self, state):
        return self.rng.choice(state.legal_actions())


@each_game
@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_records_replay_exactly(name, players):
    game = short(name, players=players)
    for record in match(game, [Dicer, even_logits, "heuristic", "random"][:players], games=4, seed=1).records:
        state = game.new_state(record.seed)
        for action in record.actions:
            state.step(action)
        assert state.is_over
        assert (record.scores, record.returns) == (state.scores().tolist(), state.returns().tolist())
        assert record.truncated == state.truncated


@each_game
def test_each_deal_is_played_in_every_rotation_and_games_are_rounded_up(name):
    result = match(short(name, players=3), ["random"] * 3, games=4)
    assert result.games == len(result.records) == 6
    seeds = {record.seed for record in result.records}
    assert len(seeds) == 2
    for seed in seeds:
        seatings = [record.seating for record in result.records if record.seed == seed]
        first = seatings[0]
        assert sorted(seatings) == sorted(first[turn:] + first[:turn] for turn in range(3))


@pytest.mark.parametrize(("players", "seatings"), [(3, 6), (4, 24)])
def test_every_seating_is_played_equally_often(players, seatings):
    result = match(short("space_dogsbody", players=players), ["random"] * players, games=2 * seatings)
    played = Counter(tuple(record.seating) for record in result.records)
    assert played == dict.fromkeys(itertools.permutations(range(players)), 2)


@pytest.mark.parametrize("players", [3, 4])
def test_the_order_of_the_list_changes_no_game(players):
    game = load("space_dogsbody", players=players, max_rounds=20)
    specs = ["heuristic", "heuristic:miner", "random", even_logits][:players]

    def by_name(agents):
        result = match(game, agents, games=12)
        names = [agent.name for agent in result.agents]
        games = [([names[agent] for agent in record.seating], record.actions) for record in result.records]
        return games, {agent.name: agent.win_rate for agent in result.agents}

    expected = by_name(specs)
    for agents in itertools.permutations(specs):
        assert by_name(agents) == expected


def test_the_table_names_the_pack_and_the_options():
    game = load("space_dogsbody", content="generated:7", market=True, max_rounds=2)
    title = str(match(game, ["random", "random"], games=2)).splitlines()[0]
    assert title.startswith("space_dogsbody-v1, ")
    assert title.endswith(f"pack generated:7 ({game.content_hash[:8]}), max_rounds=2, market=True")


@each_game
def test_the_seating_says_who_played_where(name):
    game = short(name, players=3)
    for record in match(game, ["random", first_legal, "random"], games=3).records:
        state, always_first = game.new_state(record.seed), {0, 1, 2}
        for action in record.actions:
            if action != state.legal_actions()[0]:
                always_first.discard(state.current_player)
            state.step(action)
        assert always_first == {record.seating.index(1)}


@each_game
def test_the_summary_follows_from_the_records(name):
    progress = []
    agents = {"weak": "random", "strong": make("heuristic", load(name))}
    result = match(load(name), agents, games=40, seed=3, progress=lambda *counts: progress.append(counts))
    assert [agent.name for agent in result.agents] == ["weak", "strong"]
    assert result.agents[0].win_rate < result.agents[1].win_rate
    assert result.truncated == sum(record.truncated for record in result.records)
    assert progress[-1] == (40, 40)
    for index, agent in enumerate(result.agents):
        own = [(record, record.seating.index(index)) for record in result.records]
        assert agent.win_rate == pytest.approx(statistics.mean((1 + game.returns[seat]) / 2 for game, seat in own))
        assert agent.mean_score == pytest.approx(statistics.mean(game.scores[seat] for game, seat in own))
        assert 0 <= agent.win_rate_interval[0] <= agent.win_rate <= agent.win_rate_interval[1] <= 1
        assert agent.ms_per_decision > 0
        assert re.search(rf"{agent.name} +{agent.outright_win_rate:.1%}", str(result))


@pytest.mark.parametrize(
    ("returns", "shares"),
    [([-0.5, 1, -0.5], [0, 1, 0]), ([0.5, -1, 0.5], [0.5, 0, 0.5]), ([0, 0, 0, 0], [0.25] * 4)],
)
def test_ties_are_split(returns, shares):
    record = GameRecord(0, [], [], [], returns, False)
    assert [record.win_share(seat) for seat in range(len(returns))] == shares


def test_a_truncated_game_is_a_tie_in_version_0():
    result = match(load("space_dogsbody-v0", max_rounds=2), ["random", "random"], games=10)
    assert result.truncated == 10
    assert [agent.win_rate for agent in result.agents] == [0.5, 0.5]


@each_game
def test_the_attributes_of_a_result_are_its_json_keys(name, tmp_path):
    game = short(name)
    result = match(game, ["random-v0", first_legal], games=2, seed=np.int64(5))
    result.save(tmp_path / "result.json")
    data = json.loads((tmp_path / "result.json").read_text())
    assert data == result.to_dict() == json.loads(json.dumps(dataclasses.asdict(result)))
    assert (data["game"], data["game_version"], data["content_hash"]) == (name, game.version, game.content_hash)
    assert (data["options"], data["seed"], data["library_version"]) == (game.options, 5, moondog.__version__)
    assert data["format"] == 1
    assert [agent["name"] for agent in data["agents"]] == ["random-v0", "first_legal"]
    rates = {"win_rate", "win_rate_interval", "outright_win_rate", "outright_win_rate_interval"}
    rates |= {"mean_return", "mean_return_interval"}
    assert set(data["agents"][0]) == {"name", *rates, "mean_score", "ms_per_decision", "fallbacks", "weights"}


@each_game
def test_results_do_not_depend_on_workers_or_on_the_other_games(name):
    game = short(name, players=4)
    agents = [Dicer, lambda observations, masks: observations[:, :1] + masks, "heuristic", "random"]
    alone = match(game, agents, games=12, seed=2)
    assert match(game, agents, games=12, seed=2, workers=2).records == alone.records
    assert match(game, agents, games=4, seed=2).records == alone.records[:4]


@each_game
def test_nearby_seeds_and_batches_share_no_deals_with_a_match(name):
    dealt = []
    for seed in range(3):
        batch = short(name).new_batch(10, seed)
        batch.reset()
        dealt += [batch.state(index).seed for index in range(10)]
        dealt += {record.seed for record in match(short(name), ["random"] * 2, games=20, seed=seed).records}
    assert len(set(dealt) - set(range(100))) == 60


@each_game
def test_two_random_agents_do_not_play_one_game_twice(name):
    first, second = match(short(name), ["random", "random"], games=2).records
    assert first.actions != second.actions


@pytest.mark.parametrize("name", [*OUR_GAMES, "space_dogsbody-v0"])  # the last has private events
def test_an_agent_class_is_built_for_each_seat_of_each_game_and_shown_only_what_it_may_know(name):
    built = []

    class Witness(moondog.Agent):
        def __init__(self, game, seat, seed):
            super().__init__(game, seat, seed)
            self.rng, self.shown, self.events = np.random.default_rng(seed), [], []
            built.append(self)

        def act(self, state):
            self.shown.append((state.clone(), len(self.events)))
            action = self.rng.choice(state.legal_actions())
            state.step(state.legal_actions()[0])  # its own copy, to do with as it likes
            return action

        def notice(self, event):
            self.events.append(event)

    game, secrets_kept = short(name), 0
    records = match(game, [Witness, Witness], games=4).records
    assert sorted(agent.seat for agent in built) == [0] * 4 + [1] * 4
    assert len({agent.seed for agent in built} | {record.seed for record in records}) == 8 + 2
    assert all(agent.game.options == game.options for agent in built)
    for record in records:
        log, faced = [], {0: [], 1: []}
        state = game.new_state(record.seed, log)
        for action in record.actions:
            seat = state.current_player
            faced[seat].append((state.clone(), sum(event.visible_to(seat) for event in log)))
            state.step(action, log)
        for seat in (0, 1):
            visible = [event for event in log if event.text(seat) is not None]
            (agent,) = [agent for agent in built if agent.seat == seat and agent.events == visible]
            for (shown, noticed), (real, happened) in zip(agent.shown, faced[seat], strict=True):
                assert (shown.seed, noticed) == (None, happened)
                same(shown.observe(seat), real.observe(seat))
                secrets_kept += contract(name).hidden_facts(shown, seat) != contract(name).hidden_facts(real, seat)
    assert secrets_kept > 0


def faulty(where):
    class Faulty(Dicer):
        def __init__(self, game, seat, seed):
            super().__init__(game, seat, seed)
            self.fail("__init__")

        def act(self, state):
            self.fail("act")
            return {"illegal": state.action_mask().argmin(), "none": None}.get(where, super().act(state))

        def notice(self, event):
            self.fail("notice")

        def fail(self, method):
            if method == where:
                raise KeyError("my mistake")

    return Faulty


@each_game
@pytest.mark.parametrize(
    ("agent", "error", "message"),
    [
        (faulty("__init__"), moondog.AgentError, "KeyError: 'my mistake'"),
        (faulty("act"), moondog.AgentError, "KeyError: 'my mistake'"),
        (faulty("notice"), moondog.AgentError, "KeyError: 'my mistake'"),
        (faulty("illegal"), moondog.IllegalAction, "the legal actions are"),
        (faulty("none"), moondog.IllegalAction, "None is not an action"),
        (lambda observations, masks: 1 // 0, moondog.AgentError, "ZeroDivisionError"),
        (lambda observations, masks: masks.argmin(axis=1), moondog.IllegalAction, "the legal actions are"),
    ],
)
def test_a_faulty_agent_is_named_with_the_seed_of_the_game(name, agent, error, message):
    seed = match(short(name), ["random", "random"], games=2, seed=8).records[0].seed
    with pytest.raises(error, match=f"agent mine, .*seed {seed}.*{message}"):
        match(short(name), {"sound": "random", "mine": agent}, games=2, seed=8)


@each_game
def test_a_policy_that_fails_on_one_position_is_named_with_that_game(name):
    game = short(name)
    seed = match(game, ["random", "random"], games=10).records[6].seed
    start = game.new_state(seed)
    poison = start.observe(start.current_player)

    def fragile(observations, masks):
        assert not (observations == poison).all(axis=1).any()
        return first_legal(observations, masks)

    with pytest.raises(moondog.AgentError, match=f"fragile, .*seed {seed},"):
        match(game, [fragile, "random"], games=10)


@each_game
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"agents": ["random"]}, "needs 2 agents, not 1"),
        ({"agents": "random"}, "a list, or a dict"),
        ({"games": 0}, "games must be"),
        ({"games": 10**12}, "games must be"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
    ],
)
def test_bad_arguments_are_refused(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        match(short(name), **({"agents": ["random", "random"], "games": 2} | arguments))
