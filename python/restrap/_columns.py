"""One column of any library, as the numbers or the text that the core reads."""

from __future__ import annotations

import datetime
import math
import numbers
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._core import Error, factorize

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Reals = NDArray[np.float64]
    Gaps = NDArray[np.bool_] | None

_LARGEST_EXACT_INTEGER = 2**53
_GAP_TYPES = ("NoneType", "NAType", "NaTType")
# What the order of a category's levels means, as in the core's Column::Coded::Order.
_DECLARED, _RANKED, _INCIDENTAL = range(3)


class Coded(NamedTuple):
    """Text, as each row's place among the levels. A missing value is at -1, or an empty level."""

    places: NDArray[np.int32]
    levels: list[str]
    is_category: bool = False
    order: int = _INCIDENTAL
    is_dated: bool = False


def library_of(value: object) -> str:
    """Names pandas, polars or pyarrow, subclasses included, without importing any of them."""
    if type(value) is not np.ndarray:
        for kind in type(value).__mro__:
            name = kind.__module__.partition(".")[0]
            if name in ("pandas", "polars", "pyarrow"):
                return name
    return ""


def cells(name: str, column: Any, as_labels: bool, as_time: bool = False) -> Reals | Coded:
    """Contiguous doubles are not copied. Dates are text, unless they are to order the rows."""
    column = _unwrapped(column)
    if coded := _as_its_library_codes_it(column):
        places, distinct, order = coded
        own = _coded(name, *_values_and_gaps(distinct))
        levels = np.array([*own.levels, ""], dtype=object)[own.places].tolist()
        own = own._replace(places=np.ascontiguousarray(places, dtype=np.int32), levels=levels)
        return own if order is None else own._replace(is_category=True, order=order)
    values, missing = _values_and_gaps(column)
    if as_time and not as_labels and values.dtype.kind == "M":
        values = _since_first(values)
    if values.ndim != 1 or (as_labels and _loses_spelling(values)) or not _holds_numbers(values):
        return _coded(name, values, missing)
    return _reals(values, missing)


def first_rows(column: Any, rows: int) -> Any:
    if rows >= len(column):
        return column
    return getattr(column, "iloc", column)[:rows]


def is_numeric(column: Any) -> bool:
    column = _unwrapped(column)
    coded = _as_its_library_codes_it(column)
    return _holds_numbers(_values_and_gaps(coded[1] if coded else column)[0])


def plain_values(name: str, column: Any) -> NDArray[Any]:
    """Doubles if the column is numeric, and otherwise strings, of which a missing one is empty."""
    found = cells(name, column, False)
    if not isinstance(found, Coded):
        return found
    if is_numeric(column):
        truths = {"": math.nan, "True": 1, "False": 0}
        return np.array([float(truths.get(x, x)) for x in (*found.levels, "")])[found.places]
    return np.array([*found.levels, ""], dtype=object)[found.places]


def _unwrapped(column: Any) -> Any:
    """Arrow's own array, where pandas only holds one."""
    if not hasattr(getattr(column, "dtype", None), "pyarrow_dtype"):
        return column
    return getattr(column, "array", column).__arrow_array__()


def _as_its_library_codes_it(column: Any) -> tuple[NDArray[Any], Any, int | None] | None:
    """For categories and strings: the places, the distinct values, and a category's order."""
    library = library_of(column)
    if library == "pandas":
        if column.dtype.name == "category":
            levels = column.dtype.categories
            order = _INCIDENTAL if levels.is_monotonic_increasing else _DECLARED
            codes = getattr(column, "array", column).codes
            return codes, levels, _RANKED if column.dtype.ordered else order
        if column.dtype.type is not str:
            return None
        places, distinct = column.factorize()
        return places, distinct, None
    if library == "polars":
        import polars as pl

        if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
            return None
        is_enum = column.dtype == pl.Enum
        levels = column.unique().drop_nulls()
        levels = (levels.sort() if is_enum else levels).cast(pl.String)
        places = column.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1)
        order = _RANKED if is_enum else _INCIDENTAL
        return places.to_numpy(), levels.to_list(), None if column.dtype == pl.String else order
    if library == "pyarrow":
        import pyarrow as pa

        is_category = pa.types.is_dictionary(column.type)
        if not is_category and column.type not in (pa.string(), pa.large_string()):
            return None
        coded = column if is_category else column.dictionary_encode()
        coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
        places = coded.indices.cast(pa.int32()).fill_null(-1)
        order = _RANKED if coded.type.ordered else _INCIDENTAL
        return places.to_numpy(), coded.dictionary, order if is_category else None
    return None


