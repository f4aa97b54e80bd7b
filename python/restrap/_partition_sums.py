"""Formulas of sums on a Dask DataFrame: each partition draws its share and returns its sums."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._core import Error
from ._survey import Cell, Partitions, Reader, Reals, Stratum, Subject, changed_error, joined

# A stratum of one part of one result: (result, part, stratum).
Place: TypeAlias = tuple[int, int, int]
Sizes: TypeAlias = dict[Place, list[tuple[int, int]]]

_MOST_BYTES = 256e6
_LABELS = ["result", "cluster", "partition", "side", "stratum"]
_BOTH_SIDES = 3


class Recipes:
    """What a worker needs to know of the results."""

    def __init__(self, subjects: dict[int, Subject], verb: _core.Partitioned) -> None:
        self.seed, self.resamples = verb.seed, verb.resamples
        self.levels = {result: subject.level for result, subject in subjects.items()}
        self._plans = {
            result: (s.statistic, verb.effect, [g.example() for g in s.surveyed], s.clustered)
            for result, s in subjects.items()
        }
        self._uses: dict[tuple[int, str | None], list[tuple[int, int]]] = defaultdict(list)
        self._strata: dict[int, dict[Stratum, int]] = {}
        for result, subject in subjects.items():
            strata = dict.fromkeys(each for group in subject.surveyed for each in group.sizes)
            self._strata[result] = {stratum: number for number, stratum in enumerate(strata)}
            for side, group in enumerate(subject.groups):
                self._uses[subject.place, group].append((result, side))

    def plan(self, result: int) -> _core.PartitionPlan:
        return _core.PartitionPlan(*self._plans[result])

    def place(self, result: int, side: int, stratum: Stratum) -> Place:
        if stratum not in self._strata[result]:
            raise changed_error()
        return result, side, self._strata[result][stratum]

    def stratum(self, result: int, number: int) -> Stratum:
        return list(self._strata[result])[number]

    def cells(self, frame: Any, index: int, read: Reader) -> Iterator[tuple[Place, Cell]]:
        for statistic, contents in enumerate(read(frame, index)):
            for cell in contents.cells:
                for result, side in self._uses.get((statistic, cell.group), ()):
                    yield self.place(result, side, cell.stratum), cell


class Layout:
    """For each place, the partitions that have units there and the units before each."""

    def __init__(self, sizes: Sizes) -> None:
        self.holders = {place: np.array([p for p, _ in each]) for place, each in sizes.items()}
        self.starts = {
            place: np.cumsum([0, *(units for _, units in each)], dtype=np.int64)
            for place, each in sizes.items()
        }


@dataclass
class Merged:
    plan: _core.PartitionPlan
    parts: list[list[tuple[int, Reals, tuple[float, float]]]]  # each stratum's units, sums, weights


def merged_sums(
    partitions: Partitions, read: Reader, subjects: dict[int, Subject], verb: _core.Partitioned
) -> dict[int, Merged]:
    recipes = Recipes(subjects, verb)
    merged = {result: Merged(recipes.plan(result), []) for result in subjects}
    if any(subject.clustered for subject in subjects.values()):
        width = max(each.plan.leaves for each in merged.values())
        totals = _whole_clusters(partitions.map(_cluster_totals, read, recipes, width), width)
        kinds = totals.map(_kinds_of_cluster).merge(joined)
        joint = {result for result, sides in kinds if sides == _BOTH_SIDES}
        sizes = totals.map(_count_clusters, joint).merge(joined)
        sums = totals.map(_resample_clusters, joint, recipes, layout := Layout(sizes))
    else:
        sizes = {
            recipes.place(result, side, stratum): each
            for result, subject in subjects.items()
            for side, group in enumerate(subject.surveyed)
            for stratum, each in group.sizes.items()
        }
        sums = partitions.map(_resample_rows, read, recipes, layout := Layout(sizes))
    needed = 8 * recipes.resamples * sum(merged[place[0]].plan.features for place in sizes)
    if needed > _MOST_BYTES:
        raise Error(
            f"The sums of {len(sizes):,} groups and strata would take {needed / 1e6:,.0f} MB in "
            f"each task; the limit is {_MOST_BYTES / 1e6:.0f} MB. Use fewer, or fewer resamples."
        )
    found = sums.merge(joined)
    for place in sorted(sizes):
        result, part, number = place
        subject = subjects[result]
        stratum = recipes.stratum(result, number // 2 if subject.clustered else number)
        weights = subject.weights.get(stratum, (1.0, 1.0))
        if part == len(merged[result].parts):
            merged[result].parts.append([])
        if any(weights):
            merged[result].parts[part].append(
                (int(layout.starts[place][-1]), found[place], weights)
            )
    return merged


def _resample(
    units: dict[Place, list[Reals]], index: int, recipes: Recipes, layout: Layout
) -> dict[Place, Reals]:
    expected = {}
    for place, holders in layout.holders.items():
        at = int(np.searchsorted(holders, index))
        if at < len(holders) and holders[at] == index:
            expected[place] = at
    if expected.keys() != units.keys():
        raise changed_error()
    sums, plan = {}, cache(recipes.plan)
    for place, at in expected.items():
        (result, part, stratum), starts = place, layout.starts[place]
        if starts[at + 1] - starts[at] != len(units[place][0]):
            raise changed_error()
        branch = [recipes.levels[result], part, stratum]
        sums[place] = plan(result).resample(
            part, units[place], starts, at, recipes.seed, branch, recipes.resamples
        )
    return sums


def _resample_rows(
    frame: Any, index: int, read: Reader, recipes: Recipes, layout: Layout
) -> dict[Place, Reals]:
    rows = {place: cell.columns for place, cell in recipes.cells(frame, index, read)}
    return _resample(rows, index, recipes, layout)


def _totals_frame(labels: list[Any], totals: Reals) -> Any:
    import pandas as pd

    columns = dict(zip(_LABELS, labels, strict=True))
    frame = pd.DataFrame(columns | {f"total {i}": row for i, row in enumerate(totals)})
    frame["hash"] = pd.util.hash_array(frame["cluster"].to_numpy(dtype=object))
    return frame


def _no_totals(width: int) -> Any:
    return _totals_frame([0, np.array([""], dtype=object), 0, 0, 0], np.zeros((width, 1))).iloc[:0]


def _cluster_totals(frame: Any, index: int, read: Reader, recipes: Recipes, width: int) -> Any:
    import pandas as pd

    found, plan = [], cache(recipes.plan)
    for (result, side, stratum), cell in recipes.cells(frame, index, read):
        totals = plan(result).cluster_totals(cell.columns, side, cell.cluster_starts)
        labels = [result, np.array(cell.clusters, dtype=object), index, 1 << side, stratum]
        found.append(_totals_frame(labels, np.pad(totals, [(0, width - len(totals)), (0, 0)])))
    return pd.concat(found, ignore_index=True) if found else _no_totals(width)


def _whole_clusters(pieces: Partitions, width: int) -> Partitions:
    """Only totals move, and each cluster's meet in one partition."""
    import dask.dataframe as dd

    frame = dd.from_delayed(list(pieces.items), meta=_no_totals(width), verify_meta=False)
    together = frame.shuffle("hash", shuffle_method="tasks", ignore_index=True)
    return Partitions(together.to_delayed(), pieces.client).map(_add_pieces).kept()


