"""One call into the core: its tables, its progress and its warnings."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _core
from ._alignment import by_sample
from ._file_options import FILE_OPTIONS
from ._progress import clear, shown_by
from ._record import Record, RestrapWarning
from ._tables import Table, design_of

Attempt = Callable[[], _core.Record]
# Makes one call into the core: alone, or as a cluster's leader or follower.
Role = Callable[[Attempt], _core.Record]
Verb = Callable[[Sequence[Any], dict[str, Any], Role], Record]

_PACKAGE = os.path.dirname(__file__) + os.sep


def tables_of(
    verb: str, data: Sequence[Any], options: dict[str, Any], index: Any = None
) -> list[Table]:
    """Opens the data. Afterwards `options` holds only what the core takes."""
    given = {name: options.pop(name) for name in FILE_OPTIONS if name in options}
    how_to_read = {name: value for name, value in given.items() if value is not None}
    if how_to_read and not data:
        raise _core.Error(f"{next(iter(how_to_read))} does not apply: there is no file.")
    na = _codes_in(how_to_read.pop("na", ()))
    # With nothing else to tie their rows together, `columns` are separate samples.
    share_rows = [name for name, names in design_of(options).items() if names != []] != ["columns"]
    tables = [Table(each, how_to_read, na=na, index=index, share_rows=share_rows) for each in data]
    if options.get("samples") is not None or verb == "features":
        _take_sheet(tables, options, how_to_read.get("encoding"), na)
    elif len(tables) == 1:
        tables[0].take_design(options)
    elif None in design_of(options).values():
        raise _core.Error("Here the design's options take names of columns, not their values.")
    return tables


def _codes_in(na: Any) -> list[str]:
    if isinstance(na, str):
        return na.split(",")
    return [str(code) for code in (na if isinstance(na, Iterable) else [na])]


def _take_sheet(
    tables: list[Table], options: dict[str, Any], encoding: str | None, na: list[str]
) -> None:
    samples = options.get("samples")
    if samples is None:
        # Labels that are given as values make a sheet of their own.
        if None not in design_of(options).values():
            return
        samples = {"sample": tables[0].free_numbers({})}
        for name in design_of(options):
            options[name] = by_sample(name, options[name], samples["sample"], tables[0].has_names)
    is_text = isinstance(samples, str | os.PathLike) and encoding
    sheet = Table(samples, {"encoding": encoding} if is_text else None, na=na)
    sheet.take_design(options)
    for table in (*tables, sheet):
        table.name_rows()
    options["samples"] = sheet.source()


def is_dask(data: object) -> bool:
    return hasattr(type(data), "__dask_graph__")


def alone(attempt: Attempt) -> _core.Record:
    return attempt()


def watched(compute: Callable[[], _core.Record], options: dict[str, Any]) -> Record:
    """Computes with a progress bar, and issues the record's warnings."""
    show = options["progress"] = shown_by(options.get("progress"))
    try:
        native = compute()
    finally:
        clear(show)
    for code, message in native.warnings():
        text = f"{code}: {message}"
        warnings.warn(text, RestrapWarning, stacklevel=_depth_of_caller())
    return Record(native)


def _depth_of_caller() -> int:
    depth, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        depth, frame = depth + 1, frame.f_back
    return depth
