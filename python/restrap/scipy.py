"""Drop-in forms of `scipy.stats.bootstrap` and `scipy.stats.permutation_test`.

The arguments, defaults, results and errors are scipy's. The resamples, intervals and p-values come
from restrap's core, so a seed gives other resamples than it does in scipy.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from . import _scipy_arguments as given
from ._native import formula_for

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Reals = NDArray[np.float64]

__all__ = [
    "BootstrapResult",
    "ConfidenceInterval",
    "PermutationTestResult",
    "bootstrap",
    "permutation_test",
]

_METHODS = ("percentile", "basic", "bca")
_VALUES_IN_CACHE = 2**16


class ConfidenceInterval(NamedTuple):
    low: Any
    high: Any


@dataclass
class BootstrapResult:
    """The resamples lie along the last axis of `bootstrap_distribution`."""

    confidence_interval: ConfidenceInterval
    bootstrap_distribution: Array
    standard_error: Any


@dataclass
class PermutationTestResult:
    """The arrangements lie along the first axis of `null_distribution`."""

    statistic: Any
    pvalue: Any
    null_distribution: Array


def bootstrap(
    data: Any,
    statistic: Callable[..., Any],
    *,
    n_resamples: int = 9999,
    batch: int | None = None,
    vectorized: bool | None = None,
    paired: bool = False,
    axis: int = 0,
    confidence_level: float = 0.95,
    alternative: str = "two-sided",
    method: str = "BCa",
    bootstrap_result: Any = None,
    rng: Any = None,
    random_state: Any = None,
) -> BootstrapResult:
    """A bootstrap interval for `statistic` of the samples in `data`, as scipy computes it."""
    evaluate = given.along_last_axis(statistic, vectorized)
    axis = given.axis_of(axis)
    if len(data) == 0:
        raise ValueError("`data` must contain at least one sample.")
    samples = given.samples_of(data, axis)
    if paired not in {True, False}:
        raise ValueError("`paired` must be `True` or `False`.")
    if paired and len({sample.shape[-1] for sample in samples}) > 1:
        raise ValueError(
            "When `paired is True`, all samples must have the same length along `axis`"
        )
    level = float(confidence_level)
    if not 0 <= level <= 1:
        raise ValueError("`confidence_level` must be between 0 and 1.")
    side = given.choice(alternative, given.ALTERNATIVES, "`alternative` must be one of")
    count = given.whole(n_resamples, 0, "`n_resamples` must be a non-negative integer.")
    batch = given.batch_of(batch)
    method = _METHODS[given.choice(method, _METHODS, "`method` must be in")]
    earlier = _earlier_replicates(bootstrap_result, count)
    seeds = given.Seeds("bootstrap", rng, random_state)

    # A generator that is as the earlier call left it goes on with that call's resamples.
    seed, first, state = getattr(bootstrap_result, "_stream", (0, 0, None))
    if count > 0 and (state is None or state != seeds.state()):
        seed, first = seeds.draw(), 0
    estimate = evaluate(*samples)
    drawing = _Drawing(samples, evaluate, paired, batch, seed, first, count, method == "bca")
    drawn, accelerations = drawing.natively(statistic, estimate) or drawing.by_calls(estimate)
    replicates = np.concatenate(earlier + drawn, axis=-1)

    found = _core.intervals(
        method, _rows(replicates), _flat(estimate), accelerations, level, side, _epsilon(estimate)
    )
    if not found[:, 3].all():
        _warn_of_degenerate_data()
    low, high, error = (_shaped(found[:, at], estimate.shape, replicates) for at in range(3))
    result = BootstrapResult(ConfidenceInterval(low, high), replicates, error)
    vars(result)["_stream"] = seed, first + count, seeds.state() if count > 0 else state
    return result


def permutation_test(
    data: Any,
    statistic: Callable[..., Any],
    *,
    permutation_type: str = "independent",
    vectorized: bool | None = None,
    n_resamples: float = 9999,
    batch: int | None = None,
    alternative: str = "two-sided",
    axis: int = 0,
    rng: Any = None,
    random_state: Any = None,
) -> PermutationTestResult:
    """A permutation test of `statistic`, exact if `n_resamples` covers every arrangement."""
    axis = given.axis_of(axis)
    moves = given.choice(permutation_type, given.PERMUTATION_TYPES, "`permutation_type` must be in")
    kind = given.PERMUTATION_TYPES[moves]
    evaluate = given.along_last_axis(statistic, vectorized)
    if not hasattr(data, "__len__") or len(data) < (2 if kind == "independent" else 1):
        error = ValueError if hasattr(data, "__len__") else TypeError
        raise error("`data` must be a tuple containing at least two samples")
    samples = given.samples_of(data, axis)
    if n_resamples != math.inf:
        given.whole(n_resamples, 1, "`n_resamples` must be a positive integer.")
    batch = given.batch_of(batch)
    side = given.choice(alternative, given.ALTERNATIVES, "`alternative` must be in")
    seeds = given.Seeds("permutation_test", rng, random_state)
    if kind != "independent" and len({sample.shape[-1] for sample in samples}) > 1:
        raise ValueError(f"For `permutation_type` {kind!r}, all samples must have the same length.")

    # One sample changes places with its own negative.
    pooled = [samples[0], -samples[0]] if kind == "samples" and len(samples) == 1 else samples
    sizes = [sample.shape[-1] for sample in pooled]
    draws = _core.permutation_indices(moves, sizes, seeds.draw(), n_resamples)
    count = min(draws.arrangements, n_resamples)
    if count > 2**32:
        raise ValueError(
            f"The null distribution cannot hold {count:.3g} values. Lower `n_resamples`."
        )

    observed = evaluate(*samples)
    pool = np.concatenate(pooled, axis=-1)
    starts = np.cumsum([0, *sizes])
    nulls = []
    for _, (places,) in _batches(int(count), batch, pool.size, [pool.shape[-1]]):
        draws.fill(places)
        if kind == "pairings":  # samples never mix, so each keeps its type
            taken = [
                _take(x, places[:, at : at + x.shape[-1]] - at)
                for x, at in zip(samples, starts, strict=False)
            ]
        else:
            taken = [_take(pool, places[:, starts[i] : starts[i + 1]]) for i in range(len(samples))]
        values = evaluate(*(np.moveaxis(x, -2, 0) if x.ndim > 2 else x for x in taken))
        # A statistic with several values puts them first.
        nulls.append(np.moveaxis(values, max(0, observed.ndim - pool.ndim + 1), 0).copy())
    null = np.concatenate(nulls)

    roundings = np.zeros(observed.size)
    if pool.dtype.kind in "biuf" and observed.dtype.kind == "f":
        of_slices = _core.roundings(_rows(pool), max(_epsilon(pool), _epsilon(observed)))
        fits = observed.shape[observed.ndim - pool.ndim + 1 :] == pool.shape[:-1]
        roundings = np.resize(of_slices if fits else of_slices.min(), observed.size)
    by_value = _rows(np.moveaxis(null, 0, -1))
    p = _core.p_values(
        by_value, _flat(observed), draws.is_exact, side, _epsilon(observed), roundings
    )
    return PermutationTestResult(observed[()], _shaped(p, observed.shape, pool), null)


@dataclass
class _Drawing:
    """Resamples `first` to `first + count` of a seed, and BCa's accelerations if wanted."""

    samples: list[Array]
    evaluate: Callable[..., Array]
    paired: bool
    batch: int | None
    seed: int
    first: int
    count: int
    wants_acceleration: bool

    def natively(self, statistic: Any, estimate: Array) -> tuple[list[Array], Reals] | None:
        formula, sample = formula_for(statistic), self.samples[0]
        is_plain = len(self.samples) == 1 and type(sample) is np.ndarray and sample.ndim == 1
        if not (formula and is_plain and sample.dtype.kind in "iuf" and sample.itemsize <= 8):
            return None
        values = _flat(sample)
        is_whole = estimate.dtype.kind != "f"
        if not np.abs(values).max() < (2**53 / len(values) if is_whole else math.inf):
            return None
        if is_whole and formula not in ("sum", "min", "max"):
            return None
        # As in scipy, a seed gives the maximum of -x as the mirror image of the minimum of x.
        sign = -1 if formula == "max" else 1
        replicates, acceleration = _core.bootstrap_formula(
            "min" if sign < 0 else formula,
            values * sign if sign < 0 else values,
            self.seed,
            self.count and self.first + self.count,
            self.wants_acceleration,
        )
        replicates = sign * replicates[self.first :]
        if is_whole:
            replicates = replicates.round()
        return [replicates.astype(estimate.dtype, copy=False)], np.array([sign * acceleration])

    def by_calls(self, estimate: Array) -> tuple[list[Array], Reals]:
        sizes = [sample.shape[-1] for sample in self.samples][: 1 if self.paired else None]
        draws = [_core.bootstrap_indices(n, self.seed, i, self.first) for i, n in enumerate(sizes)]
        replicates = []
        for _, places in _batches(self.count, self.batch, self._values(), sizes):
            for each, out in zip(draws, places, strict=True):
                each.fill(out)
            taken = (_take(x, places[i % len(places)]) for i, x in enumerate(self.samples))
            replicates.append(np.array(self.evaluate(*taken), subok=True))
        if not self.wants_acceleration:
            return replicates, np.zeros(estimate.size)
        without = [self._without_each(index, size) for index, size in enumerate(sizes)]
        return replicates, _core.accelerations(without, _flat(estimate), _epsilon(estimate))

    def _without_each(self, index: int, size: int) -> Reals:
        values = []
        for first, (places,) in _batches(size, self.batch, self._values(), [size - 1]):
            _core.fill_leave_out(first, places)
            taken = (
                _take(x, places)
                if self.paired or i == index
                else np.repeat(x[..., None, :], len(places), axis=-2)
                for i, x in enumerate(self.samples)
            )
            values.append(np.array(self.evaluate(*taken)))
        return _rows(np.concatenate(values, axis=-1))

    def _values(self) -> int:
        return sum(sample.size for sample in self.samples)


