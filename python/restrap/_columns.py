"""One column of any library, as the numbers or the text that the core reads."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ._core import Error
from ._labels import DECLARED, INCIDENTAL, RANKED, Coded, coded
from ._numbers import Converted, converted, holds_numbers, is_long, is_missing

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Gaps = NDArray[np.bool_] | None


class Unreadable:
    """A file's column with a fault, which is an error only if the column is used."""

    def __init__(self, rows: int, complaint: str) -> None:
        self._rows, self.complaint = rows, complaint

    def __len__(self) -> int:
        return self._rows

    def __array__(self, *_: Any, **__: Any) -> NDArray[Any]:
        raise Error(self.complaint)


def library_of(value: object) -> str:
    """Names pandas, polars or pyarrow, subclasses included, without importing any of them."""
    if type(value) is not np.ndarray:
        for kind in type(value).__mro__:
            name = kind.__module__.partition(".")[0]
            if name in ("pandas", "polars", "pyarrow"):
                return name
    return ""


def cells(name: str, column: Any, as_labels: bool, as_time: bool = False) -> Converted | Coded:
    """Contiguous doubles are not copied. Dates are text, unless they are to order the rows."""
    try:
        return _cells(name, _unwrapped(column), as_labels, as_time)
    except Error:
        raise
    except (ValueError, TypeError, OverflowError, NotImplementedError) as error:
        raise Error(f"Column {name!r} cannot be read as numbers or as text: {error}") from error


def _cells(name: str, column: Any, as_labels: bool, as_time: bool) -> Converted | Coded:
    if found := _as_its_library_codes_it(column):
        places, distinct, order = found
        own = coded(name, *_values_and_gaps(distinct), _local_times(distinct))
        levels = np.array([*own.levels, ""], dtype=object)[own.places].tolist()
        own = own._replace(places=np.ascontiguousarray(places, dtype=np.int32), levels=levels)
        return own if order is None else own._replace(is_category=True, order=order)
    values, missing = _values_and_gaps(column)
    if as_time and not as_labels and values.dtype.kind == "M":
        values = _since_first(values)
    if values.ndim != 1 or (as_labels and _loses_spelling(values)) or not holds_numbers(values):
        return coded(name, values, missing, _local_times(column))
    return converted(values, missing)


def one_column(name: str, values: Any) -> Any:
    """A table of one column is as good as that column."""
    shape = getattr(values, "shape", ())
    if not isinstance(shape, tuple) or len(shape) != 2:
        return values
    if shape[1] != 1:
        raise Error(f"{name} must have one column, not {shape[1]}.")
    if library_of(values) in ("polars", "pyarrow"):
        return values[0] if library_of(values) == "pyarrow" else values.to_series()
    return values.iloc[:, 0] if hasattr(values, "iloc") else np.ravel(values)


def first_rows(column: Any, rows: int) -> Any:
    if rows >= len(column):
        return column
    return getattr(column, "iloc", column)[:rows]


def is_numeric(column: Any) -> bool:
    if isinstance(column, Unreadable):
        return False
    column = _unwrapped(column)
    found = _as_its_library_codes_it(column)
    return holds_numbers(_values_and_gaps(found[1] if found else column)[0])


def plain_values(name: str, column: Any) -> NDArray[Any]:
    """Doubles if the column is numeric, and otherwise strings, of which a missing one is empty."""
    found = cells(name, column, False)
    if not isinstance(found, Coded):
        return found.values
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
            order = INCIDENTAL if levels.is_monotonic_increasing else DECLARED
            codes = getattr(column, "array", column).codes
            return codes, levels, RANKED if column.dtype.ordered else order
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
        order = RANKED if is_enum else INCIDENTAL
        return places.to_numpy(), levels.to_list(), None if column.dtype == pl.String else order
    if library == "pyarrow":
        import pyarrow as pa

        is_category = pa.types.is_dictionary(column.type)
        if not is_category and column.type not in (pa.string(), pa.large_string()):
            return None
        encoded = column if is_category else column.dictionary_encode()
        order = RANKED if encoded.type.ordered else INCIDENTAL
        return *_joined_dictionaries(encoded), order if is_category else None
    return None


