"""The bootstrap against scipy, foostrap, tsbootstrap and R's boot."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import harness
import numpy as np
import tsbootstrap
from foostrap import foostrap
from harness import Array, Data, limit_row, lognormal, ours, scaled_time, shared
from scipy import stats

RESAMPLES = 10_000


@dataclass
class Statistic:
    formula: str
    numpy: Callable[..., Any]
    foostrap: dict[str, Any]
    tsbootstrap: str | tuple[str, float] | None
    r: str


def correlation(x: Array, y: Array, axis: int) -> Any:
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def quantile(q: float) -> Statistic:
    return Statistic(
        f"quantile(x, {q})",
        lambda x, axis: np.quantile(x, q, axis=axis),
        {"statistic": "quantile", "q": q},
        ("quantile", q),
        f"quantile(x[i], {q}, names = FALSE)",
    )


STATISTICS = {
    "mean": Statistic("mean(x)", np.mean, {"statistic": "mean"}, "mean", "mean(x[i])"),
    "sd": Statistic("sd(x)", np.std, {"statistic": "std"}, "std", "sd(x[i])"),
    "correlation": Statistic(
        "cor(x, y)", correlation, {"statistic": "pearson"}, None, "cor(x[i], y[i])"
    ),
    "ratio of sums": Statistic(
        "sum(x)/sum(y)",
        lambda x, y, axis: x.sum(axis) / y.sum(axis),
        {"statistic": "ratio"},
        None,
        "sum(x[i]) / sum(y[i])",
    ),
    "median": quantile(0.5),
    "p99": quantile(0.99),
}

TARGETS = [
    ("mean", 12, 3),
    *[(name, n, 10) for name in ("mean", "sd") for n in (1_000, 100_000)],
    ("mean", 4_000_000, 40),
    ("correlation", 10_000, 10),
    ("ratio of sums", 10_000, 10),
    *[(name, 1_000, 100) for name in ("median", "p99")],
    *[(name, 100_000, 1_000) for name in ("median", "p99")],
]


def peer_times(statistic: Statistic, data: Data) -> dict[str, float]:
    x = data.columns["x"]
    arrays = (x,) if statistic.tsbootstrap else (x, data.columns["y"])
    stacked = x if statistic.tsbootstrap else np.column_stack(arrays)
    most = max(16, 40_000_000 // data.rows)

    def with_scipy(count: int) -> object:
        batch = max(1, 100_000 // data.rows)  # keeps its arrays in the cache
        return stats.bootstrap(
            arrays,
            statistic.numpy,
            n_resamples=count,
            batch=batch,
            vectorized=True,
            paired=len(arrays) > 1,
            method="percentile",
            rng=1,
        )

    def with_foostrap(count: int) -> object:
        return foostrap(
            stacked,
            boot_samples=count,
            ci_method="percentile",
            random_state=1,
            parallel=False,
            **statistic.foostrap,
        )

    def with_tsbootstrap(count: int) -> object:
        result = tsbootstrap.bootstrap_reduce(
            x,
            method=tsbootstrap.IID(),
            statistic=statistic.tsbootstrap,
            n_bootstraps=count,
            random_state=1,
            backend="compiled",
        )
        return result.quantile([0.025, 0.975])

    peers = {"scipy": with_scipy, "foostrap": with_foostrap}
    if statistic.tsbootstrap:
        peers["tsbootstrap"] = with_tsbootstrap
    times = {name: scaled_time(work, RESAMPLES, most) for name, work in peers.items()}
    call = f"quantile(boot(x, function(x, i) {statistic.r}, B)$t, c(0.025, 0.975))"
    times["R boot"] = harness.in_r(data, "library(boot)", call, RESAMPLES, max(8, most // 8))
    return times


def against_peers() -> None:
    harness.heading("Percentile intervals from 10,000 resamples", harness.RATIO_COLUMNS)
    for name, n, target in TARGETS:
        with shared(x=lognormal(n), y=lognormal(n) + lognormal(n, 2)) as data:
            statistic = STATISTICS[name]
            taken = ours("ci", data, statistic.formula, "interval=percentile")
            harness.ratio_row(f"{name}, n = {n:,}", taken, peer_times(statistic, data), target)


def limits() -> None:
    harness.heading("Threads, BCa, memory and start-up", harness.LIMIT_COLUMNS)
    with shared(x=lognormal(100_000)) as data:
        one, two = (
            ours("ci", data, "mean(x)", "interval=percentile", f"threads={t}") for t in (1, 2)
        )
        limit_row(
            "two threads, mean, n = 100,000", f"{one / two:.2f} times one", "1.8", one / two >= 1.8
        )
    for formula in ("mean(x)", "median(x)", "trimmed_mean(x, 0.1)"):
        for n in (1_000, 30_000):
            with shared(x=lognormal(n)) as data:
                bca, plain = (
                    ours("ci", data, formula, f"interval={m}") for m in ("bca", "percentile")
                )
                cost = bca / plain
                limit_row(
                    f"BCa, {formula}, n = {n:,}", f"{cost:.2f} times percentile", "1.2", cost <= 1.2
                )
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, lognormal(1_000_000), "%.6f", header="x", comments="")
        for formula in ("mean", "p99"):
            peak = harness.peak_megabytes([str(harness.COMMAND), "ci", file.name, "-s", formula])
            limit_row(
                f"memory, {formula} of a million rows", f"{peak:.0f} MB", "100 MB", peak < 100
            )
    taken = harness.command_time("ci", str(harness.ROOT / "examples/latency.csv"))
    harness.time_row("the whole command on 12 rows", taken, 0.015)


def run() -> None:
    against_peers()
    limits()
