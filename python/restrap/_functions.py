"""The caller's functions as statistics."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._columns import library_of
from ._core import Error
from ._native import formula_for
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]


class Function:
    """A function as a statistic, with what cannot be told from its signature.

    `columns` are passed as its arguments, in order. If `vectorized`, it gets a resample in each
    row of its arguments, and `axis=-1` if it has that parameter. `name` labels its results.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        columns: str | Sequence[str] | None = None,
        *,
        vectorized: bool | None = None,
        name: str | None = None,
    ) -> None:
        self.function = function
        self.columns = [columns] if isinstance(columns, str) else columns
        self.vectorized = vectorized
        self.name = name


class HasComponents(Exception):
    """A function's first call showed that it has several values, so the run must start again."""


class Callback:
    """A function as the core calls it: on a matrix of resamples for each column."""

    def __init__(self, given: Function, table: Table | None, options: Mapping[str, Any]) -> None:
        self._function = given.function
        parameters = _parameters(given.function)
        self._axis = {"axis": -1} if "axis" in parameters else {}
        self._vectorized = bool(self._axis) if given.vectorized is None else given.vectorized
        name = getattr(getattr(given.function, "func", given.function), "__name__", "<lambda>")
        self._name = given.name or ("statistic" if name == "<lambda>" else name)
        self._components: list[Any] | None = None
        self._as_table: Callable[[Sequence[Reals]], Any] | None = None
        self._columns = list(given.columns or self._choose_columns(parameters, table, options))

    def for_core(self) -> tuple[list[str], list[str], Callback]:
        names = [f"{self._name}[{label}]" for label in self._components or ()]
        return names or [self._name], self._columns, self

    def __call__(self, columns: list[Reals]) -> Reals:
        count = len(columns[0])
        if self._vectorized and self._as_table is None:
            answer = self._function(*columns, **self._axis)
            labels, values = _labels_of(answer), self._reals(_values_of(answer))
            if values.shape[-1:] != (count,):
                raise Error(
                    f"{self._name} got {count} resamples, one in each row, and must return a value "
                    f"for each along its last axis, but returned the shape {values.shape}. If it "
                    "takes one at a time, pass restrap.Function(f, vectorized=False)."
                )
            values = values.reshape(-1, count).T
        else:
            if self._as_table is None:
                answers = list(map(self._function, *columns))
            else:
                answers = [
                    self._function(self._as_table(one)) for one in zip(*columns, strict=True)
                ]
            labels = _labels_of(answers[0])
            if labels is not None:
                answers = [_values_of(answer, self._components) for answer in answers]
            values = self._reals(answers).reshape(count, -1)
        self._check_width(values.shape[1], labels)
        return values.ravel()

    def _choose_columns(
        self,
        parameters: Mapping[str, inspect.Parameter],
        table: Table | None,
        options: Mapping[str, Any],
    ) -> list[str]:
        """None stands for the only numeric column, which the core finds."""
        needed = [
            name
            for name, each in parameters.items()
            if each.default is each.empty and each.kind < each.VAR_POSITIONAL and name != "axis"
        ]
        if table is None or options.get("columns"):
            return ["x", "y"] if table is None and len(needed) == 2 else []
        known = {name.casefold() for name, _ in table.columns}
        if needed and known.issuperset(name.casefold() for name in needed):
            return needed
        numeric = table.free_numbers(options)
        if len(needed) > 1 and len(needed) != len(numeric):
            raise Error(
                f"{self._name} takes {', '.join(needed)}, but the numeric columns are "
                f"{', '.join(numeric) or 'none'}. Name its parameters after columns, or pass "
                "restrap.Function(f, columns)."
            )
        if len(needed) > 1 and (misplaced := known.intersection(needed)):
            raise Error(
                f"{self._name} names the column {min(misplaced)}, but not all its parameters are "
                f"columns. The numeric ones are {', '.join(numeric)}."
            )
        if len(needed) < 2 and len(numeric) > 1:
            self._as_table = _table_maker(table.data, numeric)
        return numeric if len(numeric) > 1 else []

    def _reals(self, answers: Any) -> Reals:
        try:
            values = np.asarray(answers)
        except ValueError as error:
            raise Error(f"{self._name} must return equally many values each time.") from error
        if values.dtype.kind not in "biuf" and not all(
            hasattr(value, "__float__") and not isinstance(value, str | complex)
            for value in values.flat
        ):
            raise TypeError(f"{self._name} must return real numbers, not {values.flat[0]!r}.")
        return values.astype(np.float64, copy=False)

    def _check_width(self, width: int, labels: list[Any] | None) -> None:
        if self._components is None:
            if width == 0:
                raise Error(f"{self._name} returned no value.")
            if labels is None or len(labels) != width:
                labels = list(range(width)) if width > 1 else []
            self._components = labels
            if labels:
                raise HasComponents
        elif width != max(1, len(self._components)):
            raise Error(f"{self._name} must return equally many values each time.")


def statistics_of(stat: Any, table: Table | None, options: Mapping[str, Any]) -> list[Any]:
    """A formula for each statistic that has one, and a Callback for each of the rest."""
    if stat is None:
        return []
    if isinstance(stat, str):
        return [stat]
    if isinstance(stat, Function):
        return [Callback(stat, table, options)]
    if callable(stat):
        return [formula_for(stat) or Callback(Function(stat), table, options)]
    if isinstance(stat, list | tuple):
        return [one for each in stat for one in statistics_of(each, table, options)]
    raise TypeError(f"A statistic is a formula or a function, not {type(stat).__name__}.")


def is_statistic(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(map(is_statistic, value))
    return value is None or isinstance(value, str | Function) or callable(value)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # many built-in functions have no signature
        return {}


def _labels_of(answer: Any) -> list[Any] | None:
    if hasattr(answer, "keys"):
        return list(answer.keys())
    return list(answer._fields) if hasattr(answer, "_fields") else None


def _values_of(answer: Any, order: Iterable[Any] | None = None) -> Any:
    """Values with keys are matched by key, and have no value where one is absent."""
    if not hasattr(answer, "keys"):
        return answer
    by_key = dict(answer)
    return [by_key.get(key, np.nan) for key in order or by_key]


def _table_maker(data: Any, names: list[str]) -> Callable[[Sequence[Reals]], Any]:
    """Builds a resample of several columns as the kind of table that the caller gave."""
    library = library_of(data)
    if isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim == 2):
        return np.column_stack
    make: Callable[[dict[str, Reals]], Any] = dict
    if library:
        module = __import__(library)
        make = module.table if library == "pyarrow" else module.DataFrame
    return lambda columns: make(dict(zip(names, columns, strict=True)))
