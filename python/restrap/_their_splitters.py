"""scikit-learn's splitters in cv."""

from __future__ import annotations

import copy
import secrets
import zlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._columns import cells
from ._core import Error
from ._labels import Coded
from ._splitter import Splitter
from ._tables import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _is_splitter(value: Any) -> bool:
    return hasattr(value, "split") and not isinstance(value, str)


def _takes_groups(value: Any) -> bool:
    is_routed = _is_splitter(value) and hasattr(value, "get_metadata_routing")
    return is_routed and bool(value.get_metadata_routing().consumes("split", ["groups"]))


def settle_splitter(options: dict[str, Any]) -> None:
    """Makes `folds` give the same splits in every process, and again with the same seed."""
    folds: Any = options.get("folds")
    if not _is_splitter(folds):
        if isinstance(folds, Iterable) and not isinstance(folds, str):
            options["folds"] = list(folds)
        return
    folds = options["folds"] = copy.deepcopy(folds)
    is_ours = isinstance(folds, Splitter)
    settings, name = (folds.options, "seed") if is_ours else (vars(folds), "random_state")
    if settings.get(name) is None and (is_ours or name in settings):
        if options.get("seed") is None:
            options["seed"] = secrets.randbits(32)
        settings[name] = options["seed"] if is_ours else zlib.crc32(str(options["seed"]).encode())


def take_splits(options: dict[str, Any], X: Any, y: Any, groups: Any) -> list[Any]:
    """The pairs of training and test rows, if `folds` is a splitter or a list of such pairs."""
    folds: Any = options.get("folds")
    if _is_splitter(folds):
        folds = list(folds.split(X, y, groups if _takes_groups(folds) else None))
    elif not (isinstance(folds, list) and folds and isinstance(folds[0], list | tuple)):
        return []
    del options["folds"]
    if not folds:
        raise Error("folds gave no splits.")
    rows = np.arange(len(y), dtype=np.uint32)
    try:
        return [(rows[train], rows[test]) for train, test in folds]
    except (IndexError, ValueError) as error:
        raise Error(f"folds must give pairs of training and test rows: {error}") from error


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
        if _takes_groups(value):
            model.set_params(**{name: _WithGroups(value, groups)})
