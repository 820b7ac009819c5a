"""Importing this registers version 1 of both games with OpenSpiel, as `moondog_NAME`.

A state holds no future dice, and no fact that nobody has seen. `chance` says how its chance nodes see to that.
"""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from moondog import checks
from moondog.compiler import mix
from moondog.engine import catalogue
from moondog.engine.game import Game
from moondog.engine.state import State
from moondog.extras import needs_extra
from moondog.kit.knowledge import World, remembered
from moondog.openspiel import chance

with needs_extra("openspiel", "moondog.openspiel"):
    import pyspiel

__all__ = ["register"]

_ANY_SCORE = (-(2**31), 2**31)
_LONGEST_GAME = 10**7  # decisions; OpenSpiel counts in 32 bits


def register(name: str) -> str:
    """Registers any game that `moondog.load` knows, and gives its name in OpenSpiel."""
    definition = catalogue.definition(name)
    kinds = pyspiel.GameType
    options = {each.name: each for each in definition.all_options if each.name != "reward"}
    plain = definition.version == (1 if definition.id in catalogue.OURS else 0)
    kind = kinds(
        short_name=f"moondog_{definition.name}" + ("" if plain else f"_v{definition.version}"),
        long_name=definition.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if definition.is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=max(definition.players),
        min_num_players=min(definition.players),
        provides_information_state_string=True,
        provides_information_state_tensor=definition.perfect_recall,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={name: "" if each.default is None else each.default for name, each in options.items()},
    )

    class Registered(SpielGame):
        def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
            given = dict(parameters or {})
            for name, option in options.items():
                if isinstance(text := given.get(name), str) and option.from_text and name != "content":
                    # In OpenSpiel's names of games, a comma ends a parameter.
                    given[name] = option.from_text(text.replace("+", ",")) if text else option.default
            super().__init__(kind, Game(definition, given), parameters or {})

    pyspiel.register_game(kind, Registered)
    return str(kind.short_name)


def _unpickle(name: str, parameters: dict[str, Any]) -> Any:
    return pyspiel.load_game(register(name), parameters)


class SpielGame(pyspiel.Game):
    def __init__(self, kind: Any, game: Game, parameters: Mapping[str, Any]) -> None:
        least, most = game.definition.payoff_range or _ANY_SCORE
        sizes = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=chance.MOST_OUTCOMES,
            num_players=game.players,
            min_utility=float(least),
            max_utility=float(most),
            utility_sum=0.0 if game.definition.is_zero_sum else None,
            max_game_length=min(game.definition.max_decisions, _LONGEST_GAME),
        )
        super().__init__(kind, sizes, parameters)
        self.game = game
        self.first_node = chance.begin(game, None, 0, luck=0)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.game.id, self.get_parameters())

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return int(chance.MOST_NODES * (1 + self.max_game_length()))

    def information_state_tensor_shape(self) -> Any:
        _check_recall(self.game)
        return super().information_state_tensor_shape()

    def information_state_tensor_size(self) -> Any:
        _check_recall(self.game)
        return super().information_state_tensor_size()

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "Observer | None":
        """An observation holds all that one seat knows, so there is none of the public or the private part alone."""
        if parameters or (isinstance(kind, dict) and kind):
            raise ValueError("Moondog's observations take no parameters")
        if not isinstance(kind, pyspiel.IIGObservationType):
            return Observer(self.game, False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return Observer(self.game, kind.perfect_recall)


def _check_recall(game: Game) -> None:
    if not game.definition.perfect_recall:
        raise ValueError(
            f"{game.id} has no information-state tensor, since its observation does not hold a seat's whole past; "
            "use an algorithm that takes observation_tensor or information_state_string"
        )


class SpielState(pyspiel.State):
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.position: State | None = None
        """For Moondog's agents to decide on. None until the deal is done."""
        self._node: chance.Node | None = None
        self._luck = 0  # a hash of the history
        self._pasts = (b"",) * game.game.players  # a digest of all that each seat has seen
        self._reach(game.first_node)

    def current_player(self) -> Any:
        if self._node is not None or self.position is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.position.is_over else self.position.current_player

    def is_terminal(self) -> bool:
        return self.position is not None and self.position.is_over

    def returns(self) -> Any:
        return [0.0] * len(self._pasts) if self.position is None else self.position.returns().tolist()

    def chance_outcomes(self) -> chance.Outcomes:
        return [] if self._node is None else list(self._node.outcomes)

    def information_state_tensor(self, *player: int) -> Any:
        _check_recall(self.get_game().game)
        return super().information_state_tensor(*player)

    def _legal_actions(self, player: int) -> list[int]:
        return [] if self.position is None else self.position.legal_actions()

    def _action_to_string(self, player: int, action: int) -> Any:
        return f"luck {action}" if player == pyspiel.PlayerId.CHANCE else self.get_game().game.action_names[action]

    def _apply_action(self, action: int) -> None:
        game = self.get_game().game
        luck = mix(self._luck, action)
        if self._node is not None:
            outcomes = [outcome for outcome, _ in self._node.outcomes]
            if action not in outcomes:
                raise ValueError(f"this chance node has the outcomes {checks.show(outcomes)}, and not {action}")
            self._reach(chance.go_on(game, self._node, action))
        else:
            assert self.position is not None
            if action not in self.position.legal_actions():
                raise self.position._refusal(action)
            self._reach(chance.begin(game, self.position, action, luck))
        self._luck = luck

    def _reach(self, result: chance.Node | World) -> None:
        if isinstance(result, chance.Node):
            self._node = result
            return
        self._node = None
        self.position = result.state.clone()  # the game shares a deal without chance among its states
        self._pasts = tuple(remembered(past, result, seat) for seat, past in enumerate(self._pasts))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Any:
        twin = self.clone()
        if self.position is not None and self._node is None:
            twin._luck = int(sampler() * 2**53)
            twin.position = self.position.determinize(player, twin._luck)
        return twin

    def _heading(self, seat: int | None) -> str:
        if self.position is None:
            return "The game is being dealt."
        if self._node is None:
            return ""
        own = seat in (None, self.position.current_player)
        return f"Chance comes next{f', after {self.position.game.action_names[self._node.pending.action]}' * own}.\n"

    def _text(self, seat: int | None) -> str:
        return self._heading(seat) + ("" if self.position is None else self.position.to_text(seat))

    def _information_state(self, seat: int) -> str:
        seen = b"" if self.position is None else self.position.observe(seat).tobytes()
        digest = hashlib.sha256(self._pasts[seat] + seen).hexdigest()[:32]
        return f"{self._heading(seat)}Player {seat} has seen {digest}"

    def __str__(self) -> str:
        return self._text(None)


class Observer:
    def __init__(self, game: Game, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        has_tensor = not perfect_recall or game.definition.perfect_recall
        self.tensor = np.zeros(game.observation_size, np.float32) if has_tensor else None
        self.dict = {
            name: self.tensor[span].reshape(game.observation_shapes[name])
            for name, span in game.observation_layout.items()
            if self.tensor is not None
        }

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state.position is None else state.position.observe(player)

    def string_from(self, state: SpielState, player: int) -> str:
        return state._information_state(player) if self._perfect_recall else state._text(player)


for _id in catalogue.OURS:
    if _id.endswith("-v1"):
        register(_id)
