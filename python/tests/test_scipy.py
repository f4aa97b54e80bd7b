"""The drop-in against scipy itself, and against the truth where the two part."""

import inspect
import itertools
import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from restrap.scipy import bootstrap, permutation_test
from scipy import stats


def mean(x, axis):
    return x.mean(axis)


def difference(x, y, axis):
    return x.mean(axis) - y.mean(axis)


def spread_and_product(x, y):
    return x.std(), (x * y).mean()


def weighted(*samples, axis):
    return sum((i + 1) * (x * np.arange(x.shape[-1]) ** i).sum(axis) for i, x in enumerate(samples))


@pytest.mark.parametrize("function", [bootstrap, permutation_test])
def test_signatures_are_scipys(function):
    def described(of):
        return [(p.name, p.kind, p.default) for p in inspect.signature(of).parameters.values()]

    assert described(function) == described(getattr(stats, function.__name__))


@pytest.mark.parametrize("method", ["percentile", "basic", "BCa"])
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize(
    ("shapes", "statistic", "options"),
    [
        ([(40,)], np.mean, {}),
        ([(40,)], np.std, {}),
        ([(40,)], np.median, {}),
        ([(40,)], np.max, {}),
        ([(3, 40)], np.mean, {"axis": 1, "batch": 7}),
        ([(30, 2, 1), (40, 1, 3)], difference, {}),
        ([(2, 40), (40,)], spread_and_product, {"paired": True, "axis": -1}),
    ],
)
def test_scipy_finds_the_same_interval_in_our_replicates(
    rng, shapes, statistic, options, alternative, method
):
    data = [rng.exponential(size=shape) for shape in shapes]
    options = options | {"method": method, "alternative": alternative, "confidence_level": 0.9}
    ours = bootstrap(data, statistic, n_resamples=200, rng=rng, **options)
    theirs = stats.bootstrap(data, statistic, n_resamples=0, bootstrap_result=ours, **options)
    np.testing.assert_allclose(ours.confidence_interval, theirs.confidence_interval, strict=True)
    np.testing.assert_allclose(ours.standard_error, theirs.standard_error, strict=True)


@pytest.mark.parametrize("statistic", [np.mean, np.median, np.max, np.var, np.sum, mean])
def test_replicates_follow_the_exact_bootstrap(statistic):
    x = np.array([1.0, 2, 4, 9])
    exact = statistic(np.array(list(itertools.product(x, repeat=4))), axis=-1).round(9)
    drawn = bootstrap([x], statistic, method="basic", rng=1).bootstrap_distribution.round(9)
    values, counts = np.unique(exact, return_counts=True)
    found = [(drawn == value).sum() for value in values]
    assert stats.chisquare(found, counts / 256 * 9999).pvalue > 1e-3


def test_samples_are_drawn_apart_unless_paired():
    x = np.arange(20.0)
    for paired in (False, True):
        result = bootstrap((x, x), difference, paired=paired, method="basic", rng=1)
        assert result.standard_error == pytest.approx(0 if paired else x.std() / 10**0.5, rel=0.05)


@pytest.mark.parametrize("statistic", [np.mean, np.median, mean])
def test_neither_batches_nor_instalments_change_the_resamples(rng, statistic):
    data, options = [rng.normal(size=30)], {"method": "percentile"}
    whole = bootstrap(data, statistic, n_resamples=300, rng=4, **options)
    options |= {"rng": np.random.default_rng(4), "batch": 11}
    start = pickle.loads(pickle.dumps(bootstrap(data, statistic, n_resamples=100, **options)))
    rest = bootstrap(data, statistic, n_resamples=200, bootstrap_result=start, **options)
    np.testing.assert_array_equal(rest.bootstrap_distribution, whole.bootstrap_distribution)


def test_the_global_seed_is_honoured():
    def draw():
        return bootstrap([[1, 2, 4, 8, 9]], np.mean, n_resamples=99).standard_error

    np.random.seed(1)  # noqa: NPY002
    first, second = draw(), draw()
    np.random.seed(1)  # noqa: NPY002
    assert draw() == first != second


@pytest.mark.parametrize("dtype", [np.float32, np.int16, np.bool_])
@pytest.mark.parametrize("statistic", [np.mean, np.median, mean])
def test_types_are_scipys(dtype, statistic):
    data = [np.array([0, 3, 1, 0, 7, 2], dtype)]
    ours, theirs = (f(data, statistic, method="basic") for f in (bootstrap, stats.bootstrap))
    assert ours.bootstrap_distribution.dtype == theirs.bootstrap_distribution.dtype
    assert ours.standard_error.dtype == theirs.standard_error.dtype


def test_any_values_can_be_resampled():
    result = bootstrap([list("aabcaabb")], lambda x: np.mean(x == "a"), rng=1)
    assert result.standard_error == pytest.approx(0.5 / 8**0.5, rel=0.05)


