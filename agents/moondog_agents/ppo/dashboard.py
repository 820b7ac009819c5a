"""A run's TensorBoard log."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from moondog_agents.ppo.report import CurvePoint


class Dashboard:
    def __init__(self, writer: Any) -> None:
        self._writer = writer

    def show(self, steps: int, figures: Mapping[str, float]) -> None:
        for name, value in figures.items():
            self._writer.add_scalar(name, value, steps)

    def show_point(self, point: CurvePoint) -> None:
        for each in point.standings:
            figures = {f"wins/{each.opponent}": each.win_rate, f"score/{each.opponent}": each.mean_score}
            self.show(point.steps, figures)


@contextmanager
def open_dashboard(folder: Path, steps: int) -> Iterator[Dashboard]:
    """Whatever an interrupted run logged after `steps`, its last checkpoint, is hidden."""
    if any(folder.glob("events.*")):
        time.sleep(1)  # logs are read in the order of their names, which tell the time only to the second
    # TensorBoard takes the first such mark in a log for the run's start, so a new run needs one too.
    with SummaryWriter(str(folder), purge_step=steps + 1, flush_secs=10) as writer:
        yield Dashboard(writer)
