"""Sends a verb to the core: here, with a Dask client's help, or partition by partition."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from . import _core
from ._calls import Role, Verb, alone, is_dask, tables_of, watched
from ._functions import HasComponents, statistics_of
from ._record import Record


def run(verb: str, data: Sequence[Any], stat: Any, options: dict[str, Any]) -> Record:
    if verb == "jackknife" and options.get("client") is not None:
        raise _core.Error("client does not apply to jackknife, which draws no resamples.")
    if verb in ("ci", "compare") and any(map(is_dask, data)):
        from ._partitions import run_partitioned

        return watched(partial(run_partitioned, verb, data, stat, options), {})
    return on_client(partial(_run, verb, stat), data, options)


def on_client(verb: Verb, data: Sequence[Any], options: dict[str, Any]) -> Record:
    """Runs the verb, with the help of the client in `options` if there is one."""
    if any(map(is_dask, data)):
        raise _core.Error(
            "This verb needs all its rows in one place; ci and compare take a Dask DataFrame. Call "
            ".compute() on the columns or on a sample; client= then still shares the work."
        )
    client = options.pop("client", None)
    if client is None:
        return verb(data, options, alone)
    from ._cluster import lead

    return lead(verb, data, options, client)


def _run(verb: str, stat: Any, data: Sequence[Any], options: dict[str, Any], role: Role) -> Record:
    tables = tables_of(verb, data, options)
    statistics = statistics_of(stat, tables, options)
    sources = [table.source() for table in tables]

    def compute() -> _core.Record:
        while True:
            ready = [each if isinstance(each, str) else each.for_core() for each in statistics]
            try:
                return role(partial(_core.run, verb, sources, ready, options))
            except HasComponents:
                continue

    return watched(compute, options)
