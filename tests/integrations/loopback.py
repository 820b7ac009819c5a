"""The two-node Ray cluster of docs/integrations.md, on a free port and in a home folder of its own."""

import contextlib
import os
import socket
import sys
import tempfile
import time
from pathlib import Path

import psutil

from moondog.compiler import cache
from tests.docs.pages import INTEGRATIONS, blocks
from tests.support.processes import ROOT

HOST = "127.0.0.1"
MARK = "cluster_utils"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return answer


class Cluster:
    def __init__(self, script, address, home):
        self._script, self.address, self.home = psutil.Process(script.pid), address, home

    def processes(self):
        return self._script.children(recursive=True)

    def node_of(self, pid):
        """A node is a raylet, which starts the node's workers."""
        return next(each for each in psutil.Process(pid).parents() if each.name() == "raylet")

    def second_node(self):
        return max((each for each in self._script.children() if each.name() == "raylet"), key=lambda x: x.create_time())


def kill(process):
    """With all that it started. `ray stop` would end every Ray process on the machine, not only ours."""
    for each in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            each.kill()


@contextlib.contextmanager
def started():
    (code,) = (code for code in blocks("python", [INTEGRATIONS]).values() if MARK in code)
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:  # Ray's sockets need a short path
        log = Path(home, "log")
        paths = {"HOME": home, "RAY_TMPDIR": home, "MOONDOG_CACHE_DIR": str(cache.folder()), "PYTHONPATH": str(ROOT)}
        with log.open("w") as file:
            command = [sys.executable, "-c", code.replace("6379", str(port))]
            script = psutil.Popen(command, env=os.environ | paths, stdout=file, stderr=file)
        try:
            wait_until(lambda: "Ready at" in log.read_text() or script.poll() is not None)
            assert f"Ready at {HOST}:{port}" in log.read_text(), log.read_text()
            yield Cluster(script, f"{HOST}:{port}", home)
        finally:
            if script.poll() is None:
                kill(script)
            script.wait()
