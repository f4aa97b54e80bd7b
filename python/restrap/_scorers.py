"""scikit-learn's scorers, as the metrics of cv that measure the same thing."""

from __future__ import annotations

from typing import Any

from ._core import Error

_METRICS = {
    "accuracy_score": "accuracy",
    "average_precision_score": "average_precision",
    "brier_score_loss": "brier",
    "f1_score": "f1",
    "log_loss": "log_loss",
    "matthews_corrcoef": "mcc",
    "mean_absolute_error": "mae",
    "mean_squared_error": "mse",
    "precision_score": "precision",
    "r2_score": "r2",
    "recall_score": "recall",
    "roc_auc_score": "auc",
    "root_mean_squared_error": "rmse",
    "zero_one_loss": "error",
}
_OF_ONE_CLASS = ("average_precision", "f1", "precision", "recall")


def take_scorers(options: dict[str, Any]) -> None:
    """Spells each scorer in `metric` as the core does. Its own names are left as they are."""
    given = options.get("metric")
    if given is None:
        return
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",")]
    listed = given if isinstance(given, list | tuple) else [given]
    options["metric"] = [_metric_of(each, options) for each in listed]


def _metric_of(scorer: Any, options: dict[str, Any]) -> str:
    if isinstance(scorer, str):
        if not scorer.startswith("neg_") and scorer not in ("roc_auc", "matthews_corrcoef"):
            return scorer
        from sklearn.metrics import get_scorer, get_scorer_names

        if scorer not in get_scorer_names():
            return scorer
        scorer = get_scorer(scorer)
    function = getattr(scorer, "_score_func", scorer)
    keywords = dict(getattr(scorer, "_kwargs", {}))
    positive = keywords.pop("pos_label", 1)
    is_theirs = getattr(function, "__module__", "").startswith("sklearn.")
    metric = _METRICS.get(getattr(function, "__name__", "")) if is_theirs else None
    if metric is None or keywords not in ({}, {"average": "binary"}):
        raise Error(
            f"metric cannot be {scorer!r}. A scorer must be one of these, with no options but "
            f"pos_label: {', '.join(_METRICS)}. For another, give scikit-learn's cross_validate "
            "cv=restrap.Splitter()."
        )
    if metric in _OF_ONE_CLASS and options.get("positive") is None:
        options["positive"] = positive
    return metric
