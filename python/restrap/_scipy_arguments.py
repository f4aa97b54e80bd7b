"""scipy's conventions for the arguments of its resampling functions, with its messages."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

# In the order of the core's enumerations.
ALTERNATIVES = ("two-sided", "less", "greater")
PERMUTATION_TYPES = ("independent", "samples", "pairings")


def choice(text: str, choices: Sequence[str], complaint: str) -> int:
    if text.lower() not in choices:
        raise ValueError(f"{complaint} {{{', '.join(map(repr, choices))}}}.")
    return choices.index(text.lower())


def whole(value: Any, least: float, complaint: str) -> int:
    if value != int(value) or value < least:
        raise ValueError(complaint)
    return int(value)


def axis_of(axis: Any) -> int:
    return whole(axis, -math.inf, "`axis` must be an integer.")


def batch_of(batch: Any) -> int | None:
    return None if batch is None else whole(batch, 1, "`batch` must be a positive integer or None.")


def along_last_axis(statistic: Callable[..., Any], vectorized: Any) -> Callable[..., Array]:
    """The statistic as a function of samples that lie along the last axis."""
    if vectorized not in {True, False, None}:
        raise ValueError("`vectorized` must be `True`, `False`, or `None`.")
    if vectorized or (vectorized is None and "axis" in inspect.signature(statistic).parameters):
        return lambda *samples: np.asanyarray(statistic(*samples, axis=-1))

    def of_each_slice(*samples: Array) -> Array:
        slices = (x.copy().reshape(-1, x.shape[-1]) for x in samples)
        values = np.array(list(map(statistic, *slices)))
        return np.moveaxis(values, 0, -1).reshape(values.shape[1:] + samples[0].shape[:-1])

    return of_each_slice


def samples_of(data: Any, axis: int) -> list[Array]:
    """Broadcast against each other, except along `axis`, which is moved to the end."""
    arrays = [np.asanyarray(sample) for sample in data]
    dimensions = max(1, *(array.ndim for array in arrays))
    if not -dimensions <= axis < dimensions:
        error = getattr(np, "exceptions", np).AxisError
        raise error(f"`axis` is out of bounds for array of dimension {dimensions}")
    if any(array.ndim != 1 for array in arrays):
        arrays = [np.moveaxis(x[(None,) * (dimensions - x.ndim)], axis, -1) for x in arrays]
        try:
            shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
        except ValueError:
            raise ValueError("Array shapes are incompatible for broadcasting.") from None
        arrays = [np.broadcast_to(x, shape + x.shape[-1:], subok=True) for x in arrays]
    if any(array.shape[-1] < 2 for array in arrays):
        raise ValueError(
            "each sample in `data` must contain two or more observations along `axis`."
        )
    return arrays


class Seeds:
    """The caller's generator, which is asked only for a seed."""

    def __init__(self, function: str, rng: Any, random_state: Any) -> None:
        if rng is not None and random_state is not None:
            raise TypeError(
                f"{function}() got multiple values for argument now known as `rng`. "
                "Specify one of `rng` or `random_state`."
            )
        self._source: Any = random_state
        if rng is not None:
            is_legacy = isinstance(rng, np.random.RandomState)
            self._source = rng if is_legacy else np.random.default_rng(rng)
        elif random_state is None:
            self._source = np.random
        elif isinstance(random_state, int | np.integer):
            self._source = np.random.RandomState(random_state)
        elif not hasattr(random_state, "bytes"):
            raise ValueError(
                f"'{random_state}' cannot be used to seed a numpy.random.RandomState instance"
            )

    def draw(self) -> int:
        return int.from_bytes(self._source.bytes(8), "little")

    def state(self) -> list[Any]:
        """Equal for two generators that would go on alike."""
        source = self._source
        is_legacy = not isinstance(source, np.random.Generator)
        whole_state = source.get_state(legacy=False) if is_legacy else source.bit_generator.state
        return [np.asarray(part).tolist() for part in whole_state["state"].values()]
