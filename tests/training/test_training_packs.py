"""A network knows which packs it was trained on."""

import dataclasses
import json
import pickle

import pytest

import moondog_agents
from moondog_agents import Network, Settings
from moondog_agents.networks import tensor_files
from moondog_agents.training.runs import POLICY
from tests.support.games import load
from tests.training.modules import TwoHeads
from tests.training.tiny import RELEASED_RUN, TINY, TINY_SELF_PLAY

pytestmark = pytest.mark.usefixtures("unplotted_curves")


def game_of(content):
    return load("space_dogsbody-v1", max_rounds=3, content=content)


def hashes_of(*names):
    return {game_of(name).content_hash for name in names}


def selfplay(content, out, **changes):
    return moondog_agents.selfplay(game_of(content), out, **TINY_SELF_PLAY | {"steps": 128} | changes)


STANDARD = game_of("standard")


def test_train_records_each_pack_of_a_mixture(tmp_path):
    result = moondog_agents.train(game_of("generated:1000000-1000001"), tmp_path, TINY)
    network = Network.load(tmp_path / POLICY, STANDARD)
    assert network.training_packs == set(result.training_packs) == hashes_of("generated:1000000", "generated:1000001")
    assert network.was_trained_on(game_of("generated:1000001"))
    assert network.was_trained_on(game_of("generated:1000001-1000002"))
    assert not network.was_trained_on(STANDARD)
    with pytest.raises(ValueError, match=r"pack must come from moondog\.load"):
        network.was_trained_on("standard")


def test_self_play_records_the_packs_of_its_variants_and_of_the_network_that_it_began_from(tmp_path):
    exported = tmp_path / "exported.toml"
    exported.write_text(game_of("generated:1000005").pack_text, encoding="utf-8")
    selfplay("standard", tmp_path / "first", variants=[f"content={exported}", "market,content=generated:1-2"])
    earlier = hashes_of("generated:1000005", "generated:1", "generated:2")  # no game had the standard pack
    assert Network.load(tmp_path / "first" / POLICY, STANDARD).training_packs == earlier

    selfplay("generated:3", tmp_path / "second", init=tmp_path / "first" / POLICY)
    (tmp_path / "first" / POLICY).unlink()
    result = selfplay("generated:3", tmp_path / "second", resume=True, steps=256)
    network = Network.load(tmp_path / "second" / POLICY, STANDARD)
    assert network.training_packs == set(result.training_packs) == earlier | hashes_of("generated:3")


def test_they_are_kept_through_every_copy_and_for_every_game(tmp_path):
    """The file is of the first release, which did not record them."""
    network = Network.load(RELEASED_RUN / POLICY, STANDARD)
    network.save(tmp_path / "again.safetensors", {"settings": "lost", "options": None})
    copies = [
        network,
        pickle.loads(pickle.dumps(network)),
        network.as_agent(game_of("generated:9")).network,
        network.with_temperature(0.5),
        Network.load(tmp_path / "again.safetensors", game_of("generated:9")),
    ]
    expected = hashes_of("generated:1000000", "generated:1000001", "generated:7")
    assert [each.training_packs for each in copies] == [expected] * 5


def test_a_network_gains_none_from_the_game_that_it_is_saved_with(tmp_path):
    path = tmp_path / "mine.safetensors"
    network = Network.from_torch(TwoHeads(), game_of("generated:1000000"))
    network.save(path, {"settings": dataclasses.asdict(Settings()), "steps": 5})
    assert network.training_packs == Network.load(path, STANDARD).training_packs == frozenset()
    tensor_files.save(path, "policy", network.game, network._tensors(), {})  # with no record
    assert Network.load(path, STANDARD).training_packs == frozenset()
    Network.load("ppo-v1", game_of("generated:1000000")).save(path)
    assert Network.load(path, STANDARD).training_packs == hashes_of("standard")


@pytest.mark.parametrize(
    ("content", "variants", "expected"),
    [
        ("FILE", [], ["generated:4"]),
        (["standard", "FILE", "generated:1-2"], [], ["standard", "generated:1", "generated:2"]),
        ("standard", ["market=true, content = generated:1", "content=absent.toml"], ["generated:1"]),
        ("generated:2", ["market", "content=standard"], ["generated:2", "standard"]),
    ],
)
def test_those_of_a_file_without_a_record_follow_from_its_options_and_variants(content, variants, expected, tmp_path):
    pack = tmp_path / "pack.toml"
    pack.write_text(game_of("generated:4").pack_text, encoding="utf-8")
    game = game_of(json.loads(json.dumps(content).replace('"FILE"', json.dumps(str(pack)))))
    network = Network.from_torch(TwoHeads(), game)
    details = {"settings": dataclasses.asdict(Settings()) | {"variants": variants}}
    tensor_files.save(tmp_path / POLICY, "policy", game, network._tensors(), details)
    assert Network.load(tmp_path / POLICY, STANDARD).training_packs == hashes_of(*expected)
