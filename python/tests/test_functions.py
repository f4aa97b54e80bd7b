import collections
import functools
import itertools
import statistics

import numpy as np
import pandas as pd
import polars as pl
import pytest
import restrap
import scipy.stats

SCHEMES = [
    {},
    {"strata": "site"},
    {"cluster": "subject"},
    {"counts": "subject"},
    {"block": "stationary:4"},
    {"block": "moving:5"},
    {"subsample": 12, "resamples": 100},
    {"by": "arm"},
]


def plain(y):
    assert y.ndim == 1
    return y.mean()


def vectorised(y, axis):
    return y.mean(axis)


def both(y):
    return y.mean(), y.max()


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_every_form_sees_the_same_resamples(trial, scheme):
    options = {"seed": 3, "resamples": 1500} | scheme
    groups = 2 if "by" in scheme else 1
    one = restrap.ci(trial, plain, **options)
    for other in (vectorised, both, lambda y, axis: np.stack([y.mean(axis), y.max(axis)])):
        results = restrap.ci(trial, other, **options).results[:groups]
        for ours, theirs in zip(one, results, strict=True):
            np.testing.assert_allclose(ours.replicates, theirs.replicates, rtol=1e-13)
            assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))
    formula = restrap.ci(trial, "mean(y)", **options | {"resamples": 20_000, "interval": "none"})
    assert one[0].estimate == pytest.approx(formula[0].estimate)
    assert one[0].se == pytest.approx(formula[0].se, rel=4 / np.sqrt(2 * options["resamples"]))


def test_a_vectorised_function_gets_many_resamples_in_bounded_memory(rng):
    shapes = []

    def mean(x, axis):
        shapes.append(x.shape)
        return x.mean(axis)

    restrap.ci(rng.normal(size=200), mean, resamples=6400, interval="bca")
    assert len(shapes) < 120
    restrap.ci(rng.normal(size=20_000), mean, resamples=200)
    assert max(count * rows for count, rows in shapes) <= 2**16


def test_components_share_their_calls(trial):
    calls = []

    def ends(y):
        calls.append(1)
        return {"low": y.min(), "middle": np.median(y), "high": y.max()}

    record = restrap.ci(trial, ends, resamples=1000, interval="bca")
    assert [each.name for each in record] == ["ends[low]", "ends[middle]", "ends[high]"]
    assert record["ends[high]"].estimate == trial["y"].max()
    assert len(calls) <= 1000 + 60 + 3
    assert (np.diff(record.replicates, axis=1) >= 0).all()


def test_components_take_their_names():
    ends = collections.namedtuple("Ends", "low high")
    function = restrap.Function(lambda x: ends(x.min(), x.max()), name="f")
    record = restrap.jackknife([1, 2, 4, 8], [function, lambda x: [x[0], x[1]], "mean"])
    names = ["f[low]", "f[high]", "statistic[0]", "statistic[1]", "mean"]
    assert [each.name for each in record] == names


@pytest.mark.parametrize("function", [plain, vectorised, both])
def test_the_jackknife_leaves_out_each_row(trial, function):
    found = [each.estimate_without for each in restrap.jackknife(trial, function)[0].influence]
    np.testing.assert_allclose(found, [np.delete(trial["y"], i).mean() for i in range(60)])


@pytest.mark.parametrize("function", [plain, vectorised, both])
def test_a_permutation_test_counts_every_arrangement(function):
    values = np.array([1.2, 3.4, 2.2, 5.1, 4.4, 6.9, 7.3, 5.6, 3.9])
    differences = [
        np.delete(values, chosen).mean() - values[list(chosen)].mean()
        for chosen in itertools.combinations(range(9), 4)
    ]
    expected = np.mean(np.abs(differences) >= abs(differences[0]) - 1e-12)
    record = restrap.compare(values[:4], values[4:], function, test_stat="raw", resamples=200)
    assert (record[0].test.exact, record[0].p) == (True, pytest.approx(expected))


def test_pairs_and_clusters_are_permuted_as_for_a_formula(trial):
    small = {name: column[:30] for name, column in trial.items()}
    small["pair"] = np.arange(30) // 6 * 3 + np.arange(30) % 3
    for design in ({"cluster": "subject"}, {"paired": "pair"}):
        options = {"by": "arm", "test_stat": "raw", "exact": True, "interval": "none"} | design
        expected = restrap.compare(small, "mean(y)", **options).p
        assert restrap.compare(small, vectorised, **options).p == pytest.approx(expected)


