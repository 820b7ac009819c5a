"""The spec `llm:MODEL`, for any server that the `openai` client can talk to."""

import functools
from typing import Any

from moondog.engine.game import Game
from moondog.extras import needs_extra
from moondog_agents.language.agent import TextAgent
from moondog_agents.language.prompts import Messages
from moondog_agents.language.replies import CUT_OFF

RETRIES = 8  # the client's own, since it knows which failures may pass, and how long a server asks it to wait
TIMEOUT = 3600  # for all of them together
_SHORTEST_KEY = 8  # a shorter one is a local server's placeholder, and could be any word of a reply


class ServerError(RuntimeError):
    pass


class Chat:
    """Each process makes its own client from its environment, so that no key is ever pickled."""

    def __init__(self, model: str) -> None:
        self._model = model

    def __reduce__(self) -> tuple[Any, ...]:
        return Chat, (self._model,)

    @functools.cached_property
    def client(self) -> Any:
        with needs_extra("llm", "an llm: agent"):
            import openai

        try:
            return openai.AsyncOpenAI(max_retries=RETRIES)
        except openai.OpenAIError:
            raise ValueError(
                "an llm: agent needs OPENAI_API_KEY; for a server without keys, any text will do"
            ) from None

    async def __call__(self, messages: Messages) -> str:
        try:
            answer = await self.client.chat.completions.create(model=self._model, messages=messages)
        except Exception as error:
            raise ServerError(self._without_key(f"{self.client.base_url.host}: {error}")) from None
        if not getattr(answer, "choices", None):
            raise ServerError(self._without_key(f"{self.client.base_url.host} sent no completion: {answer!r}")[:500])
        text, ending = answer.choices[0].message.content or "", answer.choices[0].finish_reason
        if isinstance(text, list):  # some servers send their reasoning and their text as parts
            text = "".join(part.get("text", "") for part in text)
        return self._without_key(text) + (CUT_OFF if ending == "length" else "")

    def _without_key(self, text: str) -> str:
        """Some servers repeat it."""
        key = self.client.api_key
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text


def llm(game: Game, argument: str) -> TextAgent:
    if not argument:
        raise ValueError("the agent llm needs the name of a model, as in llm:MODEL")
    _ = (chat := Chat(argument)).client  # refuses now what is missing
    return TextAgent(chat, retries=0, timeout=TIMEOUT)
