"""ci and compare on a Dask DataFrame, which is never collected."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from . import _core
from ._calls import is_dask
from ._cluster import check_cluster
from ._core import Error
from ._file_options import FILE_OPTIONS
from ._first_partition import FirstPartition
from ._native import formula_for
from ._partition_sums import merged_sums
from ._rank_bands import Column, Counted, counted_values
from ._survey import Partitions, Reader, Subject, Survey, joined, survey
from ._tables import DESIGN_OPTIONS, design_of

_READING = ("by", "strata", "cluster", "missing")
_MOST_GROUPS = 100


def run_partitioned(
    verb: str, frames: Sequence[Any], stat: Any, options: dict[str, Any]
) -> _core.Record:
    client = options.pop("client", None)
    check_cluster(client, options)
    _check_call(verb, frames, options)
    job = _core.Partitioned(verb, options)
    statistics = list(dict.fromkeys(_formulas(stat))) or ["mean"]
    needs = [job.needs(statistic) for statistic in statistics]
    reading = {name: options[name] for name in _READING if options.get(name) is not None}
    may_cluster = verb == "compare" and len(frames) == 1 and not any(each[1] for each in needs)
    first = FirstPartition(frames[0], statistics, reading, may_cluster)
    if first.names_units() and not (options.get("independent") or "cluster" in reading):
        if first.overview.units is not None:
            reading["cluster"] = options["cluster"] = first.overview.units
            job = _core.Partitioned(verb, options)
        first.report(job)
    design = [name for names in design_of(reading).values() for name in names or ()]
    pieces = [_narrowed(frame, [each[0] for each in needs], design) for frame in frames]
    sides = zip(["reference", "other"], pieces, strict=True) if len(frames) == 2 else ()
    read = Reader(statistics, reading, [name for name, some in sides for _ in some])
    partitions = Partitions([piece for some in pieces for piece in some], client)

    subjects: list[Subject] = []
    for place, found in partitions.map(survey, read).merge(joined).items():
        _warn_of(found, statistics[place], job)
        labels = list(found.groups)
        for groups in _results_of(verb, labels, first, job):
            surveyed = [found.groups[label] for label in groups]
            names = statistics[place], found.formula
            level = labels.index(groups[-1])
            subject = Subject(
                place, *names, level, groups, surveyed, "cluster" in reading, first.is_in_time_order
            )
            if verb == "compare" and not needs[place][2]:
                _standardise(subject, job)
            subjects.append(subject)
    _add_results(subjects, [each[1] for each in needs], partitions, read, job)
    return job.finish()


def _check_call(verb: str, frames: Sequence[Any], options: dict[str, Any]) -> None:
    if not all(is_dask(frame) and hasattr(frame, "map_partitions") for frame in frames):
        raise Error("Each table must be a Dask DataFrame or Series, or none of them a Dask object.")
    for name, columns in design_of(options).items():
        if columns is None:
            raise Error(f"With a Dask DataFrame, {name} takes names of columns, not their values.")
        if columns and not DESIGN_OPTIONS[name]:
            options[name] = columns[0]
    for name in (*FILE_OPTIONS, "samples", "progress"):
        value = options.pop(name, None)
        if value is not None and value is not False:
            raise Error(f"{name} does not apply to a Dask DataFrame.")
    if verb == "compare" and (len(frames) == 2) == (options.get("by") is not None):
        raise Error("compare takes either one Dask DataFrame and by, or two of them.")


def _formulas(stat: Any) -> Iterator[str]:
    if isinstance(stat, list | tuple):
        for each in stat:
            yield from _formulas(each)
    elif formula := stat if isinstance(stat, str) else formula_for(stat):
        yield formula
    elif stat is not None:
        raise Error(
            "A function needs all its rows in one place. Write the statistic as a formula, or call "
            ".compute() on the columns or on a sample; client= then still shares the work."
        )


def _narrowed(frame: Any, named: list[list[str] | None], design: list[str]) -> list[Any]:
    """The partitions, with only the columns in use. The core reports one that is not there."""
    if frame.ndim == 1:
        return list(frame.to_delayed())
    wanted = {name.casefold() for names in (*named, design) for name in names or ()}
    if None in named:
        numeric = [name for name, kind in frame.dtypes.items() if kind.kind in "biufm"]
        wanted |= {str(name).casefold() for name in numeric}
    used = [name for name in frame.columns if str(name).casefold() in wanted]
    is_whole = len(used) >= max(1, len(wanted))
    return list((frame[used] if is_whole else frame).to_delayed())


def _warn_of(found: Survey, statistic: str, job: _core.Partitioned) -> None:
    if not found.groups:
        raise Error(f"No row of the data has the values that {statistic} needs.")
    for message in found.unmatched:
        job.warn("unmatched", message)
    if dropped := found.rows - sum(group.rows for group in found.groups.values()):
        job.warn(
            "missing",
            f"{found.formula}: dropped {dropped:,} of {found.rows:,} rows for a missing value. "
            "That is fair only if values are missing by chance; missing='error' refuses such rows.",
        )


def _standardise(subject: Subject, job: _core.Partitioned) -> None:
    subject.standardise()
    if dropped := sum(group.rows for group in subject.surveyed) - sum(subject.rows):
        job.warn(
            "missing",
            f"{subject.formula}: left out {dropped:,} rows in strata that lack "
            f"{subject.groups[0]!r} or {subject.groups[1]!r}, since nothing there can be compared.",
        )


def _results_of(
    verb: str, labels: list[str | None], first: FirstPartition, job: _core.Partitioned
) -> list[list[str | None]]:
    if verb == "ci":
        return [[label] for label in labels]
    if not 2 <= len(labels) <= _MOST_GROUPS:
        raise Error(f"compare takes 2 to {_MOST_GROUPS} groups with data, not {len(labels)}.")
    reference = labels[job.reference([label or "" for label in labels], first.first_level())]
    return [[reference, label] for label in labels if label != reference]


def _add_results(
    subjects: list[Subject],
    quantiles: list[list[float]],
    partitions: Partitions,
    read: Reader,
    job: _core.Partitioned,
) -> None:
    ranked = {
        _column(subject, side): (group, quantiles[subject.place])
        for subject in subjects
        for side, group in enumerate(subject.surveyed)
        if quantiles[subject.place]
    }
    summed = {
        result: subject
        for result, subject in enumerate(subjects)
        if not quantiles[subject.place]
        and (subject.clustered or not all(group.ones for group in subject.surveyed))
    }
    bands = counted_values(partitions, read, ranked) if ranked else {}
    sums = merged_sums(partitions, read, summed, job) if summed else {}
    for result, subject in enumerate(subjects):
        if result in sums:
            job.add_sums(subject, sums[result].plan, sums[result].parts)
            continue
        sides = range(len(subject.groups))
        if quantiles[subject.place]:
            found = [[bands[_column(subject, i)][s] for s in subject.strata(i)] for i in sides]
        else:
            found = [_zeros_and_ones(subject, side) for side in sides]
        job.add_counted(subject, found)


def _column(subject: Subject, side: int) -> Column:
    weights = tuple((stratum, both[side]) for stratum, both in subject.weights.items())
    return subject.place, subject.groups[side], weights


def _zeros_and_ones(subject: Subject, side: int) -> list[Counted]:
    group, strata = subject.surveyed[side], []
    for stratum in subject.strata(side):
        ones = (group.ones or {})[stratum]
        counts = np.array([group.rows_in(stratum) - ones, ones], dtype=float)
        strata.append((np.array([0.0, 1.0])[counts > 0], counts[counts > 0]))
    return strata
