"""The server's answers and refusals, over HTTP on loopback."""

import dataclasses
import hashlib
import html
import json
import re
import socket

import pytest

from moondog import Replay
from moondog_agents.play.review import story
from tests.replays.samples import FORMAT_1, ending_in_a_secret, forged
from tests.support.client import DOGSBODY, JSON, Client
from tests.support.games import load
from tests.support.pictures import MARKUP, with_markup_for_names
from tests.support.serving import serving


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path / "games", seed=123456789) as address:
        yield Client(address, tmp_path / "games")


def test_every_move_is_on_disk_when_it_is_answered_and_a_second_server_goes_on_from_there(client):
    game = client.new(options={"market": True, "max_rounds": "30"}, pack=5)
    view = client.play(game, 6)[-1]
    replay = client.replay(game)
    assert (len(replay.steps), replay.divergence) == (view["revision"][1], None)
    assert replay.options == load(DOGSBODY, market=True, max_rounds=30, content="generated:5").options
    with serving(client.folder) as address:
        later = Client(address, client.folder).play(game, 2, view)[-1]
    assert client.ask(f"{game}/view")["frame"] == later["frame"] != view["frame"]


def test_a_tab_that_has_fallen_behind_changes_nothing(client):
    game = client.new()
    old, *_, new = client.play(game, 3)
    for verb in ("move", "undo", "advance"):
        answer = client.ask(f"{game}/{verb}", revision=old["revision"], action=new["menu"][0]["action"])
        assert (answer["stale"], answer["revision"]) == (True, new["revision"])


def test_undo_goes_back_to_the_persons_last_decision_and_is_marked_in_the_record(client):
    game = client.new()
    before = client.play(game, 4)[-1]
    after = client.ask(f"{game}/undo", revision=client.play(game, 1)[-1]["revision"])
    assert (after["frame"], after["menu"], after["log_start"]) == (before["frame"], before["menu"], 0)
    assert (replay := client.replay(game)).undone == [len(replay.steps)] == before["revision"][1:]
    assert "was undone" in replay.to_text()


def test_playing_on_from_a_position_starts_a_marked_game_and_keeps_the_old_one(client):
    status, text = client.send("/api/upload", FORMAT_1.read_bytes())
    old = f"games/{json.loads(text)['id']}"
    new = "games/" + client.ask(f"{old}/fork", position=20, seats=["human", "random-v0"])["id"]
    assert (status, client.replay(old)) == (200, Replay.load(FORMAT_1))
    assert (client.replay(new).steps, client.replay(new).undone) == (client.replay(old).steps[:20], [20])
    assert client.play(new, 2)[-1]["revision"][1] > 20


def test_a_seat_is_sent_nothing_that_it_may_not_know(client):
    """Version 0 has secret bank balances, as well as face-down tiles and the seed."""
    replay, secret = ending_in_a_secret(["human", "heuristic-v0"])
    replay.save(client.folder / "space_dogsbody-0900.json")
    views = client.play(game := "games/space_dogsbody-0900", 3)
    replay = client.replay(game)
    assert not replay.is_over
    *_, state = replay.states()
    review = [
        client.ask(f"{game}/{verb}", seat=seat, position=len(replay.steps))
        for verb in ("story", "frame")
        for seat in (None, 0, 1)
    ]
    assert review[0] == review[1] == review[2]
    assert review[3] == review[4] == review[5] == views[-1]["frame"]
    twin = state.determinize(0, 1)
    assert twin.to_dict() != state.to_dict()
    assert json.loads(json.dumps(story.frames(twin, [0])[0])) == views[-1]["frame"]
    sent = json.dumps([views, review, client.ask("start")])
    assert [each for each in (secret.text(), str(replay.seed)) if each in sent] == []
    assert review[0]["scores"] is None
    assert "not a person's" in client.ask(f"{game}/view", 400, seat=1)
    assert "see its secrets" in client.ask(f"{game}/fork", 400, position=5, seats=["heuristic-v0", "human"])


