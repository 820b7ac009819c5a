"""Running code in a new interpreter."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]


def start(*arguments, cwd=ROOT, **environment):
    environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, *arguments], cwd=cwd, env=environment, stdout=pipe, stderr=pipe, text=True)


def finish(process):
    """What a process that must succeed wrote to stdout and to stderr."""
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == 0, err
    return out.strip(), err


def run(code, **environment):
    return finish(start("-c", textwrap.dedent(code), **environment))