def _values_and_gaps(column: Any) -> tuple[NDArray[Any], Gaps]:
    """The gaps are those that the values do not show by themselves."""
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


def _from_pandas(column: Any) -> tuple[NDArray[Any], Gaps]:
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return column.to_numpy(), None
    missing = np.asarray(column.isna())
    if dtype.kind in "biuf":
        plain = getattr(dtype, "numpy_dtype", np.dtype(np.float64))
        return column.to_numpy(dtype=plain, na_value=plain.type(0)), missing
    if dtype.kind in "mM":
        return column.to_numpy(dtype=f"{dtype.kind}8[{getattr(dtype, 'unit', 'us')}]"), missing
    return column.to_numpy(dtype=object), missing


def _from_arrow(column: Any) -> tuple[NDArray[Any], Gaps]:
    import pyarrow as pa

    missing = None
    if column.null_count and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
        missing = column.is_null().to_numpy(zero_copy_only=False)
        column = column.fill_null(pa.scalar(0).cast(column.type))
    return column.to_numpy(zero_copy_only=False), missing


def _since_first(dates: NDArray[Any]) -> NDArray[Any]:
    dates = dates + np.timedelta64(0, "s")  # months have no fixed length
    known = dates[~np.isnat(dates)]
    return np.asarray(dates - known[0]) if len(known) else dates


def _holds_numbers(values: NDArray[Any]) -> bool:
    if values.dtype.kind != "O":
        return values.dtype.kind in "biufm"
    return all(
        issubclass(kind, numbers.Number | np.bool_) or kind.__name__ in _GAP_TYPES
        for kind in set(map(type, values.flat))
    )


def _loses_spelling(values: NDArray[Any]) -> bool:
    """Whether a double would name a group differently, or merge two identifiers."""
    if values.dtype.kind in "iu":
        largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
        return largest >= _LARGEST_EXACT_INTEGER
    return bool(values.dtype != np.float64)


def _reals(values: NDArray[Any], missing: Gaps) -> Reals:
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    if values.dtype.kind == "O":
        values = np.array([math.nan if _is_missing(x) else float(x) for x in values.tolist()])
    reals = np.ascontiguousarray(values, dtype=np.float64)
    return reals if missing is None else np.where(missing, np.nan, reals)


def _coded(name: str, values: NDArray[Any], missing: Gaps) -> Coded:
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
        is_dated = _is_date(next((x for x in place_of if not _is_missing(x)), None))
    else:
        values = np.ascontiguousarray(values)
        places, firsts = factorize(values.view(np.uint8).reshape(len(values), values.itemsize))
        levels = _spelled_array(values[firsts])
        is_dated = values.dtype.kind == "M"
    if missing is not None:
        places[missing] = -1
    return Coded(places, levels, is_dated=is_dated)


def _is_date(item: object) -> bool:
    kinds = datetime.date | datetime.time | np.datetime64
    return isinstance(item, kinds) or type(item).__name__ == "Period"


def _spelled_array(distinct: NDArray[Any]) -> list[str]:
    kind = distinct.dtype.kind
    if kind == "M":
        distinct = np.where(np.isnat(distinct), "", np.datetime_as_string(distinct, unit="auto"))
    if kind in "MU":
        return list(distinct.tolist())
    return list(map(_spelled, _reals(distinct, None) if kind == "m" else distinct))


def _spelled(item: object) -> str:
    if _is_missing(item):
        return ""
    if isinstance(item, bytes):
        return item.decode()
    return str(item).removesuffix(".0") if isinstance(item, float | np.floating) else str(item)


def _is_missing(item: object) -> bool:
    if isinstance(item, float | np.floating):
        return math.isnan(item)
    return type(item).__name__ in _GAP_TYPES
