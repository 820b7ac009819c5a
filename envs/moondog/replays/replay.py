"""`Replay`: one recorded game."""

import functools
import os
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.engine import catalogue
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.pack_names import STANDARD
from moondog.engine.state import State
from moondog.kit.wording import outcome
from moondog.replays import storage
from moondog.replays.comparison import EventComparison
from moondog.replays.steps import TAKEN_BACK, Step
from moondog.storage.files import write_atomically
from moondog.version import __version__

PAGE_BUILDER = "moondog_agents.play.review.page:build"  # by name, since the page shows what the baselines think


class _Parted(Exception):
    """Today's rules do something else than the replay has."""


@dataclass(frozen=True)
class Replay:
    """One recorded game, made by `record` or `load`. It shows everything, hidden facts included.

    Its fields are the keys of its JSON file.
    """

    library_version: str
    game: str
    game_version: int
    content_hash: str
    options: dict[str, Any]
    seed: int
    agents: list[str]
    """By seat."""
    is_over: bool
    truncated: bool
    returns: list[float]
    pack: str | None = field(repr=False)
    """The text of a custom pack."""
    deal: list[Event] = field(repr=False)
    steps: list[Step] = field(repr=False)
    undone: list[int] = field(default_factory=list)
    """For each time that play was taken back, how many steps were kept. Chance after that may have been known."""
    payoff: str = "win"
    """What `returns` are: "win" or "score"."""
    weights: list[list[str]] = field(default_factory=list)
    """In a game that a person can go on with, the SHA-256 of each seat's files of weights, if any seat has some."""

    def __post_init__(self) -> None:
        seats = checks.integer("players", self.options.get("players"), 2, 4)
        if {len(self.agents), len(self.returns), *(len(step.scores) for step in self.steps)} != {seats}:
            raise ValueError(f"a game of {seats} players needs {seats} agents, payoffs and scores")
        if len(self.weights) not in (0, seats):
            raise ValueError(f"a game of {seats} players needs weights for all of them, or for none")
        if any(step.player not in range(seats) for step in self.steps):
            raise ValueError(f"a step names a player outside 0 to {seats - 1}")
        if any(kept not in range(len(self.steps) + 1) for kept in self.undone):
            raise ValueError(f"undone names a step outside 0 to {len(self.steps)}")
        if (self.pack is None) != (self.options.get("content") == STANDARD):
            raise ValueError("a replay holds a pack if, and only if, its content is not 'standard'")

    @classmethod
    def record(
        cls,
        game: Game | str,
        seed: int,
        actions: Iterable[int],
        agents: Sequence[str] | None = None,
        *,
        probs: Callable[[State], NDArray[np.float32] | None] | None = None,
    ) -> Self:
        """Plays some actions from `game.new_state(seed)`, and records them. They need not finish the game.

        Args:
            game: A loaded game, or its name.
            seed: The seed of the deal.
            actions: The action of each decision.
            agents: A name for each seat.
            probs: It is called before each decision, and returns the probability that the agent gave each action, or
                None. The replay keeps the likeliest few.

        Raises:
            IllegalAction: An action is not legal.
        """
        game = catalogue.load(game)
        if agents is not None and (isinstance(agents, str) or len(agents) != game.players):
            raise ValueError(f"agents must be a list of {game.players} names, not {checks.show(agents)}")
        names = ["unnamed"] * game.players if agents is None else [str(name) for name in agents]
        deal: list[Event] = []
        state = game.new_state(checks.integer("seed", seed, 0), deal)
        steps = [
            Step.take(state, action, None if probs is None or state.is_over else probs(state)) for action in actions
        ]
        return cls.from_steps(state, names, deal, steps)

    @classmethod
    def from_steps(
        cls, end: State, agents: Sequence[str], deal: Sequence[Event], steps: Sequence[Step], undone: Sequence[int] = ()
    ) -> Self:
        """Returns the replay of a game that was recorded as it was played, with `Step.take`.

        A game from a mixture of packs is kept as a game of its own pack, which deals the same.

        Args:
            end: The position after the last step.
            agents: A name for each seat.
            deal: The events of the deal.
            steps: Every step so far.
            undone: For each time that play was taken back, how many steps were kept.

        Raises:
            ValueError: `end` has been determinized, so its seed is gone.
        """
        if end.seed is None:
            raise ValueError("a determinized game cannot be recorded, since no seed deals it")
        game = end.game.packs[end.pack]
        return cls(
            library_version=__version__,
            game=game.name,
            game_version=game.version,
            content_hash=game.content_hash,
            options=game.options,
            seed=end.seed,
            agents=list(agents),
            is_over=end.is_over,
            truncated=end.truncated,
            returns=end.returns().tolist(),
            pack=None if game.options["content"] == STANDARD else game.pack_text,
            deal=list(deal),
            steps=list(steps),
            undone=list(undone),
            payoff=game.definition.payoff,
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a replay's file. Raises ValueError if it is missing, damaged, or of a later format."""
        return storage.read(path, cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the replay as JSON."""
        storage.write(path, self)

    def states(self) -> Iterator[State]:
        """Yields the position after the deal and after each step. Raises ValueError at any `divergence`."""
        try:
            yield from (state for state, _ in self._told())
        except _Parted as parting:
            raise ValueError(str(parting)) from None

    @property
    def divergence(self) -> str | None:
        """Where today's rules part from the replay, in words; None if they play the very same game."""
        return self._followed[1]

    def to_text(self) -> str:
        """The whole log as it was recorded, whatever today's rules are."""
        lines = [*self.heading(), "", *(f"      {event.text()}" for event in self.deal)]
        for number, step in enumerate(self.steps, start=1):
            lines += [f"      {TAKEN_BACK}"] * (number - 1 in self.undone)
            probability = [f" [{each.probability:.0%}]" for each in step.choices if each.action == step.action]
            lines.append(f"{number:>4}  Player {step.player}: {step.text}{''.join(probability)}")
            lines += (f"        {event.text()}" for event in step.consequences)
        lines += [f"      {TAKEN_BACK}"] * (len(self.steps) in self.undone)
        return "\n".join(map(checks.printable, [*lines, "", *self.ending()]))

    def save_html(self, path: str | os.PathLike[str], progress: Callable[[int, int], None] | None = None) -> None:
        """One page that needs nothing else, and steps through the game. `progress` is told of each picture."""
        write_atomically(Path(path), pkgutil.resolve_name(PAGE_BUILDER)(self, progress).encode())

    def save_gif(self, path: str | os.PathLike[str], progress: Callable[[int, int], None] | None = None) -> None:
        """An animation. `progress(done, total)` is called after each frame."""
        from moondog.replays import animation

        if not self.positions:
            raise ValueError(f"there is nothing to draw. {self.divergence}")
        write_atomically(Path(path), animation.build(self.positions, progress))

    @functools.cached_property
    def loaded_game(self) -> Game:
        """The game with the replay's options and pack. Raises ValueError if this Moondog cannot load it."""
        return Game(catalogue.definition(f"{self.game}-v{self.game_version}"), self.options, self.pack)

    @functools.cached_property
    def _followed(self) -> tuple[list[tuple[State, list[Event]]], str | None]:
        """The positions that today's rules agree with, each with its events, and why there are no more."""
        told: list[tuple[State, list[Event]]] = []
        try:
            told.extend(self._told())
        except _Parted as parting:
            return told, str(parting)
        return told, None

    @functools.cached_property
    def positions(self) -> list[State]:
        """The position after the deal and after each step, up to any `divergence`. Clone one before you step it."""
        return [state for state, _ in self._followed[0]]

    @property
    def logs(self) -> list[list[Event]]:
        """The events of the deal and of each step. They are in today's words up to any `divergence`."""
        today = [log for _, log in self._followed[0]]
        recorded = [self.deal, *(step.events for step in self.steps)]
        return today + recorded[len(today) :]

    def _told(self) -> Iterator[tuple[State, list[Event]]]:
        def check(where: str, difference: str | None) -> None:
            if difference is not None:
                raise _Parted(checks.printable(f"Today's rules part from this replay at {where}: {difference}."))

        log: list[Event] = []
        try:
            state = self.loaded_game.new_state(self.seed, log)
        except ValueError as error:
            raise _Parted(checks.printable(f"This Moondog cannot play the replay's game: {error}.")) from None
        check("the deal", _changed("the pack's hash", self.content_hash, state.game.content_hash))
        events = EventComparison(self.game)
        check("the deal", events.step(self.deal, log))
        yield state.clone(), log
        ids = {name: action for action, name in enumerate(state.game.action_names)}
        for number, step in enumerate(self.steps, start=1):
            where = f"step {number}"
            log = []
            if state.current_player != step.player or ids.get(step.action) not in state.legal_actions():
                check(where, f"Player {step.player} may not choose {checks.show(step.action)}")
            state.step(ids[step.action], log)
            check(where, events.step(step.events, log) or _changed("scores", step.scores, state.scores().tolist()))
            yield state.clone(), log
        check("the end", _changed("is_over", self.is_over, state.is_over))
        check("the end", _changed("returns", self.returns, state.returns().tolist()))
        if state.is_over:
            check("the end", events.end())

    def heading(self) -> list[str]:
        """Returns three lines of text: the game and its seed, the options, and who sat where."""
        options = ", ".join(f"{name}={value}" for name, value in sorted(self.options.items()))
        seats = ", ".join(f"Player {seat} is {name}" for seat, name in enumerate(self.agents))
        return [f"{self.game}-v{self.game_version}, seed {self.seed}", options, seats]

    def ending(self) -> list[str]:
        """Returns the result as a line of text, followed by any `divergence`."""
        result: Mapping[str, Any] = {"truncated": self.truncated, "returns": self.returns, "payoff": self.payoff}
        has_scores = self.steps and not (self.is_over and self.payoff == "score")
        scores = f" Scores: {', '.join(map(str, self.steps[-1].scores))}." if has_scores else ""
        ending = (outcome(result) if self.is_over else "The game is not finished.") + scores
        return [ending] if self.divergence is None else [ending, self.divergence]


def _changed(what: str, recorded: object, today: object) -> str | None:
    return None if recorded == today else f"the replay has {what} {recorded}, and today's rules give {today}"
