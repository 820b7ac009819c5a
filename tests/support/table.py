"""A position that a test may rearrange by hand, and then play by the names of the actions."""

import moondog
from moondog.engine import kernels


class Table:
    def __init__(self, name, seed=0, **options):
        self.game = moondog.load(name, **options)
        self.state = self.game.new_state(seed)
        self.record = self.state._record  # the game's own State record: edit its fields, then settle()
        self.pack = self.game._content.pack
        self.names = self.game._content.names
        self.events = []

    def settle(self):
        """Lists the legal actions again after an edit, and takes any decision that has one answer."""
        kernels.settle.run(self.game._rules, self.record)
        return self

    @property
    def legal(self):
        return {self.game.action_names[action] for action in self.state.legal_actions()}

    def play(self, *actions):
        for action in actions:
            self.state.step(self.game.action_names.index(action), self.events)
        return self
