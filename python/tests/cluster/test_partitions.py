"""Dask DataFrames as data, against the same rows in memory and against closed forms."""

import os
import signal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import restrap
from scipy import stats

SUMS = ["mean(x)", "sd(x)", "cor(x, y)", "weighted_mean(x, y)", "sum(y)/sum(x)", "kurtosis(y)"]


def partitioned(table, cuts=(0, 1, 40, 40, 1500, 2900)):
    """Uneven partitions, of which two are empty and one has a single row."""
    edges = [0, *cuts, len(table)]
    pieces = [table.iloc[edges[i] : edges[i + 1]] for i in range(len(edges) - 1)]
    return dd.from_delayed([dask.delayed(piece) for piece in pieces], meta=table.iloc[:0])


@pytest.fixture
def table(rng):
    user, site = rng.integers(0, 300, 4000), rng.integers(0, 3, 4000)
    x = 5 + rng.normal(size=300)[user] + rng.normal(size=4000)
    return pd.DataFrame(
        {
            "x": x,
            "y": rng.gamma(4, size=4000) + site * 3 + x / 4,
            "user": user,
            "site": site,
            "half": np.arange(4000) < 2900,
            "arm": rng.choice(["a", "b"], 4000),
            "cohort": np.where(user % 2, "odd", "even"),
        }
    )


def assert_alike(found, local):
    assert len(found) == len(local)
    for one, other in zip(found, local, strict=True):
        assert (one.formula, one.group, one.n) == (other.formula, other.group, other.n)
        assert one.estimate == pytest.approx(other.estimate, rel=1e-9)
        assert one.se == pytest.approx(other.se, rel=0.08)
        assert [one.low, one.high] == pytest.approx([other.low, other.high], abs=0.5 * other.se)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"by": "arm", "strata": "site"},
        {"cluster": "user"},
        {"cluster": "user", "strata": "cohort", "by": "arm"},
    ],
    ids=str,
)
def test_sums_agree_with_the_rows_in_memory(client, table, design):
    options = {"seed": 1, "resamples": 4000, "interval": ["studentized", "t"], **design}
    found = restrap.ci(partitioned(table), SUMS, client=client, **options)
    local = restrap.ci(table, SUMS, **options)
    assert_alike(found, local)
    for one, other in zip(found, local, strict=True):
        assert one.design == other.design
        assert one.interval("t").low == pytest.approx(other.interval("t").low, rel=1e-8)


@pytest.mark.parametrize(
    "options",
    [
        {"by": "arm", "ref": "b", "effect": "ratio"},
        {"by": "site", "effect": "hedges-g"},
        {"by": "arm", "cluster": "user"},
        {"by": "cohort", "cluster": "user"},
    ],
    ids=str,
)
def test_comparisons_agree_with_the_rows_in_memory(table, options):
    found = restrap.compare(partitioned(table), "mean(x)", seed=1, **options)
    local = restrap.compare(table, "mean(x)", seed=1, **options)
    assert_alike(found, local)
    for one, other in zip(found, local, strict=True):
        assert one.p == pytest.approx(other.p, abs=0.04)
        estimates = [[group.estimate for group in each.groups] for each in (one, other)]
        assert estimates[0] == pytest.approx(estimates[1], rel=1e-12)


def test_two_frames_are_two_groups(table):
    old, new = table.y[:3000], table.y[1000:] + 0.1
    found = restrap.compare(partitioned(old), partitioned(new), ["mean", "median"], seed=1)
    assert_alike(found, restrap.compare(old, new, ["mean", "median"], seed=1))


def test_groups_may_be_the_index_and_the_reference_a_real_number(table):
    indexed, options = table.set_index("site"), {"by": "site", "ref": 2.0, "seed": 1}
    found = restrap.compare(partitioned(indexed), "mean(y)", **options)
    assert_alike(found, restrap.compare(indexed, "mean(y)", **options))


def test_a_group_of_one_row_is_named(table):
    table["kind"] = ["rare"] + ["usual"] * 3999
    with pytest.raises(restrap.Error, match="group 'rare' has only 1 row"):
        restrap.compare(partitioned(table), "mean(x)", by="kind")
    with pytest.warns(restrap.RestrapWarning, match="small-sample: .* 'rare'"):
        found = restrap.ci(partitioned(table), ["mean(x)", "median(x)"], by="kind")
    assert [each.estimate for each in found][::2] == pytest.approx([table.x[0]] * 2)


def test_draws_over_partitions_are_multinomial():
    # The digits of a resample's sum, in base 8, are how often it drew each of the five rows.
    frame = partitioned(pd.DataFrame({"x": 8.0 ** np.arange(5)}), cuts=(1, 1, 3, 4))
    sums = restrap.ci(frame, "sum(x)", seed=3, resamples=50_000).replicates.astype(int)
    seen, times = np.unique(sums, return_counts=True)
    counts = seen[:, None] // 8 ** np.arange(5) % 8
    assert len(seen) == 126
    assert set(counts.sum(axis=1)) == {5}
    assert (
        stats.chisquare(times, 50_000 * stats.multinomial(5, [0.2] * 5).pmf(counts)).pvalue > 1e-3
    )


