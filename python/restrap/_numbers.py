"""NumPy's numbers of any kind as doubles, with what the core needs to treat them as NumPy would."""

from __future__ import annotations

import math
import numbers
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]
    Gaps = NDArray[np.bool_] | None

FIRST_INEXACT_WHOLE = 2**53
_DOUBLE_BITS = 53
_GAP_TYPES = ("NoneType", "NAType", "NaTType")


class Converted(NamedTuple):
    """As the core's Column::Converted."""

    values: Reals
    remainders: Reals = np.empty(0)
    bits: int = _DOUBLE_BITS


def holds_numbers(values: NDArray[Any]) -> bool:
    if values.dtype.kind != "O":
        return values.dtype.kind in "biufm"
    return all(
        issubclass(kind, numbers.Number | np.bool_) or kind.__name__ in _GAP_TYPES
        for kind in set(map(type, values.flat))
    )


def is_missing(item: object) -> bool:
    if isinstance(item, float | np.floating):
        return math.isnan(item)
    return type(item).__name__ in _GAP_TYPES


def reals(values: NDArray[Any], missing: Gaps = None) -> Reals:
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    if values.dtype.kind == "O":
        values = np.array([math.nan if is_missing(x) else float(x) for x in values.tolist()])
    doubles = np.ascontiguousarray(values, dtype=np.float64)
    return doubles if missing is None else np.where(missing, np.nan, doubles)


def converted(values: NDArray[Any], missing: Gaps) -> Converted:
    doubles = reals(values, missing)
    if values.dtype.kind == "f":
        return Converted(doubles, bits=min(int(np.finfo(values.dtype).nmant) + 1, _DOUBLE_BITS))
    if values.dtype.kind not in "iuO" or not is_long(doubles):
        return Converted(doubles)
    remainders = _remainders(values, doubles)
    return Converted(doubles, remainders) if remainders.any() else Converted(doubles)


def is_long(doubles: NDArray[Any]) -> bool:
    """Whether any is so large that a whole number may have been rounded to it."""
    lowest, highest = (each.reduce(doubles, None, initial=0) for each in (np.fmin, np.fmax))
    return max(float(highest), -float(lowest)) >= FIRST_INEXACT_WHOLE


def _remainders(values: NDArray[Any], doubles: Reals) -> Reals:
    remainders = np.zeros(len(values))
    long = np.isfinite(doubles) & (np.abs(doubles) >= FIRST_INEXACT_WHOLE)
    if values.dtype.kind == "O":
        pairs = zip(values[long], doubles[long].tolist(), strict=True)
        remainders[long] = [int(whole) - int(double) for whole, double in pairs]
    else:
        low = values[long] & 0x7FF  # what is left then fits a double
        remainders[long] = (values[long] - low).astype(np.float64) - doubles[long] + low
    return remainders