def test_signs_are_flipped_and_pairings_broken():
    x, y = np.array([1.2, -0.4, 2.2, 3.1, -1.5, 0.9]), np.array([2.0, 1, 5, 3, -2, 0.5])
    flipped = np.sin((x - 0.5) * list(itertools.product([1, -1], repeat=6))).sum(axis=1)
    options = {"alternative": "greater", "resamples": 800}
    record = restrap.test(x, lambda x: np.sin(x).sum(), null=0.5, method="signs", **options)
    assert record.p == np.mean(flipped >= flipped[0] - 1e-12)
    products = np.array(list(itertools.permutations(y))) @ x
    record = restrap.test({"x": x, "y": y}, lambda x, y: x @ y, method="permute", **options)
    assert record.p == pytest.approx(np.mean(products >= products[0] - 1e-12))
    with pytest.raises(restrap.Error, match="name the parameters"):
        restrap.test({"x": x, "y": y}, lambda d: d["x"] @ d["y"], method="permute")


def test_columns_go_by_parameter_name_or_in_order(trial):
    expected = np.polyfit(trial["dose"], trial["y"], 1)[0]
    slope = functools.partial(np.polyfit, deg=1)
    pair = {"a": trial["dose"], "b": trial["y"]}
    for data, function in [
        (trial, lambda dose, y: slope(dose, y)[0]),
        (trial, restrap.Function(slope, ["dose", "y"])),
        (pair, lambda u, v: slope(u, v)[0]),
        (pair, lambda table: slope(table["a"], table["b"])[0]),
        (pd.DataFrame(pair), lambda frame: frame.a.cov(frame.b) / frame.a.var()),
        (pl.DataFrame(pair), lambda frame: frame.select(pl.cov("a", "b") / pl.var("a")).item()),
        (np.column_stack([pair["a"], pair["b"]]), lambda rows: slope(*rows.T)[0]),
    ]:
        assert restrap.jackknife(data, function)[0].estimate == pytest.approx(expected)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_text_and_whole_tables_are_resampled_row_by_row(trial, make):
    def of_text(y, arm):
        return y[arm == "treated"].mean()

    def of_table(table):
        return of_text(np.asarray(table["y"]), np.asarray(table["arm"]))

    data = make(trial | {"notes": np.where(trial["dose"] > 5, np.nan, 1)})
    options = {"cluster": "subject", "seed": 1, "resamples": 100}
    by_name, whole = restrap.ci(data, [of_text, of_table], **options)
    assert (whole.n, whole.estimate) == (60, pytest.approx(of_table(trial)))
    np.testing.assert_array_equal(by_name.replicates, whole.replicates)


def test_dependence_is_noticed_in_a_whole_table(rng):
    data = {"a": rng.normal(size=300).cumsum(), "b": rng.normal(size=300)}
    with pytest.warns(restrap.RestrapWarning, match="dependence"):
        restrap.ci(data, lambda table: table["a"].mean(), resamples=100)


def test_a_function_of_a_files_columns(trial, tmp_path):
    pd.DataFrame(trial).to_csv(tmp_path / "trial.csv", index=False)
    record = restrap.jackknife(tmp_path / "trial.csv", lambda y, dose: y @ dose)
    assert record.estimate == pytest.approx(trial["y"] @ trial["dose"])


def test_simulate_takes_a_function():
    record = restrap.simulate(vectorised, n=10, datasets=40, resamples=200, seed=1)
    assert 0.75 < record.coverage[0].coverage <= 1


NATIVE = [np.mean, np.median, np.std, np.var, np.sum, np.min, np.max, np.ptp, np.nanmean, max]
NATIVE += [statistics.stdev, scipy.stats.iqr, functools.partial(np.std, ddof=1)]
NATIVE += [scipy.stats.skew, scipy.stats.kurtosis, scipy.stats.median_abs_deviation]
NATIVE += [functools.partial(np.quantile, q=0.9), functools.partial(np.percentile, q=2.5)]


@pytest.mark.parametrize("function", NATIVE, ids=str)
def test_known_functions_become_formulas(trial, function):
    record = restrap.ci(trial["y"], function, seed=1, resamples=200)
    assert record.estimate == pytest.approx(function(trial["y"]), rel=1e-13)
    assert record.to_dict() == restrap.ci(trial["y"], record.name, seed=1, resamples=200).to_dict()


