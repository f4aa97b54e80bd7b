"""How often the 95% intervals of cv, of the metrics and of regress hold the truth."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import harness
import numpy as np
from harness import Array
from scipy import special, stats
from scipy.signal import lfilter
from sklearn.linear_model import LogisticRegression

DATASETS = 500
Columns = Mapping[str, Array]
# Says, for one simulated data set, whether each interval holds the truth.
Trial = Callable[[np.random.Generator], Sequence[bool]]


def results_of(verb: str, columns: Columns, *words: str) -> Any:
    rows = np.column_stack(list(columns.values()))
    text = "\n".join([",".join(columns), *(",".join(map(repr, row)) for row in rows.tolist())])
    line = [str(harness.COMMAND), verb, "-", *words, "--format", "json", "--threads", "1"]
    return json.loads(subprocess.check_output(line, input=text, text=True))["results"]


def seed_from(rng: np.random.Generator) -> list[str]:
    return ["--seed", str(rng.integers(2**32))]


def holds(interval: Any, truth: float) -> bool:
    low, high = interval["low"], interval["high"]
    return bool((low is None or low <= truth) and (high is None or truth <= high))


def report(case: str, trial: Trial) -> None:
    shares = np.mean([trial(np.random.default_rng(seed)) for seed in range(DATASETS)], axis=0)
    harness.row(case, *(f"{100 * share:.1f}" for share in shares))


def cv_intervals(
    rng: np.random.Generator, x: Array, y: Array, truth: float, *words: str
) -> list[bool]:
    """The naive interval is Student's on the ten scores of one pass."""
    columns = {"y": y, **{f"x{j}": x[:, j] for j in range(x.shape[1])}}
    more = ["--repeats", "10", "--nested", "-B", "50", *seed_from(rng)]
    result = results_of("cv", columns, "-f", "y ~ .", *words, *more)[0]
    first = np.array(result["folds"][:10])
    naive = abs(first.mean() - truth) <= stats.t.ppf(0.975, 9) * stats.sem(first)
    return [naive, *(holds(interval, truth) for interval in result["intervals"])]


def least_squares(rows: int, features: int) -> Trial:
    def trial(rng: np.random.Generator) -> list[bool]:
        x, noise = rng.normal(size=(rows, features)), rng.normal(size=rows)
        misses = np.linalg.lstsq(np.column_stack([np.ones(rows), x]), noise)[0]
        return cv_intervals(rng, x, x[:, 0] + noise, 1 + misses @ misses, "--metric", "mse")

    return trial


def logistic(rows: int, features: int) -> Trial:
    def trial(rng: np.random.Generator) -> list[bool]:
        x = rng.normal(size=(rows, features))
        y = (rng.random(rows) < special.expit(1.5 * x[:, 0])).astype(float)
        fit = LogisticRegression(tol=1e-8).fit(x / x.std(0), y)
        slopes = fit.coef_[0] / x.std(0)
        # Given the one feature that matters, the others add normal noise to the log odds.
        grid = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
        says_yes = special.ndtr((fit.intercept_ + slopes[0] * grid) / np.linalg.norm(slopes[1:]))
        is_yes = special.expit(1.5 * grid)
        error = np.mean(says_yes * (1 - is_yes) + (1 - says_yes) * is_yes)
        return cv_intervals(rng, x, y, error, "--metric", "error", "--penalty", "1")

    return trial


def equal_models(rng: np.random.Generator) -> list[bool]:
    x = rng.normal(size=(100, 2))
    columns = {"y": x.sum(1) + rng.normal(size=100), "a": x[:, 0], "b": x[:, 1]}
    words = ["-f", "y ~ a", "-f", "y ~ b", "--metric", "mse", "--repeats", "10", *seed_from(rng)]
    difference = results_of("cv", columns, *words)[-1]
    naive = stats.ttest_1samp(difference["folds"], 0).pvalue
    return [naive <= 0.05, difference["test"]["p"] <= 0.05]


def cross_validation() -> None:
    columns = ["model", "naive", "corrected", "nested"]
    harness.heading("Coverage of the fitted model's error on new rows, in %", columns)
    for rows, features in ((100, 5), (100, 20), (60, 30)):
        report(f"least squares, {rows} by {features}, mse", least_squares(rows, features))
    for rows, features in ((100, 5), (100, 20)):
        report(f"logistic, {rows} by {features}, error", logistic(rows, features))
    columns = ["models", "paired t-test of the 100 folds", "corrected t-test"]
    harness.heading("False rejections at 5%, in %", columns)
    report("two equally good features, 100 rows", equal_models)


