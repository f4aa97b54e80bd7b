"""How often the default test finds an effect, and its width, beside the classical method."""

from collections.abc import Callable
from typing import Any

import harness
import numpy as np
from coverage_models import Columns, results_of, seed_from
from harness import Array
from scipy import stats

DATASETS = 1_000
Rng = np.random.Generator
# A data set, and the classical test's p and the width of its interval, if it has a like one.
Draw = Callable[[Rng], tuple[Columns, float, float]]


def normal(rng: Rng, n: int) -> Array:
    return rng.normal(size=n)


def skewed(rng: Rng, n: int) -> Array:
    return rng.exponential(size=n) - 1


def p_and_width(test: Any) -> tuple[float, float]:
    low, high = test.confidence_interval()
    return test.pvalue, high - low


def one_mean(law: Callable[[Rng, int], Array], n: int, mean: float) -> Draw:
    def draw(rng: Rng) -> tuple[Columns, float, float]:
        x = law(rng, n) + mean
        return {"x": x}, *p_and_width(stats.ttest_1samp(x, 0))

    return draw


def two_groups(law: Callable[[Rng, int], Array], m: int, n: int, shift: float) -> Draw:
    def draw(rng: Rng) -> tuple[Columns, float, float]:
        a, b = law(rng, m), law(rng, n) + shift
        columns = {"g": np.repeat([0.0, 1], [m, n]), "x": np.r_[a, b]}
        return columns, *p_and_width(stats.ttest_ind(b, a, equal_var=False))

    return draw


def two_spreads(rng: Rng) -> tuple[Columns, float, float]:
    a, b = normal(rng, 20), 1.8 * normal(rng, 20)
    tail = stats.f.sf(b.var() / a.var(), 19, 19)
    return {"g": np.repeat([0.0, 1], 20), "x": np.r_[a, b]}, 2 * min(tail, 1 - tail), np.nan


def correlated(n: int, rho: float) -> Draw:
    def draw(rng: Rng) -> tuple[Columns, float, float]:
        x = normal(rng, n)
        y = rho * x + np.sqrt(1 - rho**2) * normal(rng, n)
        return {"x": x, "y": y}, *p_and_width(stats.pearsonr(x, y))

    return draw


def last_coefficient(y: Array, *columns: Array) -> tuple[float, float]:
    design = np.column_stack([np.ones(len(y)), *columns])
    beta, (squares,), *_ = np.linalg.lstsq(design, y)
    df = len(y) - design.shape[1]
    error = np.sqrt(squares / df * np.linalg.inv(design.T @ design)[-1, -1])
    return 2 * stats.t.sf(abs(beta[-1]) / error, df), 2 * stats.t.ppf(0.975, df) * error


def uneven_strata(rng: Rng) -> tuple[Columns, float, float]:
    g, s = np.repeat([[0.0, 1, 0, 1], [0, 0, 4, 4]], [24, 12, 12, 24], axis=1)
    x = s + 0.6 * g + normal(rng, len(g))
    return {"g": g, "s": s, "x": x}, *last_coefficient(x, s, g)


def two_by_two(per_cell: int, effect: float) -> Draw:
    a, b = np.repeat([[0.0, 0, 1, 1], [0, 1, 0, 1]], per_cell, axis=1)

    def draw(rng: Rng) -> tuple[Columns, float, float]:
        y = a + effect * a * b + normal(rng, len(a))
        return {"a": a, "b": b, "y": y}, *last_coefficient(y, a, b, a * b)

    return draw


def report(case: str, classical: str, draw: Draw, verb: str, *words: str) -> None:
    rows = []
    for rng in map(np.random.default_rng, range(DATASETS)):
        columns, their_p, their_width = draw(rng)
        result = results_of(verb, columns, *words, "-B", "2000", *seed_from(rng))[-1]
        low, high = (result["intervals"][0][end] for end in ("low", "high"))
        width = np.inf if None in (low, high) else high - low
        rows.append((result["test"]["p"] <= 0.05, their_p <= 0.05, width / their_width))
    own, theirs, widths = np.array(rows).T
    ratio = np.median(widths)
    shown = "" if np.isnan(ratio) else f"{ratio:.2f}"
    harness.row(case, f"{100 * own.mean():.0f}", f"{100 * theirs.mean():.0f} ({classical})", shown)


def run() -> None:
    harness.heading("Power, in %", ["data", "restrap", "classical", "width"])
    for law, n, mean in ((normal, 5, 1.7), (normal, 8, 0.9), (normal, 30, 0.4), (skewed, 12, 0.6)):
        report(f"one mean, {n} {law.__name__}", "Student", one_mean(law, n, mean), "test")
    groups = ("compare", "--by", "g", "-s")
    for statistic, law, m, n, shift in (
        ("mean", normal, 4, 4, 2),
        ("mean", normal, 6, 6, 1.4),
        ("mean", normal, 10, 30, 0.8),
        ("mean", skewed, 10, 10, 0.9),
        ("trimmed_mean(x, 0.2)", normal, 20, 20, 0.7),
        ("median", normal, 16, 16, 0.8),
        ("median", skewed, 16, 16, 0.8),
    ):
        case = f"`{statistic}`, {m} and {n} {law.__name__}"
        report(case, "Welch", two_groups(law, m, n, shift), *groups, statistic)
    report("`sd`, 20 and 20 normal", "F", two_spreads, *groups, "sd")
    report("`mean`, uneven strata", "ANCOVA", uneven_strata, *groups, "mean", "--strata", "s")
    for n, rho in ((6, 0.95), (12, 0.75), (30, 0.45)):
        report(f"`cor`, {n} normal pairs", "Pearson", correlated(n, rho), "test", "-s", "cor(x, y)")
    for per_cell, effect in ((3, 3.5), (6, 2)):
        case = f"`regress`, 2 by 2 with {per_cell} a cell"
        report(case, "Student", two_by_two(per_cell, effect), "regress", "-f", "y ~ a * b")
