"""`TextAgent`: a function from messages to a reply, as an agent."""

import asyncio
import copy
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

from moondog import checks
from moondog.compiler import mix
from moondog.engine.chance import Purpose
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.rows import Rows
from moondog.seats.agent import AgentError
from moondog.seats.waiting import Decision, WaitingActor
from moondog.storage import headers
from moondog_agents import folders
from moondog_agents.language import calls, prompts, transcripts
from moondog_agents.language.prompts import Messages
from moondog_agents.language.replies import read_choice
from moondog_agents.language.transcripts import Exchange, Transcript

FIRST_PAUSE = 0.1  # seconds after a failed call; it doubles with each
LONGEST_PAUSE = 30


@dataclass(frozen=True, eq=False)
class TextAgent:
    """It plays any game, and is accepted wherever an agent is."""

    reply: Callable[[Messages], str | Awaitable[str]]
    """Takes a list of `{"role", "content"}` messages."""
    _: KW_ONLY
    name: str = ""
    """In results and transcripts, if not the function's."""
    asks: int = 3
    """How many replies a decision may take. If none names a choice, one is drawn at random: a fallback."""
    retries: int = 7
    """Of a call that raises or times out. After that many in a row, play stops."""
    timeout: int = 600
    """Seconds for one call."""
    at_once: int = 64
    """The most calls in progress."""

    def __post_init__(self) -> None:
        if not callable(self.reply):
            raise ValueError(f"reply must be a function from messages to text, not {checks.show(self.reply)}")
        checks.integer("asks", self.asks, 1, 100)
        checks.integer("retries", self.retries, 0, 100)
        checks.integer("timeout", self.timeout, 1, 86_400)
        checks.integer("at_once", self.at_once, 1, 1000)

    def _for(self, game: Game) -> "TextActor":
        return TextActor(game, self)


@dataclass
class _Seat:
    transcript: Transcript | None = None
    news: list[str] = field(default_factory=list)


class TextActor(WaitingActor):
    def __init__(self, game: Game, agent: TextAgent) -> None:
        super().__init__(game)
        self.agent, self.games_at_once = agent, agent.at_once
        self.name = agent.name or str(getattr(agent.reply, "__name__", type(agent.reply).__name__))
        self._seats: dict[tuple[int, int], _Seat] = {}  # by row and seat

    def fresh(self) -> Self:
        twin = super().fresh()
        twin._seats, twin.fallbacks = {}, 0
        return twin

    def sit_down(self, games: Rows, row: int, seat: int, seed: int, seating: Sequence[int]) -> None:
        self._seats[row, seat], game = (place := _Seat()), games.state(row)._own_game
        if self.folder is not None:
            about = {"seed": int(games.seed[row]), "seating": seating, "seat": seat}
            name = f"{about['seed']}-{'-'.join(map(str, seating))}-seat{seat}.jsonl"
            header = (
                headers.header(transcripts.KIND, game) | about | {"agent": self.name, "system": prompts.briefing(game)}
            )
            place.transcript = Transcript(self.folder / folders.TRANSCRIPTS / name, header)

    def notice(self, games: Rows, row: int, seat: int, events: list[Event]) -> None:
        self._seats[row, seat].news += filter(None, (event.text(seat) for event in events))

    def begin(self, games: Rows, row: int, luck: int) -> Future[Decision]:
        seat, decision, where = int(games.player[row]), int(games.decisions[row]), self._where(games, row)
        state, place = games.state(row).determinize(seat, luck), self._seats.get((row, seat), _Seat())
        actions = state.legal_actions()
        names, choices = [self.game.action_names[each] for each in actions], list(map(state.describe, actions))
        question, place.news = prompts.question(state, seat, place.news, choices), []
        briefing, labels = prompts.briefing(state._own_game), list(zip(names, choices, strict=True))

        async def decide() -> Decision:
            if not (exchange := place.transcript and place.transcript.recall(decision, question)):
                async with calls.limit(self.agent, self.agent.at_once):
                    start, messages = time.perf_counter(), [{"role": "user", "content": question}]
                    choice, failed = await self._converse(briefing, messages, labels, where)
                name = names[mix(luck, Purpose.AGENT) % len(names) if choice is None else choice]
                exchange = Exchange(decision, messages, name, choice is None, failed, time.perf_counter() - start)
                if place.transcript:
                    place.transcript.add(exchange)
            elif exchange.action not in names:
                raise ValueError(f"{where}: its transcript has {checks.show(exchange.action)}, which is not legal")
            self.fallbacks += exchange.fallback
            return Decision(actions[names.index(exchange.action)], exchange.seconds)

        return calls.begin(decide())

    async def _converse(
        self, briefing: str, messages: Messages, labels: list[tuple[str, str]], where: str
    ) -> tuple[int | None, int]:
        """Adds to the messages. Gives the choice, if a reply named one, and how many calls failed."""
        failures = 0
        for ask in range(self.agent.asks):
            if ask:
                messages.append({"role": "user", "content": prompts.correction(len(labels))})
            reply, failed = await self._ask([{"role": "system", "content": briefing}, *messages], where)
            messages.append({"role": "assistant", "content": reply})
            failures += failed
            if (choice := read_choice(reply, labels)) is not None:
                return choice, failures
        return None, failures

    async def _ask(self, messages: Messages, where: str) -> tuple[str, int]:
        """A server that is down stops play: falling back would pass random play off as the model's."""
        agent, failed = self.agent, 0
        while True:
            try:
                reply = await asyncio.wait_for(calls.call(agent.reply, copy.deepcopy(messages)), agent.timeout)
                break
            except Exception as error:
                if failed == agent.retries:
                    why = str(error) or f"no reply in {agent.timeout} s" * isinstance(error, TimeoutError)
                    times = f", after {failed} retries" * (failed > 0)
                    raise AgentError(f"{where}, raised {type(error).__name__}: {why}{times}") from error
                await asyncio.sleep(min(FIRST_PAUSE * 2**failed, LONGEST_PAUSE))
                failed += 1
        if not isinstance(reply, str | None):
            raise AgentError(f"{where}, replied with {checks.show(reply)}, which is not a string")
        return reply or "", failed
