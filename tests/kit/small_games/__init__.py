"""Games with secrets, scores and partners, as a user would write them."""

import itertools
from pathlib import Path

from tests.support.processes import ROOT

LEDUC = ROOT / "examples" / "leduc" / "moondog_leduc.py"

_numbers = itertools.count()


def path(name, folder, *changes):
    """`changes` alternate between a piece of the source and what takes its place."""
    original = LEDUC if name == "leduc" else Path(__file__).with_name(f"{name}.py")
    text = original.read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    copy = folder / f"{name}_{next(_numbers)}.py"
    copy.write_text(text, "utf-8")
    return copy
