import dataclasses
import hashlib
import json
from importlib.resources import files
from pathlib import Path

import pytest

import moondog_agents
from moondog.agents import resolve
from moondog_agents import Scorecard, benchmark, compare
from moondog_agents.evaluation.arena.deals import play_deals
from moondog_agents.evaluation.scorecards import protocol
from tests.packs.editing import GONE, put
from tests.support.games import load

SHORT = "space_dogsbody-v1 --max-rounds 2 --players 2 --quick"
NASTY = r"a_b|<i>&%$#{x}\~^"
FORMAT_1 = Path(__file__).with_name("format-1.json")  # never rewrite it
RESULTS = Path(__file__).parents[2] / "benchmarks" / "results"
KEPT = sorted([*RESULTS.glob("*/scorecard-*.json"), *RESULTS.glob("*/scorecards/*.json")])


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setitem(protocol.SIZES, "quick", protocol.Size(2, 6, 1, 0, 2))


def lasting(card):
    runs = [dataclasses.replace(run, ms_per_decision=0) for run in card.runs]
    return dataclasses.replace(card, runs=runs, rivals_ms_per_decision={})


def test_protocol_1_has_the_tasks_and_the_deals_that_it_was_released_with():
    fixtures = protocol.fixtures_of(load("space_dogsbody-v1"), 1, "quick", 0, [2, 3, 4])
    quick = [(rival, 120) for rival in ("random-v0", "heuristic-v1", "ppo-v1")]
    expected = [(2, *each) for each in (*quick, ("mcts-v0", 24), ("guided-v1", 24))]
    expected += [(players, *each) for players in (3, 4) for each in quick] + [(2, "heuristic-v1", 240)]
    assert [(each.task.players, each.task.rival, each.task.games) for each in fixtures] == expected
    assert fixtures[-1].game.options["content"] == "generated:1000000-1000019"
    seeds = [deal.seed for each in fixtures for deal in each.deals]
    assert len(set(seeds)) == len(seeds) == sum(games // players for players, _, games in expected)
    assert hashlib.sha256(repr(seeds).encode()).hexdigest()[:12] == "3e0a58f6a169"
    assert protocol._SIZES_OF_1["full"] == (600, 120, 100, True)


@pytest.mark.parametrize(
    ("size", "weak", "strong", "search", "elsewhere", "last_pack", "digest"),
    [("quick", 10, 25, 16, 0, 1_000_019, "ac4948f5e9f9"), ("full", 15, 50, 32, 12, 1_000_099, "da43b860364a")],
)
def test_protocol_2_has_the_tasks_and_the_deals_that_it_was_released_with(
    size, weak, strong, search, elsewhere, last_pack, digest
):
    game = load("space_dogsbody-v1")
    fixtures = protocol.fixtures_of(game, 2, size, 0, [2, 3, 4])
    expected = []
    for players in 2, 3, 4:
        expected += [(players, rival, weak) for rival in ("random-v0", "noisy-v0:75", "noisy-v0:50", "noisy-v0:25")]
        expected += [(players, rival, strong) for rival in ("heuristic-v1", "ppo-v1", "ppo-v2")]
        expected += [(players, rival, search if players == 2 else elsewhere) for rival in ("mcts-v0", "guided-v2")]
    unseen = {"noisy-v0:50": weak, "heuristic-v1": strong, "ppo-v2": strong, "mcts-v0": elsewhere}
    expected += [(players, *rung) for players in (2, 3, 4) for rung in unseen.items()]
    found = [(each.task.players, each.task.rival, len(each.deals)) for each in fixtures]
    assert found == [task for task in expected if task[-1]]
    assert fixtures[-1].game.options["content"] == f"generated:1000000-{last_pack}"
    seeds = [deal.seed for each in fixtures for deal in each.deals]
    earlier = [deal.seed for each in protocol.fixtures_of(game, 1, "quick", 0, [2, 3, 4]) for deal in each.deals]
    assert len({*seeds, *earlier}) == len(seeds) + len(earlier)
    assert hashlib.sha256(repr(seeds).encode()).hexdigest()[:12] == digest


def test_a_margin_is_the_agents_score_less_the_mean_of_its_rivals(small, tmp_path):
    game = load("space_dogsbody-v1", max_rounds=3)
    card = benchmark(game, ["heuristic"], quick=True, players=3)
    fixture = protocol.fixtures_of(game, 2, "quick", 0, [3])[0]
    records = play_deals(fixture.game, [resolve("heuristic", fixture.game), fixture.rival], fixture.deals).records
    by_game = [1.5 * record.scores[record.seating.index(0)] - sum(record.scores) / 2 for record in records]
    assert card.tasks[0].margins[0] == pytest.approx([sum(by_game[:3]) / 3, sum(by_game[3:]) / 3], abs=1e-3)
    strength = [task.margin.value for task in card.tasks if task.track == "strength"]
    assert card.margins["strength"].value == pytest.approx(sum(strength) / len(strength))

    weaker = benchmark(game, ["random"], quick=True, players=3)
    lead = card.margins["strength"].value - weaker.margins["strength"].value
    assert compare(card, weaker).margins["strength"].value == pytest.approx(lead)
    assert f"{lead:+.1f}" in str(compare(card, weaker))

    for path, value, cause in [
        (["margins", "strength", "value"], 99, "the margin for strength is given as 99"),
        (["tasks", 0, "margin", "value"], 99, "the margin against random-v0, 3 players is given as 99"),
        (["tasks", 0, "margins", 0], [1.0], "the margins against random-v0, 3 players do not fit"),
        (["tasks", 0, "margins"], None, "only some of its tasks have margins"),
        (["protocol"], 3, "protocol must be"),
    ]:
        put(data := card.to_dict(), path, value)
        (tmp_path / "card.json").write_text(json.dumps(data))
        with pytest.raises(ValueError, match=cause):
            Scorecard.load(tmp_path / "card.json")


def test_a_run_of_protocol_1_is_resumed_in_it_and_compared_with_a_card_that_has_no_margins(pig, monkeypatch, tmp_path):
    monkeypatch.setitem(protocol._SIZES_OF_1, "quick", protocol._SizeOf1(12, 2, 2, False))
    card = benchmark(pig, ["random"], quick=True, protocol=1, out=tmp_path)
    assert card.protocol_id.startswith("1-quick-")
    assert lasting(benchmark(pig, ["random"], quick=True, out=tmp_path, resume=True)) == lasting(card)
    tasks = [dataclasses.replace(task, margin=None, margins=None) for task in card.tasks]
    comparison = compare(card, dataclasses.replace(card, tasks=tasks, margins={}))
    assert (comparison.tracks["strength"].value, comparison.margins) == (0, {})
    with pytest.raises(ValueError, match="protocol must be a whole number from 1 to 2"):
        benchmark(pig, ["random"], protocol=3)


def test_an_outside_game_gets_the_rungs_that_it_has_and_a_better_agent_a_better_score(pig, small):
    def hold_at(total):
        return lambda seen, masks: (seen[:, 2] >= total / 100 - 1e-6).astype(int)

    good, bad = (benchmark(pig, [hold_at(total)], quick=True) for total in (20, 2))
    assert [each.rival for each in good.tasks] == ["random-v0", "mcts-v0"]
    assert list(good.tracks) == ["strength"]
    difference = compare(good, bad).tracks["strength"]
    assert difference.value == pytest.approx(good.tracks["strength"].value - bad.tracks["strength"].value)
    assert difference.value > 0.2


def test_the_command_writes_every_form_and_gives_the_same_figures_twice(moondog_command, small):
    printed = moondog_command(f"benchmark {SHORT} ppo ppo:greedy --json a.json --out run")
    moondog_command(f"benchmark {SHORT} ppo ppo:greedy --json b.json")
    card, data = Scorecard.load("a.json"), (files("moondog_agents.space_dogsbody") / "ppo-v2.safetensors").read_bytes()
    assert lasting(card) == lasting(Scorecard.load("b.json"))
    assert card == Scorecard.load("run/results.json")
    assert card.to_dict() == json.loads(Path("a.json").read_text())
    assert (
        card.runs[0].weights == card.tasks[6].rival_weights == {"ppo-v2.safetensors": hashlib.sha256(data).hexdigest()}
    )
    # Nobody has $40 after two rounds, and a game that is cut off is no outright win.
    assert [(each.truncated, each.outright_wins.value) for each in card.tasks] == [
        (2 * each.games, 0) for each in card.tasks
    ]
    assert printed.startswith(f"{card}\n")
    assert Path("run/scorecard.md").read_text() == card.to_markdown()
    assert Path("run/scorecard.tex").read_text() == card.to_latex()
    assert Path("run/scorecard.png").read_bytes().startswith(b"\x89PNG")
    assert moondog_command("compare a.json b.json").count("  +0.0  ") == 2 * (len(card.tasks) + len(card.tracks))
    assert all(each.interval[0] < 0 < each.interval[1] for each in compare(card, card).tasks.values())
    assert "would overwrite" in moondog_command("compare a.json b.json --json b.json", status=2)


def test_an_interrupted_run_goes_on_without_playing_a_game_again(pig, small, tmp_path):
    asked = []

    def counting(seen, masks):
        asked.append(len(seen))
        return (seen[:, 2] > 0.1).astype(int)

    def stop(done, total):
        if done > 12:
            raise KeyboardInterrupt

    whole = benchmark(pig, {"a": counting, "b": counting}, quick=True)
    decisions, asked[:] = sum(asked), []
    with pytest.raises(KeyboardInterrupt):
        benchmark(pig, {"a": counting, "b": counting}, quick=True, out=tmp_path / "run", progress=stop)
    with pytest.raises(ValueError, match="has agents="):
        benchmark(pig, ["random"], quick=True, out=tmp_path / "run", resume=True)
    with pytest.raises(ValueError, match="already holds a run"):
        benchmark(pig, ["random"], quick=True, out=tmp_path / "run")
    assert lasting(
        benchmark(pig, {"a": counting, "b": counting}, quick=True, out=tmp_path / "run", resume=True)
    ) == lasting(whole)
    assert sum(asked) == decisions


def test_workers_change_no_figure_and_a_network_in_memory_plays_every_task(monkeypatch):
    monkeypatch.setitem(protocol.SIZES, "quick", protocol.Size(1, 4, 2, 0, 2))
    game = load("space_dogsbody-v1", max_rounds=1)
    network = moondog_agents.Network.load("ppo", game)
    assert lasting(benchmark(game, [network], True, players=3, workers=2)) == lasting(
        benchmark(game, [network], True, players=3)
    )


def test_scorecards_of_different_protocols_are_refused_with_the_difference(pig, small):
    card = benchmark(pig, ["random"], quick=True)
    rival = [dataclasses.replace(card.tasks[0], rival_weights={"a": "0"}), *card.tasks[1:]]
    for changes, cause in [
        ({"seed": 1}, "one has seed 0, and the other 1"),
        ({"size": "full"}, "size 'quick'"),
        ({"protocol": 1}, "protocol 2"),
        ({"game_version": 1}, "pig-v1"),
        ({"options": {"market": True}}, "options"),
        ({"tasks": card.tasks[:1]}, "tasks 2, and the other 1"),
        ({"tasks": rival}, "against random-v0, 2 players, one has rival weights"),
    ]:
        other = dataclasses.replace(card, **changes)
        assert other.protocol_id != card.protocol_id
        with pytest.raises(ValueError, match=f"different protocols.*{cause}"):
            compare(card, other)


def test_a_file_is_read_as_people_save_it_and_refused_if_it_is_no_scorecard(pig, small, tmp_path):
    card, path = benchmark(pig, ["random"], quick=True), tmp_path / "card.json"
    data = card.to_dict()
    path.write_bytes(json.dumps(data, indent=2).replace("\n", "\r\n").encode("utf-16"))
    assert Scorecard.load(path) == card
    for text, cause in [
        ("", "nor JSON"),
        (json.dumps(data | {"kind": "match"}), "its kind is 'match'"),
        (json.dumps(data | {"format": 3}), "upgrade Moondog"),
        (json.dumps(data | {"runs": []}), "damaged"),
    ]:
        path.write_text(text)
        with pytest.raises(ValueError, match=cause):
            Scorecard.load(path)


def edited(folder, path, value):
    """The stored scorecard of `ppo`, with one value changed."""
    data = json.loads(FORMAT_1.read_text("utf-8"))
    put(data, [int(step) if step.isdigit() else step for step in path.split(".")], value)
    (folder / "card.json").write_text(json.dumps(data))
    return folder / "card.json"


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("tracks.strength.value", 0.99, "the score for strength is given as 99.00%, but its games give 71.0"),
        ("tasks.1.outright_wins.value", 0.99, "the win rate against heuristic-v1, 2 players is given as 99.00%"),
        ("tasks.1.outright_wins.value", float("nan"), "is given as nan"),
        ("tasks.1.wins.0", [2] * 60, "but its games give 100.00%"),
        ("tasks.1.wins.0.0", 3, "do not fit"),
        ("tasks.1.wins.0", [1] * 59, "do not fit"),
        ("tasks.1.truncated", 120, "do not fit"),
        ("tasks.1.games", 1200, "do not fit"),
        ("tracks.unseen packs", GONE, "its tracks are not those of its tasks"),
        ("runs.0.ms_per_decision", None, "runs.0.ms_per_decision: .* number"),
        ("runs.0.ms_per_decision", float("nan"), "a timing"),
        ("rivals_ms_per_decision.mcts-v0", None, "rivals_ms_per_decision.mcts-v0: .* number"),
        ("runs.0.fallbacks", -1, "fallbacks is negative"),
        ("runs.0.weights", None, "runs.0.weights"),
        ("options.content", GONE, "content must be"),
        ("name", GONE, "name: .* required"),
    ],
)
def test_a_scorecard_that_disagrees_with_itself_is_refused(path, value, cause, tmp_path):
    with pytest.raises(ValueError, match=f"card.json has been edited or damaged: .*{cause}"):
        Scorecard.load(edited(tmp_path, path, value))


