"""pandas matches values by their index, not by their position, and so must we."""

from __future__ import annotations

from typing import Any

from ._columns import library_of
from ._core import Error


def index_of(data: Any) -> Any:
    """None for anything but a pandas Series or DataFrame."""
    return data.index if library_of(data) == "pandas" and hasattr(data, "iloc") else None


def aligned(name: str, values: Any, index: Any) -> Any:
    """The values in the order of `index`, if both they and the rest of the data have an index."""
    own = index_of(values)
    if own is None or index is None or own.equals(index):
        return values
    if len(own) == len(index) and own.is_unique and index.is_unique:
        places = own.get_indexer(index)
        if places.min() >= 0:
            return values.iloc[places]
    raise Error(
        f"The index of {name!r} does not match that of the rest of the data, label for label, so "
        "its rows cannot be told. Select the same rows from both, or match them by position with "
        ".to_numpy()."
    )


def by_sample(name: str, values: Any, samples: list[str], are_named: bool) -> Any:
    """A Series of labels for a matrix's columns, in their order.

    An index that is just 0, 1, 2 names none of them, unless they are numbered too.
    """
    own = index_of(values)
    if own is None or not are_named:
        return values
    labels = own.map(str)
    if labels.tolist() != list(map(str, range(len(own)))) or set(labels) == set(samples):
        values = aligned(name, values.set_axis(labels), type(labels)(samples))
    return values.array if values.ndim == 1 else values.to_numpy()