def metric_trial(formula: str, rows: int, separation: float) -> Trial:
    """Three rows in ten are positive, with normal scores that are higher by `separation`."""
    grid = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    hits, false_alarms = 0.3 * special.ndtr(-grid), 0.7 * special.ndtr(-grid - separation)
    right = special.ndtr(separation / 2)
    truth = {
        "auc(y, a)": special.ndtr(separation / np.sqrt(2)),
        "auc(y, a) - auc(y, b)": 0,
        "average_precision(y, a)": np.mean(hits / (hits + false_alarms)),
        "accuracy(y, a > 0)": right,
        "precision(y, a > 0)": 0.3 * right / (0.3 * right + 0.7 * (1 - right)),
        "f1(y, a > 0)": 0.6 * right / (0.6 * right + 1 - right),
        "mcc(y, a > 0)": (2 * right - 1)
        * np.sqrt(0.21 / ((0.7 - 0.4 * right) * (0.3 + 0.4 * right))),
    }[formula]

    def trial(rng: np.random.Generator) -> list[bool]:
        y = np.concatenate([[0, 1], rng.random(rows - 2) < 0.3])
        a, b = separation * (y - 0.5) + rng.normal(size=(2, rows))
        words = ["-s", formula, "--interval", "percentile,auto", "-B", "2000", *seed_from(rng)]
        result = results_of("ci", {"y": y, "a": a, "b": b}, *words, "--independent")[0]
        return [holds(interval, truth) for interval in result["intervals"]]

    return trial


def metrics() -> None:
    harness.heading("Coverage of metrics, in %", ["metric", "percentile", "auto"])
    formulas = ["auc(y, a)", "auc(y, a) - auc(y, b)", "average_precision(y, a)"]
    formulas += [f"{name}(y, a > 0)" for name in ("accuracy", "precision", "f1", "mcc")]
    for formula in formulas:
        for rows, separation in ((40, 3.0), (200, 1.2)):
            case = f"`{formula}`, n = {rows}, classes {separation} sd apart"
            report(case, metric_trial(formula, rows, separation))


def regression_trial(draw: Callable[[np.random.Generator], Columns], *words: str) -> Trial:
    def trial(rng: np.random.Generator) -> list[bool]:
        more = ["--interval", "t,percentile,studentized,auto", "-B", "2000", *seed_from(rng)]
        slope = results_of("regress", draw(rng), "-f", "y ~ x", *words, *more)[1]
        return [holds(interval, 1) for interval in slope["intervals"][:4]]

    return trial


def steady(rng: np.random.Generator) -> Columns:
    x = rng.normal(size=30)
    return {"y": x + rng.normal(size=30), "x": x}


def fanning(rng: np.random.Generator) -> Columns:
    x = rng.normal(size=30)
    return {"y": x + x * rng.normal(size=30), "x": x}


def clustered(rng: np.random.Generator) -> Columns:
    firm = np.repeat(np.arange(12), 5 + 5 * np.arange(12))
    x, noise = rng.normal(size=(2, 12))[:, firm] + rng.normal(size=(2, len(firm)))
    return {"y": x + noise, "x": x, "firm": firm.astype(float)}


def serial(rng: np.random.Generator) -> Columns:
    x, noise = lfilter([0.6], [1, -0.8], rng.normal(size=(2, 350)))[:, 50:]
    return {"y": x + noise, "x": x, "t": np.arange(300.0)}


def two_classes(rng: np.random.Generator) -> Columns:
    x = rng.normal(size=60)
    return {"y": (rng.random(60) < special.expit(x)).astype(float), "x": x}


def regression() -> None:
    harness.heading(
        "Coverage of a slope, in %", ["data and method", "t", "percentile", "studentized", "auto"]
    )
    report("30 rows, equal variances, pairs", regression_trial(steady))
    report("the same, residual", regression_trial(steady, "--method", "residual"))
    report("30 rows, spread grows with x, pairs", regression_trial(fanning))
    report("the same, wild", regression_trial(fanning, "--method", "wild"))
    report("12 unequal clusters, wild", regression_trial(clustered, "--cluster", "firm"))
    report("the same, pairs", regression_trial(clustered, "--cluster", "firm", "--method", "pairs"))
    report("300 dated rows of AR(1) at 0.8, no design given", regression_trial(serial))
    report("60 rows, logistic, pairs", regression_trial(two_classes))


def run() -> None:
    cross_validation()
    metrics()
    regression()
