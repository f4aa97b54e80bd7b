"""Arrays, mappings, data frames and paths, as named columns or as a file for the core."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._columns import cells, first_rows, is_numeric, library_of
from ._core import Error
from ._parquet import Parquet

# The options that name columns, and whether each takes several. Each but `columns` may be given a
# column's values instead.
DESIGN_OPTIONS = {
    name: "," in value for name, value, _ in _core.options("") if value.startswith(("COL", "ID"))
}


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def names_in(option: str, value: Any) -> list[str] | None:
    """The columns that a design option names, or None if it holds a column's values."""
    takes_several = DESIGN_OPTIONS[option]
    if value is None:
        return []
    if isinstance(value, str | int):
        return [name.strip() for name in str(value).split(",")] if takes_several else [str(value)]
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        are_names = len(value) == 1 or (takes_several and len(set(value)) == len(value))
        return list(value) if are_names else None
    return None


def design_of(options: Mapping[str, Any]) -> dict[str, list[str] | None]:
    return {name: names_in(name, options[name]) for name in options if name in DESIGN_OPTIONS}


class _Later:
    """A column that is fetched only if it is used."""

    def __init__(self, rows: int, fetch: Callable[[Any], Any], key: Any) -> None:
        self._rows, self.fetch = rows, partial(fetch, key)

    def __len__(self) -> int:
        return self._rows


def _fetched(column: Any) -> Any:
    return column.fetch() if type(column) is _Later else column


class Table:
    """The caller's data. A file is left for the core to read, unless its columns are asked for."""

    def __init__(self, data: Any, how_to_read: Mapping[str, Any] | None = None) -> None:
        self.file: _core.File | None = None
        self._columns: list[tuple[str, Any]] = []
        self._time = ""
        if is_path(data) and not _is_parquet(data):
            path = os.fsencode(os.path.expanduser(data))
            self.file = _core.File(path, **{k: str(v) for k, v in (how_to_read or {}).items()})
        elif how_to_read:
            raise Error(f"{next(iter(how_to_read))} applies only to text files and workbooks.")
        else:
            data = _opened(data)
            self._columns = _columns_of(data)
        self._data = data
        self.library = "pyarrow" if type(data) is Parquet else library_of(data)

    @property
    def data(self) -> Any:
        return self._data.whole if type(self._data) is Parquet else self._data

    @property
    def columns(self) -> list[tuple[str, Any]]:
        if self.file is not None and not self._columns:
            self._columns = list(self.file.read().items())
        self._columns = [(name, _fetched(column)) for name, column in self._columns]
        return self._columns

    def source(self) -> _core.File | list[tuple[str, int, Any, bool]]:
        if self.file is not None:
            return self.file
        return [
            (name, len(each), partial(self._cells, name, each), is_index)
            for is_index, columns in ((False, self._columns), (True, self._spare_index()))
            for name, each in columns
        ]

    def _cells(self, name: str, column: Any, as_labels: bool, glance: int | None = None) -> Any:
        if glance is None:
            return cells(name, _fetched(column), as_labels, name.casefold() == self._time)
        try:
            if type(self._data) is Parquet and type(column) is _Later:
                return cells(name, self._data.head(name, glance), as_labels)
            return cells(name, first_rows(_fetched(column), glance), as_labels)
        except Exception:  # a column that the call does not use may hold anything
            return None

    def _spare_index(self) -> list[tuple[str, Any]]:
        """The levels of a pandas index that are named or dated, and are not columns too."""
        index = getattr(self._data, "index", None) if self.library == "pandas" else None
        if index is None:
            return []
        levels = {}
        is_dated = index.dtype.kind == "M" or index.dtype.name.startswith("period")
        for place, name in enumerate(index.names):
            if name is not None or is_dated:
                levels["index" if name is None else str(name)] = _Later(
                    len(index), index.get_level_values, place if name is None else name
                )
        taken = {name for name, _ in self._columns} if levels else ()
        return [(name, level) for name, level in levels.items() if name not in taken]

    def add(self, name: str, values: Any, first: bool = False) -> str:
        """Adds a column, under a name that no other has."""
        taken = {known.casefold() for known, _ in self._columns or self.columns}
        while name.casefold() in taken:
            name += "_"
        self._columns.insert(0 if first else len(self._columns), (name, values))
        self.file = None
        return name

    def take_design(self, options: dict[str, Any]) -> None:
        """Makes a column of each design option that holds values, or names a pandas index."""
        for option, names in design_of(options).items():
            value = options[option]
            if names is None:
                options[option] = list(value) if option == "columns" else self.add(option, value)
            elif names and not DESIGN_OPTIONS[option]:
                options[option] = names[0]
            for name, level in self._spare_index() if names else ():
                if name in (names or ()):
                    self.add(name, level)
        self._time = (options.get("time") or "").casefold()

    def name_rows(self) -> None:
        """Puts a pandas index first, where a matrix names its features and a sheet its samples."""
        if self.library != "pandas":
            return
        index = self.data.index
        if index.name is not None or index.dtype.kind not in "iu":
            self.add(str(index.name or "name"), index, first=True)

    def free_columns(self, options: Mapping[str, Any]) -> list[tuple[str, Any]]:
        """Those that no design option names."""
        used = {name.casefold() for names in design_of(options).values() for name in names or ()}
        return [column for column in self.columns if column[0].casefold() not in used]

    def free_numbers(self, options: Mapping[str, Any]) -> list[str]:
        return [name for name, values in self.free_columns(options) if is_numeric(values)]


