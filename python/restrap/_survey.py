"""Passes over a Dask DataFrame, and the first of them: what each partition holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Error
from ._tables import Table

Reals: TypeAlias = NDArray[np.float64]
Stratum: TypeAlias = tuple[str, ...]

_FAN_IN = 8
_RUN_ROWS = 4096


class Cell(NamedTuple):
    """A partition's complete rows of one group and stratum."""

    group: str | None
    stratum: Stratum
    columns: list[Reals]
    clusters: list[str]
    cluster_starts: NDArray[np.int64]


class Contents(NamedTuple):
    formula: str
    unmatched: list[str]
    cells: list[Cell]


@dataclass
class Reader:
    statistics: list[str]
    options: dict[str, Any]
    groups: list[str]  # for two frames, the name of the one that each partition belongs to

    def __call__(self, frame: Any, index: int) -> list[Contents]:
        """One entry for each statistic."""
        if not len(frame):
            return [Contents("", [], []) for _ in self.statistics]
        table, options = Table(frame), dict(self.options)
        table.take_design(options)
        try:
            found = _core.read_partition(table.source(), self.statistics, options)
        except Error as error:
            raise Error(f"In partition {index}: {error}") from None
        return [
            Contents(
                formula,
                unmatched,
                [Cell(self.groups[index] if self.groups else each[0], *each[1:]) for each in cells],
            )
            for formula, unmatched, cells in found
        ]


@dataclass
class Partitions:
    """Delayed partitions, and where they are computed. None is for Dask's default scheduler."""

    items: Sequence[Any]
    client: Any

    def map(self, work: Callable[..., Any], *shared: Any) -> Partitions:
        """Calls work(partition, index, *shared). What is shared is sent once."""
        from dask.delayed import delayed

        nodes = [delayed(_Shared(each), traverse=False) for each in (work, *shared)]
        apply = delayed(_apply, name=work.__name__.strip("_"), pure=False)
        tasks = [apply(item, index, *nodes) for index, item in enumerate(self.items)]
        return Partitions(tasks, self.client)

    def merge(self, join: Callable[[Any, Any], Any]) -> Any:
        """Joins neighbours in a fixed tree, so that the order of arrival does not matter."""
        from dask.delayed import delayed

        level, fold = list(self.items), delayed(reduce, pure=False)
        while len(level) > 1:
            level = [fold(join, level[at : at + _FAN_IN]) for at in range(0, len(level), _FAN_IN)]
        return self.client.compute(level[0]).result() if self.client else level[0].compute()

    def kept(self) -> Partitions:
        persist = import_module("dask").persist
        items = self.client.persist(list(self.items)) if self.client else persist(*self.items)
        return Partitions(items, self.client)


class _Shared:
    """Hides a value from Dask, which would look for tasks and keys inside it."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _apply(item: Any, index: int, work: _Shared, *shared: _Shared) -> Any:
    return work.value(item, index, *(each.value for each in shared))


def joined(one: dict[Any, Any], other: dict[Any, Any]) -> dict[Any, Any]:
    """Adds the entries that both have. Neither is changed, since Dask may need it again."""
    return one | {key: one[key] + value if key in one else value for key, value in other.items()}


@dataclass
class Group:
    sizes: dict[Stratum, list[tuple[int, int]]]  # (partition, rows)
    ones: dict[Stratum, int] | None  # if the only argument is always 0 or 1
    lowest: Reals
    highest: Reals
    run: list[Reals]  # some consecutive rows

    @classmethod
    def of(cls, cell: Cell, index: int) -> Group:
        first = cell.columns[0]
        lowest = np.array([column.min() for column in cell.columns])
        highest = np.array([column.max() for column in cell.columns])
        may_be_binary = len(cell.columns) == 1 and {lowest[0], highest[0]} <= {0, 1}
        is_binary = may_be_binary and np.all((first == 0) | (first == 1))
        return cls(
            {cell.stratum: [(index, len(first))]},
            {cell.stratum: int(first.sum())} if is_binary else None,
            lowest,
            highest,
            [column[:_RUN_ROWS].copy() for column in cell.columns],
        )

    def __add__(self, other: Group) -> Group:
        return Group(
            joined(self.sizes, other.sizes),
            joined(self.ones, other.ones) if self.ones and other.ones else None,
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
            max(self.run, other.run, key=lambda run: len(run[0])),
        )

    @property
    def rows(self) -> int:
        return sum(map(self.rows_in, self.sizes))

    def rows_in(self, stratum: Stratum) -> int:
        return sum(rows for _, rows in self.sizes.get(stratum, ()))

    def example(self) -> list[Reals]:
        """The extremes set each column's scale, and the other rows its centre."""
        ends = zip(self.run, self.lowest, self.highest, strict=True)
        return [np.append(column[:255], [low, high]) for column, low, high in ends]


@dataclass
class Survey:
    """What one statistic finds in some partitions. Groups are in order of appearance."""

    rows: int
    formula: str
    unmatched: list[str]
    groups: dict[str | None, Group] = field(default_factory=dict)

    def __add__(self, other: Survey) -> Survey:
        if not (self.rows and other.rows):
            return self if self.rows else other
        return Survey(
            self.rows + other.rows,
            self.formula,
            [message for message in self.unmatched if message in other.unmatched],
            joined(self.groups, other.groups),
        )


def survey(frame: Any, index: int, read: Reader) -> dict[int, Survey]:
    surveys = {}
    for statistic, (formula, unmatched, cells) in enumerate(read(frame, index)):
        found = surveys[statistic] = Survey(len(frame), formula, unmatched)
        for cell in cells:
            own = Group.of(cell, index)
            known = found.groups.get(cell.group)
            found.groups[cell.group] = known + own if known else own
    return surveys


@dataclass
class Subject:
    """One result: a statistic of one group, or its effect between two."""

    place: int  # of the statistic
    statistic: str
    formula: str
    level: int
    groups: list[str | None]
    surveyed: list[Group]
    clustered: bool
    is_in_time_order: Callable[[], bool]
    # For two groups, each stratum's weight in each, unless all are 1. One that lacks a group has 0.
    weights: dict[Stratum, tuple[float, float]] = field(default_factory=dict)

    def standardise(self) -> None:
        strata = list(dict.fromkeys(each for group in self.surveyed for each in group.sizes))
        reference, other = ([group.rows_in(each) for each in strata] for group in self.surveyed)
        if not any(map(min, reference, other)):
            raise Error("No stratum holds both groups, so nothing can be compared within strata.")
        self.weights = dict(zip(strata, _core.stratum_weights(reference, other), strict=False))

    def strata(self, side: int) -> list[Stratum]:
        """Those that count. Where both groups have the same ones, they are in the same order."""
        own = self.surveyed[side].sizes
        if self.weights:
            return [stratum for stratum, weights in self.weights.items() if weights[side] > 0]
        first = self.surveyed[0].sizes
        return list(first if first.keys() == own.keys() else own)

    @property
    def rows(self) -> list[int]:
        sides = enumerate(self.surveyed)
        return [sum(map(group.rows_in, self.strata(side))) for side, group in sides]

    @property
    def runs(self) -> list[list[Reals]]:
        return [] if self.clustered else [group.run for group in self.surveyed]


def changed_error() -> Error:
    return Error(
        "A partition held other rows when it was read again. Call .persist() on a Dask DataFrame "
        "that is random or whose files may change."
    )
