"""Asks the table's server as its page does."""

import http.client
import json
from urllib.parse import urlsplit

from moondog import Replay

JSON = {"Content-Type": "application/json"}
DOGSBODY = "space_dogsbody-v1"


class Client:
    def __init__(self, address, folder):
        self.host, self.folder = urlsplit(address).netloc, folder

    def send(self, path, body, headers=JSON, method="POST"):
        connection = http.client.HTTPConnection(self.host, timeout=300)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def ask(self, path, status=200, **fields):
        found, text = self.send(f"/api/{path}", json.dumps(fields))
        assert found == status, text
        return json.loads(text) if status == 200 else json.loads(text)["error"]

    def new(self, game=DOGSBODY, seats=("human", "heuristic-v1"), **fields):
        return "games/" + self.ask("new", game=game, seats=seats, **fields)["id"]

    def play(self, game, moves, view=None):
        """Makes so many arbitrary moves, and gives every view on the way."""
        views = [view or self.ask(f"{game}/view")]
        while (view := views[-1])["turn"] != "over" and (moves or view["turn"] != "yours"):
            known = {"revision": view["revision"], "seat": view["you"]}
            if view["turn"] == "yours":
                entry, moves = view["menu"][moves % len(view["menu"])], moves - 1
                while entry["action"] is None:
                    entry = entry["entries"][0]
                views.append(self.ask(f"{game}/move", action=entry["action"], **known))
            else:
                views.append(
                    self.ask(f"{game}/advance", all=True, **known)
                    if view["turn"] == "rival"
                    else self.ask(f"{game}/view")
                )
        return views

    def replay(self, game):
        return Replay.load(self.folder / f"{game.partition('/')[2]}.json")