def test_memory_is_bounded(rng):
    data = [rng.normal(size=3000)]
    tracemalloc.start()
    bootstrap(data, mean, n_resamples=2000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e6


@pytest.mark.parametrize("x", [[5.0] * 9, [1, 2, np.nan, 4]])
def test_an_interval_that_does_not_exist_is_nan(x):
    with pytest.warns(stats.DegenerateDataWarning):
        assert np.isnan(bootstrap([x], np.mean).confidence_interval).all()


def test_a_rare_nan_is_left_out():
    result = bootstrap(
        [range(7)], lambda x: x.mean() if x.sum() > 3 else np.nan, n_resamples=30_000, rng=1
    )
    assert np.isnan(result.bootstrap_distribution).any()
    assert result.standard_error == pytest.approx(2 / 7**0.5, rel=0.03)


def test_bca_of_a_tied_median_has_ends():
    low, high = bootstrap([[1, 2, 3, 4, 4, 4, 5, 6, 7]], np.median, rng=1).confidence_interval
    assert 1 <= low < 4 < high <= 7


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize(
    ("kind", "shapes", "statistic"),
    [
        ("independent", [(4,), (5,)], difference),
        ("independent", [(2, 3), (1, 2), (3,)], lambda x, y, z: x.max() - y.min() * z.sum()),
        ("samples", [(7,)], np.mean),
        ("samples", [(2, 6), (6,)], difference),
        ("samples", [(3,), (3,), (3,)], weighted),
        ("pairings", [(5,)], lambda x: x @ [1, 2, 4, 8, 16]),
        ("pairings", [(3,), (2, 3)], weighted),
    ],
)
def test_permutation_tests_agree_with_scipy(rng, kind, shapes, statistic, alternative):
    data = [rng.normal(size=shape) for shape in shapes]
    options = {"permutation_type": kind, "alternative": alternative, "axis": -1, "batch": 50}
    ours, theirs = (
        f(data, statistic, **options) for f in (permutation_test, stats.permutation_test)
    )
    np.testing.assert_allclose(ours.statistic, theirs.statistic, strict=True)
    np.testing.assert_allclose(ours.pvalue, theirs.pvalue, strict=True)
    nulls = [np.sort(result.null_distribution, axis=0) for result in (ours, theirs)]
    np.testing.assert_allclose(*nulls, atol=1e-12, strict=True)

    count = len(nulls[0]) - 1
    drawn = [
        permutation_test(data, statistic, n_resamples=count, rng=i, **options) for i in range(5)
    ]
    pooled = np.concatenate([each.null_distribution for each in drawn]).reshape(5 * count, -1)
    exact = nulls[1].reshape(count + 1, -1)
    assert stats.ks_2samp(pooled[:, 0].round(9), exact[:, 0].round(9), method="asymp").pvalue > 0.01


def test_a_statistic_with_several_values_is_tested_for_each(rng):
    x, y = rng.normal(size=(2, 5))
    both = permutation_test((x, y), lambda x, y: (x.mean() - y.mean(), x.max()))
    assert both.pvalue[0] == permutation_test((x, y), difference).pvalue
    assert both.null_distribution.shape == (252, 2)


@pytest.mark.parametrize("offset", [0, 1000, 10**6])
def test_rounding_breaks_no_tie(rng, offset):
    for _ in range(20):
        tenths = rng.integers(1, 8, size=9) + 10 * offset
        sums = [sum(chosen) for chosen in itertools.combinations(tenths.tolist(), 4)]
        expected = Fraction(sum(total >= sums[0] for total in sums), len(sums))
        result = permutation_test(np.split(tenths / 10, [4]), difference, alternative="greater")
        assert result.pvalue == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_infinite_statistic_has_its_share_and_nan_has_no_p():
    def t(x, y, axis):
        return difference(x, y, axis) / np.sqrt(x.var(axis) + y.var(axis))

    assert permutation_test(([2.0] * 3, [1.0] * 3), t, alternative="greater").pvalue == 1 / 20
    assert np.isnan(permutation_test(([1, 2, np.nan], [3, 4]), difference).pvalue)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(("bootstrap", {name: -1.5}) for name in ("axis", "batch", "n_resamples", "paired")),
        *(("permutation_test", {name: -1.5}) for name in ("axis", "batch", "n_resamples")),
        ("bootstrap", {"vectorized": 3}),
        ("bootstrap", {"axis": 4}),
        ("bootstrap", {"n_resamples": 0}),
        ("bootstrap", {"bootstrap_result": 1}),
        ("bootstrap", {"paired": True}),
        ("bootstrap", {"method": "t"}),
        ("bootstrap", {"random_state": "a"}),
        ("bootstrap", {"rng": 1, "random_state": 1}),
        ("permutation_test", {"alternative": "both"}),
        ("permutation_test", {"permutation_type": "signs"}),
    ],
)
def test_errors_are_scipys(name, options):
    errors = []
    for function in (globals()[name], getattr(stats, name)):
        with pytest.raises((TypeError, ValueError)) as caught:
            function(([1, 2, 3], [4, 5]), difference, **options)
        errors.append((caught.type, str(caught.value).partition("{")[0]))
    assert errors[0] == errors[1]


def test_an_enumeration_that_cannot_fit_is_refused():
    with pytest.raises(ValueError, match="cannot hold"):
        permutation_test((range(40), range(40)), difference, n_resamples=np.inf)
