"""Each verb's natural figure, on matplotlib axes that the caller can restyle."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._fields import Result

_BLUE = "#0072b2"
_ORANGE = "#d55e00"


def plot(record: Any, ax: Any) -> Any:
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plot() needs matplotlib: pip install matplotlib") from error
        ax = pyplot.subplots(layout="constrained")[1]
    draw = {"jackknife": _influence, "features": _volcano, "cv": _folds, "simulate": _coverage}
    has_distribution = len(record) == 1 and np.isfinite(record[0].replicates).any()
    draw.get(record.command, _distribution if has_distribution else _forest)(record, ax)
    return ax


def _plain(text: str) -> str:
    """Keeps matplotlib from reading a label as mathematics."""
    return text.replace("$", r"\$")


def _label(result: Result) -> str:
    parts = (result.name, result.group or getattr(result, "model", None))
    return _plain(", ".join(part for part in parts if part))


def _name_rows(ax: Any, labels: list[str]) -> None:
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)


def _spans(ax: Any, spans: list[tuple[float, float, float]]) -> None:
    """Draws each (height, low, high). An open end runs to the edge, and ends in an arrow."""
    ends = [(end, y) for y, *both in spans for end in both if np.isfinite(end)]
    if ends:
        ax.update_datalim(ends)
    ax.autoscale_view()
    left, right = ax.set_xlim(ax.get_xlim())
    for y, low, high in spans:
        ax.plot(np.clip([low, high], left, right), [y, y], color=_BLUE, linewidth=2)
        for end, edge, arrow in ((low, left, "<"), (high, right, ">")):
            if np.isinf(end):
                ax.plot(edge, y, arrow, color=_BLUE, clip_on=False)


def _distribution(record: Any, ax: Any) -> None:
    result = record[0]
    values = result.replicates[np.isfinite(result.replicates)]
    low, high = np.quantile(values, [0.001, 0.999])
    counts = ax.hist(values, bins=40, range=(low, high) if high > low else None, color="0.75")[0]
    ax.axvline(result.estimate, color=_ORANGE)
    heights = [-0.08 * counts.max() * (row + 1) for row in range(len(result.intervals))]
    _spans(
        ax, [(y, each.low, each.high) for y, each in zip(heights, result.intervals, strict=True)]
    )
    ax.set_yticks(heights, [f"{each.level * 100:g}% {each.name}" for each in result.intervals])
    ax.set_xlabel(_label(result) + (f" ({result.effect})" if hasattr(result, "effect") else ""))


def _forest(record: Any, ax: Any) -> None:
    ax.plot([result.estimate for result in record], range(len(record)), "o", color=_BLUE)
    _spans(ax, [(y, each.low, each.high) for y, each in enumerate(record) if each.intervals])
    _name_rows(ax, [_label(result) for result in record])
    ax.set_xlabel(getattr(record[0], "effect", "estimate"))


def _influence(record: Any, ax: Any) -> None:
    for result in record:
        changes = [each.estimate_without - result.estimate for each in result.influence]
        ax.plot(range(1, len(changes) + 1), changes, ".", label=_label(result))
    ax.axhline(0, color="0.6", linewidth=1)
    ax.set(xlabel="unit left out, in order", ylabel="change in the estimate")
    ax.legend()


def _volcano(record: Any, ax: Any) -> None:
    tested = [(each.estimate, each.test.p, each.test.q_bh) for each in record if each.test]
    effect, p, q = np.reshape(tested, (-1, 3)).T
    for chosen, colour, label in (
        (~(q < 0.05), "0.6", "the rest"),
        (q < 0.05, _ORANGE, "q < 0.05"),
    ):
        ax.plot(effect[chosen], -np.log10(p[chosen]), ".", color=colour, label=label)
    ax.set(xlabel=getattr(record[0], "effect", "effect"), ylabel="-log10 p")
    ax.legend()


def _folds(record: Any, ax: Any) -> None:
    for y, result in enumerate(record):
        scores = getattr(result, "folds", [])
        ax.plot(scores, [y + 0.2] * len(scores), "|", color="0.5")
    _forest(record, ax)
    ax.set_xlabel("held-out score, with each fold's beneath")


def _coverage(record: Any, ax: Any) -> None:
    rows = []
    for result in record:
        start = f"{_label(result)}: " if len(record) > 1 else ""
        for each in getattr(result, "coverage", ()):
            rows.append((f"{start}{each.method} covers", each.coverage, each.coverage_error))
        for each in getattr(result, "rejections", ()):
            rows.append((f"{start}{each.name} rejects", each.rate, each.error))
    shares, errors = np.reshape([row[1:] for row in rows], (-1, 2)).T
    ax.errorbar(shares, range(len(rows)), xerr=2 * errors, fmt="o", color=_BLUE)
    _name_rows(ax, [row[0] for row in rows])
    ax.set_xlabel("share of data sets, ± 2 standard errors")
