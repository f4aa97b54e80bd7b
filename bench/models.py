"""Cross-validation, metric intervals and the wild bootstrap against scikit-learn and others."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import harness
import numpy as np
import pandas as pd
from harness import Array, Data, best_time, duration, limit_row, ours, ratio_row, shared
from scipy import special, stats
from sklearn import linear_model, metrics
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import (
    PredefinedSplit,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

RESAMPLES = 10_000


def linear_data(rows: int, features: int, seed: int = 1) -> tuple[Array, Array, Array]:
    """Correlated features, a response of numbers, and one of two classes."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features)) + 0.5 * rng.normal(size=(rows, 1))
    signal = x @ rng.normal(size=features) * 1.5 / np.sqrt(features)
    classes = (rng.random(rows) < special.expit(signal)).astype(float)
    return x, signal + rng.normal(size=rows), classes


def named(x: Array) -> dict[str, Array]:
    return {f"x{j}": x[:, j] for j in range(x.shape[1])}


def repeated_folds(rows: int, features: int, targets: tuple[float, float]) -> None:
    x, y, classes = linear_data(rows, features)
    size = f"{rows:,} by {features}"
    folds = RepeatedKFold(n_splits=10, n_repeats=10, random_state=1)
    linear = linear_model.LinearRegression()
    peer = best_time(
        lambda: cross_val_score(linear, x, y, cv=folds, scoring="neg_mean_squared_error")
    )
    with shared(y=y, **named(x)) as data:
        taken = ours("cv", data, "y ~ .", "repeats=10", "metric=mse")
    ratio_row(f"10 by 10-fold least squares, {size}", taken, {"scikit-learn": peer}, targets[0])

    strata = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=1)
    logistic = linear_model.LogisticRegression(C=np.inf)
    peer = best_time(lambda: cross_val_score(logistic, x, classes, cv=strata, scoring="accuracy"))
    with shared(y=classes, **named(x)) as data:
        taken = ours("cv", data, "y ~ .", "repeats=10", "metric=accuracy")
    ratio_row(f"10 by 10-fold logistic, {size}", taken, {"scikit-learn": peer}, targets[1])


def leave_one_out(rows: int, features: int, target: float) -> None:
    x, y, _ = linear_data(rows, features)
    peer = best_time(lambda: linear_model.RidgeCV(alphas=[1.0]).fit(x, y))
    with shared(y=y, **named(x)) as data:
        taken = ours("cv", data, "y ~ .", "model=ridge", "penalty=1", "folds=loo", "metric=mse")
    ratio_row(f"leave-one-out ridge, {rows:,} by {features}", taken, {"RidgeCV": peer}, target)


@contextmanager
def scored(rows: int) -> Iterator[Data]:
    rng = np.random.default_rng(1)
    truth = (rng.random(rows) < 0.3).astype(float)
    score = truth + rng.normal(size=rows)
    with shared(y=truth, score=score, predicted=(score > 0.7).astype(float)) as data:
        yield data


