"""The verbs. Their options, defaults and checks are the core's."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from . import _core
from ._dispatch import run
from ._file_options import FILE_OPTIONS
from ._functions import Function, is_statistic
from ._learners import cv_estimators, has_estimators
from ._record import Record
from ._scorers import take_scorers

Statistic: TypeAlias = str | Callable[..., Any] | Function
Statistics: TypeAlias = Statistic | Sequence[Statistic] | None
_Verb = TypeVar("_Verb", bound=Callable[..., Record])

_SHARED_OPTIONS = [
    *((name, "TEXT", text) for name, text in FILE_OPTIONS.items()),
    ("keep_replicates", "BOOL", "False saves 8 bytes for each resample of each result"),
    ("progress", "SHOW", "True, False, or a function of the share done (default: if interactive)"),
]


def _with_options(verb: _Verb) -> _Verb:
    """Lists the verb's options in its help and its signature, for completion in a notebook."""
    signature = inspect.signature(verb)
    *own, _ = signature.parameters.values()
    options = _core.options(verb.__name__) + _SHARED_OPTIONS
    if verb.__name__ != "jackknife":
        options.append(("client", "CLIENT", "A Dask client, whose workers share the work"))
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None if value else False)
        for name, value, _ in options
        if name not in signature.parameters
    ]
    vars(verb)["__signature__"] = signature.replace(parameters=own + keywords)
    lines = "".join(f"\n    {name}: {text}" for name, _, text in options)
    verb.__doc__ = f"{inspect.cleandoc(verb.__doc__ or '')}\n\nOptions:{lines}"
    return verb


@_with_options
def ci(data: Any, stat: Statistics = None, **options: Any) -> Record:
    """How uncertain is this number? One result for each statistic and group.

    `data` is a path, an array, a list, a mapping of columns, or a pandas, Polars or Arrow table.
    `stat` is a formula such as "sd(ms)/mean(ms)", a function, or a list of them.
    """
    return run("ci", [data], stat, options)


@_with_options
def compare(data: Any, other: Any = None, stat: Statistics = None, **options: Any) -> Record:
    """Do these groups differ, and by how much? The effect, its interval and a p-value.

    compare(table, "median(ms)", by="build") compares the groups of one table.
    compare(old, new, "p99") compares two tables or arrays, of which the first is the reference.
    """
    has_groups = any(options.get(name) is not None for name in ("by", "columns"))
    is_file = isinstance(other, str) and not has_groups and _is_file_name(other)
    if other is None or (stat is None and is_statistic(other) and not is_file):
        return run("compare", [data], stat if other is None else other, options)
    return run("compare", [data, other], stat, options)


def _is_file_name(text: str) -> bool:
    return os.path.splitext(text)[1][1:].isalpha() or os.path.isfile(text)


@_with_options
def test(data: Any, stat: Statistics = None, **options: Any) -> Record:
    """Is it different from `null`? Are these columns related?"""
    return run("test", [data], stat, options)


vars(test)["__test__"] = False  # for pytest, which goes by the name


@_with_options
def jackknife(data: Any, stat: Statistics = None, **options: Any) -> Record:
    """Which rows drive it, and is it biased? Leaves out each row, or cluster, in turn."""
    return run("jackknife", [data], stat, options)


@_with_options
def features(data: Any, samples: Any = None, **options: Any) -> Record:
    """Which rows of a matrix differ between groups of its columns?

    `samples` is a table whose first column, or pandas index, names the matrix's columns.
    Without it, `by` holds a label for each numeric column.
    """
    if options.get("by") is None:
        raise _core.Error(
            "features needs by=: a label for each column, or the name of a column of samples=."
        )
    return run("features", [data], None, options | {"samples": samples})


@_with_options
def regress(data: Any, formula: str, **options: Any) -> Record:
    """How uncertain are the coefficients of a model such as "y ~ a + b"?"""
    if not isinstance(formula, str):
        raise TypeError("regress takes one formula, such as 'y ~ a + b'.")
    return run("regress", [data], formula, options)


@_with_options
def cv(data: Any, formula: Any, *, samples: Any = None, **options: Any) -> Record:
    """How well does this model predict? `formula` is such as "y ~ .", or a list of them.

    `model` may be a scikit-learn estimator, or a list or mapping of them. Then cv(X, y, model=...)
    works too.
    """
    take_scorers(options)
    if has_estimators(options.get("model")):
        return cv_estimators(data, formula, options | {"samples": samples})
    if not isinstance(formula, str) and not is_statistic(formula):
        raise TypeError("The built-in models take a table and a formula, such as 'y ~ a + b'.")
    return run("cv", [data], formula, options | {"samples": samples})


@_with_options
def simulate(data: Any = None, stat: Statistics = None, **options: Any) -> Record:
    """Does the method work at my sample size? Coverage, size and power.

    simulate("median", dist="exponential", n=8) draws data sets from a distribution.
    simulate(pilot, "p90(ms)", n=50) draws them from a table.
    """
    is_file = isinstance(data, str) and _is_file_name(data)
    if data is None or (stat is None and is_statistic(data) and not is_file):
        return run("simulate", [], stat if data is None else data, options)
    return run("simulate", [data], stat, options)
