"""How often the default 95% interval holds the truth, beside scipy's default, which is BCa."""

import json
import subprocess
import warnings
from collections.abc import Callable
from typing import Any

import harness
import numpy as np
from harness import Array, row
from scipy import special, stats
from scipy.signal import lfilter

DATASETS = 2_000
# scipy is a hundred times slower, so it gets fewer data sets and resamples.
SCIPY_DATASETS = 500
SCIPY_RESAMPLES = 999

MARGINS: dict[str, Callable[[Array], Any]] = {
    "normal": lambda z: z,
    "exponential": lambda z: -special.log_ndtr(-z),
    "lognormal": np.exp,
    "uniform": special.ndtr,
    "pareto:1.5": lambda z: special.ndtr(-z) ** (-1 / 1.5),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "mean": np.mean,
    "median": np.median,
    "max": np.max,
    "sd": lambda x, axis: np.std(x, axis, ddof=1),
    "p90": lambda x, axis: np.quantile(x, 0.9, axis),
    "p99": lambda x, axis: np.quantile(x, 0.99, axis),
    "cor(x, y)": lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic,
}


def simulate(statistic: str, dist: str, n: object, *options: str) -> Any:
    words = ["simulate", "-s", statistic, "--dist", dist, "-n", str(n), "--datasets", str(DATASETS)]
    line = [str(harness.COMMAND), *words, "--seed", "1", "--format", "json", *options]
    return json.loads(subprocess.check_output(line))["results"][0]


def draw(dist: str, n: int, rng: np.random.Generator, cluster_size: int) -> tuple[Array, ...]:
    z = rng.normal(size=n)
    kind, _, rest = dist.partition(":")
    if cluster_size:
        z = np.sqrt(0.7) * z + np.sqrt(0.3) * rng.normal(size=n // cluster_size).repeat(
            cluster_size
        )
    if kind == "ar1":
        return (lfilter([0.6], [1, -0.8], np.concatenate([rng.normal(size=50), z]))[50:],)
    if kind == "bernoulli":
        return ((special.ndtr(z) < float(rest)).astype(float),)
    if kind == "pairs":
        margin = MARGINS[rest.split(":")[1]]
        return margin(z), margin(0.5 * z + np.sqrt(0.75) * rng.normal(size=n))
    return (MARGINS[dist](z),)


def scipy_covers(statistic: str, dist: str, n: int, truth: float, cluster_size: int = 0) -> float:
    rng = np.random.default_rng(1)
    hits = 0
    datasets = SCIPY_DATASETS if n <= 200 else SCIPY_DATASETS // 5
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(datasets):
            sample = draw(dist, n, rng, cluster_size)
            low, high = stats.bootstrap(
                sample,
                FUNCTIONS[statistic],
                n_resamples=SCIPY_RESAMPLES,
                paired=len(sample) > 1,
                rng=rng,
            ).confidence_interval
            hits += low <= truth <= high
    return 100 * hits / datasets


def covers(result: Any) -> float:
    return float(100 * result["coverage"][0]["coverage"])


def small_samples() -> None:
    harness.heading(
        "Small samples: coverage in %, scipy's in brackets",
        ["statistic, data", "n = 6", "n = 12", "n = 40"],
    )
    distances = []
    for statistic in ("mean", "median", "sd", "cor(x, y)"):
        for margin in ("normal", "exponential", "lognormal"):
            dist = f"pairs:0.5:{margin}" if "cor" in statistic else margin
            cells = []
            for n in (6, 12, 40):
                result = simulate(statistic, dist, n)
                both = covers(result), scipy_covers(statistic, dist, n, result["estimate"])
                distances.append(np.abs(np.array(both) - 95))
                cells.append(f"{both[0]:.1f} ({both[1]:.0f})")
            row(f"{statistic}, {margin}", *cells)
    own, scipy = np.mean(distances, axis=0)
    missed = "" if own <= 4 else ", MISSED"
    print(f"\nMean distance from 95: {own:.1f} points (target 4{missed}); scipy's is {scipy:.1f}.")


