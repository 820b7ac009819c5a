import ipaddress
import json
import os
import sys
import threading
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
import ray

import moondog
import moondog_agents
from tests.arena.entrants import Crashing, Hasty, lasting
from tests.integrations import loopback
from tests.integrations.loopback import HOST, free_port, wait_until
from tests.packs.editing import DOGSBODY, edited, load
from tests.support.games import short
from tests.support.processes import finish, start


def stalling(folder):
    """Hasty, but between the files `armed` and `go`, it leaves its process id and thinks for ever."""

    class Stalling(Hasty):
        def act(self, state):
            if (folder / "armed").exists() and not (folder / "go").exists():
                (folder / f"stalled-{os.getpid()}").touch()
                threading.Event().wait()
            return super().act(state)

    return Stalling


def test_the_cluster_talks_only_on_loopback(cluster):
    moondog_agents.match(DOGSBODY, ["heuristic", "random"], 2, ray=cluster.address)
    addresses = set()
    for process in cluster.processes():
        try:
            addresses |= {end.ip for each in process.net_connections() for end in (each.laddr, each.raddr) if end}
        except psutil.NoSuchProcess:
            continue
    assert {ipaddress.ip_address(each.removeprefix("::ffff:")).is_loopback for each in addresses} == {True}


@pytest.mark.parametrize("victim", ["workers", "node"])
def test_a_tournament_gives_the_local_results_though_part_of_the_cluster_is_killed(tmp_path, victim):
    def play(agent, **where):
        pool = {"a": agent, "b": "ppo", "c": "mcts:5"}
        return moondog_agents.tournament(short(DOGSBODY, players=3), pool, 240, seed=5, **where)

    def stalled():
        return [int(path.name.removeprefix("stalled-")) for path in tmp_path.glob("stalled-*")]

    def strike(cluster):
        try:
            wait_until(lambda: len(stalled()) == 2)
            nodes = {cluster.node_of(pid) for pid in stalled()}
        finally:
            (tmp_path / "go").touch()
            for pid in stalled():
                whole = victim == "node" and cluster.node_of(pid) == cluster.second_node()
                loopback.kill(cluster.node_of(pid) if whole else psutil.Process(pid))
        return nodes

    def progress(done, total):
        (tmp_path / "armed").touch()

    with loopback.started() as cluster, ThreadPoolExecutor() as pool:
        striking = pool.submit(strike, cluster)
        spread = play(stalling(tmp_path), ray=cluster.address, progress=progress)
        assert len(striking.result()) == 2  # both nodes were playing
    assert lasting(spread) == lasting(play(Hasty))


def test_the_commands_give_their_local_results(name, cluster, moondog_command):
    for line in (f"match {name} ppo heuristic --games 6", f"balance {name} --games 12"):
        moondog_command(f"{line} --json local.json")
        moondog_command(f"{line} --json spread.json --ray {cluster.address}")
        local, spread = (json.loads(Path(f"{each}.json").read_text()) for each in ("local", "spread"))
        assert lasting(local) == lasting(spread) if "agents" in local else local == spread
    moondog_command(f"record {name} heuristic --games 4 --out local.parquet")
    moondog_command(f"record {name} heuristic --games 4 --out spread.parquet --ray {cluster.address}")
    assert Path("local.parquet").read_bytes() == Path("spread.parquet").read_bytes()
    assert not ray.is_initialized()


@pytest.mark.parametrize("auto", [False, True])
def test_a_new_shell_reaches_the_loopback_cluster_with_no_setting(cluster, monkeypatch, auto):
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")
    line = f"-m moondog_agents match {DOGSBODY} heuristic random --games 2 --ray {'auto' if auto else cluster.address}"
    assert "2 games" in finish(start(*line.split(), RAY_TMPDIR=cluster.home, RAY_ADDRESS=cluster.address))[0]


def test_a_connection_of_the_callers_is_used_and_left_open_and_a_pack_travels(cluster, tmp_path):
    game = load(DOGSBODY, tmp_path, edited(DOGSBODY, {"prices.trading_post_markup": 9}))
    (tmp_path / "mine.toml").unlink()
    with ray.init(cluster.address):
        spread = moondog_agents.match(game, ["heuristic", "heuristic:miner"], 8, ray="auto")
        assert ray.is_initialized()
        with pytest.raises(ValueError, match=f"already joined the cluster at {cluster.address}"):
            moondog_agents.match(game, ["random", "random"], 2, ray=f"{HOST}:1")
    assert spread.records == moondog_agents.match(game, ["heuristic", "heuristic:miner"], 8).records


def test_an_agents_fault_is_reported_as_it_is_locally(cluster):
    def illegal(observations, masks):
        return masks.argmin(axis=1)

    messages = []
    for address in (None, cluster.address):
        with pytest.raises(moondog.IllegalAction) as refusal:
            moondog_agents.match(DOGSBODY, [illegal, "random"], 2, ray=address)
        messages.append(str(refusal.value))
    assert messages[0] == messages[1]
    with pytest.raises(moondog.AgentError, match="gave up on some games after 3 retries"):
        moondog_agents.match(DOGSBODY, [Crashing, "random"], 2, ray=cluster.address)


def test_a_module_that_the_nodes_lack_is_named_and_the_failed_task_is_not_cancelled(cluster, monkeypatch):
    monkeypatch.setattr(ray, "cancel", lambda task, force: pytest.fail("cancelling a finished task can abort Ray"))
    monkeypatch.setitem(sys.modules, "only_here", module := types.ModuleType("only_here"))
    module.Mine = type("Mine", (Hasty,), {"__module__": "only_here"})
    with pytest.raises(ValueError, match="needs the module only_here"):
        moondog_agents.match(DOGSBODY, ["py:only_here.Mine", "random"], 2, ray=cluster.address)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--ray local", "HOST:PORT"),
        (f"--ray {HOST}:99999", "HOST:PORT"),
        (f"--ray {HOST}:PORT", "no Ray cluster answers"),
        ("--ray auto --workers 2", "not both"),
    ],
)
def test_a_bad_address_is_refused_and_leaves_nothing(moondog_command, flags, cause):
    line = f"tournament space_dogsbody random {flags.replace('PORT', str(free_port()))}"
    assert cause in moondog_command(line, status=2)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("left_behind", ["file", "variable", "local"])
def test_auto_is_refused_when_the_cluster_has_gone(tmp_path, monkeypatch, moondog_command, left_behind):
    gone = f"{HOST}:{free_port()}"
    monkeypatch.setattr("ray._private.services.find_gcs_addresses", lambda: set())  # other tests' clusters
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path))
    monkeypatch.setenv("RAY_ADDRESS", {"file": "", "variable": gone, "local": "local"}[left_behind])
    (tmp_path / "ray").mkdir()
    (tmp_path / "ray" / "ray_current_cluster").write_text(gone)
    printed = moondog_command("match space_dogsbody random random --ray auto", status=2)
    assert ("RAY_ADDRESS must be" if left_behind == "local" else f"no Ray cluster answers at {gone}") in printed