def test_two_people_with_secrets_cannot_review_their_game_before_it_is_over(client):
    replay, _ = ending_in_a_secret(["human", "human"])
    replay.save(client.folder / "space_dogsbody-0900.json")
    for verb in "story", "frame", "analysis":
        assert "once it is over" in client.ask(f"games/space_dogsbody-0900/{verb}", 400, seat=0, position=3)


def test_a_game_goes_on_against_a_search_that_the_start_page_no_longer_offers(client):
    client.play(game := client.new(seats=["human", "guided-v1"]), 2)
    assert client.replay(game).agents[1] == "guided-v1"


def test_a_game_does_not_go_on_against_other_weights_than_it_began_with(client):
    client.play(game := client.new(seats=["human", "ppo-v1"]), 2)
    replay = client.replay(game)
    weights = hashlib.sha256(load(DOGSBODY).definition.part("policy")[1].read_bytes()).hexdigest()
    assert [list(each) for each in replay.weights] == [[], [weights]]
    dataclasses.replace(replay, weights=[[], ["0" * 64]]).save(client.folder / "space_dogsbody-0900.json")
    assert "have changed since this game began" in client.ask("games/space_dogsbody-0900/view", 400)
    assert client.ask("games/space_dogsbody-0900/story")["log"]


@pytest.mark.parametrize(("rival", "cause"), [("Failing", "raised KeyError"), ("Lawless", "164")])
def test_a_rival_that_fails_is_named_and_the_seed_is_not(rival, cause, tmp_path):
    spec = f"py:tests.arena.entrants.{rival}"
    with serving(tmp_path, DOGSBODY, [spec], seed=123456789) as address:
        client = Client(address, tmp_path)
        game = client.new(seats=["human", spec])
        _, text = client.send(f"/api/{game}/advance", json.dumps({"revision": [0, 0]}))
    assert [each in text for each in (spec, cause, str(client.replay(game).seed))] == [True, True, False]


def test_a_game_that_todays_rules_part_from_says_why_wherever_it_stops(client, tmp_path):
    changes = {"agents": ["human", "random-v0"], "is_over": False, "content_hash": "0" * 64}
    game = "games/" + json.loads(client.send("/api/upload", forged(tmp_path, changes).read_bytes())[1])["id"]
    assert "the pack's hash" in client.ask(f"{game}/story")["ending"][-1]
    for verb in ("view", "frame", "fork"):
        assert "the pack's hash" in client.ask(f"{game}/{verb}", 400, position=3, seats=["human", "random-v0"])


def test_every_saved_game_is_listed_on_some_page_and_so_is_a_damaged_one(client):
    ids = [f"space_dogsbody-{number:04}" for number in range(1, 43)]
    client.folder.mkdir()
    for id in ids:
        (client.folder / f"{id}.json").write_bytes(FORMAT_1.read_bytes()[: 99 if id == ids[5] else None])
    first = client.ask("start")
    second = client.ask("start", skip=first["older"])
    listed = first["saved"] + second["saved"]
    assert (len(first["saved"]), second["older"], sorted(each["id"] for each in listed)) == (40, None, ids)
    assert [each["id"] for each in listed if each.get("damaged")] == [ids[5]]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({**JSON, "Origin": "http://example.test"}, 403),
        ({**JSON, "Origin": "null"}, 403),
        ({**JSON, "Origin": "http://127.0.0.1:1"}, 403),
        ({"Content-Type": "text/plain"}, 403),
        ({**JSON, "Host": "example.test"}, 400),
        ({**JSON, "Host": "localhost.example.test"}, 400),
    ],
)
def test_other_origins_and_hosts_are_refused(client, headers, status):
    assert client.send("/api/new", json.dumps({"game": DOGSBODY, "seats": ["human"] * 2}), headers)[0] == status
    assert client.send("/api/upload", FORMAT_1.read_bytes(), headers)[0] == status
    assert not client.folder.exists()


