import copy
import inspect
import json
import math
import pickle

import numpy as np
import pytest
import restrap
from matplotlib import pyplot

RUNS = {
    "ci": lambda t: restrap.ci(t, "mean(y)", interval="bca,t", alternative="less"),
    "groups": lambda t: restrap.ci(t, ["mean(y)", "sd(y)"], by="arm"),
    "compare": lambda t: restrap.compare(t, "mean(y)", by="arm"),
    "test": lambda t: restrap.test(t, "mean(y)", interval="none"),
    "jackknife": lambda t: restrap.jackknife(t, "mean(y)"),
    "features": lambda t: restrap.features(np.stack([t["y"], t["dose"]]), by=t["arm"]),
    "regress": lambda t: restrap.regress(t, "y ~ dose"),
    "cv": lambda t: restrap.cv(t, "y ~ dose", metric="mse"),
    "simulate": lambda t: restrap.simulate(n=8, shift=1, datasets=10, resamples=200),
}


def matches(attribute, field):
    if isinstance(field, dict):
        return all(matches(getattr(attribute, name), value) for name, value in field.items())
    if isinstance(field, list):
        return all(matches(*pair) for pair in zip(attribute, field, strict=True))
    return attribute == field or (field is None and not math.isfinite(attribute))


@pytest.fixture(params=RUNS)
def record(request, trial):
    return RUNS[request.param](trial)


def test_attributes_are_the_fields_of_the_json(record):
    assert record.to_dict() == json.loads(record.to_json())
    assert matches(record, record.to_dict())


def test_a_record_pickles(record):
    for twin in (pickle.loads(pickle.dumps(record)), copy.deepcopy(copy.copy(record))):
        for form in (repr, restrap.Record.to_dict, restrap.Record.to_csv, restrap.Record.to_svg):
            assert form(twin) == form(record)
        assert twin.to_frame().equals(record.to_frame())
        assert matches(twin, record.to_dict())
        np.testing.assert_array_equal(twin.replicates, record.replicates)
    assert repr(pickle.loads(pickle.dumps(record[0]))) == repr(record[0])


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frame_has_every_result(record, library):
    estimates = np.asarray(record.to_frame(library)["estimate"])
    assert set(estimates) == {each.estimate for each in record}


def test_a_frame_has_a_row_for_each_interval(trial):
    record = restrap.compare(trial, "mean(y)", by="arm", interval="bca,t")
    frame = record.to_frame().set_index("interval")
    assert frame.loc["t", ["low", "p"]].tolist() == [record.interval("t").low, record.p]
    assert frame.index.tolist() == ["bca", "t"]


def test_a_frame_repeats_a_result_for_each_unit_left_out():
    record = restrap.jackknife([1, 2, 6, 10, 20], by=list("aaabb"))
    columns = record.to_frame()[["group", "unit", "estimate", "estimate_without"]]
    assert columns.to_numpy().T.tolist() == [
        list("aaabb"),
        list("12345"),
        [3, 3, 3, 15, 15],
        [4, 3.5, 1.5, 20, 10],
    ]


def test_a_plot_shows_the_results(record):
    ax = record.plot()
    ax.figure.canvas.draw()
    assert ax.get_xlabel()
    assert any(len(line.get_xdata()) for line in ax.lines)
    pyplot.close(ax.figure)


def test_an_open_end_is_infinite(trial):
    record = RUNS["ci"](trial)
    assert (record.low, record.to_dict()["results"][0]["intervals"][0]["low"]) == (-math.inf, None)


def test_replicates_are_those_behind_the_interval(trial):
    record = restrap.ci(trial, "median(y)", by="arm", interval="percentile")
    assert record.replicates.shape == (10_000, 2)
    for result, column in zip(record, record.replicates.T, strict=True):
        assert (result.low, result.high) == pytest.approx(np.quantile(column, [0.025, 0.975]))
    assert restrap.ci(trial["y"], keep_replicates=False).replicates.size == 0


def test_results_are_found_by_name_and_group(trial):
    record = RUNS["groups"](trial)
    assert record["sd(y)", "treated"] is record[3]
    with pytest.raises(KeyError, match="2 results"):
        record["treated"]
    with pytest.raises(AttributeError, match=r"record\[0\].estimate"):
        _ = record.estimate


def test_names_stay_text():
    record = restrap.ci({"v": [1, 2, 3, 5], "g": ["<b>$x^$"] * 4}, by="g")
    assert "<b>" not in record._repr_html_()
    assert record.to_frame()["group"][0] == "<b>$x^$"
    figure = record.plot().figure
    figure.canvas.draw()
    pyplot.close(figure)


def test_warnings_point_at_the_caller():
    with pytest.warns(restrap.RestrapWarning) as caught:
        record = restrap.ci([1, 2, 4, 8], interval="percentile")
    assert [each.message.code for each in caught] == [each.code for each in record.warnings]
    assert (caught[0].message.code, caught[0].filename) == ("small-sample", __file__)


def test_a_warning_spells_options_as_keywords():
    with pytest.warns(restrap.RestrapWarning, match=r"resolution: .*Use resamples=\d+ or more"):
        restrap.ci(np.arange(30) ** 2 % 17, resamples=100, interval="percentile")


def test_help_lists_a_verbs_own_options():
    assert "two_sided" in inspect.signature(restrap.compare).parameters
    assert "cluster: " in restrap.ci.__doc__
    assert "two_sided" not in restrap.ci.__doc__


def test_records_that_the_first_release_pickled_open_whole(root):
    stored = root / "python/tests/data/records-0.1.0"
    records = pickle.loads(stored.with_name(stored.name + ".pickle").read_bytes())
    fields = json.loads(stored.with_name(stored.name + ".json").read_text())
    assert records.keys() == fields.keys()
    for verb, record in records.items():
        assert record.to_dict() == fields[verb]
        assert matches(record, fields[verb])
        assert record[0].formula in repr(record)
        assert record.to_svg().startswith("<svg") and len(record.to_frame()) > 0
    assert len(records["ci"].replicates) > 0
