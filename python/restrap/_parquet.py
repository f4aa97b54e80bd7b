"""A Parquet file or folder, of which a call reads only the columns that it uses."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ._core import Error

_MOST_SINGLE_READS = 8


class Parquet:
    def __init__(self, path: Any) -> None:
        try:
            from pyarrow import dataset
        except ImportError as error:
            raise ImportError("Reading Parquet needs pyarrow: pip install pyarrow") from error
        # An absolute path is never taken for the address of a remote store.
        self._path = os.path.abspath(os.path.expanduser(os.fsdecode(path)))
        with self._naming_faults():
            keys = dataset.HivePartitioning.discover(infer_dictionary=True)
            self._dataset = dataset.dataset(self._path, partitioning=keys)
            self.rows = self._dataset.count_rows()
        self._reads = 0
        self.names = [n for n in self._dataset.schema.names if not n.startswith("__index_level_")]

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise Error(f"Cannot open {self._path}: No such file or directory.") from None
        except (OSError, ValueError, TypeError, NotImplementedError) as error:
            raise Error(f"Cannot read {self._path} as Parquet: {error}") from error

    def _read(self, names: list[str]) -> Any:
        with self._naming_faults():
            return self._dataset.to_table(names)

    @cached_property
    def whole(self) -> Any:
        return self._read(self.names)

    def column(self, name: str) -> Any:
        """A call that wants many is likely to want all, and one read of those is far quicker."""
        self._reads += 1
        is_few = self._reads <= _MOST_SINGLE_READS
        return (self._read([name]) if is_few else self.whole)[name]

    def head(self, name: str, rows: int) -> Any:
        return self._dataset.head(rows, [name])[name]
