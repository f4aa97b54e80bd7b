"""A Parquet file or folder, of which a call reads only the columns that it uses."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

_MOST_SINGLE_READS = 8


class Parquet:
    def __init__(self, path: Any) -> None:
        try:
            from pyarrow import dataset
        except ImportError as error:
            raise ImportError("Reading Parquet needs pyarrow: pip install pyarrow") from error
        # An absolute path is never taken for the address of a remote store.
        self._dataset = dataset.dataset(
            os.path.abspath(os.path.expanduser(os.fsdecode(path))),
            partitioning=dataset.HivePartitioning.discover(infer_dictionary=True),
        )
        self._reads = 0
        self.names = [n for n in self._dataset.schema.names if not n.startswith("__index_level_")]
        self.rows = self._dataset.count_rows()

    @cached_property
    def whole(self) -> Any:
        return self._dataset.to_table(self.names)

    def column(self, name: str) -> Any:
        """A call that wants many is likely to want all, and one read of those is far quicker."""
        self._reads += 1
        is_few = self._reads <= _MOST_SINGLE_READS
        return (self._dataset.to_table([name]) if is_few else self.whole)[name]

    def head(self, name: str, rows: int) -> Any:
        return self._dataset.head(rows, [name])[name]
