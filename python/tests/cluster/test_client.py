"""client= on a real cluster of worker processes."""

import os
import signal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import restrap
from sklearn.linear_model import LogisticRegression, Ridge


def assert_same(spread, local):
    assert spread.to_json() == local.to_json()
    for one, other in zip(spread.results, local.results, strict=True):
        np.testing.assert_array_equal(one.replicates, other.replicates)


CALLS = {
    "ci": lambda t, **o: restrap.ci(t, ["mean(y)", "p90(y)"], cluster="subject", **o),
    "double": lambda t, **o: restrap.ci(t, "mean(y)", interval="double", **o),
    "many groups": lambda t, **o: restrap.ci(t, "mean(y)", by="subject", **o),
    "function": lambda t, **o: restrap.ci(t, lambda y: y.max() - y.mean(), by="arm", **o),
    "components": lambda t, **o: restrap.ci(
        t, ["sd(y)", lambda y: (y.mean(), y.sum())], by="subject", interval="percentile", **o
    ),
    "compare": lambda t, **o: restrap.compare(t, "median(y)", by="arm", strata="site", **o),
    "test": lambda t, **o: restrap.test(t, "cor(y, dose)", **o),
    "wild": lambda t, **o: restrap.regress(t, "y ~ dose", cluster="subject", **o),
    "pairs": lambda t, **o: restrap.regress(t, "y ~ dose", method="pairs", **o),
    "cv": lambda t, **o: restrap.cv(t, "y ~ dose", model=Ridge(), repeats=3, **o),
    "cv of one round": lambda t, **o: restrap.cv(t, "y ~ dose", model=Ridge(), folds="loo", **o),
    "cv of a built-in model": lambda t, **o: restrap.cv(t, "y ~ dose", model="lasso", **o),
    "simulate": lambda _, **o: restrap.simulate("mean", n=9, shift=1, datasets=30, **o),
    "features": lambda t, **o: restrap.features(
        np.outer(t["dose"], t["y"][:12]) % 1, by=[0, 1] * 6, **o
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_result_is_the_local_one_and_the_workers_did_the_work(client, trial, name):
    shares = []
    options = {"seed": 5} if "cv" in name else {"seed": 5, "resamples": 300}
    spread = CALLS[name](trial, client=client, progress=shares.append, **options)
    assert_same(spread, CALLS[name](trial, **options))
    assert len(shares) > 1
    assert shares[-1] == 1


def test_workers_that_see_only_shuffles_know_the_classes(client, trial):
    model = LogisticRegression(class_weight={"treated": 3, "control": 1})
    options = {"model": model, "folds": 2, "repeats": 1, "permutations": 8, "seed": 2}
    spread = restrap.cv(trial, "arm ~ y", client=client, **options)
    assert_same(spread, restrap.cv(trial, "arm ~ y", **options))


def test_shuffles_of_few_rows_give_the_local_p_value(client):
    table = {"x": np.arange(12.0), "y": list("aababaabbabb")}
    options = {"folds": 3, "repeats": 1, "permutations": 60, "seed": 1}
    assert_same(*(restrap.cv(table, "y ~ x", client=each, **options) for each in (client, None)))


def test_a_file_is_sent_and_a_missing_seed_is_shared(client, trial, tmp_path):
    path = tmp_path / "trial.csv"
    pd.DataFrame(trial).to_csv(path, sep=";", index=False)
    spread = restrap.ci(path, "mean(y)", client=client, progress=lambda _: path.write_text(""))
    pd.DataFrame(trial).to_csv(path, sep=";", index=False)
    assert_same(spread, restrap.ci(path, "mean(y)", seed=spread.seed))


def test_a_functions_error_reaches_the_caller(client, trial):
    here = os.getpid()

    def fails_elsewhere(y):
        return y.mean() if os.getpid() == here else {}["no such key"]

    with pytest.raises(KeyError, match="no such key"):
        restrap.ci(trial, fails_elsewhere, client=client)


def test_what_cannot_be_spread_is_refused(client, trial):
    with pytest.raises(restrap.Error, match="jackknife"):
        restrap.jackknife(trial, "mean(y)", client=client)
    with pytest.raises(restrap.Error, match="does not apply with Dask"):
        restrap.ci(trial, "mean(y)", device="cuda", client=client)
    with pytest.raises(TypeError, match="Client"):
        restrap.ci(trial, "mean(y)", client="cluster")


def test_a_worker_that_dies_leaves_the_result_unchanged(client, trial, tmp_path):
    here, once, calls = os.getpid(), tmp_path / "once", []

    def spread_of(y):
        calls.append(None)
        if os.getpid() != here and len(calls) == 50 and not once.exists():
            once.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return y.std()

    spread = restrap.ci(trial, spread_of, seed=1, resamples=1000, client=client)
    assert once.exists()
    assert_same(spread, restrap.ci(trial, spread_of, seed=1, resamples=1000))


def test_a_lazy_table_is_collected_once(client, trial):
    lazy = pl.LazyFrame(trial).sort(pl.int_range(pl.len()).shuffle())
    options = {"model": Ridge(), "folds": "loo", "metric": "r2"}
    spread = restrap.cv(lazy, "y ~ dose", client=client, **options)
    assert spread.estimate == pytest.approx(restrap.cv(trial, "y ~ dose", **options).estimate)