def test_a_stored_scorecard_keeps_its_games_and_figures_and_gets_the_intervals_of_those_games(tmp_path):
    card, stored = Scorecard.load(FORMAT_1), json.loads(FORMAT_1.read_text("utf-8"))
    assert card.protocol_id == "1-quick-ba991dac"
    assert [task.wins for task in card.tasks] == [task["wins"] for task in stored["tasks"]]
    assert card.tracks["strength"].value == pytest.approx(stored["tracks"]["strength"]["value"])
    assert Scorecard.load(edited(tmp_path, "tracks.strength.interval", [0.7, 0.72])) == card


def test_every_form_says_that_decisions_were_made_at_random(pig, small, tmp_path):
    card = benchmark(pig, [moondog_agents.TextAgent(lambda messages: "No idea.", name="mute", asks=1)], quick=True)
    note = f"mute named no choice in {card.runs[0].fallbacks:,} of its decisions, which were made at random"
    assert card.runs[0].fallbacks > 0
    card.plot(tmp_path / "card.svg")
    comparison = compare(benchmark(pig, ["random"], quick=True), card)
    forms = (
        card,
        card.to_markdown(),
        card.to_latex(),
        (tmp_path / "card.svg").read_text(),
        comparison,
        comparison.to_dict(),
    )
    assert [note in str(form) for form in forms] == [True] * len(forms)