def test_missing_values_and_a_large_offset(table):
    table["x"] = table.x.round(2) + 1e12
    table.loc[:39, "x"] = np.nan
    table.loc[::7, "x"] = np.nan
    with pytest.warns(restrap.RestrapWarning, match=f"dropped {table.x.isna().sum()} of 4,000"):
        found = restrap.ci(partitioned(table), ["mean(x)", "sd(x)"], seed=1)
    small = table.x.dropna() - 1e12
    assert found[0].estimate - 1e12 == pytest.approx(small.mean(), abs=3e-4)
    assert found[0].se == pytest.approx(small.sem(), rel=0.03)
    assert found[1].estimate == pytest.approx(small.std(), rel=1e-9)
    with pytest.raises(restrap.Error, match=r"In partition \d: .* missing"):
        restrap.ci(partitioned(table), "mean(x)", missing="error")


@pytest.mark.parametrize("decimals", [0, 2, 9])
def test_quantiles_have_the_replicates_of_the_rows_in_memory(client, rng, decimals):
    table = pd.DataFrame({"x": rng.lognormal(size=300_000).round(decimals)})
    formulas = ["median(x)", "p99.9(x)", "iqr(x)", "max(x)", "min(x)"]
    options = {"seed": 1, "resamples": 1000, "interval": ["auto", "studentized"]}
    found = restrap.ci(partitioned(table, (9, 9, 100_000)), formulas, client=client, **options)
    for one, other in zip(found, restrap.ci(table, formulas, **options), strict=True):
        np.testing.assert_array_equal(one.replicates, other.replicates)
        assert (one.estimate, one.low, one.high) == (other.estimate, other.low, other.high)
        assert one.interval("studentized").low == pytest.approx(other.interval("studentized").low)


def test_quantiles_within_groups_and_strata(table):
    options = {"by": "arm", "strata": "site", "seed": 1, "resamples": 3000}
    assert_alike(
        restrap.ci(partitioned(table), "p90(y)", **options), restrap.ci(table, "p90(y)", **options)
    )


def test_an_event_that_never_happened_gets_the_exact_interval(table):
    found = restrap.ci(partitioned(table), "mean(x > 100)", seed=1)
    assert (found.low, found.high) == pytest.approx((0, 1 - 0.025 ** (1 / 4000)))


def test_a_worker_that_dies_leaves_the_result_unchanged(client, table, tmp_path):
    table.to_parquet(tmp_path / "rows.parquet", row_group_size=1000)
    frame = dd.read_parquet(tmp_path / "rows.parquet", split_row_groups=True)
    here, seen, died = os.getpid(), tmp_path / "seen", tmp_path / "died"

    def dies_in_the_second_pass(piece, partition_info=None):
        if os.getpid() != here and partition_info["number"] == 2:
            if seen.exists() and not died.exists():
                died.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            seen.touch()
        return piece

    frame = frame.map_partitions(
        dies_in_the_second_pass, meta=table.iloc[:0], enforce_metadata=False
    )
    found = restrap.ci(frame, "sd(x)", cluster="user", seed=1, client=client)
    assert died.exists()
    assert found.to_json() == restrap.ci(frame, "sd(x)", cluster="user", seed=1).to_json()


@pytest.mark.parametrize(
    ("statistic", "options", "message"),
    [
        ("trimmed_mean(x, 0.1)", {}, "formulas of sums"),
        ("median(x)/mean(x)", {}, "formulas of sums"),
        ("median(x)", {"cluster": "user"}, "no narrow band"),
        (lambda x: x.sum(), {}, "as a formula"),
        ("mean(x)", {"interval": "bca"}, "studentized"),
        ("mean(x)", {"block": "stationary"}, "the cluster"),
        ("mean(x)", {"cluster": "user", "strata": "half"}, "two strata"),
        ("mean(z)", {}, "arm"),
        ("mean", {}, "several numeric columns"),
    ],
)
def test_the_rest_is_refused_with_what_would_work(table, statistic, options, message):
    with pytest.raises(restrap.Error, match=message):
        restrap.ci(partitioned(table), statistic, **options)


def test_other_verbs_and_correlated_rows_are_refused(table):
    with pytest.raises(restrap.Error, match="does not apply with Dask"):
        restrap.ci(dd.from_pandas(table, npartitions=2), device="cuda")
    with pytest.raises(restrap.Error, match="ci and compare"):
        restrap.regress(partitioned(table), "y ~ x")
    smooth = table.x.rolling(20, min_periods=1).mean()
    series = partitioned(smooth.to_frame().assign(day=np.arange(4000)))
    with pytest.raises(restrap.Error, match="correlated"):
        restrap.ci(series, "mean(x)")
    assert restrap.ci(series, "mean(x)", independent=True).n == 4000
    with pytest.warns(restrap.RestrapWarning, match="dependence"):
        assert restrap.ci(partitioned(smooth)).n == 4000


def test_the_effect_is_within_strata_and_against_the_controls(table, rng):
    table["arm"] = np.where(rng.random(4000) < 0.2 + 0.3 * table.site, "active", "placebo")
    options = {"by": "arm", "strata": "site", "independent": True, "seed": 1}
    found = restrap.compare(partitioned(table), "mean(y)", **options)
    assert found.groups[0].label == "placebo"
    assert_alike(found, restrap.compare(table, "mean(y)", **options))


def test_users_that_repeat_within_the_groups_are_resampled_whole(table):
    frame = dd.from_pandas(table[["x", "user", "cohort"]], npartitions=2)
    found = restrap.compare(frame, "mean(x)", by="cohort", seed=1)
    named = restrap.compare(frame, "mean(x)", by="cohort", cluster="user", seed=1)
    assert (found.low, found.high) == (named.low, named.high)
    assert "user" in " ".join(found.notes)
