"""Values that mean more, or something else, than their plain conversion to doubles."""

import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import restrap
from pyarrow import parquet

STAMP = 1_700_000_000_000_000_001
LONG = {
    "list": list,
    "list with a gap": lambda v: [*v[:-1], np.nan],
    "int64": np.array,
    "uint64": lambda v: np.array(v, np.uint64) + np.uint64(2**63),
    "negative": lambda v: np.array(v) - 2 * STAMP,
    "Int64": lambda v: pd.Series([*v[:-1], None], dtype="Int64"),
    "sparse": lambda v: pd.Series(pd.arrays.SparseArray(v)),
    "category": pd.Categorical,
    "polars": pl.Series,
    "polars 128": lambda v: pl.Series(v, dtype=pl.Int128),
    "arrow": pa.array,
}


def estimates(data, stat="mean", **options):
    record = restrap.ci(data, stat, **{"interval": "none", "resamples": 2} | options)
    return {each.group: each.estimate for each in record}


@pytest.fixture
def runs():
    return pd.DataFrame({"ms": [9.0, 7, 8, 1, 3, 2], "build": ["old"] * 3 + ["new"] * 3})


def test_a_series_is_matched_by_its_index(runs):
    ms, expected = runs.ms.sort_values(), {"old": 8, "new": 2}
    assert estimates(ms, by=runs.build) == expected
    assert estimates(ms, by=runs[["build"]]) == expected
    assert estimates({"ms": ms, "build": runs.build}, by="build") == expected
    assert estimates(ms.to_numpy(), by=runs.build) == {"old": 2, "new": 8}


@pytest.mark.parametrize("index", [range(1, 7), [0, 0, 1, 2, 3, 4], list("abcdef")])
def test_indexes_that_do_not_match_are_refused(runs, index):
    with pytest.raises(restrap.Error, match="index of 'by'"):
        estimates(runs.ms, by=runs.build.set_axis(index))


def test_separate_samples_need_no_common_index(runs):
    apart = {"old": runs.ms[:3], "new": runs.ms[3:]}
    assert restrap.compare(apart, columns=["old", "new"]).estimate == -6
    with pytest.raises(restrap.Error, match="index of 'new'"):
        restrap.compare(apart, columns=["old", "new"], paired="row")


def test_samples_are_matched_by_their_names(runs):
    matrix = pd.DataFrame([runs.ms.to_numpy()], columns=list("ABCDEF"))
    builds = runs.build.set_axis(matrix.columns)
    shuffled = builds.iloc[[0, 3, 1, 4, 2, 5]]
    sheet = {"sample": pd.Series(builds.index, builds.index), "build": shuffled}
    for options in ({"by": shuffled}, {"by": runs.build}, {"samples": sheet, "by": "build"}):
        assert restrap.features(matrix, ref="old", **options).estimate == -6
    with pytest.raises(restrap.Error, match="index of 'by'"):
        restrap.features(matrix, by=builds.set_axis(list("ABCDEX")))


@pytest.mark.parametrize("make", LONG.values(), ids=LONG)
def test_long_whole_numbers_are_exact(make):
    start, end = make([STAMP] * 5), make([STAMP + 90, STAMP + 91] * 2 + [STAMP + 90])
    found = restrap.ci({"start": start, "end": end}, ["min(end - start)", "max(end - start)"])
    assert [each.estimate for each in found] == [90, 91]
    assert len(estimates(range(5), by=end)) == 2


def test_long_whole_numbers_survive_a_file_that_python_has_to_read(tmp_path):
    (tmp_path / "t.csv").write_text(f"start,end\n{STAMP},{STAMP + 1}\n{STAMP},{STAMP + 4}\n")
    assert estimates(tmp_path / "t.csv", "mean(end - start)", strata=[0, 0]) == {None: 2.5}


@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize(
    "test", ["x > 0.1", "x == 0.1", "0.3 >= x", "x * 3 > 0.9", "x + 0.1 < 0.4"]
)
def test_short_floats_compare_as_in_numpy(kind, test):
    x = np.array([0.1, 0.1, 0.2, 0.3, 0.7], kind)
    assert estimates(x, f"mean({test})")[None] == pytest.approx(eval(test, {"x": x}).mean())