@pytest.mark.parametrize("spec", ["{}", "guided:2:{}"])
@pytest.mark.parametrize(("trained_on", "fair"), [("generated:0-1", True), ("generated:1000001-1000002", False)])
def test_packs_that_a_network_was_trained_on_give_it_no_score_for_unseen_packs(spec, trained_on, fair, small, tmp_path):
    game = load("space_dogsbody-v1", max_rounds=1)
    packs = [pack.content_hash for pack in load("space_dogsbody-v1", content=trained_on).packs]
    moondog_agents.Network.load("ppo", game).with_training_packs(packs).save(path := tmp_path / "mine.safetensors")
    benchmark(game, ["heuristic", spec.format(path)], quick=True, players=2).save(tmp_path / "card.json")
    card = Scorecard.load(tmp_path / "card.json")
    comparison = compare(benchmark(game, ["heuristic"], quick=True, players=2), card)
    tracks = ["strength", "unseen packs"] if fair else ["strength"]
    assert list(card.tracks) == list(comparison.tracks) == sorted({task.track for task in card.tasks}) == tracks
    for form in card, card.to_markdown(), card.to_latex(), comparison:
        assert ("has no score for unseen packs" in str(form)) != fair


def test_a_name_stays_text_in_every_table(pig, small, tmp_path):
    card = benchmark(pig, ["random"], quick=True, name=f"{NASTY}\x1b")
    assert str(card).startswith(f"{NASTY}\\x1b on pig")
    assert card.to_markdown().startswith(r"a\_b\|\<i\>\&%\$\#{x}\\\~^")
    escaped = (
        r"a\_b\textbar{}\textless{}i\textgreater{}\&\%\$\#\{x\}\textbackslash{}\textasciitilde{}\textasciicircum{}"
    )
    assert escaped in card.to_latex()
    card.plot(tmp_path / "card.svg")


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.relative_to(RESULTS).as_posix())
def test_a_baselines_scorecard_can_be_compared_with_a_new_one(path):
    card, game = Scorecard.load(path), load(path.relative_to(RESULTS).parts[0])
    fixtures = protocol.fixtures_of(game, card.protocol, card.size, 0, [2, 3, 4])
    assert [each.task for each in card.tasks] == [each.task for each in fixtures]
