"""Safetensors files that say what they are for and notice damage. Opening one runs no code."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

import moondog
from moondog.checks import printable, show
from moondog.storage import headers
from moondog.storage.files import write_atomically

Tensors = dict[str, NDArray[Any]]


def save(path: Path, kind: str, game: moondog.Game, tensors: Tensors, details: Mapping[str, Any]) -> None:
    tensors = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
    metadata = {
        name: each if isinstance(each, str) else json.dumps(each) for name, each in headers.header(kind, game).items()
    }
    metadata |= {name: json.dumps(value) for name, value in details.items()}
    write_atomically(path, safetensors.numpy.save(tensors, {**metadata, "checksum": checksum(tensors, metadata)}))


def load(path: str | os.PathLike[str], kind: str, game: moondog.Game | None) -> tuple[Tensors, dict[str, str]]:
    """The tensors, and the metadata with each detail as JSON text."""
    name = printable(os.fspath(path))
    if not Path(path).is_file():
        raise ValueError(f"{name}: no such file")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = dict(file.metadata() or {})
            tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
    except (OSError, TypeError, safetensors.SafetensorError) as error:
        raise ValueError(f"{name} is damaged or is not a safetensors file ({error})") from None
    format = metadata.get("format", "")
    headers.check(name, metadata | {"format": int(format) if format.isdecimal() else format}, kind)
    found = f"{metadata.get('game')}-v{metadata.get('game_version')}"
    if game is not None and found != f"{game.name}-v{game.version}":
        raise ValueError(f"{name} is for {show(found)}, not for {game.name}-v{game.version}")
    if metadata.pop("checksum", None) != checksum(tensors, metadata):
        raise ValueError(f"{name} is damaged: its checksum does not match")
    return tensors, metadata


def checksum(tensors: Tensors, metadata: Mapping[str, str]) -> str:
    digest = hashlib.sha256(json.dumps(metadata, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype.name} {list(tensor.shape)}".encode() + tensor.tobytes())
    return digest.hexdigest()
