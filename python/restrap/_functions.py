"""The caller's functions as statistics."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._core import Error
from ._native import formula_for
from ._parameters import Passing
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]

_PLAIN = {float, int, np.float64, np.ndarray}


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

    def __init__(
        self, given: Function, tables: Sequence[Table], options: Mapping[str, Any]
    ) -> None:
        self._function = given.function
        parameters = _parameters(given.function)
        self._axis = {"axis": -1} if "axis" in parameters else {}
        self._vectorized = bool(self._axis) if given.vectorized is None else given.vectorized
        name = getattr(getattr(given.function, "func", given.function), "__name__", "<lambda>")
        self._name = given.name or ("statistic" if name == "<lambda>" else name)
        self._components: list[Any] | None = None
        needed = [
            name
            for name, each in parameters.items()
            if each.default is each.empty and each.kind < each.VAR_POSITIONAL and name != "axis"
        ]
        self._passing = Passing(self._name, needed, given.columns, tables, options)

    def for_core(self) -> tuple[list[str], list[str], Callback]:
        names = [f"{self._name}[{label}]" for label in self._components or ()]
        return names or [self._name], self._passing.columns, self

    def __call__(self, columns: list[Reals]) -> Reals:
        count = len(columns[0])
        arguments = self._passing.arguments(columns)
        if self._vectorized and not self._passing.is_table:
            answer = self._function(*arguments, **self._axis)
            labels = _labels_of(answer)
            if isinstance(answer, Mapping) or hasattr(answer, "columns"):
                answer = _values_of(answer, self._components, np.full(count, np.nan))
            values = self._reals(answer)
            if values.shape[-1:] != (count,):
                raise Error(
                    f"{self._name} got {count} resamples, one in each row, and must return a value "
                    f"for each along its last axis, but returned the shape {values.shape}. If it "
                    "takes one at a time, pass restrap.Function(f, vectorized=False)."
                )
            values = values.reshape(-1, count).T
        else:
            answers = list(map(self._function, *arguments))
            labels = _labels_of(answers[0])
            if labels is not None:
                answers = [_values_of(answer, self._components) for answer in answers]
            values = self._reals(answers).reshape(count, -1)
        self._check_width(values.shape[1], labels)
        return values.ravel()

    def _reals(self, answers: Any) -> Reals:
        try:
            values = np.asarray(_unmasked(answers))
        except ValueError as error:
            raise Error(f"{self._name} must return equally many values each time.") from error
        if values.dtype.kind not in "biuf" and not all(
            hasattr(value, "__float__")
            and not isinstance(value, str | complex | np.complexfloating)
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


def statistics_of(stat: Any, tables: Sequence[Table], options: Mapping[str, Any]) -> list[Any]:
    """A formula for each statistic that has one, and a Callback for each of the rest."""
    if stat is None:
        return []
    if isinstance(stat, str):
        return [stat]
    if isinstance(stat, Function):
        return [Callback(stat, tables, options)]
    if callable(stat):
        return [formula_for(stat) or Callback(Function(stat), tables, options)]
    if isinstance(stat, list | tuple):
        return [one for each in stat for one in statistics_of(each, tables, options)]
    remedy = (
        'Two columns go in one table, as in ({"x": x, "y": y}, "cor(x, y)").'
        if hasattr(stat, "__len__")
        else f"A value to test against is given as null={stat!r}."
    )
    raise TypeError(f"A statistic is a formula or a function, not {type(stat).__name__}. {remedy}")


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


def _unmasked(answer: Any) -> Any:
    """NumPy would take whatever lies under a mask for the value."""
    if isinstance(answer, list | tuple):
        return answer if set(map(type, answer)) <= _PLAIN else list(map(_unmasked, answer))
    if isinstance(answer, np.ndarray) and hasattr(answer, "mask"):
        return np.where(np.ma.getmaskarray(answer), np.nan, np.ma.getdata(answer))
    return answer


def _values_of(answer: Any, order: Iterable[Any] | None, absent: Any = np.nan) -> Any:
    """Values with keys are matched by key, and have no value where one is absent."""
    if not hasattr(answer, "keys"):
        return answer
    by_key = dict(answer)
    return [by_key.get(key, absent) for key in order or by_key]
