"""scikit-learn's splitters in cv."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._columns import cells
from ._labels import Coded
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray


def clusters_of(table: Table, options: Mapping[str, Any]) -> NDArray[np.int32] | None:
    """A number for each row's cluster. The core reports a column that is not there."""
    for name, values in table.columns:
        if name.casefold() == str(options.get("cluster")).casefold():
            labels = cells(name, values, True)
            return (
                labels.places
                if isinstance(labels, Coded)
                else np.unique(labels.values, return_inverse=True)[1].astype(np.int32)
            )
    return None


class _WithGroups:
    """A splitter inside an estimator, which knows the clusters of the rows that it will split."""

    def __init__(self, splitter: Any, groups: NDArray[np.int32]) -> None:
        self._splitter, self._groups = splitter, groups

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        return self._splitter.split(X, y, self._groups)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return int(self._splitter.get_n_splits(X, y, self._groups))


def give_groups(model: Any, groups: NDArray[np.int32]) -> None:
    """Tells each splitter inside the model that takes groups, at any depth, what they are."""
    for name, value in model.get_params().items():
        is_splitter = hasattr(value, "split") and hasattr(value, "get_metadata_routing")
        if is_splitter and value.get_metadata_routing().consumes("split", ["groups"]):
            model.set_params(**{name: _WithGroups(value, groups)})