def _batches(
    count: int, batch: int | None, values_in_each: int, widths: Sequence[int]
) -> Iterator[tuple[int, list[NDArray[np.int64]]]]:
    """Each batch's first resample, and room for its indices."""
    batch = min(batch or max(1, _VALUES_IN_CACHE // max(1, values_in_each)), max(1, count))
    rooms = [np.empty((batch, width), np.int64) for width in widths]
    for first in range(0, count, batch):
        yield first, [room[: count - first] for room in rooms]


def _take(sample: Array, places: NDArray[np.int64]) -> Array:
    return sample.take(places, axis=-1, mode="wrap")


def _earlier_replicates(result: Any, count: int) -> list[Array]:
    if result is not None and not hasattr(result, "bootstrap_distribution"):
        raise ValueError("`bootstrap_result` must have attribute `bootstrap_distribution'")
    if count == 0 and (result is None or np.size(result.bootstrap_distribution) == 0):
        raise ValueError(
            "Either `bootstrap_result.bootstrap_distribution.size` or `n_resamples` must be "
            "positive."
        )
    return [] if result is None else [result.bootstrap_distribution]


def _warn_of_degenerate_data() -> None:
    try:
        from scipy.stats import DegenerateDataWarning as category
    except ImportError:
        category = RuntimeWarning
    warnings.warn(
        "The BCa confidence interval cannot be calculated. The statistic is NaN in some "
        "resamples, or they all lie at the estimate or to one side of it.",
        category,
        stacklevel=3,
    )


def _flat(values: Array) -> Reals:
    if values.dtype.kind == "c":
        raise TypeError("`statistic` must return real numbers.")
    return np.ascontiguousarray(values, dtype=np.float64).reshape(-1)


def _rows(values: Array) -> Reals:
    return _flat(values).reshape(-1, values.shape[-1])


def _epsilon(values: Array) -> float:
    if values.dtype.kind != "f":
        return 0.0
    return max(float(np.finfo(values.dtype).eps), math.ulp(1))


def _shaped(values: Reals, shape: tuple[int, ...], like: Array) -> Any:
    """In the precision of `like`, and a scalar if the shape is empty."""
    return values.astype(like.dtype if like.dtype.kind == "f" else np.float64).reshape(shape)[()]
