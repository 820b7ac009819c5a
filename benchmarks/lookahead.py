"""How much of its time the manual's one-ply search spends outside its network."""

import re
import time
from pathlib import Path
from typing import Any

import torch

import moondog_agents

PAGE = Path(__file__).parents[1] / "docs" / "positions.md"
GAMES = 400


def share_outside_the_network() -> float:
    """Of a whole match on one thread. It includes the example's own NumPy, so Moondog's share is less."""
    names: dict[str, Any] = {}
    torch.set_num_threads(1)
    exec(next(code for code in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.S) if "OnePly" in code), names)
    marks: list[float] = []
    names["value"].register_forward_pre_hook(lambda *_: marks.append(-time.perf_counter()))
    names["value"].register_forward_hook(lambda *_: marks.append(time.perf_counter()))
    start = time.perf_counter()
    moondog_agents.match(names["game"], [names["OnePly"], "random"], GAMES)
    return 1 - sum(marks) / (time.perf_counter() - start)
