"""Generated packs, and games that mix packs."""

import json
import pickle
import tomllib

import numpy as np
import pytest

import moondog
import moondog_agents
from moondog import Replay, kit
from tests.arena.entrants import lasting
from tests.support.devices import StandIn, plain
from tests.support.games import VERSIONS, finished, load, same
from tests.training.tiny import TINY, TINY_SELF_PLAY

# A released family never changes. These are of the seeds 0 to 9 together.
HASHES = {
    "shackleton_base-v0": "d5367633fe09cf32",
    "space_dogsbody-v0": "5e73835e114fd5ff",
    "shackleton_base-v1": "36d139da7051a84e",
    "space_dogsbody-v1": "49f1fae1a6f4e9c3",
}
FEW = "generated:3-6"


@pytest.fixture(params=[name for name in VERSIONS if name.endswith("-v1")])
def name(request):
    return request.param


@pytest.mark.parametrize("version", VERSIONS)
def test_a_seed_gives_the_same_pack_in_every_release(version):
    game = load(version, content="generated:0-9")
    assert game.content_hash[:16] == HASHES[version]
    assert len({each.content_hash for each in (*game.packs, load(version))}) == 11


def test_generated_packs_keep_the_contract_and_the_heuristic_finishes_their_games(name):
    assert kit.check_game(name, games=2, players=3, content="generated:1000000").games == 2
    assert moondog_agents.match(load(name, content="generated:0-9"), ["heuristic"] * 2, 200).truncated <= 2


def test_what_the_rules_fix_is_the_same_in_every_pack():
    standard = tomllib.loads(load("space_dogsbody-v1").pack_text)
    for game in load("space_dogsbody-v1", content="generated:0-9").packs:
        pack = tomllib.loads(game.pack_text)
        assert pack["bags"] == standard["bags"]
        assert pack["reputation"]["merchant"][0] == {"space": 6, "cash": 5, "first_bonus": 5, "source": "rules"}


def test_an_exported_generated_pack_is_that_pack(name, moondog_command, tmp_path):
    (tmp_path / "mine.toml").write_text(moondog_command(f"content export {name} --generated 7"), "utf-8")
    assert load(name, content="generated:7").content_hash in moondog_command("content check mine.toml")


def test_a_deal_of_a_mixture_is_the_same_game_as_with_its_pack_alone(name):
    mixture, met = load(name, content=["standard", FEW], players=3), set()
    assert [each.options["content"] for each in mixture.packs] == ["standard", *(f"generated:{n}" for n in range(3, 7))]
    for seed in range(8):
        state = mixture.new_state(seed, told := [])
        alone = mixture.packs[state.pack].new_state(seed, expected := [])
        met.add(state.pack)
        for action in finished(alone.game, seed, care=0.9)[1][:120]:
            assert state.legal_actions() == alone.legal_actions()
            assert state.describe(action) == alone.describe(action)
            same(state.observe(0), alone.observe(0))
            state.step(action, told)
            alone.step(action, expected)
        assert (told, state.to_dict()) == (expected, alone.to_dict())
        assert state.determinize(0, 1).pack == pickle.loads(pickle.dumps(state)).pack == state.pack
    assert len(met) > 2


def test_each_pack_gets_an_equal_share_of_the_deals(name):
    counts = np.bincount([state.pack for state in load(name, content=FEW).new_positions(2000, seed=0)])
    assert len(counts) == 4
    assert np.abs(counts - 500).max() < 80  # four standard deviations


def test_a_batch_mixes_packs_alike_on_either_device(name):
    game = load(name, content=FEW)
    cpu, gpu = game.new_batch(16, 0), game.new_batch(16, 0, device=StandIn(game))
    agents = [moondog_agents.make("heuristic", game) for _ in range(2)]
    same(tuple(cpu.reset()), plain(tuple(gpu.reset())))
    for _ in range(300):
        step = cpu.step(agents[0].act_batch(cpu))
        same(tuple(step), plain(tuple(gpu.step(agents[1].act_batch(gpu)))))
    for row, seen in enumerate(step.observation):
        same(seen, cpu.state(row).observe(step.player[row]))


def test_agents_play_each_deal_of_a_mixture_by_its_own_pack_and_its_replay_has_that_pack(name, tmp_path):
    mixture = load(name, content=FEW)
    result = moondog_agents.match(mixture, ["mcts:4", "heuristic"], 6, record=tmp_path)
    for number, (record, path) in enumerate(zip(result.records, sorted(tmp_path.iterdir()), strict=True)):
        alone, replay = mixture.packs[mixture.new_state(record.seed).pack], Replay.load(path)
        assert (replay.content_hash, replay.divergence) == (alone.content_hash, None)
        if number % 2 == 0:
            assert moondog_agents.match(alone, ["mcts:4", "heuristic"], number + 2).records[number] == record


def test_the_commands_and_both_trainers_take_several_packs(moondog_command, tmp_path):
    game = load("space_dogsbody-v1", content=["generated:3", "standard"], max_rounds=5)
    flags = "space_dogsbody-v1 --max-rounds 5 --games 20 --packs generated:3 standard"
    moondog_command(f"match {flags.replace(' ', ' ppo random ', 1)} --json a.json")
    expected = lasting(moondog_agents.match(game, ["ppo", "random"], 20))
    assert lasting(json.loads((tmp_path / "a.json").read_text())) == expected
    moondog_command(f"balance {flags} --json b.json")
    assert json.loads((tmp_path / "b.json").read_text())["content_hash"] == game.content_hash
    for result in moondog_agents.train(game, "a", TINY), moondog_agents.selfplay(game, "b", **TINY_SELF_PLAY):
        assert (result.content_hash, result.steps) == (game.content_hash, TINY.steps)


def test_a_language_model_is_told_the_rules_of_its_own_deal():
    game, told = load("space_dogsbody-v1", content=FEW), []
    agent = moondog_agents.make(moondog_agents.TextAgent(lambda messages: told.append(messages) or "1"), game)
    state = next(state for state in game.new_positions(20, seed=0) if state.pack == 2)
    agent.act(state)
    assert game.packs[2].rules() in told[0][0]["content"]
    with pytest.raises(ValueError, match=r"mixes 4 packs; ask one of game.packs"):
        game.rules()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *(
            (f"generated:{text}", "generated packs are named")
            for text in ("", "x", "-1", "5-3", "2000000", "1.5", "9" * 5000)
        ),
        ("generated:0-1999999", "at most 1,000 packs, not 2,000,000"),
        ([], "content must be"),
        (["standard", 3], "content must be"),
        (["standard", "nowhere.toml"], "nowhere.toml: no such file"),
    ],
)
def test_a_mistake_in_naming_packs_is_explained(content, cause):
    with pytest.raises(ValueError, match=cause):
        moondog.load("space_dogsbody-v1", content=content)


def test_a_game_without_a_family_says_so(pig):
    with pytest.raises(ValueError, match="pig-v0 has no generated packs"):
        moondog.load("pig", content="generated:1")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_pack_of_a_mixture_is_just_what_its_text_gives(version, tmp_path):
    mixture = pickle.loads(pickle.dumps(load(version, content=FEW))).with_options(players=3)
    for member, text in zip(mixture.packs, mixture.pack_text, strict=True):
        (tmp_path / "pack.toml").write_text(text, "utf-8")
        from_text = moondog.load(version, players=3, content=tmp_path / "pack.toml")
        assert member.content_hash == from_text.content_hash
        assert bytes(member.content.pack) == bytes(from_text.content.pack)
        assert (member.content.names, member.content.entries) == (from_text.content.names, from_text.content.entries)
