"""compare, test and features on awkward data. Tests are timed without an interval."""

import re
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from corner_table import Corner, Peers, peer_time, table
from corners import CACHED_CELLS, RNG, batched, columns_of, resamples_for
from harness import Array, Data, in_r, shared
from peer_statistics import FUNCTIONS, Function, kendall
from permutations import TEST_ONLY, numpy_maxt
from scipy import stats
from shapes import SIZES, column

Rival = Callable[[Data, int], Peers]


def split(n: int, *shares: float) -> Array:
    """Groups in random order, with these shares of the rows and the rest."""
    order = np.random.default_rng(4).permutation(n)
    return np.searchsorted(np.cumsum(shares) * n, order, "right").astype(np.float64)


def groups_of(data: Data, name: str = "x") -> list[Array]:
    arm = data.columns["arm"]
    return [data.columns[name][arm == label] for label in np.unique(arm)]


def scipy_test(samples: list[Array], function: Function, kind: str, resamples: int) -> Peers:
    def work(count: int) -> object:
        return stats.permutation_test(
            samples,
            lambda *moved, axis: function(*moved),
            permutation_type=kind,
            vectorized=True,
            n_resamples=count,
            batch=max(1, CACHED_CELLS // sum(map(len, samples))),
            axis=-1,
            rng=1,
        )

    def loop(count: int) -> None:
        ends = np.cumsum([len(sample) for sample in samples])
        pool = np.concatenate(samples)
        for _ in range(count):
            RNG.shuffle(pool)
            function(*np.split(pool, ends[:-1]))

    # For millions of rows, scipy spends most of its time counting the arrangements.
    if sum(map(len, samples)) > 100_000:
        return {"NumPy": peer_time(loop, resamples)}
    return {"scipy": peer_time(work, resamples)}


def by_scipy(formula: str) -> Rival:
    function = FUNCTIONS[formula]
    return lambda data, count: scipy_test(
        groups_of(data), lambda a, b: function(b) - function(a), "independent", count
    )


def by_flips(formula: str) -> Rival:
    """Swaps pairs, or signs, by coins. scipy shuffles each pair, which is far slower."""

    def times(data: Data, count: int) -> Peers:
        is_paired, x = "arm" in data.columns, data.columns["x"]
        a, b = groups_of(data) if is_paired else (x, -x)

        def work(size: int) -> object:
            swaps = RNG.integers(2, size=(size, len(a)), dtype=bool)
            if formula == "mean(x)":
                return swaps @ a
            sides = (swaps, ~swaps) if is_paired else (swaps,)
            return [FUNCTIONS[formula](np.where(side, a, b)) for side in sides]

        return {"NumPy": peer_time(batched(len(a), work), count)}

    return times


def by_coin(test: str) -> Rival:
    def times(data: Data, count: int) -> Peers:
        call = f"pvalue({test[:-1]}, distribution = approximate(nresample = B)))"
        return {"coin": in_r(data, "library(coin)", call, count, max(8, 20_000_000 // data.rows))}

    return times


def either(*rivals: Rival) -> Rival:
    return lambda data, count: {k: v for rival in rivals for k, v in rival(data, count).items()}


def corner(
    name: str,
    columns: Callable[[], dict[str, Array]],
    verb: str,
    formula: str,
    options: str,
    rival: Rival,
    n: int,
) -> Corner:
    # Where an arrangement costs little, a few would time only the set-up.
    count = 10_000 if re.search("paired mean|clusters", name) else resamples_for(n)
    words = [*options.split(), f"resamples={count}", *TEST_ONLY]
    return Corner(
        f"{verb}, {name}, n = {n:,}",
        lambda: shared(**columns()),
        verb,
        formula,
        words,
        lambda data: rival(data, count),
    )


def compared(
    name: str, formula: str, options: str, rival: Rival, n: int, shape: str = "plain", **more: Any
) -> Corner:
    def columns() -> dict[str, Array]:
        made = {"x": column("x", n, shape), "arm": split(n, 0.5)}
        return made | {key: make(n) for key, make in more.items()}

    return corner(name, columns, "compare", formula, f"by=arm {options}", rival, n)


def two_groups(n: int) -> Iterator[Corner]:
    sampled = "no-exact=" if n > 7 else ""
    means = either(by_coin("oneway_test(x ~ factor(arm))"), by_scipy("mean(x)"))
    for shape in ("plain", "tied", "sorted"):
        yield compared(f"mean, {shape}", "mean(x)", sampled, means, n, shape)
    yield compared(
        "mean, 1 to 9", "mean(x)", sampled, means, n, arm=lambda n: split(n, 0.1 + 2 / n)
    )
    yield compared("mean, 3 to 7", "mean(x)", sampled, means, n, arm=lambda n: split(n, 0.3))
    ranks = either(by_coin("wilcox_test(x ~ factor(arm))"), by_scipy("mean(x)"))  # ranked once
    yield compared("ranks", "mean(x)", f"test-stat=rank {sampled}", ranks, n)
    yield compared(
        "Cliff's delta",
        "mean(x)",
        "effect=cliffs-delta test-stat=studentized",
        lambda data, count: scipy_test(
            groups_of(data),
            lambda a, b: stats.brunnermunzel(a, b, axis=-1).statistic,
            "independent",
            count,
        ),
        n,
    )
    scans = ["median(x)", "p99(x)", "iqr(x)", "mad(x)", "gini(x)", "trimmed_mean(x, 0.1)"]
    for formula in ["sd(x)", *scans, "mean(x) - median(x)"]:
        for stat in ("studentized", "raw"):
            yield compared(f"{formula}, {stat}", formula, f"test-stat={stat}", by_scipy(formula), n)


def designs(n: int) -> Iterator[Corner]:
    def halves(n: int) -> Array:
        return np.arange(n, dtype=np.float64) % 2

    def runs_of(size: int) -> Callable[[int], Array]:
        return lambda n: np.arange(n, dtype=np.float64) // size

    in_strata = by_coin("oneway_test(x ~ factor(arm) | factor(s))")
    for name, strata in {
        "uneven strata": partial(column, "stratum"),
        "strata of 6": runs_of(6),
        "strata of 30": runs_of(30),
    }.items():
        yield compared(name, "mean(x)", "strata=s no-exact=", in_strata, n, s=strata)
    for formula in ("mean(x)", "median(x)"):
        rival = by_flips(formula)
        yield compared(
            f"paired {formula}", formula, "paired=id", rival, n, arm=halves, id=runs_of(2)
        )

    def on_totals(data: Data, count: int) -> Peers:
        totals = np.bincount(data.columns["c"].astype(int), data.columns["x"]).astype(np.float64)
        return scipy_test([totals[::2], totals[1::2]], lambda a, b: b.sum(-1), "independent", count)

    clusters = partial(column, "cluster")
    yield compared(
        "uneven clusters",
        "mean(x)",
        "cluster=c",
        on_totals,
        n,
        c=clusters,
        arm=lambda n: clusters(n) % 2,
    )
    for k in (3, 10, 100):
        # The omnibus test, and each group against the reference with a step-down adjustment.
        call = (
            "{ pvalue(oneway_test(x ~ g, distribution = approximate(nresample = B)));"
            "pvalue(independence_test(x ~ g, xtrafo = mcp_trafo(g = 'Dunnett'),"
            "distribution = approximate(nresample = B)), method = 'step-down') }"
        )

        def by_dunnett(data: Data, count: int, call: str = call) -> Peers:
            setup = "library(coin); options(warn = -1); g <- factor(arm)"
            return {"coin": in_r(data, setup, call, count, max(8, 10_000_000 // data.rows))}

        shares = [1 / k] * (k - 1)
        yield compared(
            f"{k} groups", "mean(x)", "", by_dunnett, n, arm=lambda n, s=shares: split(n, *s)
        )


def tested(formula: str, options: str, rival: Rival, n: int) -> Corner:
    def columns() -> dict[str, Array]:
        return {name: column(name, n) for name in columns_of(formula)}

    return corner(f"{formula} {options}".strip(), columns, "test", formula, options, rival, n)


def one_sample(n: int) -> Iterator[Corner]:
    def shifted_bootstrap(data: Data, count: int) -> Peers:
        x = data.columns["x"]

        def work(size: int) -> object:
            drawn = x[RNG.integers(n, size=(size, n))]
            return drawn.mean(-1) / drawn.std(-1)

        return {"NumPy": peer_time(batched(n, work), count)}

    def every_flip(formula: str, data: Data, count: int) -> Peers:
        return scipy_test([data.columns["x"]], FUNCTIONS[formula], "samples", count)

    def correlations(data: Data, count: int) -> Peers:
        x, y = data.columns["x"], data.columns["y"]
        return scipy_test([x], lambda moved: moved @ y, "pairings", count)

    yield tested("mean(x)", "null=1.5", shifted_bootstrap, n)
    for formula in ("mean(x)", "median(x)"):
        signs = by_flips(formula) if n > 7 else partial(every_flip, formula)
        yield tested(formula, "null=1.5 method=signs", signs, n)
    correlation = either(correlations, by_coin("independence_test(y ~ x)"))
    yield tested("cor(x, y)", "test-stat=studentized", correlation, n)
    yield tested("spearman(x, y)", "test-stat=studentized", correlation, n)

    def kendalls(data: Data, count: int) -> Peers:
        x, y = data.columns["x"], data.columns["y"]
        return scipy_test([x], lambda moved: kendall(moved, y), "pairings", count)

    yield tested("kendall(x, y)", "test-stat=raw", kendalls, n)


def screened(
    sheet: Path, name: str, features: int, groups: Array, *options: str, holes: float = 0
) -> Corner:
    matrix = np.random.default_rng(1).normal(size=(features, len(groups)))

    def data() -> AbstractContextManager[Data]:
        cells = np.where(np.random.default_rng(2).random(matrix.shape) < holes, np.nan, matrix)
        names = 10_000.0 + np.arange(len(groups))
        names.tofile(sheet / "a.f64")
        groups.tofile(sheet / "g.f64")
        return shared(**{f"{name:.0f}": cells[:, i] for i, name in enumerate(names)})

    def peers(data: Data) -> Peers:
        if groups.max() == 1 and not holes:
            return {"NumPy": peer_time(lambda count: numpy_maxt(matrix, groups, 50 * count), 40)}
        setup = (
            f"library(multtest); X <- sapply(paste(10000 + seq({len(groups)}) - 1), get);"
            f"g <- c({', '.join(map(str, groups))})"
        )
        call = f"capture.output(mt.maxT(X, g, test = '{'f' if groups.max() > 1 else 't'}', B = B))"
        return {"multtest": in_r(data, setup, call, 2_000, 60)}

    words = ["by=g", "resamples=2000", "no-exact=", *options]
    return Corner(
        f"features, {features:,} by {len(groups):,}{name}",
        data,
        "features",
        str(sheet),
        words,
        peers,
    )


def matrices(sheet: Path) -> Iterator[Corner]:
    for features, samples in ((7, 300), (300, 3_000), (30_000, 14), (300_000, 30)):
        yield screened(sheet, "", features, split(samples, 0.5))
    yield screened(sheet, ", unequal", 3_000, split(300, 0.3))
    yield screened(sheet, ", ranks", 3_000, split(60, 0.5), "test-stat=rank")
    yield screened(sheet, ", 5 groups", 3_000, split(60, 0.2, 0.2, 0.2, 0.2))
    yield screened(sheet, ", missing cells", 3_000, split(60, 0.5), holes=0.05)


def affordable(corners: Iterable[Corner]) -> Iterator[Corner]:
    """At the largest size, coin takes long to set up, so each kind of work has only one row."""
    left_out = "tied|sorted|to [79]|ranks|iqr|gini|p99|- median|strata|groups|spear|kend|Cliff"
    return (each for each in corners if not re.search(f"({left_out}).*{SIZES[3]:,}", each.name))


def run() -> None:
    warnings.simplefilter("ignore")
    table("Two groups", affordable(row for n in SIZES for row in two_groups(n)))
    table("Designs of tests", affordable(row for n in SIZES[1:] for row in designs(n)))
    table("One sample", affordable(row for n in SIZES for row in one_sample(n)))
    with tempfile.TemporaryDirectory() as sheet:
        table("Features", matrices(Path(sheet)))
