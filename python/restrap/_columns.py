"""One column of any library, as the numbers or the text that the core reads."""

from __future__ import annotations

import math
import numbers
from typing import TYPE_CHECKING, Any

import numpy as np

from ._core import Error

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Cells = NDArray[np.float64] | list[str]

LARGEST_EXACT_INTEGER = 2**53


def library_of(value: object) -> str:
    """Names pandas, polars or pyarrow, subclasses included, without importing any of them."""
    if type(value) is not np.ndarray:
        for kind in type(value).__mro__:
            name = kind.__module__.partition(".")[0]
            if name in ("pandas", "polars", "pyarrow"):
                return name
    return ""


def cells(name: str, column: Any, as_labels: bool) -> Cells:
    """Contiguous doubles are not copied. A missing value is NaN, or an empty text."""
    values, missing = _values_and_gaps(column)
    if values.ndim != 1 or values.dtype.kind in "cV":
        raise Error(f"Column {name!r} must hold one real number or one text in each row.")
    if values.dtype.kind == "O":
        return _object_cells(values, missing, as_labels)
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    if values.dtype.kind in "biuf" and not (as_labels and _loses_spelling(values)):
        reals = np.ascontiguousarray(values, dtype=np.float64)
        return reals if missing is None else np.where(missing, np.nan, reals)
    return _texts(values, missing)


def is_numeric(column: Any) -> bool:
    values, missing = _values_and_gaps(column)
    if values.dtype.kind == "O":
        return not isinstance(_object_cells(values, missing, False), list)
    return values.dtype.kind in "biufm"


def _values_and_gaps(column: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    if type(column) is np.ndarray:
        return column, None
    library = library_of(column)
    if library == "pandas":
        return _from_pandas(column)
    if library == "polars":
        if column.null_count() and (column.dtype.is_integer() or str(column.dtype) == "Boolean"):
            return column.fill_null(strategy="zero").to_numpy(), column.is_null().to_numpy()
        return column.to_numpy(), None
    if library == "pyarrow":
        return _from_arrow(column)
    if isinstance(column, list | tuple):
        return _from_sequence(column), None
    if hasattr(column, "mask"):
        return np.ma.getdata(column), np.ma.getmaskarray(column)
    return np.asarray(column), None


def _from_sequence(items: list[Any] | tuple[Any, ...]) -> NDArray[Any]:
    if not (items and isinstance(items[0], str)):
        values = np.asarray(items)
        if values.dtype.kind != "U":
            return values
    # NumPy would pad every text to the longest, and spell a NaN among them.
    return np.array(items, dtype=object)


def _from_pandas(column: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return column.to_numpy(), None
    missing = np.asarray(column.isna())
    if dtype.name == "category" and len(dtype.categories):
        return _from_pandas(dtype.categories)[0][column.array.codes], missing
    if dtype.kind in "biuf":
        plain = getattr(dtype, "numpy_dtype", np.dtype(np.float64))
        return column.to_numpy(dtype=plain, na_value=plain.type(0)), missing
    if dtype.kind in "mM":
        return column.to_numpy(dtype=f"{dtype.kind}8[{getattr(dtype, 'unit', 'us')}]"), missing
    return column.to_numpy(dtype=object), missing


def _from_arrow(column: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    missing = None
    if column.null_count and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
        missing = column.is_null().to_numpy(zero_copy_only=False)
        column = column.fill_null(pa.scalar(0).cast(column.type))
    return column.to_numpy(zero_copy_only=False), missing


def _loses_spelling(values: NDArray[Any]) -> bool:
    """Whether a double would name a group differently, or merge two identifiers."""
    if values.dtype.kind in "iu":
        largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
        return largest >= LARGEST_EXACT_INTEGER
    return bool(values.dtype != np.float64)


def _texts(values: NDArray[Any], missing: NDArray[np.bool_] | None) -> list[str]:
    if values.dtype.kind == "S":
        values = np.char.decode(values, "utf-8")
    if values.dtype.kind in "UT":
        texts = values.astype(object)
    else:
        levels, codes = np.unique(values, return_inverse=True)
        if levels.dtype.kind == "M":
            spelled = np.datetime_as_string(levels, unit="auto").astype(object)
        else:
            spelled = np.array([str(level).removesuffix(".0") for level in levels], dtype=object)
        spelled[levels != levels] = ""
        texts = spelled[codes]
    if missing is not None:
        texts[missing] = ""
    return _object_texts(texts.tolist())


def _is_missing(item: object) -> bool:
    if isinstance(item, float | np.floating):
        return math.isnan(item)
    return item is None or type(item).__name__ in ("NAType", "NaTType")


def _object_texts(items: list[Any]) -> list[str]:
    return [item if type(item) is str else "" if _is_missing(item) else str(item) for item in items]


def _object_cells(
    values: NDArray[Any], missing: NDArray[np.bool_] | None, as_labels: bool
) -> Cells:
    items = (values if missing is None else np.where(missing, np.array(None), values)).tolist()
    if as_labels or not all(
        isinstance(x, numbers.Number | np.bool_) or _is_missing(x) for x in items
    ):
        return _object_texts(items)
    return np.array([math.nan if _is_missing(item) else float(item) for item in items])
