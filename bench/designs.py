"""Blocks, clusters, auto's overhead and simulate."""

import tempfile

import harness
import numpy as np
import tsbootstrap
from arch.bootstrap import StationaryBootstrap
from harness import Array, command_time, lognormal, ours, scaled_time, shared, time_row
from scipy.signal import lfilter


def autoregressive(n: int, phi: float, seed: int) -> Array:
    noise = np.random.default_rng(seed).normal(size=n) * np.sqrt(1 - phi**2)
    return np.asarray(lfilter([1], [1, -phi], noise), dtype=np.float64)


def stationary() -> None:
    harness.heading("The stationary bootstrap", harness.RATIO_COLUMNS)
    x = autoregressive(100_000, 0.8, 1)

    def with_arch(count: int) -> object:
        return StationaryBootstrap(50, x, seed=1).conf_int(np.mean, count, method="percentile")

    def with_tsbootstrap(count: int) -> object:
        method = tsbootstrap.StationaryBlock(avg_block_length=50)
        return tsbootstrap.bootstrap_reduce(
            x,
            method=method,
            statistic="mean",
            n_bootstraps=count,
            random_state=1,
            backend="compiled",
        )

    peers = {
        "arch": scaled_time(with_arch, 10_000, 400),
        "tsbootstrap": scaled_time(with_tsbootstrap, 10_000, 1_000),
    }
    with shared(x=x) as data:
        taken = ours("ci", data, "mean(x)", "block=stationary:50", "interval=percentile")
    harness.ratio_row("mean, n = 100,000, blocks of 50", taken, peers, 25)


def whole_commands() -> None:
    million = 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        old, new, events = (f"{folder}/{name}.csv" for name in ("old", "new", "events"))
        for seed, path in enumerate((old, new)):
            np.savetxt(
                path,
                20 * np.exp(autoregressive(million, 0.8, seed) / 2),
                "%.3f",
                header="ms",
                comments="",
            )
        time_row(
            "p99 of two series of a million, whole command",
            command_time("compare", old, new, "-s", "p99"),
            3,
        )
        rng = np.random.default_rng(1)
        table = np.column_stack(
            [rng.integers(0, 100_000, million), rng.poisson(0.3, million), rng.poisson(5, million)]
        )
        np.savetxt(events, table, "%d", ",", header="user,clicks,views", comments="")
        taken = command_time("ci", events, "-s", "sum(clicks)/sum(views)", "--cluster", "user")
        time_row("a ratio of a million events in 100,000 clusters, whole command", taken, 1.5)
    time_row(
        "simulate, 1,000 data sets of 6",
        command_time("simulate", "--dist", "exponential", "-n", "6"),
        2,
    )


def cost_of_auto() -> None:
    for formula in ("mean(x)", "sd(x)", "cor(x, y)", "p99(x)"):
        for n in (9_000, 100_000):
            with shared(x=lognormal(n), y=lognormal(n, 2)) as data:
                auto = ours("ci", data, formula)
                work = f"auto, {formula}, n = {n:,}"
                if n < 10_000:
                    time_row(work, auto, 0.2)
                    continue
                cost = auto / ours("ci", data, formula, "interval=percentile")
                harness.limit_row(work, f"{cost:.2f} times percentile", "2", cost <= 2)


def run() -> None:
    stationary()
    harness.heading("Designs and auto", harness.LIMIT_COLUMNS)
    whole_commands()
    cost_of_auto()
