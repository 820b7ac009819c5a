"""`SeatedGames`: many games with agents in some or all of their seats."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moondog.agents.asking import ask
from moondog.agents.compiled import CompiledAgent
from moondog.agents.per_seat import PerSeatAgent
from moondog.agents.protocol import BatchAgent, Decision
from moondog.engine import choosers, position_kernels
from moondog.engine.devices import Integers, as_actions
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.rng import Purpose, mix_each

CALLER = -1
"""In a seating, it marks a seat that no agent plays. The caller takes that seat's decisions with `step`."""

OnChoice = Callable[[int, Integers, Integers, float], None]


class SeatedGames:
    """Many games with agents in some or all of their seats. Matches, the table and the environments all run on it.

    An agent's random keys come from the game's seed, its seat and its stream, so no game affects another. Each method
    takes `rows`, a list of distinct game numbers, and raises IndexError for one that is out of range.

    Args:
        game: The game that is played.
        agents: The agents that seatings refer to by index. They are used as they are, so pass `fresh` ones.
        count: The number of games. Until a game is dealt, all of its seats are the caller's.

    Attributes:
        positions: The games themselves, on the CPU. Read them freely, but change them only through these methods.
        seating: The index of the agent in each seat of each game, or `CALLER`: [count, players].
    """

    def __init__(self, game: Game, agents: Sequence[BatchAgent], count: int) -> None:
        self.agents = list(agents)
        self.positions = game.new_positions(count, seed=0)
        self.seating = np.full((count, game.players), CALLER, np.int64)
        self._streams = np.zeros_like(self.seating)
        self._keys = np.zeros_like(self.seating)
        self._histories: dict[int, list[int]] = {}  # the actions so far, of games in which some agent hears of events
        self._all = np.arange(count, dtype=np.int64)

    def deal(self, rows: ArrayLike, seeds: ArrayLike, seating: ArrayLike, streams: ArrayLike | None = None) -> None:
        """Deals new games and seats their agents, who do not move until `play` is called.

        Args:
            rows: The games to replace, [n].
            seeds: A seed of at most 63 bits for each, [n]. It deals what `game.new_state(seed)` does.
            seating: The index of the agent in each seat, or `CALLER`: [n, players].
            streams: A number for each seat, [n, players], which its random keys are derived from. By default it is the
                agent's index.

        Raises:
            ValueError: A shape is wrong, a seed is negative, or a seating names no agent.
        """
        rows = self._rows(rows)
        seeds = np.array(seeds, np.int64)
        seating = np.asarray(seating, np.int64)
        players = self.positions.game.players
        if seeds.shape != rows.shape or seating.shape != (len(rows), players):
            raise ValueError(f"{len(rows)} games need {len(rows)} seeds, and a seating of {players} agents for each")
        if (seeds < 0).any() or (seating < CALLER).any() or (seating >= len(self.agents)).any():
            raise ValueError(f"seeds must be at least 0, and a seating must name one of the {len(self.agents)} agents")
        self.positions._run_on(rows, position_kernels.deal_from_seeds, seeds)
        self.seating[rows] = seating
        self._streams[rows] = seating if streams is None else streams
        seat_keys = mix_each(mix_each(seeds, Purpose.AGENT)[:, None], np.arange(players))
        self._keys[rows] = mix_each(seat_keys, self._streams[rows])
        if self._histories or self._some_agent_listens():
            for row in rows.tolist():
                self._introduce(row)

    def step(self, rows: ArrayLike, actions: ArrayLike) -> None:
        """Takes one action in each of these games, and tells the agents of its events.

        Raises:
            IllegalAction: An action is not legal, and no game has moved.
        """
        rows = self._rows(rows)
        self._step(rows, as_actions(actions, len(rows)))

    def play(self, rows: ArrayLike, on_choice: OnChoice | None = None) -> None:
        """Lets the agents play until each of these games is over, or waits for the caller.

        Args:
            rows: The games to play.
            on_choice: It is called before actions are taken, with the agent's index, the rows, their actions, and the
                seconds that the agent took.

        Raises:
            IllegalAction: An agent's answer is not legal. The message names it and the game's seed.
            AgentError: An agent raised an exception.
        """
        rows = self._rows(rows)
        is_unobserved = on_choice is None and not self._histories
        if is_unobserved and len(self.agents) == 1 and isinstance(self.agents[0], CompiledAgent):
            self._play_compiled(self.agents[0], 0, rows)
            return
        waiting: dict[Future[Decision], int] = {}  # the row of each answer that is still to come
        try:
            while len(rows) or waiting:
                to_act = self._agent_to_act(rows)
                for index in sorted(set(to_act.tolist()) - {CALLER}):
                    agent = self.agents[index]
                    own_rows = rows[to_act == index]
                    if isinstance(agent, PerSeatAgent):
                        self._ask_each(agent, index, own_rows, waiting, on_choice)
                    elif isinstance(agent, CompiledAgent) and is_unobserved:
                        self._play_compiled(agent, index, own_rows)
                    else:
                        self._ask_together(index, own_rows, on_choice)
                rows = rows[to_act != CALLER]
                if waiting:
                    rows = rows[~np.isin(rows, list(waiting.values()))]
                if waiting and not len(rows):
                    rows = self._take_answers(waiting, on_choice)
        finally:
            for answer in waiting:
                answer.cancel()

    def choose(self, row: int) -> int:
        """Returns the choice of the agent who decides in one game, without taking it.

        Raises:
            ValueError: The game is over, or waits for the caller.
        """
        rows = self._rows([row])
        index = self._agent_to_act(rows)[0]
        if index == CALLER:
            raise ValueError(f"no agent decides in game {row}")
        return int(ask(self.agents[index], self.positions, rows, self._decision_keys(rows))[0])

    def state_dict(self) -> dict[str, NDArray[Any]]:
        """Returns a copy of the games and their seatings as arrays, for a checkpoint. Only this release reads them."""
        histories = [self._histories.get(row, []) for row in self._all.tolist()]
        return {
            "positions": np.frombuffer(self.positions.to_bytes(), np.uint8),
            "seating": self.seating.copy(),
            "streams": self._streams.copy(),
            "actions": np.array([action for history in histories for action in history], np.int16),
            "action_counts": np.array([len(history) for history in histories], np.int32),
        }

    def load_state_dict(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Goes on from what `state_dict` gave. An `Agent` may remember its game, so that is played to it again.

        Raises:
            ValueError: The games are of another kind, number or release. Nothing has changed.
        """
        stored = self.positions.game.positions_from_bytes(arrays["positions"].tobytes())
        self.deal(self._all, stored.rng_keys, arrays["seating"], arrays["streams"])
        histories = np.split(arrays["actions"], np.cumsum(arrays["action_counts"])[:-1])
        for row, history in enumerate(histories):
            for action in history.tolist():
                index = self._agent_to_act(self._all[row : row + 1])[0]
                agent = None if index == CALLER else self.agents[index]
                if isinstance(agent, PerSeatAgent) and not agent.waits:
                    self.choose(row)  # deciding may change what it remembers
                self.step([row], [action])
        self.positions[:] = stored

    def _replace_agents(self, agents: Sequence[BatchAgent], wanted: Iterable[int]) -> Integers:
        """`agents` begins with today's. It keeps those that are wanted or seated, and gives each one's new index."""
        taken = self.seating != CALLER
        kept = sorted({*wanted, *np.unique(self.seating[taken]).tolist()})
        new_indices = np.searchsorted(kept, np.arange(len(agents)))
        self.seating[taken] = new_indices[self.seating[taken]]
        self.agents = [agents[index] for index in kept]
        return new_indices

    def _rows(self, given: Any) -> Integers:
        """A private array of row numbers that are in range, which compiled code can trust."""
        rows: Integers = self._all[np.asarray(given, np.int64).reshape(-1)]
        return rows

    def _some_agent_listens(self) -> bool:
        return any(isinstance(agent, PerSeatAgent) for agent in self.agents)

    def _listeners(self, row: int) -> list[tuple[int, PerSeatAgent]]:
        seated = [(seat, self.agents[index]) for seat, index in enumerate(self.seating[row]) if index != CALLER]
        return [(seat, agent) for seat, agent in seated if isinstance(agent, PerSeatAgent)]

    def _introduce(self, row: int) -> None:
        """Makes the agents of a new game, and tells them of its deal."""
        self._histories.pop(row, None)
        listeners = self._listeners(row)
        if not listeners:
            return
        self._histories[row] = []
        events: list[Event] = []
        state = self.positions.game.new_state(self.positions.state(row).seed, events)
        for seat, agent in listeners:
            agent._sit_down(state, row, seat, int(self._keys[row, seat]), self.seating[row].tolist())
        for seat, agent in listeners:
            agent._notice(state, row, seat, events)

    def _step(self, rows: Integers, actions: Integers) -> None:
        if not self._histories:
            self.positions._step(rows, actions)
            return
        self.positions._check_legal(rows, actions)
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            events: list[Event] = []
            state = self.positions._live_state(row)
            state.step(action, events)
            if row in self._histories:
                self._histories[row].append(action)
            for seat, agent in self._listeners(row):
                agent._notice(state, row, seat, events)

    def _agent_to_act(self, rows: Integers) -> Integers:
        headers = self.positions._headers
        return np.where(headers["over"][rows], CALLER, self.seating[rows, headers["player"][rows]])

    def _decision_keys(self, rows: Integers) -> Integers:
        headers = self.positions._headers
        return mix_each(self._keys[rows, headers["player"][rows]], headers["decisions"][rows])

    def _play_compiled(self, agent: CompiledAgent, index: int, rows: Integers) -> None:
        """Takes every decision of this agent until it is another's turn, with the keys of `_decision_keys`."""
        chooser = agent._chooser()
        arguments = chooser.settings, index, self.seating, self._keys
        self.positions._run_on(rows, choosers.play_seats, *arguments, units=chooser.choosing_units)

    def _ask_together(self, index: int, rows: Integers, on_choice: OnChoice | None) -> None:
        keys = self._decision_keys(rows)
        start = time.perf_counter()
        actions = ask(self.agents[index], self.positions, rows, keys)
        if on_choice is not None:
            on_choice(index, rows, actions, time.perf_counter() - start)
        self._step(rows, actions)

    def _ask_each(
        self,
        agent: PerSeatAgent,
        index: int,
        rows: Integers,
        waiting: dict[Future[Decision], int],
        on_choice: OnChoice | None,
    ) -> None:
        for row, key in zip(rows.tolist(), self._decision_keys(rows).tolist(), strict=True):
            start = time.perf_counter()
            answer = agent._begin(self.positions.state(row), row, key)
            if isinstance(answer, Future):
                waiting[answer] = row
            else:
                self._take(index, row, Decision(answer, time.perf_counter() - start), on_choice)

    def _take_answers(self, waiting: dict[Future[Decision], int], on_choice: OnChoice | None) -> Integers:
        """Waits for at least one answer, takes all that have come, and gives their rows."""
        rows = []
        for answer in wait(waiting, return_when=FIRST_COMPLETED).done:
            row = waiting.pop(answer)
            index = int(self._agent_to_act(self._all[row : row + 1])[0])
            agent = self.agents[index]
            assert isinstance(agent, PerSeatAgent)
            self._take(index, row, agent._finish(self.positions.state(row), answer), on_choice)
            rows.append(row)
        return np.array(rows, np.int64)

    def _take(self, index: int, row: int, decision: Decision, on_choice: OnChoice | None) -> None:
        rows = np.array([row], np.int64)
        actions = np.array([decision.action], np.int64)
        if on_choice is not None:
            on_choice(index, rows, actions, decision.seconds)
        self._step(rows, actions)
