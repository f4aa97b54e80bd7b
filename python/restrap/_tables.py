"""Arrays, mappings, data frames and paths, as named columns or as a file for the core."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._alignment import aligned, index_of
from ._columns import Unreadable, cells, first_rows, is_numeric, library_of, one_column
from ._core import Error
from ._parquet import Parquet

# The options that name columns, and whether each takes several. Each but `columns` may be given a
# column's values instead.
DESIGN_OPTIONS = {
    name: "," in value for name, value, _ in _core.options("") if value.startswith(("COL", "ID"))
}
# The classes of each library that hold data, as its groupings and expressions do not.
_HOLDERS = {
    *("DataFrame", "Series", "Index", "ExtensionArray"),
    *("Table", "RecordBatch", "Array", "ChunkedArray"),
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
    """The caller's data. A file is left for the core to read, unless its columns are asked for.

    Series among its columns are matched to `index`, or else to the first of them, unless the
    columns are separate samples that do not `share_rows`.
    """

    def __init__(
        self,
        data: Any,
        how_to_read: Mapping[str, Any] | None = None,
        *,
        na: Sequence[str] = (),
        index: Any = None,
        share_rows: bool = True,
    ) -> None:
        self._na = list(na)
        self.file: _core.File | None = None
        self._columns: list[tuple[str, Any]] = []
        self._time = ""
        if is_path(data) and not _is_parquet(data):
            path = os.fsencode(os.path.expanduser(data))
            self.file = _core.File(path, **{k: str(v) for k, v in (how_to_read or {}).items()})
        elif how_to_read:
            raise Error(f"{next(iter(how_to_read))} applies only to text files and workbooks.")
        else:
            data = opened(data)
            self._columns = _columns_of(data)
        self._data = data
        self._index = index_of(data) if index is None else index
        if share_rows and isinstance(data, Mapping):
            self._columns = [(name, self._matched(name, each)) for name, each in self._columns]
        self.library = "pyarrow" if type(data) is Parquet else library_of(data)

    @property
    def data(self) -> Any:
        return self._data.whole if type(self._data) is Parquet else self._data

    @property
    def has_names(self) -> bool:
        """Whether its columns have names of the caller's, as an array's have not."""
        return not isinstance(self._data, list | tuple | np.ndarray)

    @property
    def columns(self) -> list[tuple[str, Any]]:
        if self.file is not None and not self._columns:
            rows, read = _core.read_columns((self.file, self._na))
            self._columns = [
                (name, Unreadable(rows, each) if isinstance(each, str) else each)
                for name, each in read.items()
            ]
        self._columns = [(name, _fetched(column)) for name, column in self._columns]
        return self._columns

    def source(self) -> tuple[Any, list[str]]:
        if self.file is not None:
            return self.file, self._na
        columns = [
            (name, len(each), partial(self._cells, name, each), is_index)
            for is_index, columns in ((False, self._columns), (True, self._spare_index()))
            for name, each in columns
        ]
        return columns, self._na if not is_path(self._data) else []

    def check_is_passable(self, taker: str) -> None:
        """The core reads `na`, so it has no say over a frame's own columns."""
        if self._na and not is_path(self._data):
            raise Error(f"na cannot apply to what {taker} gets. Replace those values in the data.")

    def _matched(self, name: str, values: Any) -> Any:
        if self._index is None:
            self._index = index_of(values)
        return aligned(name, values, self._index)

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
        index = self._index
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
                if option != "columns":
                    value = self._matched(option, one_column(option, _checked(option, value)))
                options[option] = list(value) if option == "columns" else self.add(option, value)
            elif names and not DESIGN_OPTIONS[option]:
                options[option] = names[0]
            for name, level in self._spare_index() if names else ():
                if name in (names or ()):
                    self.add(name, level)
        self._time = (options.get("time") or "").casefold()

    def name_rows(self) -> None:
        """Puts a pandas index first, where a matrix names its features and a sheet its samples."""
        index = self._index if self.library == "pandas" else None
        if index is None:
            return
        if index.name is not None or index.dtype.kind not in "iu":
            self.add(str(index.name or "name"), index, first=True)

    def free_columns(self, options: Mapping[str, Any]) -> list[tuple[str, Any]]:
        """Those that no design option names."""
        used = {name.casefold() for names in design_of(options).values() for name in names or ()}
        return [column for column in self.columns if column[0].casefold() not in used]

    def free_numbers(self, options: Mapping[str, Any]) -> list[str]:
        return [name for name, values in self.free_columns(options) if is_numeric(values)]


def opened(data: Any) -> Any:
    """What has to be read or computed first, as something with columns."""
    if is_path(data):
        return Parquet(data)
    kind = type(data)
    if kind.__name__ == "LazyFrame":
        return data.collect()
    if hasattr(kind, "__arrow_c_stream__") and not (library_of(data) and hasattr(kind, "__len__")):
        import pyarrow as pa

        if library_of(data):
            return pa.table(data)
        stream = pa.chunked_array(data)
        return pa.Table.from_struct_array(stream) if pa.types.is_struct(stream.type) else stream
    return data


def _columns_of(data: Any) -> list[tuple[str, Any]]:
    if type(data) is Parquet:
        return [(name, _Later(data.rows, data.column, name)) for name in data.names]
    library = library_of(data)
    _check_holds_data("The data", data)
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


def _check_holds_data(subject: str, value: object) -> None:
    if library_of(value) and not any(kind.__name__ in _HOLDERS for kind in type(value).__mro__):
        raise Error(
            f"{subject} must be a table or a column, not a {type(value).__name__}. For groups, "
            "pass the table, and name their column with by=."
        )


def _checked(name: object, column: Any) -> Any:
    _check_holds_data(repr(name), column)
    if isinstance(column, str | Mapping | set) or not hasattr(column, "__len__"):
        raise TypeError(f"Column {name!r} must be an array or a list, not {type(column).__name__}.")
    return column


def _is_parquet(path: Any) -> bool:
    name = os.path.expanduser(os.fsdecode(path))
    return os.path.isdir(name) or name.lower().endswith((".parquet", ".pq"))
