"""What a verb returns. The fields come from the core's JSON when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._core import Error

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]

_FORMS = ("text", "json", "fields", "csv", "svg", "html")


class RestrapWarning(UserWarning):
    """One of a record's warnings. Its text starts with its code, such as small-sample."""

    @property
    def code(self) -> str:
        return str(self).partition(":")[0]


class Fields:
    """One object of the record. What has no value is NaN, and an open end is infinite."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        vars(self).update({name: _wrapped(name, value) for name, value in fields.items()})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __repr__(self) -> str:
        shown = (
            f"{name}=[{len(value)} items]"
            if isinstance(value, list) and len(value) > 8
            else f"{name}={value!r}"
            for name, value in vars(self).items()
            if not name.startswith("_")
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class Interval(Fields):
    """`name` is the method that was asked for, and `method` the one that was used."""

    name: str
    method: str
    level: float
    low: float
    high: float
    low_error: float
    high_error: float


class Test(Fields):
    """`p` is for the alternative that was asked for."""

    __test__ = False  # for pytest, which goes by the name
    method: str
    statistic: float
    p: float
    p_less: float
    p_greater: float
    p_error: float
    exact: bool
    arrangements: float
    p_maxt: float = float("nan")
    q_bh: float = float("nan")


class Result(Fields):
    """One statistic of one group, one coefficient, one feature or one metric."""

    name: str
    group: str | None
    n: int
    estimate: float
    se: float
    bias: float
    undefined: int
    intervals: list[Interval]
    test: Test | None = None
    classical: Fields | None = None
    _replicates: Reals

    @property
    def replicates(self) -> Reals:
        """The statistic of each resample; empty if none were kept."""
        return self._replicates

    def interval(self, name: str | None = None) -> Interval:
        """The interval that was asked for under this name, or else the first."""
        for interval in self.intervals:
            if name is None or interval.name == name.lower():
                return interval
        raise Error(f"The result has no {name + ' ' if name else ''}interval.")

    @property
    def low(self) -> float:
        return self.interval().low

    @property
    def high(self) -> float:
        return self.interval().high

    @property
    def p(self) -> float:
        if self.test is None:
            raise Error("The result has no test.")
        return self.test.p


_KINDS: dict[str, type[Fields]] = {
    "intervals": Interval,
    "test": Test,
    "omnibus": Test,
    "results": Result,
}


def _wrapped(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_wrapped(name, item) for item in value]
    return _KINDS.get(name, Fields)(value) if isinstance(value, dict) else value


class _Saved:
    """All that the core can say of a record, in a form that pickles."""

    def __init__(self, native: _core.Record) -> None:
        self._forms = {form: native.render(form) for form in _FORMS}
        if native.has_folds:
            self._forms |= {form: native.render(form) for form in ("folds", "predictions")}
        self._replicates = native.replicates()

    def render(self, form: str) -> str:
        if form not in self._forms:
            raise Error(f"The record has no {form}.")
        return self._forms[form]

    def replicates(self) -> list[Reals]:
        return self._replicates


class Record:
    """The results of a verb, with its seed and warnings.

    Index it by position or by name. With one result, that result's fields are its own too.
    """

    version: str
    command: str
    seed: int | None
    resamples: int
    warnings: list[Fields]
    results: list[Result]
    omnibus: Test | None
    notes: list[str]

    def __init__(self, native: _core.Record | _Saved) -> None:
        self._native = native

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"omnibus": None, **vars(Fields(self._parsed("fields")))}
        for result, replicates in zip(fields["results"], self._native.replicates(), strict=True):
            result._replicates = replicates
        return fields

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            if name in self._fields:
                return self._fields[name]
            if len(self) == 1 and name in dir(self[0]):
                return getattr(self[0], name)
            if self and name in dir(self[0]):
                raise AttributeError(
                    f"There are {len(self)} results. Choose one, as in record[0].{name}."
                )
        raise AttributeError(f"The record has no field {name!r}.")

    def __dir__(self) -> list[str]:
        of_result = dir(self[0]) if len(self) == 1 else []
        return [*super().__dir__(), *self._fields, *(n for n in of_result if n[0] != "_")]

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, key: int | str | tuple[str, str]) -> Result:
        """By position, by a result's name or group, or by (name, group)."""
        if not isinstance(key, str | tuple):
            return self.results[key]
        found = [each for each in self if key in (each.name, each.group, (each.name, each.group))]
        if len(found) != 1:
            raise KeyError(f"{len(found)} results match {key!r}.")
        return found[0]

    def __repr__(self) -> str:
        return self._native.render("text").rstrip("\n")

    def _repr_html_(self) -> str:
        import html

        return f"<pre>{html.escape(repr(self))}</pre>"

    def __reduce__(self) -> tuple[Any, ...]:
        native = self._native
        return Record, (native if isinstance(native, _Saved) else _Saved(native),)

    @property
    def replicates(self) -> Reals:
        """A row for each resample, and a column for each result if there are several."""
        columns = [result.replicates for result in self]
        if len(columns) == 1:
            return columns[0]
        table = np.full((max(map(len, columns), default=0), len(columns)), np.nan)
        for index, column in enumerate(columns):
            table[: len(column), index] = column
        return table

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --format json. What has no finite value is None."""
        return self._parsed("json")

    def to_json(self) -> str:
        return self._native.render("json")

    def to_csv(self, table: Literal["results", "folds", "predictions"] = "results") -> str:
        """The results, or cross-validation's fold or held-out prediction for each row."""
        if table != "results" and (self.command != "cv" or table not in ("folds", "predictions")):
            raise Error(f"A record of {self.command} has no table of {table}.")
        return self._native.render("csv" if table == "results" else table)

    def to_svg(self) -> str:
        """The figure that the command draws with --plot."""
        return self._native.render("svg")

    def to_html(self) -> str:
        """The page that the command writes with --report."""
        return self._native.render("html")

    def to_frame(self, library: Literal["pandas", "polars", "pyarrow"] | None = None) -> Any:
        """A row for each interval, left-out unit or simulated method of each result.

        The default is the first of the libraries that is installed.
        """
        from ._frames import frame_of

        return frame_of(self._parsed("fields")["results"], library)

    def plot(self, ax: Any = None) -> Any:
        """Draws the verb's natural figure with matplotlib, and returns the axes."""
        from ._plots import plot

        return plot(self, ax)

    def _parsed(self, form: str) -> dict[str, Any]:
        import json

        fields: dict[str, Any] = json.loads(self._native.render(form))
        return fields
