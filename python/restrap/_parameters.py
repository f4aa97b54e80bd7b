"""Which of the data a function gets, and in what form."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._columns import Unreadable, is_numeric, plain_values
from ._core import Error
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]


class Passing:
    """The core resamples `columns`, where none means the only numeric one, and `arguments` turns
    them into the function's. The core moves only numbers, so text goes as codes, and a table
    as the numbers of its rows.
    """

    def __init__(
        self,
        name: str,
        needed: list[str],
        stated: Sequence[str] | None,
        tables: Sequence[Table],
        options: Mapping[str, Any],
    ) -> None:
        self.columns: list[str] = list(stated or ())
        self.arguments: Callable[[list[Reals]], list[Any]] = list
        self.is_table = False
        if not tables or options.get("columns"):
            self.columns = self.columns or (["x", "y"] if not tables and len(needed) == 2 else [])
            return
        table = tables[0]
        known = {column.casefold(): values for column, values in table.columns}
        named = [each for each in stated or needed if each.casefold() in known]
        if stated or (named and named == needed and len(known) > 1):
            self.columns = list(stated or named)
            if named == self.columns and len(tables) == 1:
                self._pass_text(table, [known[each.casefold()] for each in named])
            return
        numeric = table.free_numbers(options)
        if len(needed) > 1 and (named or len(needed) != len(numeric)):
            raise Error(
                f"{name} takes {', '.join(needed)}, but the numeric columns are "
                f"{', '.join(numeric) or 'none'}. Name every parameter after a column, or pass "
                "restrap.Function(f, columns)."
            )
        if len(needed) > 1:
            self.columns = numeric
        elif len(numeric) > 1:
            # Two tables have no one set of rows, and these methods move single columns.
            if len(tables) > 1 or str(options.get("method")).lower() in ("signs", "permute"):
                raise Error(f"Here, name the parameters of {name} after the columns that it uses.")
            self._pass_table(table, numeric[0])

    def _pass_text(self, table: Table, values: list[Any]) -> None:
        texts = {at: each for at, each in enumerate(values) if not is_numeric(each)}
        levels = {}
        for at, each in texts.items():
            table.check_is_passable("a function of text")
            labels = plain_values(self.columns[at], each)
            levels[at], codes = np.unique(labels, return_inverse=True)
            self.columns[at] = table.add(self.columns[at], np.where(labels == "", np.nan, codes))
        self.arguments = lambda drawn: [
            levels[at][each.astype(np.intp)] if at in levels else each
            for at, each in enumerate(drawn)
        ]

    def _pass_table(self, table: Table, first: str) -> None:
        # The core looks for serial dependence in a function's first column, unless some column is
        # sorted. So that one goes along, without its gaps, and the first row is numbered last.
        table.check_is_passable("a function of the whole table")
        take = _taker(table)
        series = plain_values(first, dict(table.columns)[first]).copy()
        is_known = np.isfinite(series)
        series[~is_known] = series[is_known].mean() if is_known.any() else 0
        numbers = np.arange(len(series))
        numbers[:1] = len(series)
        self.columns = [table.add(first, series), table.add("row", numbers)]
        self.is_table = True
        self.arguments = lambda drawn: [map(take, drawn[1].astype(np.intp) % len(series))]


def _taker(table: Table) -> Callable[[NDArray[np.intp]], Any]:
    """Picks rows of the data, as the kind of table that the caller gave."""
    data, library = table.data, table.library
    if library == "pandas":
        return lambda rows: data.take(rows).reset_index(drop=True)
    if library == "pyarrow":
        return lambda rows: data.take(rows)
    if library == "polars" or isinstance(data, np.ndarray):
        return lambda rows: data[rows]
    if isinstance(data, list | tuple):
        return np.asarray(data).__getitem__
    readable = (each for each in table.columns if not isinstance(each[1], Unreadable))
    columns = {name: np.asanyarray(values) for name, values in readable}
    return lambda rows: {name: values[rows] for name, values in columns.items()}