def _add_pieces(frame: Any, _: int) -> dict[Place, Reals]:
    """The totals of clusters, by result, the sides that they have rows in, and stratum."""
    frame = frame.sort_values(_LABELS)
    is_first = ~frame.duplicated(["result", "cluster"]).to_numpy()
    firsts = np.flatnonzero(is_first)
    strata = frame["stratum"].to_numpy()
    if len(split := np.flatnonzero(~is_first[1:] & (strata[1:] != strata[:-1]))):
        raise Error(
            f"Cluster {frame['cluster'].iloc[split[0]]!r} has rows in two strata, but a cluster "
            "must lie in one. If these are different clusters, give them different labels."
        )
    totals = np.add.reduceat(frame.filter(like="total").to_numpy(), firsts)
    sides = np.bitwise_or.reduceat(frame["side"].to_numpy(), firsts)
    kinds = frame.iloc[firsts].assign(side=sides).groupby(["result", "side", "stratum"]).indices
    return {(int(a), int(b), int(c)): totals[rows].T for (a, b, c), rows in kinds.items()}


def _kinds_of_cluster(totals: dict[Place, Reals], _: int) -> dict[tuple[int, int], int]:
    return {(result, sides): 1 for result, sides, _ in totals}


def _clusters_by_place(totals: dict[Place, Reals], joint: set[int]) -> dict[Place, Reals]:
    """Groups that share no cluster are resampled apart, as if they were strata."""
    pieces = defaultdict(list)
    for result, sides, stratum in sorted(totals):
        apart = 0 if result in joint else sides - 1
        pieces[result, 0, 2 * stratum + apart].append(totals[result, sides, stratum])
    return {place: np.ascontiguousarray(np.hstack(each)) for place, each in pieces.items()}


def _count_clusters(totals: dict[Place, Reals], index: int, joint: set[int]) -> Sizes:
    clusters = _clusters_by_place(totals, joint)
    return {place: [(index, each.shape[1])] for place, each in clusters.items()}


def _resample_clusters(
    totals: dict[Place, Reals], index: int, joint: set[int], recipes: Recipes, layout: Layout
) -> dict[Place, Reals]:
    clusters = {place: list(each) for place, each in _clusters_by_place(totals, joint).items()}
    return _resample(clusters, index, recipes, layout)
