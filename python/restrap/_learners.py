"""scikit-learn's estimators as the models of cv."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._alignment import index_of
from ._calls import Role, alone, tables_of, watched
from ._columns import Unreadable, one_column, plain_values
from ._core import Error
from ._dispatch import on_client
from ._record import Record
from ._tables import Table, opened
from ._their_splitters import clusters_of, give_groups, settle_splitter, take_splits

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]

_NUMBERS, _CLASSES, _SCORES, _PROBABILITIES = range(4)
_TERM = re.compile(r"\s*([-+~]?)\s*(?:`([^`]+)`|([\w.]+))\s*")


def has_estimators(model: Any) -> bool:
    return any(hasattr(each, "fit") for _, each in _listed(model))


def cv_estimators(data: Any, formula: Any, options: dict[str, Any]) -> Record:
    from sklearn import get_config

    settle_splitter(options)
    # scikit-learn keeps its configuration for each thread, and the fits may run on others.
    return on_client(partial(_cv, formula, get_config()), [data], options)


def _cv(
    formula: Any, config: dict[str, Any], given: Sequence[Any], options: dict[str, Any], role: Role
) -> Record:
    (data,) = given
    models = _listed(options.pop("model"))
    if isinstance(formula, str):
        (table,) = tables_of("cv", [data], options)
        response, names = _terms_of(formula, table, options)
        features = _features(table, names)
    else:
        response = "y"
        features = data.tocsr() if hasattr(data, "tocsr") else opened(data)
        rows = features.shape[0] if hasattr(features, "shape") else len(features)
        if rows != len(formula):
            raise Error(f"X has {rows} rows, but y has {len(formula)}.")
        y = {response: one_column(response, formula)}
        (table,) = tables_of("cv", [y], options, index_of(features))
    table.check_is_passable("an estimator")
    truth = np.asarray(dict(table.columns)[response])
    task = _Task(features, truth, clusters_of(table, options), config)
    splits = take_splits(options, features, truth, task.clusters)
    names = [name for name, _ in models]
    learners = []
    classes = _ClassRows()
    for index, (name, estimator) in enumerate(models):
        learner = _Learner(estimator, task, classes)
        label = f"{name} {index + 1}" if names.count(name) > 1 else name
        learners.append((label, learner.predicts, learner))
    if role is not alone and options.get("permutations"):
        classes.find(table, response, max(each[1] for each in learners), options, splits)
    attempt = partial(_core.cv_learners, table.source(), response, learners, options, splits)
    return watched(partial(role, attempt), options)


class _Task(NamedTuple):
    features: Any
    truth: NDArray[Any]
    clusters: NDArray[np.int32] | None
    config: dict[str, Any]


class _ClassRows:
    """A row of each class. The real folds show them, before any with a shuffled response."""

    def __init__(self) -> None:
        self._rows: dict[float, int] = {}

    def of(self, train: NDArray[np.uint32], response: Reals) -> list[int]:
        codes, firsts = np.unique(response, return_index=True)
        return [self._rows.setdefault(c, train[i]) for c, i in zip(codes, firsts, strict=True)]

    def find(
        self, table: Table, response: str, predicts: int, options: dict[str, Any], splits: list[Any]
    ) -> None:
        """For a cluster's worker, which may be given only shuffles."""

        def look(train: Any, test: Any, values: Reals, classes: int) -> tuple[Reals, Reals]:
            self.of(train, values)
            if len(self._rows) >= classes:
                raise StopIteration
            return np.zeros(len(test)), np.zeros(len(test) if classes == 2 else 0)

        with suppress(StopIteration):
            _core.cv_learners(table.source(), response, [("", predicts, look)], options, splits)