def verdict(
    work: str, values: list[float], scipy: list[float], low: float, high: float = 100
) -> None:
    def span(some: list[float]) -> str:
        return " to ".join(dict.fromkeys(f"{end(some):.1f}" for end in (min, max))) if some else ""

    target = f"at least {low}" if high == 100 else f"{low} to {high}" if low else f"at most {high}"
    holds = low <= min(values) and max(values) <= high
    row(work, span(values), span(scipy), target + ("" if holds else ", MISSED"))


def one_sample(
    work: str, cells: list[tuple[str, str, int]], low: float, *options: str, high: float = 100
) -> None:
    results = [simulate(*cell, *options) for cell in cells]
    size = 20 if "--cluster-size" in options else 0
    scipy = [
        scipy_covers(*cell, result["estimate"], size)
        for cell, result in zip(cells, results, strict=True)
    ]
    verdict(work, [covers(result) for result in results], scipy, low, high)


def rate(result: Any, kind: str, name: str) -> float:
    return float(sum(100 * each["rate"] for each in result.get(kind, []) if each["name"] == name))


def targets() -> None:
    harness.heading("The other targets, in %", ["data", "restrap", "scipy", "target"])
    light = ("normal", "exponential")
    no_shift = ("--shift", "0")
    one_sample(
        "mean, normal or exponential, n = 6 to 100",
        [("mean", d, n) for d in light for n in (6, 20, 100)],
        92,
        high=97.5,
    )
    equal = [simulate("mean", d, n, *no_shift) for d in light for n in (6, 12, 40)]
    verdict("difference of means, n = 6 to 40 each", [covers(r) for r in equal], [], 92, 97.5)
    uneven = [
        simulate("mean", d, n, *no_shift, "--spread", s)
        for d in light
        for n, s in (("6,24", "1"), ("12", "4"), ("32,8", "4"))
    ]
    verdict("the same, unequal sizes or spreads", [covers(r) for r in uneven], [], 90)
    coins = [("mean", f"bernoulli:{p}", n) for p in (0.05, 0.1, 0.25, 0.5) for n in (20, 50, 200)]
    one_sample("proportions, 0.05 to 0.5, n = 20 to 200", coins, 92.5)
    changes = [simulate(*cell, "--shift", shift) for cell in coins for shift in ("0", "0.2")]
    verdict("their differences", [covers(r) for r in changes], [], 92.5)
    quantiles = [(q, "lognormal", n) for q in ("median", "p90", "p99") for n in (5, 30, 100, 500)]
    one_sample("median, p90 and p99, n = 5 to 500", quantiles, 93)
    one_sample("mean, 10 clusters of 20", [("mean", "normal", 200)], 92, "--cluster-size", "20")
    one_sample(
        "mean and median, AR(1), n = 2,000, no option",
        [(s, "ar1", 2_000) for s in ("mean", "median")],
        92,
    )
    one_sample(
        "the same, n = 200, with blocks",
        [(s, "ar1", 200) for s in ("mean", "median")],
        90,
        "--block",
        "circular",
    )
    one_sample("the end of a uniform by max, n = 500", [("max", "uniform", 500)], 90)
    one_sample("mean, Pareto 1.5, n = 2,000", [("mean", "pareto:1.5", 2_000)], 88)
    noisy = [simulate(s, "normal", "32,8", *no_shift, "--spread", "4") for s in ("mean", "median")]
    verdict(
        "compare rejects, 8 noisy against 32 quiet",
        [rate(r, "rejections", "compare") for r in noisy],
        [],
        0,
        8,
    )
    plain = [
        simulate(s, d, n, "-B", "100")
        for s in ("mean", "median")
        for d in light
        for n in (30, 100, 300, 3_000)
    ]
    alarms = [rate(r, "warned", "heavy-tail") + rate(r, "warned", "dependence") for r in plain]
    verdict("a false heavy-tail or dependence, n = 30 to 3,000", alarms, [], 0, 1)


def run() -> None:
    small_samples()
    targets()
