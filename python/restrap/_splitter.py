"""The splits of cv, for scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._alignment import index_of
from ._columns import is_numeric, one_column, plain_values
from ._core import Error
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_CLASSES = 20  # among few rows


class Splitter:
    """The folds that `restrap.cv` uses under the same options, as scikit-learn's `cv=`.

    `folds` is a number, "loo" or "oob". The other options are `repeats`, `no_shuffle`, `gap`,
    `resamples` and `seed`, and `cluster`, `strata` and `time`, which take a value for each row.
    `time=True` means that the rows are in time order. `groups` is the same as `cluster`.
    Folds are stratified by a `y` of classes: text, or two values, or a few whole numbers. `classes`
    says whether it is that, where it could be counts. Each call gives the same splits.
    """

    def __init__(
        self, folds: int | str | None = None, *, classes: bool | None = None, **options: Any
    ) -> None:
        self.classes = classes
        self.options = {"folds": folds, **options}

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        splits = self._splits(X, y, groups)
        for index in range(splits.size):
            train, test = splits.at(index)
            yield train.astype(np.intp), test.astype(np.intp)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self._splits(X, y, groups).size

    def get_metadata_routing(self) -> Any:
        from sklearn.model_selection import GroupKFold

        return GroupKFold().get_metadata_routing()

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}" if np.ndim(value) == 0 else f"{name}=[...]"
            for name, value in self.options.items()
            if value is not None
        )
        return f"Splitter({', '.join(shown)})"

    def _splits(self, X: Any, y: Any, groups: Any) -> _core.Splits:
        if X is None:
            raise Error("The splits depend on the data, so X is needed.")
        rows = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))
        has_response = y is not None and np.shape(y)[1:] in ((), (1,)) and self.classes is not False
        columns = (
            {"row": rows, "y": _by_position(one_column("y", y))} if has_response else {"row": rows}
        )
        table = Table(columns, index=index_of(y) if index_of(X) is None else index_of(X))
        options = dict(self.options)
        if isinstance(options.get("time"), bool):
            options["time"] = "row" if options["time"] else None
        if groups is not None:
            if options.get("cluster") is not None:
                raise Error("groups and cluster are the same thing. Give only one.")
            options["cluster"] = _by_position(groups)
        table.take_design(options)
        has_classes = has_response and (self.classes or _are_classes(columns["y"]))
        splits = _core.splits(table.source(), "y" if has_response else "", options, has_classes)
        self.options["seed"] = splits.seed
        return splits


def _by_position(values: Any) -> Any:
    """As scikit-learn matches what it passes to `split`."""
    return getattr(values, "array", values)


def _are_classes(y: Any) -> bool:
    if not is_numeric(y):
        return True
    distinct = np.unique(plain_values("y", y))
    distinct = distinct[~np.isnan(distinct)]
    most = max(min(_MOST_CLASSES, len(y) / 2), len(y) ** 0.5)
    return len(distinct) <= most and bool(np.all(distinct == np.floor(distinct)))
