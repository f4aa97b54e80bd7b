"""Quantiles of a Dask DataFrame: fetch the values near them, and only count the rest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._survey import Group, Partitions, Reader, Reals, Stratum, changed_error, joined

# A statistic's place, a group, and the weights of its strata unless all are 1.
Column: TypeAlias = tuple[int, str | None, tuple[tuple[Stratum, float], ...]]
Sketch: TypeAlias = tuple[float, float, float, Reals]
Counted: TypeAlias = tuple[Reals, Reals]

# A resample's rank strays 8 deviations with a chance near 1e-15, and its standard error looks as
# far again. The margin covers the ends, where ranks are not normal.
_DEVIATIONS = 16
_MARGIN = 200
_MARKS = 256


@dataclass
class Band:
    """The values from `low` to `high` include those of the ranks from `first` to `last`."""

    first: float
    last: float
    low: float = -math.inf
    high: float = math.inf
    is_narrow: bool = False

    @classmethod
    def around(cls, probability: float, group: Group, weights: dict[Stratum, float]) -> Band:
        size = sum(weights.get(each, 1) * group.rows_in(each) for each in group.sizes)
        heaviest = max(weights.values(), default=1)
        spread = math.sqrt(heaviest * size * probability * (1 - probability))
        reach = _DEVIATIONS * spread + _MARGIN * heaviest
        return cls(probability * size - reach, probability * size + reach)

    def narrow(self, sketches: list[Sketch]) -> None:
        """Each sketch has the weight up to `low`, that of a row and of a step, and every step-th
        value inside."""
        before = sum(weight for weight, _, _, _ in sketches)
        doubt = sum(step - row for _, row, step, _ in sketches)
        marks = np.concatenate([values for *_, values in sketches])
        steps = np.concatenate([np.full(len(values), step) for *_, step, values in sketches])
        order = np.argsort(marks)
        marks, reached = marks[order], before + np.cumsum(steps[order])
        low = int(np.searchsorted(reached, self.first - doubt, side="right"))
        high = int(np.searchsorted(reached, self.last, side="right"))
        ends = (
            float(marks[low - 1]) if low > 0 else self.low,
            float(marks[high]) if high < len(marks) else self.high,
        )
        self.is_narrow = doubt <= self.last - self.first or ends == (self.low, self.high)
        self.low, self.high = ends


def counted_values(
    partitions: Partitions, read: Reader, wanted: dict[Column, tuple[Group, list[float]]]
) -> dict[Column, dict[Stratum, Counted]]:
    """For each stratum, values and counts that equal its rows at every rank that can matter."""
    bands = {
        column: [Band.around(each, group, dict(column[2])) for each in probabilities]
        for column, (group, probabilities) in wanted.items()
    }
    while not all(band.is_narrow for each in bands.values() for band in each):
        for (column, which), found in partitions.map(_sketch, read, bands).merge(joined).items():
            bands[column][which].narrow(found)
    pieces = partitions.map(_fetch, read, bands).merge(joined)
    counted: dict[Column, dict[Stratum, Counted]] = {column: {} for column in wanted}
    for column, (group, _) in wanted.items():
        for stratum in group.sizes:
            values, counts = np.hstack(pieces.get((column, stratum), [np.empty((2, 0))]))
            if counts.sum() != group.rows_in(stratum):
                raise changed_error()
            distinct, places = np.unique(values, return_inverse=True)
            counted[column][stratum] = distinct, np.bincount(places, counts).astype(float)
    return counted


def _sorted_cells(
    frame: Any, index: int, read: Reader, bands: dict[Column, list[Band]]
) -> Iterator[tuple[Column, Stratum, Reals]]:
    for statistic, contents in enumerate(read(frame, index)):
        for cell in contents.cells:
            for column in bands:
                if column[:2] == (statistic, cell.group):
                    yield column, cell.stratum, np.sort(cell.columns[0])


def _sketch(
    frame: Any, index: int, read: Reader, bands: dict[Column, list[Band]]
) -> dict[tuple[Column, int], list[Sketch]]:
    sketches: dict[tuple[Column, int], list[Sketch]] = {}
    for column, stratum, values in _sorted_cells(frame, index, read, bands):
        weight = dict(column[2]).get(stratum, 1)
        for which, band in enumerate(bands[column]):
            first = int(np.searchsorted(values, band.low, side="right"))
            inside = values[first : np.searchsorted(values, band.high)]
            step = max(1, len(inside) // _MARKS)
            sketch = first * weight, weight, step * weight, inside[step - 1 :: step].copy()
            sketches.setdefault((column, which), []).append(sketch)
    return sketches


def _fetch(
    frame: Any, index: int, read: Reader, bands: dict[Column, list[Band]]
) -> dict[tuple[Column, Stratum], list[Reals]]:
    """Each value that is kept also stands for those left out just below it, in the same gap."""
    pieces = {}
    for column, stratum, values in _sorted_cells(frame, index, read, bands):
        lasts = np.flatnonzero(np.append(values[:-1] != values[1:], True))
        distinct = values[lasts]
        keep = np.zeros(len(distinct), dtype=bool)
        keep[-1] = True
        for band in bands[column]:
            first = max(0, int(np.searchsorted(distinct, band.low)) - 1)
            keep[first : np.searchsorted(distinct, band.high, side="right") + 1] = True
        pieces[column, stratum] = [np.array([distinct[keep], np.diff(lasts[keep], prepend=-1)])]
    return pieces