def test_a_lookalike_is_called(trial):
    @functools.wraps(np.mean)
    def mean(*given, **keywords):
        return np.mean(*given, **keywords) + 1

    y = trial["y"]
    assert restrap.jackknife(y, mean).estimate == pytest.approx(y.mean() + 1)
    lower = functools.partial(np.quantile, q=0.5, method="lower")
    assert restrap.jackknife(y, lower).estimate == lower(y)


def test_a_function_may_keep_and_change_its_argument(trial):
    kept = []

    def spoil(y):
        kept.append((y, y.sum()))
        y *= 2
        return y.mean() / 2

    before = trial["y"].copy()
    record = restrap.ci(trial, spoil, seed=1, resamples=200)
    assert record.high == pytest.approx(restrap.ci(trial, plain, seed=1, resamples=200).high)
    assert all(y.sum() == 2 * total for y, total in kept)
    np.testing.assert_array_equal(trial["y"], before)


@pytest.mark.parametrize("threads", [1, 3])
def test_an_exception_arrives_intact(trial, threads):
    error, calls = KeyError("mine"), itertools.count()

    def failing(y):
        if next(calls) == 700:
            raise error
        return y.mean()

    with pytest.raises(KeyError) as caught:
        restrap.ci(trial, failing, threads=threads)
    assert caught.value is error
    assert caught.traceback[-1].name == "failing"


def test_threads_do_not_change_the_result(trial):
    records = [restrap.ci(trial, both, seed=1, resamples=2000, threads=n) for n in (1, 3)]
    assert records[0].to_dict() == records[1].to_dict()


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda y: None, TypeError, "real numbers, not None"),
        (lambda y: "1", TypeError, "real numbers"),
        (lambda y: 1j, TypeError, "real numbers"),
        (lambda y: [], restrap.Error, "no value"),
        (lambda y: np.unique(y), restrap.Error, "equally many"),
        (lambda y, axis: y.mean(), restrap.Error, "vectorized=False"),
        (lambda a, b: 0, restrap.Error, "takes a, b"),
        (lambda dose, b, c: 0, restrap.Error, "Name every parameter"),
        (5, TypeError, "formula or a function"),
    ],
)
def test_a_bad_function_is_explained(trial, function, error, words):
    with pytest.raises(error, match=words):
        restrap.ci(trial, function, resamples=100)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.ma.masked_less(x, 9).mean(),
        lambda x: (np.ma.masked_less(x, 9).mean(), 1),
        lambda x, axis: np.ma.masked_less(x, 9).mean(axis),
    ],
)
def test_a_masked_result_is_no_value(function):
    result = restrap.ci([1.0, 2, 3, 4, 9], function, resamples=200, seed=1, interval="basic")[0]
    assert set(result.replicates[~np.isnan(result.replicates)]) == {9}
    assert result.undefined > 40  # a resample lacks the 9 one time in three


def test_vectorised_values_are_matched_by_their_keys(rng):
    def ends(x, axis):
        pairs = [("low", x.min(axis)), ("high", x.max(axis))]
        return dict(pairs if len(x) == 1 else pairs[::-1])

    record = restrap.ci(rng.normal(size=30), ends, resamples=200, seed=1, interval="basic")
    assert record["ends[low]"].replicates.max() < record["ends[high]"].replicates.min()


@pytest.mark.parametrize("kind", [np.complex64, np.complex128, complex])
def test_a_complex_result_is_refused(kind):
    with pytest.raises(TypeError, match="real numbers"):
        restrap.ci([1.0, 2, 3], lambda x: kind(x.mean() + 1j))


def test_numpys_std_is_judged_as_sd(rng):
    a, b = rng.exponential(size=(2, 30))
    theirs, ours = (restrap.compare(a, b + 20, statistic, seed=1) for statistic in (np.std, "sd"))
    assert theirs.intervals[0].method == ours.intervals[0].method
    assert theirs.p == pytest.approx(ours.p, abs=0.02)


def test_the_bayesian_bootstrap_takes_formulas_and_says_so_in_keywords(rng):
    x = rng.normal(size=40)
    found = restrap.ci(x, "winsorised_mean(x, 0.1)", bayesian=True, seed=1)
    assert found.estimate == pytest.approx(np.clip(x, *np.sort(x)[[4, -5]]).mean())
    assert found.intervals[0].method == "bayesian" and found.low < found.estimate < found.high
    with pytest.raises(restrap.Error, match="weights of bayesian=True"):
        restrap.ci(x, lambda values: float(values[0]), bayesian=True)
