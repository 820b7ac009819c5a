"""Finds the author's line for a mistake in a declaration, such as a record's field or a family of actions."""

import dataclasses
import enum
import itertools
import linecache
import os
import re
import traceback

_NOT_THEIRS = (
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    enum.__file__,
    dataclasses.__file__,
    "<string>",  # the __init__ of a dataclass
)


def at_their_line(problem: str, pattern: str = "") -> str:
    """Puts a file and line before the problem. It is called while the author's statement runs.

    The line is the first one of that statement which matches `pattern`, or else its first.
    """
    theirs = [frame for frame in traceback.extract_stack() if not frame.filename.startswith(_NOT_THEIRS)]
    if not theirs or theirs[-1].lineno is None:
        return problem
    filename = theirs[-1].filename
    first = theirs[-1].lineno
    last = theirs[-1].end_lineno
    lines = itertools.islice(enumerate(linecache.getlines(filename), start=1), first - 1, last)
    line = next((number for number, text in lines if re.search(pattern, text)), first)
    return f"{filename}:{line}: {problem}"
