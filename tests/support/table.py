"""A position that a test may rearrange by hand, and then play by the names of the actions."""

import dataclasses
import functools
import json
import re
import tempfile
from pathlib import Path

import moondog
from tests.packs.editing import frozen_text


@functools.cache
def _frozen_game(name, options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "frozen.toml"
        path.write_text(frozen_text(name), encoding="utf-8")
        return moondog.load(name, content=path, **json.loads(options))


def _game(name, content, options):
    """A game of its own, since a test may edit its pack; but a frozen pack is parsed only once."""
    if content is not None:
        return moondog.load(name, content=content, **options)
    game = object.__new__(moondog.Game)
    vars(game).update(vars(_frozen_game(name, json.dumps(options, sort_keys=True, default=str))))
    game._rules = type(game._rules).from_buffer_copy(game._rules)
    game._content = dataclasses.replace(game.content, pack=game._rules.pack)
    return game


class Table:
    """Plays with the game's frozen components, so that no figure depends on the balance, unless given `content`."""

    def __init__(self, name, seed=0, content=None, **options):
        self.game = _game(name, content, options)
        self.state = self.game.new_state(seed)
        self.record = self.state._record  # the game's own State record: edit its fields, then settle()
        self.pack = self.game.content.pack
        self.names = self.game.content.names
        self.events = []

    def settle(self):
        """Lists the legal actions again after an edit, and takes any decision that has one answer."""
        self.game._kernels.settle(self.game._rules, self.record)
        return self

    @property
    def legal(self):
        return {self.game.action_names[action] for action in self.state.legal_actions()}

    def describe(self, action):
        return self.state.describe(self.game.action_names.index(action))

    def describe_alone(self, action):
        """Without what the engine adds about the rest of the step."""
        return re.split(r"\. (?:Then, with no choice|Net): ", self.describe(action))[0]

    def play(self, *actions):
        for action in actions:
            self.state.step(self.game.action_names.index(action), self.events)
        return self