def _joined_dictionaries(column: Any) -> tuple[NDArray[Any], Any]:
    """Arrow cannot join chunks whose dictionaries hold nulls, or outgrow their type of index.

    So a level may be listed twice here, which the core allows.
    """
    import pyarrow as pa

    places = [np.empty(0, np.int32)]
    dictionaries = [pa.array([], column.type.value_type)]
    start = 0
    for chunk in getattr(column, "chunks", [column]):
        if not chunk.dictionary.equals(dictionaries[-1]):
            start += len(dictionaries[-1])
            dictionaries.append(chunk.dictionary)
        places.append(chunk.indices.cast(pa.int32()).fill_null(-1 - start).to_numpy() + start)
    return np.concatenate(places), pa.chunked_array(dictionaries)


def _values_and_gaps(column: Any) -> tuple[NDArray[Any], Gaps]:
    """The gaps are those that the values do not show by themselves."""
    if type(column) is np.ndarray:
        return column, None
    library = library_of(column)
    if library == "pandas":
        return _from_pandas(column)
    if library == "polars":
        if str(column.dtype).endswith("Int128"):  # NumPy has none
            return _from_sequence(column.to_list()), None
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
        if values.dtype.kind not in "SU" and not (values.dtype.kind == "f" and is_long(values)):
            return values
    # NumPy would pad every text to the longest, spell a NaN among them, and round long integers
    # that have a NaN among them.
    return np.array(items, dtype=object)


def _from_pandas(column: Any) -> tuple[NDArray[Any], Gaps]:
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return column.to_numpy(), None
    missing = np.asarray(column.isna())
    if dtype.name.startswith("Sparse") and dtype.kind in "biuf":
        sparse = getattr(column, "array", column)
        values = np.full(
            len(sparse), 0 if is_missing(dtype.fill_value) else dtype.fill_value, dtype.subtype
        )
        values[sparse.sp_index.indices] = sparse.sp_values
        return values, missing
    if dtype.kind in "biuf":
        plain = getattr(dtype, "numpy_dtype", np.dtype(np.float64))
        return column.to_numpy(dtype=plain, na_value=plain.type(0)), missing
    if dtype.kind in "mM":
        return column.to_numpy(dtype=f"{dtype.kind}8[{getattr(dtype, 'unit', 'us')}]"), missing
    return column.to_numpy(dtype=object), missing


def _from_arrow(column: Any) -> tuple[NDArray[Any], Gaps]:
    import pyarrow as pa

    if isinstance(column.type, pa.BaseExtensionType):  # such as a UUID
        return _from_sequence(column.to_pylist()), None
    missing = None
    if column.null_count and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
        missing = column.is_null().to_numpy(zero_copy_only=False)
        column = column.fill_null(pa.scalar(0).cast(column.type))
    return column.to_numpy(zero_copy_only=False), missing


def _since_first(dates: NDArray[Any]) -> NDArray[Any]:
    dates = dates + np.timedelta64(0, "s")  # months have no fixed length
    known = dates[~np.isnat(dates)]
    return np.asarray(dates - known[0]) if len(known) else dates


def _local_times(column: Any) -> NDArray[Any] | None:
    """What the clocks showed, for dates in a time zone. NumPy gets those in UTC."""
    library = library_of(column)
    if library == "pandas" and getattr(column.dtype, "tz", None):
        return np.asarray(getattr(column, "array", column).tz_localize(None))
    if library == "polars" and getattr(column.dtype, "time_zone", None):
        return np.asarray(column.dt.replace_time_zone(None).to_numpy())
    if library == "pyarrow" and getattr(column.type, "tz", None):
        from pyarrow import compute

        return np.asarray(compute.local_timestamp(column).to_numpy(zero_copy_only=False))
    return None


def _loses_spelling(values: NDArray[Any]) -> bool:
    """Whether a double would name a group differently, or merge two identifiers."""
    return is_long(values) if values.dtype.kind in "iu" else bool(values.dtype != np.float64)
