"""Copies of the example game, with changes."""

import importlib.util
import itertools
import sys

from tests.support.processes import ROOT

FOLDER = ROOT / "examples" / "pig"
SOURCE = (FOLDER / "moondog_pig.py").read_text("utf-8")
MARK = "  # here"

_numbers = itertools.count()


def source(*changes):
    """`changes` alternate between a piece of the source and what takes its place."""
    text = SOURCE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def write(folder, *changes):
    """The file, and where in it the line with MARK is."""
    path, text = folder / f"pig_{next(_numbers)}.py", source(*changes)
    path.write_text(text, "utf-8")
    marked = [number for number, line in enumerate(text.splitlines(), start=1) if line.endswith(MARK)]
    return path, f"{path}:{marked[0]}" if marked else None


def imported(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.PIG


def install(folder, *changes, entry="pig-v0 = moondog_pig:PIG"):
    """As pip would, for a process that has this folder on its path."""
    (folder / "moondog_pig.py").write_text(source(*changes), "utf-8")
    (about := folder / "moondog_pig-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: moondog-pig\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[moondog.games]\n{entry}\n")