def test_no_spec_or_path_is_taken_from_a_request(client, tmp_path):
    rival = "py:tests.arena.entrants.Hasty"
    assert "not on offer" in client.ask("new", 400, game=DOGSBODY, seats=["human", rival])
    assert "unknown option 'content'" in client.ask(
        "new", 400, game=DOGSBODY, seats=["human"] * 2, options={"content": "a.toml"}
    )
    assert "seed of a pack" in client.ask("new", 400, game=DOGSBODY, seats=["human"] * 2, pack="a.toml")
    uploaded = json.loads(client.send("/api/upload", forged(tmp_path, {"agents": ["human", rival]}).read_bytes())[1])
    assert "not on offer" in client.ask(f"games/{uploaded['id']}/view", 400)
    paths = forged(tmp_path, {"options.content": [str(FORMAT_1)], "pack": ""}).read_bytes()
    assert "the text of one" in client.send("/api/upload", paths)[1]
    assert client.send("/api/games/..%2Fmine/view", "{}")[0] == 404
    assert "no saved game" in client.ask("games/mine/view", 404)
    with serving(client.folder, DOGSBODY, [rival]) as address:
        allowed = Client(address, client.folder)
        assert allowed.ask("start")["games"][0]["rivals"][0] == rival
        assert allowed.play(allowed.new(seats=[rival, "human"]), 2)[-1]["agents"][0] == rival


def test_what_is_too_large_is_refused_unread(client):
    assert client.send("/api/upload", None, {**JSON, "Content-Length": "50000001"})[0] == 413
    assert client.send("/api/new", " " * 20_001)[0] == 413


def test_a_mistake_is_named_and_changes_nothing(client):
    game = client.new()
    view = client.play(game, 0)[-1]
    for path, fields, cause in [
        ("new", {}, "unknown game"),
        ("new", {"game": DOGSBODY, "seats": ["human"]}, "players must be"),
        ("new", {"game": DOGSBODY, "seats": ["random-v0"] * 2}, "at least one person"),
        ("new", {"game": DOGSBODY, "seats": ["human"] * 2, "options": {"max_rounds": "x"}}, "max_rounds cannot be 'x'"),
        (f"{game}/move", {"revision": view["revision"], "action": 0}, "is not legal"),
        (f"{game}/move", {"revision": view["revision"], "action": [1]}, "action must be"),
        (f"{game}/undo", {"revision": view["revision"]}, "no choice to take back"),
        (f"{game}/frame", {"position": 999}, "position must be"),
        (f"{game}/dance", {}, "unknown request"),
    ]:
        assert cause in client.ask(path, 400, **fields)
    assert "the file is not a replay" in client.send("/api/upload", "hello")[1]
    assert "JSON object" in client.send("/api/new", "[" * 9999)[1]
    assert client.ask(f"{game}/view")["revision"] == view["revision"]


def test_the_rules_keep_a_packs_names_as_text(name, tmp_path):
    with serving(tmp_path / "games", name, content=with_markup_for_names(name, tmp_path).options["content"]) as address:
        client = Client(address, tmp_path / "games")
        rules = client.ask(f"{client.new(f'{name}-v1', ['human'] * 2)}/rules")["html"]
    assert html.escape(MARKUP) in rules
    assert "<table>" in rules
    assert not re.search("<(img|a|script)", rules)


def test_an_outside_game_gets_a_plain_table(pig, tmp_path):
    with serving(tmp_path, "pig") as address:
        client = Client(address, tmp_path)
        first, *_, last = client.play(game := client.new("pig-v0", ["human", "mcts-v0"]), 999)
        assert client.ask(f"{game}/analysis")["analysis"]["by"] == "playing the game out at random"
    assert first["frame"]["board"].startswith("<svg")
    assert last["frame"]["score_sheet"] == [["Total", client.replay(game).steps[-1].scores]]


def test_the_command_says_what_is_wrong_before_it_serves(moondog_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in moondog_command(
            f"serve {DOGSBODY} --port {taken.getsockname()[1]}", status=2
        )
    assert "unknown agent" in moondog_command(f"serve {DOGSBODY} --against nobody", status=2)
    assert "name the game" in moondog_command("serve --players 3", status=2)
