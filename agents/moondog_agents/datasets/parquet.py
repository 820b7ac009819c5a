"""A dataset's file: Parquet, with whole games in each row group."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from moondog import BatchAgent, Game
from moondog_agents.datasets.decisions import Columns, columns_of
from moondog_agents.evaluation.arena.deals import GameRecord

GROUP_ROWS = 8192  # and the rest of the last game
METADATA_KEY = "moondog"


class DecisionWriter:
    """Streams games into an open file. Leaving its context writes the last row group."""

    def __init__(self, file: BinaryIO, game: Game, agents: Sequence[BatchAgent], header: Mapping[str, Any]) -> None:
        self._file = file
        self._game = game
        self._agents = [agent.fresh() for agent in agents]
        self._metadata = {METADATA_KEY: json.dumps(header)}
        self._writer: Any = None
        self._waiting: list[Columns] = []
        self._games = 0
        self._written = 0
        self.decisions = 0

    def add(self, played: GameRecord) -> None:
        self._waiting.append(columns_of(self._game, self._agents, self._games, played))
        self._games += 1
        self.decisions += len(played.actions)
        if self.decisions - self._written >= GROUP_ROWS:
            self._write_group()

    def _write_group(self) -> None:
        columns = {name: _arrow(np.concatenate([game[name] for game in self._waiting])) for name in self._waiting[0]}
        table = pa.table(columns, metadata=self._metadata)
        self._writer = self._writer or pq.ParquetWriter(self._file, table.schema, compression="zstd")
        self._writer.write_table(table, row_group_size=len(table))
        self._waiting = []
        self._written = self.decisions

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None and self._waiting:
            self._write_group()
        if self._writer is not None:
            self._writer.close()


def _arrow(values: NDArray[Any]) -> Any:
    return pa.array(values) if values.ndim == 1 else pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