def _opened(data: Any) -> Any:
    """What has to be read or computed first, as something with columns."""
    if is_path(data):
        return Parquet(data)
    kind = type(data)
    if kind.__name__ == "LazyFrame":
        return data.collect()
    if hasattr(kind, "__arrow_c_stream__") and not (library_of(data) and hasattr(kind, "__len__")):
        import pyarrow as pa

        return pa.table(data)
    return data


def _columns_of(data: Any) -> list[tuple[str, Any]]:
    if type(data) is Parquet:
        return [(name, _Later(data.rows, data.column, name)) for name in data.names]
    library = library_of(data)
    if library == "pandas" and data.ndim == 2:
        if not data.columns.is_unique:
            return [(str(name), column) for name, column in data.items()]
        rows, fetch = len(data), data.__getitem__
        return [(str(name), _Later(rows, fetch, name)) for name in data.columns.tolist()]
    if library == "polars" and hasattr(data, "get_columns"):
        return [(column.name, column) for column in data.get_columns()]
    if library == "pyarrow" and hasattr(data, "columns"):
        return list(zip(data.schema.names, data.columns, strict=True))
    if library:
        name = getattr(data, "name", None)
        return [(name if name and isinstance(name, str) else "x", data)]
    if not isinstance(data, np.ndarray):
        if isinstance(data, Mapping):
            return [(str(name), _checked(name, column)) for name, column in data.items()]
        if not hasattr(data, "__len__") or isinstance(data, set | frozenset | bytes):
            raise TypeError(
                "The data must be a path, an array, a list, a mapping of columns or a data frame, "
                f"not {type(data).__name__}."
            )
        if isinstance(data, list | tuple) and not (data and np.ndim(data[0])):
            return [("x", data)]
        data = np.asarray(data)
    if data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if data.ndim == 1:
        return [("x", data)]
    if data.ndim != 2:
        raise Error(f"An array must have one or two dimensions, not {data.ndim}.")
    plain = np.asarray(data) if isinstance(data, np.matrix) else data
    return [(f"x{index}", column) for index, column in enumerate(plain.T)]


def _checked(name: object, column: Any) -> Any:
    if isinstance(column, str | Mapping | set) or not hasattr(column, "__len__"):
        raise TypeError(f"Column {name!r} must be an array or a list, not {type(column).__name__}.")
    return column


def _is_parquet(path: Any) -> bool:
    return os.fsdecode(path).rstrip("/").lower().endswith((".parquet", ".pq"))
