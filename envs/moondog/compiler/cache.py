"""The disk cache of compiled units: one checksummed file for each version of a unit."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock

VERSIONS_KEPT = 8  # of each unit: with and without checks, for a few installs and processors
PATIENCE = 90  # seconds
_SILENT_SECONDS = 1
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("MOONDOG_CACHE_DIR") or platformdirs.user_cache_dir("moondog", appauthor=False))


@functools.cache
def _toolchain() -> list[object]:
    """It names no build of Python or Numba, so that a cache can be carried to another machine.

    Fingerprints are taken of bytecode, whose meaning changes only with Python's magic number.
    """
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return [importlib.util.MAGIC_NUMBER, _hash(sources)]


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def require_folder() -> None:
    """Raises an OSError where `fetch` would quietly keep nothing."""
    folder().mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder())) from None


def announce(what: str) -> None:
    print(f"moondog: compiling {what}; later runs load it from the cache", file=sys.stderr)


def fetch(name: str, key: object, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, from the cache if it is there. Without a writable folder it just builds."""
    path = folder() / name / f"{_hash((key, _toolchain()))[:24]}.bin"
    if data := _read(path):
        return data
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, NotImplementedError):
            stack.enter_context(_lock(path.parent))
        # Whoever held the lock before us has probably built it.
        if data := _read(path):
            return data
        data = build()
        with contextlib.suppress(OSError):
            path.write_bytes(hashlib.sha256(data).digest() + data)  # who reads half of it will wait for the lock
            _prune(path.parent)
        return data


def _lock(unit_folder: Path) -> contextlib.AbstractContextManager[object]:
    """Raises a TimeoutError if the holder seems to be stuck, or stopped with Ctrl-Z."""
    unit_folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(unit_folder / "lock")
    with contextlib.suppress(TimeoutError):
        return lock.acquire(_SILENT_SECONDS)
    waiting = f"waiting up to {PATIENCE} s for another process, which is compiling {unit_folder.name}"
    print(f"moondog: {waiting}", file=sys.stderr)
    return lock.acquire(PATIENCE)


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum = stored[:_CHECKSUM_SIZE]
    data = stored[_CHECKSUM_SIZE:]
    if hashlib.sha256(data).digest() != checksum:
        return None  # damaged machine code could crash the process
    with contextlib.suppress(OSError):
        path.touch()  # marks it as in use, for pruning
    return data


def _prune(unit_folder: Path) -> None:
    newest_first = sorted(unit_folder.glob("*.bin"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    for path in newest_first[VERSIONS_KEPT:]:
        path.unlink()
