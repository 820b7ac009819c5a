"""`State`: one game in progress."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.checks import IllegalAction
from moondog.compiler import RuleError, copy_bytes
from moondog.compiler.records import extended, fields, size_of, to_plain
from moondog.engine import descriptions
from moondog.engine.base_game import BaseGame
from moondog.engine.chance import Script
from moondog.engine.driver import FAULTS, is_decided
from moondog.engine.events import Event, Log
from moondog.engine.header import MAX_ACTIONS, Header, rng_key_of
from moondog.engine.seals import sealed, unsealed

if TYPE_CHECKING:
    from moondog import Game


class Playouts(NamedTuple):
    """The results of `n` games that were played to their end.

    Attributes:
        returns: The payoff of each seat, [n, players].
        decisions: How many decisions each playout took, [n].
    """

    returns: NDArray[np.float32]
    decisions: NDArray[np.int64]


class State:
    """One game in progress, with its hidden facts and its future chance. It is made by `Game.new_state`.

    A method that takes a `player` raises ValueError if that is not one of the seats.
    """

    __slots__ = ("_game", "_record")

    def __init__(self, game: BaseGame, record: Header) -> None:
        if type(record) is not game._definition.state:
            raise TypeError("a State is made by game.new_state(seed)")
        self._game = game
        self._record = record

    @classmethod
    def _deal(cls, game: BaseGame, seed: int, log: list[Event] | None) -> Self:
        state = cls(game, game._definition.state())
        if not state._logged(game._kernels.deal, seed, log):
            raise state._fault()
        return state

    @classmethod
    def _from_bytes(cls, game: BaseGame, data: Any) -> Self:
        return cls(game, game._definition.state.from_buffer_copy(data))

    @property
    def game(self) -> "Game":
        """The game that dealt it."""
        return cast("Game", self._game)

    @property
    def pack(self) -> int:
        """Which of `game.packs` it is played with."""
        return self._record.pack_index

    @property
    def _own_game(self) -> BaseGame:
        return self._game.packs[self._record.pack_index]

    @property
    def seed(self) -> int | None:
        """`new_state(seed)` deals this game again. It is a hidden fact, so it is None once determinized."""
        return None if self._record.seed < 0 else self._record.seed

    @property
    def rng_key(self) -> int:
        """The seed that it was last dealt or determinized with. An agent gets a new one with every decision."""
        return rng_key_of(self._record)

    @property
    def decisions(self) -> int:
        """How many decisions have been taken, by all seats. A forced one counts only where choices are secret."""
        return self._record.decisions

    @property
    def current_player(self) -> int | None:
        """The seat that decides, or None once the game is over."""
        return None if self._record.over else self._record.player

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._record.over

    @property
    def truncated(self) -> bool:
        """Whether a limit on its length cut the game off, with a result or without."""
        return self._record.truncated

    @property
    def is_decided(self) -> bool:
        """Whether the game is over with a result: it ended by the rules, or was cut off and goes by the scores."""
        return is_decided(self._record)

    def action_mask(self) -> NDArray[np.bool_]:
        """Returns whether each action is legal, [game.num_actions]."""
        return self._mask(self._record.player, np.bool_)

    def _mask(self, seat: int, dtype: Any) -> NDArray[Any]:
        game = self._game
        mask = np.empty(len(game._action_names), dtype)
        game._kernels.write_mask(game._rules, self._record, seat, mask)
        return mask

    def legal_actions(self) -> list[int]:
        """Returns the legal actions in ascending order. There are at least two until the game is over."""
        actions: list[int] = self.action_mask().nonzero()[0].tolist()
        return actions

    def describe(self, action: int, briefly: bool = False) -> str:
        """Returns what an action does here, in words, with the forced actions that follow it and their net result.

        It tells nothing that is hidden from the player who decides.

        Args:
            action: A legal action.
            briefly: Whether to give only the action's own few words. They may be empty, if it is not worth a mention.

        Raises:
            IllegalAction: The action is not legal.
        """
        number = self._legal(action)
        if briefly:
            return descriptions.briefly(self._own_game, self._record, number)
        return descriptions.in_full(self._game, self._own_game, self._record, number)

    def refusals(self) -> list[str]:
        """Returns the options that a player may look for here and not find, each with its reason, in words."""
        refusals = self._game._definition.refusals
        content = self._own_game.content
        return [] if refusals is None or self.is_over else list(map(content.polish, refusals(self._record, content)))

    def locate(self, action: int) -> Any:
        """Returns an action's `kit.drawing.Place` on the board and in a menu, or None if the game gives no places.

        Raises:
            IllegalAction: The action is not legal.
        """
        number = self._legal(action)
        locate = self._game._definition.locate
        return locate(self._record, self._own_game.content, number) if locate else None

    def step(self, action: int, log: list[Event] | None = None) -> None:
        """Takes an action in place, and then every decision that has only one answer.

        Args:
            action: A legal action of the player who decides.
            log: A list that gets the events of the step.

        Raises:
            IllegalAction: The action is not legal, and nothing has changed.
        """
        number = action if type(action) is int else checks.as_integer(action)
        if number is None or not 0 <= number < MAX_ACTIONS or not self._logged(self._game._kernels.step, number, log):
            raise self._fault() if self._record.fault else self._refusal(action)

    def observe(self, player: int) -> NDArray[np.float32]:
        """Returns what a seat may know, as [game.observation_size] floats from -1 to 1.

        Any seat may look at any time. Another seat appears in the place `(seat - player) % players`.
        """
        observation = np.empty(self._game._observation_size, np.float32)
        self._game._kernels.observe(self._game._rules, self._record, self._seat(player), observation)
        return observation

    def scores(self) -> NDArray[np.int64]:
        """Returns each seat's score, hidden parts included: [players]."""
        return np.array(list(self._record.scores)[: self._record.players], np.int64)

    def returns(self) -> NDArray[np.float64]:
        """Returns the game's payoff to each seat, whatever its `reward` is: [players]. It is 0 until the end."""
        game = self._game
        return np.array([game._kernels.payoff(game._rules, self._record, seat) for seat in range(self._record.players)])

    def collect_reward(self, player: int) -> float:
        """Returns what a seat has earned by the game's `reward` option, and marks it as paid.

        A "score" or "margin" reward is what has changed since the last call. A "win" or "rank" reward is 0 until the
        end, and every call after that gives it.
        """
        reward: float = self._game._kernels.collect_reward(self._game._rules, self._record, self._seat(player))
        return reward

    def to_dict(self, player: int | None = None) -> dict[str, Any]:
        """Returns the position as JSON data: all of it, or what `player` may know."""
        game = self._own_game
        viewer = None if player is None else self._seat(player)
        to_dict = game.definition.to_dict
        return {
            "game": game.name,
            "version": game.version,
            "viewer": viewer,
            "current_player": self.current_player,
            "is_over": self.is_over,
            "truncated": self.truncated,
            "returns": self.returns().tolist(),
            **({} if game.definition.payoff == "win" else {"payoff": game.definition.payoff}),
            **(to_dict(self._record, game.content, viewer) if to_dict else self._fields(viewer)),
        }

    def _fields(self, viewer: int | None) -> dict[str, Any]:
        """Where some fields are hidden, nothing tells which, so a viewer gets their observation instead."""
        if viewer is not None and self._game.definition.has_hidden_facts:
            seen = self.observe(viewer).astype(float).round(4).tolist()
            return {"observation": dict(zip(self._game.observation_names, seen, strict=True))}
        own = {name: value for name, value in to_plain(self._record).items() if name not in fields(Header)}
        return {"scores": self.scores().tolist(), **own}

    def to_text(self, player: int | None = None) -> str:
        """Returns the position as text: all of it, or what `player` may know."""
        return self._own_game.content.polish(self._game.definition.to_text(self.to_dict(player)))

    def to_svg(self, player: int | None = None) -> str:
        """Returns the position as an SVG picture: all of it, or what `player` may know."""
        return self._game.definition.to_svg(self.to_dict(player))

    def clone(self) -> "State":
        """Returns a copy with the same future, dice included."""
        twin = object.__new__(State)
        twin._game = self._game
        twin._record = type(self._record).from_buffer_copy(self._record)
        return twin

    def key(self) -> int:
        """Returns 64 bits that tell this position from others, whatever led to it and whatever the dice will show.

        It covers hidden facts too. Keys may change between releases, so do not store them.
        """
        key: int = self._game._kernels.key_of(self._game._rules, self._record)
        return key % 2**64

    def determinize(self, player: int, seed: int | None = None) -> "State":
        """Returns a copy in which future chance, and all that `player` may not know, is redrawn from `seed`."""
        twin = self.clone()
        self._game._kernels.determinize(self._game._rules, twin._record, self._seat(player), checks.seed(seed))
        return twin

    def playouts(self, n: int, seed: int | None = None) -> Playouts:
        """Plays `n` random games to the end in compiled code. Each is determinized for the player who decides."""
        count = checks.integer("n", n, 0)
        players = self._record.players
        checks.fits_in_memory(f"{checks.show(count)} playouts", count * (4 * players + 8))
        result = Playouts(np.empty((count, players), np.float32), np.empty(count, np.int64))
        start = self.clone()
        scratch = self.clone()
        self._game._kernels.playouts(self._game._rules, start._record, scratch._record, checks.seed(seed), *result)
        if scratch._record.fault:
            raise scratch._fault()
        return result

    def _seat(self, player: object) -> int:
        if type(player) is int and 0 <= player < self._record.players:
            return player
        return checks.integer("player", player, 0, self._record.players - 1)

    def _legal(self, action: object) -> int:
        number = checks.as_integer(action)
        if number is None or number not in self.legal_actions():
            raise self._refusal(action)
        return number

    def _logged(
        self, kernel: Callable[..., Any], argument: int, log: list[Event] | None, script: Script | None = None
    ) -> Any:
        """Runs a kernel. For a log, it runs on a longer copy of the record, which has room for the events.

        With a log, a `script` takes the place of the state's chance, and is filled in.
        """
        game = self._game
        if log is None:
            return kernel(game._rules, self._record, argument)
        if not isinstance(log, list):
            raise TypeError(f"log must be a list or None, not {checks.show(log)}")
        size = game._rules.state_bytes
        kind = extended(game.definition.state, _reports=Log, _script=Script)
        logged = kind()
        copy_bytes(logged, self._record, size)
        logged.log = kind._reports.offset
        if script is not None:
            logged._script = script
            logged.chance.key = fields(Header)["chance"][0] - kind._script.offset
        result = kernel(game._rules, logged, argument)
        if script is not None:
            copy_bytes(script, logged._script, size_of(Script))
            logged.chance.key = script.key
        logged.log = 0
        copy_bytes(self._record, logged, size)
        if not logged.fault:
            log.extend(self._own_game._narrator.read(logged._reports))
        return result

    def _fault(self) -> RuleError:
        where = f"{self._game.name}, seed {self.seed}, after {self._record.decisions} decisions"
        return RuleError(f"{FAULTS[self._record.fault]} ({where})")

    def _refusal(self, action: object, where: str = "") -> IllegalAction:
        if self.is_over:
            return IllegalAction(f"{where}the game is over, so no action is legal; start a new one")
        names = self._game.action_names
        number = checks.as_integer(action)
        if number is None:
            problem = f"{checks.show(action)} is not an action: an action is one whole number"
        elif not 0 <= number < len(names):
            problem = f"action {checks.show(number)} is outside 0 to {len(names) - 1}"
        else:
            problem = f"action {number} ({names[number]}) is not legal for player {self.current_player} now"
        legal = ", ".join(f"{each} ({names[each]})" for each in self.legal_actions())
        return IllegalAction(f"{where}{problem}; the legal actions are {legal}")

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "State":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._game, sealed(self._game, bytes(self._record)))

    def __str__(self) -> str:
        return self.to_text()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"player {self.current_player} to decide"
        return f"<State of {self._game.name} after {self._record.decisions} decisions, {status}>"


def _unpickle(game: BaseGame, data: bytes) -> State:
    return State._from_bytes(game, unsealed(game, data))
