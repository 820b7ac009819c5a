"""The disk cache of compiled units: one checksummed file for each version of a unit's sources.

Numba's own cache watches only the file of the entry point and ignores the bounds-check flag, so it
would silently run old rules.
"""

import contextlib
import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import llvmlite
import numba
from filelock import FileLock
from numba.misc.appdirs import user_cache_dir

from moondog.engine.files import write_atomically

VERSIONS_KEPT = 4  # of each unit: with and without bounds checks, for two installs
PATIENCE = 90  # seconds
_SILENT_SECONDS = 1
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("MOONDOG_CACHE_DIR") or user_cache_dir("moondog", appauthor=False))


def digest_sources(packages: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for package in packages:
        spec = importlib.util.find_spec(package)
        if spec is None or spec.origin is None:
            raise ImportError(f"cannot find the source of {package}")
        origin = Path(spec.origin)
        for path in sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def fetch(name: str, key: object, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, from the cache if it is there. Without a writable folder it just builds."""
    toolchain = (sys.version, numba.__version__, llvmlite.__version__)
    version = hashlib.sha256(repr((key, toolchain)).encode()).hexdigest()[:24]
    path = folder() / name / f"{version}.bin"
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
            write_atomically(path, hashlib.sha256(data).digest() + data)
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
    checksum, data = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    if hashlib.sha256(data).digest() != checksum:
        return None  # damaged machine code could crash the process
    with contextlib.suppress(OSError):
        path.touch()  # marks it as in use, for pruning
    return data


def _prune(unit_folder: Path) -> None:
    newest_first = sorted(unit_folder.glob("*.bin"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    for path in newest_first[VERSIONS_KEPT:]:
        path.unlink()
