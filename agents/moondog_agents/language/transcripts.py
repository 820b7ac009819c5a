"""All that was said in one seat of one game, as JSON Lines: a header, then a line for each decision."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moondog import storage
from moondog.storage import writing
from moondog_agents.language.prompts import Messages, news_of

KIND = "transcript"


@dataclass(frozen=True)
class Exchange:
    decision: int
    """How many the game had seen before it."""
    messages: Messages
    """Each question and its reply. The system message is in the header."""
    action: str
    fallback: bool
    failed_calls: int
    seconds: float


class Transcript:
    def __init__(self, path: Path, header: dict[str, Any]) -> None:
        """Goes on from whatever the file holds."""
        self._path = path
        self._earlier = dict[tuple[int, str], Exchange]()
        self._by_news = dict[tuple[int, str], Exchange]()  # another release may have other words for the choices
        path.parent.mkdir(exist_ok=True)
        with writing(path), path.open("a+b") as file:
            file.seek(0)
            *lines, unfinished = file.read().split(b"\n")
            file.truncate(file.tell() - len(unfinished))  # the process died while writing it
        if not lines:
            self._write(header)
            return
        try:
            found = json.loads(lines[0])
            for exchange in (Exchange(**json.loads(line)) for line in lines[1:]):
                self._earlier[exchange.decision, exchange.messages[0]["content"]] = exchange
        except (LookupError, RecursionError, TypeError, ValueError):
            raise ValueError(f"{path} is damaged; remove it, and its decisions will be asked again") from None
        storage.check_header(str(path), found, KIND)
        if found.get("library_version") != header["library_version"]:
            self._by_news = {
                (decision, news_of(question)): each for (decision, question), each in self._earlier.items()
            }
        if found.get("agent") != header["agent"]:
            raise ValueError(f"{path} is of the agent {found.get('agent')!r}, not of {header['agent']!r}")

    def recall(self, decision: int, question: str) -> Exchange | None:
        return self._earlier.get((decision, question)) or self._by_news.get((decision, news_of(question)))

    def add(self, exchange: Exchange) -> None:
        self._write(dataclasses.asdict(exchange))

    def _write(self, data: dict[str, Any]) -> None:
        with writing(self._path), self._path.open("a", encoding="utf-8", newline="") as file:
            file.write(json.dumps(data) + "\n")
