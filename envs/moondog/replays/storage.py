"""The file of a replay: JSON with a checksum of its data, which line endings and spacing leave alone."""

import dataclasses
import hashlib
import json
import os
import types
import typing
from pathlib import Path
from typing import Any, TypeVar

from moondog import checks
from moondog.engine.events import Event
from moondog.storage import headers
from moondog.storage.files import read_text, write_atomically

T = TypeVar("T")

KIND = "replay"
MAX_MEGABYTES = 50  # several times the longest game
_USUAL = {"undone": [], "payoff": "win", "weights": []}  # a file leaves these out


def write(path: str | os.PathLike[str], replay: Any) -> None:
    """A table saves after every move, so each step is turned into text only once."""
    head = {"format": headers.format_of(KIND), "kind": KIND, **_plain(dataclasses.replace(replay, steps=[], undone=[]))}
    head["undone"] = replay.undone
    head = {key: value for key, value in head.items() if (key, value) not in _USUAL.items()}
    steps = list(map(_texts, replay.steps))
    stored = {key: json.dumps(head[key]) for key in head} | {"steps": f"[{', '.join(each[0] for each in steps)}]"}
    hashed = {key: _canonical(head[key]) for key in sorted(head)} | {
        "steps": f"[{', '.join(each[1] for each in steps)}]"
    }
    stored["checksum"] = json.dumps(hashlib.sha256(_joined(hashed).encode()).hexdigest())
    write_atomically(Path(path), f"{_joined(stored)}\n".encode())


def _texts(step: Any) -> Any:
    """As it is stored, and as it is hashed."""
    if "_texts" not in vars(step):
        vars(step)["_texts"] = json.dumps(plain := _plain(step)), _canonical(plain)
    return vars(step)["_texts"]


def _joined(parts: dict[str, str]) -> str:
    return "{" + ", ".join(f"{json.dumps(key)}: {text}" for key, text in parts.items()) + "}"


def read(path: str | os.PathLike[str], kind: type[T]) -> T:
    shown = checks.printable(os.fspath(path))
    text = read_text(path, MAX_MEGABYTES)
    try:
        data = json.loads(text)
    except (RecursionError, ValueError) as error:
        problem = f"is cut off or damaged: {error}" if text.lstrip().startswith("{") else "is not a replay, nor JSON"
        raise ValueError(f"{shown} {problem}") from None
    headers.check_header(shown, data, KIND)
    try:
        if data.pop("checksum", None) != checksum(data):
            raise ValueError("its checksum does not match")
        replay: T = _built(kind, _USUAL | data, "the replay")
    except (RecursionError, ValueError) as error:
        raise ValueError(f"{shown} has been edited or damaged: {error}") from None
    return replay


def checksum(data: dict[str, Any]) -> str:
    return hashlib.sha256(_canonical(data).encode()).hexdigest()


def _canonical(data: Any) -> str:
    # Many JSON tools write 1.0 as 1.
    plain = json.loads(json.dumps(data), parse_float=lambda text: int(x) if (x := float(text)).is_integer() else x)
    return json.dumps(plain, sort_keys=True)


def _key(field: str) -> str:
    return "text" if field == "_sentence" else field


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {_key(field.name): _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return [_plain(each) for each in value] if isinstance(value, list) else value


_FIELDS: dict[type, dict[str, Any]] = {Event: {**typing.get_type_hints(Event), "values": dict}}


def _built(kind: Any, value: Any, where: str) -> Any:
    """Checks JSON data against an annotation: a checksum shows accidents, but anyone can make one."""
    if typing.get_origin(kind) is list and type(value) is list:
        return [_built(typing.get_args(kind)[0], each, where) for each in value]
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and type(value) is dict:
        fields = _FIELDS.get(kind) or _FIELDS.setdefault(kind, typing.get_type_hints(kind))
        return kind(*(_built(each, value.get(_key(name), ...), _key(name)) for name, each in fields.items()))
    if kind is float and type(value) in (int, float) and abs(value) <= 2**31:  # a score has 32 bits
        return float(value)
    allowed = typing.get_args(kind) if isinstance(kind, types.UnionType) else [typing.get_origin(kind) or kind]
    if kind is not float and type(value) in allowed:
        return value
    raise ValueError(f"{where} is missing" if value is ... else f"{where} cannot be {checks.show(value)}")
