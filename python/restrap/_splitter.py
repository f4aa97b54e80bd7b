"""The splits of cv, for scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._core import Error
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Splitter:
    """The folds that `restrap.cv` uses under the same options, as scikit-learn's `cv=`.

    `folds` is a number, "loo" or "oob". The other options are `repeats`, `no_shuffle`, `gap`,
    `resamples` and `seed`, and `cluster`, `strata` and `time`, which take a value for each row.
    `time=True` means that the rows are in time order. `groups` is the same as `cluster`.
    Folds are stratified by a `y` of text, or of two values. Each call gives the same splits.
    """

    def __init__(self, folds: int | str | None = None, **options: Any) -> None:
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
        has_response = y is not None and np.ndim(y) == 1
        table = Table({"row": rows, "y": y} if has_response else {"row": rows})
        options = dict(self.options)
        if isinstance(options.get("time"), bool):
            options["time"] = "row" if options["time"] else None
        if groups is not None:
            if options.get("cluster") is not None:
                raise Error("groups and cluster are the same thing. Give only one.")
            options["cluster"] = groups
        table.take_design(options)
        splits = _core.splits(table.source(), "y" if has_response else "", options)
        self.options["seed"] = splits.seed
        return splits
