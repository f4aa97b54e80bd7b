"""What the core is told of the columns that a call does not use, and of a category's order."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import restrap
from restrap._columns import cells
from restrap._labels import DECLARED, INCIDENTAL, RANKED
from restrap._tables import Table

DAYS = pd.date_range("2027-01-01", periods=40)
SIZES = ["small", "large", "large"]


def glance(data, name, rows):
    (convert,) = (column[2] for column in Table(data).source()[0] if column[0] == name)
    return convert(True, rows)


def test_a_glance_converts_only_the_first_rows_and_never_fails(tmp_path):
    frame = pd.DataFrame({"day": DAYS, "odd": [[1j]] * 40}, index=np.arange(40)[::-1])
    frame[["day"]].to_parquet(tmp_path / "days.parquet")
    for data in (frame, pl.DataFrame({"day": DAYS.to_numpy()}), tmp_path / "days.parquet"):
        first = glance(data, "day", 2)
        assert (first.levels, first.is_dated) == (["2027-01-01", "2027-01-02"], True)
    assert glance(frame, "odd", 2) is None


def test_a_dated_index_is_on_offer_but_is_no_data(rng):
    series = pd.Series(rng.normal(size=40), DAYS)
    assert glance(series, "index", 3).is_dated
    assert restrap.ci(series, time="index").estimate == pytest.approx(series.mean())
    by_year = pd.Series(series.array, pd.Index(range(1980, 2020), name="year"))
    assert glance(by_year, "year", 2).values.tolist() == [1980, 1981]
    assert restrap.ci(by_year).estimate == pytest.approx(series.mean())


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (pd.Categorical(SIZES), INCIDENTAL),
        (pd.Categorical(["10", "2"]), INCIDENTAL),
        (pd.Categorical(SIZES, ["small", "large"]), DECLARED),
        (pd.Categorical(SIZES, ["small", "large"], ordered=True), RANKED),
        (pl.Series(SIZES[::-1], dtype=pl.Enum(["tiny", "small", "large"])), RANKED),
        (pl.Series(SIZES, dtype=pl.Categorical), INCIDENTAL),
        (pa.array(SIZES).dictionary_encode(), INCIDENTAL),
        (pa.DictionaryArray.from_arrays([1, 0], ["small", "large"], ordered=True), RANKED),
    ],
)
def test_only_an_order_that_somebody_chose_counts(column, order):
    coded = cells("g", column, True)
    assert coded.order == order
    assert order == INCIDENTAL or coded.levels == ["small", "large"]


def test_a_categoricals_first_level_is_the_reference(rng):
    levels = pd.Categorical(["low", "high"] * 10, categories=["low", "high"])
    table = pd.DataFrame({"x": rng.normal(size=20), "dose": levels})[::-1]
    assert restrap.compare(table, by="dose").groups[0].label == "low"
    assert restrap.compare(table.astype({"dose": str}), by="dose").groups[0].label == "high"
