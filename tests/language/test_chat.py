"""`llm:MODEL`, against a mock server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cloudpickle
import pytest

import moondog_agents
from tests.support.games import load
from tests.support.processes import start

KEY = "sk-a-secret-for-the-mock"
MATCH = "match space_dogsbody-v1 llm:tiny:1b random --max-rounds 2 --games 4"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, text = self.server.answer(len(self.server.requests))
        text = f"You sent {self.headers['Authorization']}.\n{text}"
        choice = {"message": {"content": text}} | self.server.changes
        body = {"choices": [choice]} if status == 200 else {"error": {"message": text}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.changes, mock.answer = [], {}, lambda number: (200, "Answer: 2")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{mock.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def test_a_match_rides_out_failures_and_keeps_transcripts_without_the_key(server, moondog_command):
    server.answer = lambda number: ({1: 500, 2: 429}.get(number % 10, 200), "Answer: 2")
    printed = moondog_command(MATCH)
    assert "llm:tiny:1b" in printed
    assert "named no choice" not in printed
    assert {each["model"] for each in server.requests} == {"tiny:1b"}
    folder = Path(printed.rpartition("The results are in ")[2].strip())
    kept = [path.read_text() for path in folder.glob("transcripts/*")]
    assert len(kept) == 4
    assert all("You sent Bearer [key]" in each for each in kept)
    assert not any(KEY in path.read_text() for path in folder.rglob("*.json*"))


def test_a_refusal_stops_the_match_at_once_and_says_how_to_go_on(server, moondog_command):
    server.answer = lambda number: (401, "Wrong key")
    message = moondog_command(MATCH, status=2)
    assert "Wrong key" in message
    assert "--resume" in message
    assert KEY not in message
    assert len(server.requests) <= 4


def test_a_killed_match_resumes_where_it_was(server, moondog_command, tmp_path):
    moondog_command(f"{MATCH} --out whole")
    total = len(server.requests)
    server.answer = lambda number: (number == 2 * total - 4 and process.kill()) or (200, "Answer: 2")
    process = start("-m", "moondog_agents", *MATCH.split(), "--out", "run", cwd=tmp_path)
    process.communicate(timeout=600)
    assert process.returncode != 0
    before = len(server.requests)
    moondog_command(f"{MATCH} --out run --resume")
    assert len(server.requests) - before <= 4 + 4 < total  # those still to ask, and one in flight for each game
    whole, run = (json.loads(Path(each, "results.json").read_text())["records"] for each in ("whole", "run"))
    assert run == whole


def test_a_reply_in_parts_is_read_and_one_that_was_cut_off_is_not(server, moondog_command):
    server.changes = {"message": {"content": [{"type": "thinking"}, {"type": "text", "text": "Answer: 1"}]}}
    assert "named no choice" not in moondog_command(MATCH)
    server.changes = {"finish_reason": "length"}
    assert "named no choice" in moondog_command(MATCH)


def test_what_is_missing_is_named_before_any_call(server, moondog_command, monkeypatch):
    assert "needs the name of a model" in moondog_command("match space_dogsbody-v1 llm random", status=2)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "needs OPENAI_API_KEY" in moondog_command(MATCH, status=2)
    assert not server.requests
    assert not Path("runs").exists()


def test_an_agent_that_is_sent_to_a_worker_carries_no_key():
    player = moondog_agents.make("llm:tiny", game := load("space_dogsbody-v1"))
    assert player.act(state := game.new_state(0)) == state.legal_actions()[1]
    assert KEY.encode() not in (data := cloudpickle.dumps(player))
    assert cloudpickle.loads(data).act(state) == state.legal_actions()[1]