class _Learner:
    """Fits a fresh copy of the estimator for each fold."""

    def __init__(self, estimator: Any, task: _Task, rows: _ClassRows) -> None:
        from sklearn.base import is_classifier

        if not hasattr(estimator, "fit"):
            raise Error(f"Estimators cannot be listed with the built-in model {estimator!r}.")
        self._estimator, self._task = estimator, task
        self._class_rows = rows
        self.predicts = _NUMBERS
        if is_classifier(estimator):
            self.predicts = _SCORES if hasattr(estimator, "decision_function") else _CLASSES
            self.predicts = _PROBABILITIES if hasattr(estimator, "predict_proba") else self.predicts

    def __call__(
        self, train: NDArray[np.uint32], test: NDArray[np.uint32], response: Reals, classes: int
    ) -> tuple[Reals, Reals]:
        from sklearn import config_context

        with config_context(**self._task.config):
            return self._fit_and_predict(train, test, response, classes)

    def _fit_and_predict(
        self, train: NDArray[np.uint32], test: NDArray[np.uint32], response: Reals, classes: int
    ) -> tuple[Reals, Reals]:
        from sklearn.base import clone
        from sklearn.utils.metaestimators import _safe_split

        model = clone(self._estimator)
        if self._task.clusters is not None:
            give_groups(model, self._task.clusters[train])
        # Of a precomputed kernel, that takes only the training rows' columns.
        known, unseen = (
            _safe_split(model, self._task.features, None, rows.astype(np.intp), train)[0]
            for rows in (train, test)
        )
        if not classes:
            model.fit(known, response)
            return _reals(model.predict(unseen)), np.empty(0)

        # The estimator sees the caller's own labels, which options such as class_weight name.
        codes, places = np.unique(response, return_inverse=True)
        rows = self._class_rows.of(train, response)
        labels = np.array(self._task.truth[rows].tolist())
        code_of = dict(zip(labels.tolist(), codes, strict=True))
        model.fit(known, labels[places])
        values = _reals([code_of[label] for label in np.ravel(model.predict(unseen)).tolist()])
        if classes != 2 or self.predicts == _CLASSES:
            return values, np.empty(0)
        is_positive = _reals([code_of[label] for label in np.asarray(model.classes_).tolist()])
        if self.predicts == _PROBABILITIES:
            return values, _reals(model.predict_proba(unseen) @ is_positive)
        return values, _reals(model.decision_function(unseen)) * (1 if is_positive[-1] else -1)


def _reals(values: Any) -> Reals:
    return np.ascontiguousarray(values, dtype=np.float64).ravel()


def _listed(model: Any) -> list[tuple[str, Any]]:
    if isinstance(model, Mapping):
        return [(str(name), each) for name, each in model.items()]
    models = model if isinstance(model, list | tuple) else [model]
    return [
        (type(each.steps[-1][1] if hasattr(each, "steps") else each).__name__, each)
        for each in models
    ]


def _terms_of(formula: str, table: Table, options: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The response and the features of a formula that only lists columns."""
    terms = [(sign, quoted or bare) for sign, quoted, bare in _TERM.findall(formula)]
    signs = "".join(sign or " " for sign, _ in terms)
    if _TERM.sub("", formula) or not re.fullmatch(" ~[-+]*", signs):
        raise Error(
            f"For an estimator, the formula only lists columns, as in 'y ~ a + b' or 'y ~ . - id', "
            f"not {formula!r}. Put any other step in a pipeline."
        )
    spellings = {name.casefold(): name for name, _ in table.columns}
    spellings |= {name: name for name, _ in table.columns}

    def column(name: str) -> str:
        if name not in spellings and name.casefold() not in spellings:
            raise Error(f"There is no column {name!r}, only: {', '.join(dict(table.columns))}.")
        return spellings.get(name) or spellings[name.casefold()]

    response = column(terms[0][1])
    chosen: dict[str, None] = {}
    for sign, name in terms[1:]:
        if name == ".":
            chosen |= {free: None for free, _ in table.free_columns(options) if free != response}
        elif sign == "-":
            chosen.pop(column(name), None)
        else:
            chosen[column(name)] = None
    if response in chosen:
        raise Error(f"The response {response!r} cannot be a feature too.")
    return response, list(chosen)


def _features(table: Table, names: list[str]) -> Any:
    """A data frame where there can be one, so that a pipeline can pick columns by name."""
    columns = dict(table.columns)
    for name in names:
        if isinstance(columns[name], Unreadable):
            raise Error(columns[name].complaint)
    library = table.library
    if library == "polars":
        return __import__(library).DataFrame([columns[name] for name in names])
    if find_spec("pandas"):
        import pandas as pd

        if library == "pandas":
            return pd.DataFrame({name: columns[name] for name in names})
        if library == "pyarrow":
            return table.data.select(names).to_pandas()
        return pd.DataFrame(
            {name: getattr(columns[name], "array", columns[name]) for name in names}
        )
    return np.column_stack([plain_values(name, columns[name]) for name in names])
