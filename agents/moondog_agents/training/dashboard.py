"""A run's TensorBoard log. Torch's writer works in a thread, where a full disk would end in a traceback."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto import event_pb2
from tensorboard.summary.writer.record_writer import RecordWriter

from moondog.storage import writing


class Dashboard:
    def __init__(self, folder: Path, steps: int) -> None:
        """Whatever an interrupted run logged after `steps`, its last checkpoint, is hidden."""
        folder.mkdir(exist_ok=True)
        self._path = folder / f"events.out.tfevents.{time.time():.6f}"  # logs are read in the order of their names
        self._write(file_version="brain.Event:2")
        # TensorBoard takes the first such mark in a log for the run's start, so a new run needs one too.
        self._write(step=steps + 1, session_log={"status": "START"})

    def show(self, steps: int, figures: Mapping[str, float]) -> None:
        values = [{"tag": name, "simple_value": value} for name, value in figures.items()]
        self._write(step=steps, summary={"value": values})

    def _write(self, **fields: Any) -> None:
        with writing(self._path), self._path.open("ab") as file:
            RecordWriter(file).write(event_pb2.Event(wall_time=time.time(), **fields).SerializeToString())