def auc_intervals() -> None:
    os.environ["POLARS_MAX_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
    import rapidstats  # it reads those settings when it loads

    with scored(10_000) as data:
        truth, score = data.columns["y"], data.columns["score"]

        def with_scipy(count: int) -> object:
            return stats.bootstrap(
                (truth, score),
                metrics.roc_auc_score,
                n_resamples=count,
                paired=True,
                vectorized=False,
                method="percentile",
                rng=1,
            )

        def time_rapidstats(sampling: Any) -> float:
            def work(count: int) -> object:
                bootstrap = rapidstats.Bootstrap(count, sampling_method=sampling, seed=1, n_jobs=1)
                return bootstrap.roc_auc(truth > 0, score)

            return harness.scaled_time(work, RESAMPLES, 2_000)

        taken = ours("ci", data, "auc(y, score)")
        general = {"scipy with scikit-learn": harness.scaled_time(with_scipy, RESAMPLES, 400)}
        special_purpose = {
            f"rapidstats, {sampling}": time_rapidstats(sampling)
            for sampling in ("multinomial", "poisson")
        }
    ratio_row("AUC interval, n = 10,000", taken, general, 200)
    ratio_row("AUC interval, n = 10,000", taken, special_purpose, 10)


def against_peers() -> None:
    harness.heading("Models and metrics", harness.RATIO_COLUMNS)
    repeated_folds(10_000, 50, (30, 4))
    leave_one_out(10_000, 50, 2)
    auc_intervals()
    repeated_folds(200, 5, (30, 4))
    leave_one_out(200_000, 12, 1)


def limits() -> None:
    harness.heading("A million rows in memory", harness.LIMIT_COLUMNS)
    rows = 1_000_000
    with scored(rows) as data:
        for metric in ("f1", "accuracy"):
            taken = ours("ci", data, f"{metric}(y, predicted)")
            limit_row(f"{metric} interval", duration(taken), "50 ms", taken < 0.05)
    x, y, _ = linear_data(rows, 4)
    firm = np.random.default_rng(2).integers(50, size=rows).astype(float)
    with shared(y=y + np.sin(firm), firm=firm, **named(x)) as data:
        taken = ours("regress", data, "y ~ .", "cluster=firm", "resamples=9999")
    work = "wild cluster tests and intervals, 5 coefficients, 50 clusters, 9,999 draws"
    limit_row(work, duration(taken), "1 s", taken < 1)


def scaled(estimator: Any) -> Any:
    return make_pipeline(StandardScaler(), estimator)


def peer_logistic(**settings: Any) -> Any:
    return scaled(linear_model.LogisticRegression(tol=1e-12, max_iter=100_000, **settings))


NUMBER_SCORES = {"mse": "neg_mean_squared_error", "mae": "neg_mean_absolute_error", "r2": "r2"}
CLASS_SCORES = {"accuracy": "accuracy", "f1": "f1", "mcc": "matthews_corrcoef"}
CHANCE_SCORES = CLASS_SCORES | {
    "auc": "roc_auc",
    "average_precision": "average_precision",
    "log_loss": "neg_log_loss",
    "brier": "neg_brier_score",
}


def largest_difference(
    x: Array, y: Array, options: str, estimator: Any, scores: dict[str, str]
) -> float:
    """Between our score and scikit-learn's, over all the metrics and our own ten folds."""
    with tempfile.TemporaryDirectory() as folder:
        table, saved = Path(folder, "data.csv"), Path(folder, "folds.csv")
        pd.DataFrame({"y": y, **named(x)}).to_csv(table, index=False)
        words = ["cv", str(table), "-f", "y ~ .", "--metric", ",".join(scores), *options.split()]
        words += ["--seed", "1", "--format", "json", "--save-folds", str(saved)]
        results = json.loads(subprocess.check_output([harness.COMMAND, *words]))["results"]
        folds = PredefinedSplit(pd.read_csv(saved)["fold"])
    largest = 0.0
    for result in results:
        scoring = scores[result["name"]]
        theirs = cross_val_score(estimator, x, y, cv=folds, scoring=scoring)
        sign = -1 if scoring.startswith("neg_") else 1
        largest = max(largest, np.abs(sign * theirs - result["folds"]).max())
    return largest


def agreement() -> None:
    harness.heading("Fold scores beside scikit-learn's", ["options", "largest difference", "limit"])
    x, y, classes = linear_data(500, 12)
    x = x * np.logspace(-1, 1, x.shape[1]) + 3
    lasso = linear_model.Lasso(0.05, tol=1e-14, max_iter=100_000)
    newton = "newton-cholesky"
    cases = [
        (y, "linear", linear_model.LinearRegression(), NUMBER_SCORES),
        (y, "ridge --penalty 30", scaled(linear_model.Ridge(30)), NUMBER_SCORES),
        (y, "lasso --penalty 0.05", scaled(lasso), NUMBER_SCORES),
        (y, "knn:7", scaled(KNeighborsRegressor(7)), NUMBER_SCORES),
        (classes, "logistic", peer_logistic(C=np.inf, solver=newton), CHANCE_SCORES),
        (classes, "ridge --penalty 20", peer_logistic(C=1 / 20, solver=newton), CHANCE_SCORES),
        (
            classes,
            "lasso --penalty 0.02",
            peer_logistic(C=1 / (0.02 * 450), l1_ratio=1, solver="saga"),
            CHANCE_SCORES,
        ),
        (classes, "knn:7", scaled(KNeighborsClassifier(7)), CHANCE_SCORES),
        (
            classes,
            "centroid --select 4",
            make_pipeline(SelectKBest(k=4), NearestCentroid()),
            CLASS_SCORES,
        ),
    ]
    for response, options, estimator, scores in cases:
        found = largest_difference(x, response, f"--model {options}", estimator, scores)
        kind = "numbers" if response is y else "classes"
        limit_row(f"{kind}, `{options}`", f"{found:.0e}", "1e-07", found < 1e-7)


def run() -> None:
    against_peers()
    limits()
    agreement()