@pytest.mark.parametrize("make", [pd.Series, pd.Categorical, pl.Series, pa.array])
def test_zoned_dates_are_labelled_by_their_own_clocks(make):
    days = pd.Series(pd.to_datetime(["2027-01-01", "2027-01-02"] * 2)).dt.tz_localize("Asia/Tokyo")
    assert estimates([1, 5, 3, 7], by=make(days)) == {"2027-01-01": 2, "2027-01-02": 6}
    twice = pd.Series(pd.to_datetime(["2027-10-31 00:30Z", "2027-10-31 01:30Z"] * 2))
    labels = estimates([1, 5, 3, 7], by=make(twice.dt.tz_convert("Europe/Paris")))
    assert list(labels) == ["2027-10-31T02:30+02:00", "2027-10-31T02:30+01:00"]


def test_na_adds_missing_values(runs, tmp_path):
    runs.loc[0, "ms"], runs.loc[3, "build"] = -99.9, "?"
    runs.to_csv(tmp_path / "runs.csv", index=False)
    for data in (runs, runs.astype({"ms": "float32"}), tmp_path / "runs.csv"):
        assert estimates(data, by="build", na=[-99.9, "?"]) == {"old": 7.5, "new": 2.5}
    assert estimates([0, 1, 2], na=0) == {None: 1.5}

    def newest(ms, build):
        return ms[build == "new"].sum() / max(1, len(ms))

    assert estimates(tmp_path / "runs.csv", newest, na="-99.9,?,0") == {None: 5 / 4}
    with pytest.raises(restrap.Error, match="na cannot apply"):
        estimates(runs, newest, na=-99.9)


def test_a_cell_with_an_error_is_no_label_for_a_function_either(tmp_path):
    (tmp_path / "t.csv").write_text("x,g\n1,a\n2,#REF!\n6,a\n")
    assert estimates(tmp_path / "t.csv", lambda x: x.sum()) == {None: 9}
    with pytest.raises(restrap.Error, match="#REF!"):
        estimates(tmp_path / "t.csv", lambda x, g: x[g == "a"].sum())


def test_binary_identifiers_are_labels():
    ids = [b"\xff" * 16, b"\0" * 15 + b" ", b"\0" * 16] * 2
    arrays = [pa.array(ids), pa.array(ids, pa.binary(16)), pa.array(ids, pa.uuid()), pl.Series(ids)]
    for column in (ids, *arrays):
        assert list(estimates(range(6), by=column).values()) == [1.5, 2.5, 3.5]
    assert str(uuid.UUID(bytes=ids[0])) in estimates(range(6), by=arrays[2])


def test_arrow_chunks_join_whatever_their_dictionaries():
    def chunk(labels):
        return pa.DictionaryArray.from_arrays(pa.array(range(len(labels)), pa.int8()), labels)

    labels = [[f"g{i}" for i in range(100)], [*(f"g{i}" for i in range(50, 150)), None]]
    found = estimates(np.ones(201), "count", by=pa.chunked_array(map(chunk, labels)))
    assert (len(found), found["g49"], found["g50"]) == (150, 1, 2)


def test_a_stream_may_be_of_one_column():
    class Stream:
        def __arrow_c_stream__(self, requested_schema=None):
            return pa.chunked_array([[1, 2], [6]]).__arrow_c_stream__(requested_schema)

    assert estimates(Stream()) == {None: 3}


def test_any_folder_is_parquet(runs, tmp_path):
    parquet.write_to_dataset(pa.table(runs), tmp_path / "runs", partition_cols=["build"])
    assert estimates(tmp_path / "runs", "mean(ms)", by="build") == {"old": 8, "new": 2}
    (tmp_path / "notes.txt").write_text("not a table")
    for path, words in ((tmp_path, "as Parquet"), (tmp_path / "none.parquet", "Cannot open")):
        with pytest.raises(restrap.Error, match=words):
            estimates(path)


def test_what_holds_no_plain_values_is_refused(runs):
    groups = runs.groupby("build")
    for data in (groups, groups.ms, pl.DataFrame(runs).group_by("build"), {"ms": groups.ms}):
        with pytest.raises(restrap.Error, match="GroupBy"):
            estimates(data)
    for column in (pa.array([[1], [2, 3]]), pa.array([{"a": 1}] * 2), [[1], [2, 3]]):
        with pytest.raises(restrap.Error, match="Column 'g'"):
            estimates({"x": [1, 2], "g": column}, "mean(x)", by="g")


def test_long_whole_numbers_order_a_series(rng):
    values, order = rng.normal(size=60).cumsum(), rng.permutation(60)
    stamped, counted = (restrap.ci(values[order], time=t, seed=1) for t in (order + STAMP, order))
    assert (stamped.low, stamped.high) == (counted.low, counted.high)
