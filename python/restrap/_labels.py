"""NumPy's values of any kind as the labels of groups."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._core import Error, factorize
from ._numbers import is_missing, reals

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What the order of a category's levels means, as in the core's Column::Coded::Order.
DECLARED, RANKED, INCIDENTAL = range(3)


class Coded(NamedTuple):
    """Text, as each row's place among the levels. A missing value is at -1, or an empty level."""

    places: NDArray[np.int32]
    levels: list[str]
    is_category: bool = False
    order: int = INCIDENTAL
    is_dated: bool = False


def coded(
    name: str,
    values: NDArray[Any],
    missing: NDArray[np.bool_] | None,
    local: NDArray[Any] | None = None,
) -> Coded:
    """For dates in a time zone, `local` has what its clocks showed."""
    complaint = f"Column {name!r} must hold one real number or one text in each row."
    if values.ndim != 1 or values.dtype.kind in "cV":
        raise Error(complaint)
    if values.dtype.kind in "OT":
        items = values.tolist()
        try:
            place_of = {item: place for place, item in enumerate(dict.fromkeys(items))}
        except TypeError:
            raise Error(complaint) from None
        places = np.fromiter(map(place_of.__getitem__, items), np.int32, len(items))
        levels = [x if type(x) is str else _spelled(x) for x in place_of]
        is_dated = _is_date(next((x for x in place_of if not is_missing(x)), None))
    else:
        values = np.ascontiguousarray(values)
        places, firsts = factorize(values.view(np.uint8).reshape(len(values), values.itemsize))
        distinct = values[firsts]
        levels = _spelled_array(distinct) if local is None else _in_zone(distinct, local[firsts])
        is_dated = values.dtype.kind == "M"
    if missing is not None:
        places[missing] = -1
    return Coded(places, levels, is_dated=is_dated)


def _is_date(item: object) -> bool:
    kinds = datetime.date | datetime.time | np.datetime64
    return isinstance(item, kinds) or type(item).__name__ == "Period"


def _in_zone(utc: NDArray[Any], local: NDArray[Any]) -> list[str]:
    """Times keep their offset, since one hour comes twice when the clocks go back."""
    texts = _spelled_array(local)
    minutes = np.nan_to_num((local - utc) / np.timedelta64(1, "m")).astype(int).tolist()
    if not any(minutes) or not any("T" in text for text in texts):
        return texts
    return [
        text and f"{text if 'T' in text else text + 'T00:00'}{_offset(ahead)}"
        for text, ahead in zip(texts, minutes, strict=True)
    ]


def _offset(minutes: int) -> str:
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def _spelled_array(distinct: NDArray[Any]) -> list[str]:
    kind = distinct.dtype.kind
    if kind == "M":
        distinct = np.where(np.isnat(distinct), "", np.datetime_as_string(distinct, unit="auto"))
    if kind in "MU":
        return list(distinct.tolist())
    return list(map(_spelled, reals(distinct) if kind == "m" else distinct))


def _spelled(item: object) -> str:
    if is_missing(item):
        return ""
    if isinstance(item, bytes):
        # The core trims spaces and zeros, which in a binary identifier are digits like any other.
        text = item.decode(errors="replace")
        return text if text.isprintable() and "\ufffd" not in text else "0x" + item.hex()
    return str(item).removesuffix(".0") if isinstance(item, float | np.floating) else str(item)
