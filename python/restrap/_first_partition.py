"""What the first partition of a Dask DataFrame, with all its columns, says of the whole."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

from . import _core
from ._tables import Table

_ENOUGH_ROWS = 1000


class Overview(NamedTuple):
    is_in_time_order: bool
    first_level: str | None
    units: str | None  # a column to take as clusters
    notes: list[str]
    warnings: list[tuple[str, str]]


class FirstPartition:
    """It is computed only if an answer depends on it."""

    def __init__(
        self, frame: Any, statistics: list[str], options: dict[str, Any], may_cluster: bool
    ) -> None:
        self._frame, self._statistics, self._may_cluster = frame, statistics, may_cluster
        self._options = dict(options)

    @cached_property
    def overview(self) -> Overview:
        for count in (1, 4, 16):  # a filter can leave the first ones all but empty
            rows = self._frame.partitions[:count].compute()
            if len(rows) >= _ENOUGH_ROWS or count >= self._frame.npartitions:
                break
        if not len(rows):
            return Overview(False, None, None, [], [])
        table, options = Table(rows), dict(self._options)
        table.take_design(options)
        source = table.source()
        try:
            return Overview(*_core.look_over(source, self._statistics, options, self._may_cluster))
        except _core.Error:  # the pass over all the partitions reports it, and says where
            return Overview(False, None, None, [], [])

    def names_units(self) -> bool:
        return any(_core.names_unit(str(name)) for name in getattr(self._frame, "columns", ()))

    def is_in_time_order(self) -> bool:
        return self.overview.is_in_time_order

    def first_level(self) -> str | None:
        by = self._options.get("by")
        is_category = by in getattr(self._frame, "columns", ()) and hasattr(self._frame[by], "cat")
        return self.overview.first_level if is_category else None

    def report(self, job: _core.Partitioned) -> None:
        for note in self.overview.notes:
            job.note(note)
        for code, message in self.overview.warnings:
            job.warn(code, message)
