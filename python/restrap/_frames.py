"""A record's results as a data frame."""

from __future__ import annotations

import importlib
from importlib.util import find_spec
from typing import Any

from ._core import Error

_LIBRARIES = ("pandas", "polars", "pyarrow")
# The lists that give a result several rows, with the column for each item's name.
_ROWS = {
    "intervals": "interval",
    "influence": "unit",
    "coverage": "method",
    "rejections": "rejection",
    "warned": "warning",
}


def frame_of(results: list[dict[str, Any]], library: str | None) -> Any:
    library = library or next((name for name in _LIBRARIES if find_spec(name)), None)
    if library is None:
        raise ImportError("to_frame() needs pandas, polars or pyarrow. to_dict() needs nothing.")
    if library not in _LIBRARIES:
        raise Error(f"library must be one of {', '.join(_LIBRARIES)}, not {library!r}.")
    rows = [row for result in results for row in _rows_of(result)]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [row.get(name) for row in rows] for name in names}
    module = importlib.import_module(library)
    return module.table(columns) if library == "pyarrow" else module.DataFrame(columns)


def _rows_of(result: dict[str, Any]) -> list[dict[str, Any]]:
    own = {name: value for name, value in result.items() if not isinstance(value, list | dict)}
    nested = {
        # A test's p, p_less, p_maxt and q_bh are known by those names.
        name if part == "test" and name.split("_")[0] in ("p", "q") else f"{part}_{name}": value
        for part, fields in result.items()
        if isinstance(fields, dict)
        for name, value in fields.items()
    }
    items = [
        {label if name == "name" else name: value for name, value in item.items()}
        for part, label in _ROWS.items()
        for item in result.get(part, ())
    ]
    return [own | item | nested for item in items or [{}]]
