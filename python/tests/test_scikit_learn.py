import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import restrap
import scipy.sparse
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier


@pytest.fixture
def xy(rng):
    x = rng.normal(size=(48, 3))
    return x, x @ [1, -1, 0.5] + rng.normal(size=48)


def test_a_pipeline_scores_as_the_built_in_model(trial, tmp_path):
    encode = make_column_transformer(
        (OneHotEncoder(drop="first"), ["arm"]), remainder="passthrough"
    )
    pipeline = make_pipeline(encode, LinearRegression())
    options = {"folds": 4, "cluster": "subject", "seed": 2, "metric": "mse"}
    expected = restrap.cv(trial, "y ~ dose + arm", **options)
    pd.DataFrame(trial).to_csv(tmp_path / "t.csv", index=False)
    for data in (
        trial,
        pd.DataFrame(trial),
        pl.DataFrame(trial),
        pa.table(trial),
        tmp_path / "t.csv",
    ):
        record = restrap.cv(data, "y ~ . - site", model=pipeline, **options)
        assert record.folds == pytest.approx(expected.folds)
    assert not hasattr(pipeline[-1], "coef_")


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.coo_matrix])
def test_arrays_score_as_in_scikit_learn(xy, form):
    x, y = form(xy[0]), xy[1]
    record = restrap.cv(x, y, model=Ridge(), folds=5, no_shuffle=True, metric="r2")
    assert record.folds == pytest.approx(cross_val_score(Ridge(), x, y, cv=KFold(5)))


@pytest.mark.parametrize("positive", ["high", "low"])
@pytest.mark.parametrize(
    ("model", "method"),
    [
        (LogisticRegression(class_weight={"high": 3, "low": 1}), "predict_proba"),
        (LinearSVC(), "decision_function"),
    ],
)
def test_classifiers_see_their_own_labels(xy, model, method, positive):
    x, y = xy[0], np.where(xy[1] > 0, "high", "low")
    record = restrap.cv(
        x, y, model=model, folds=3, seed=5, metric="auc,accuracy", positive=positive
    )
    folds = restrap.Splitter(3, seed=5, positive=positive)
    scores, predicted = np.empty(48), y.copy()
    for train, test in folds.split(x, y):
        predicted[test] = model.fit(x[train], y[train]).predict(x[test])
        scores[test] = getattr(model, method)(x[test]).reshape(len(test), -1)[:, -1]
    assert record["auc"].estimate == pytest.approx(roc_auc_score(y == "low", scores))
    assert record["accuracy"].estimate == pytest.approx(accuracy_score(y, predicted))


def test_several_classes_and_several_models(xy):
    x, y = xy[0], np.digitize(xy[0][:, 0], [-0.5, 0.5]) * 10
    models = {"stump": DecisionTreeClassifier(max_depth=1), "tree": DecisionTreeClassifier()}
    record = restrap.cv(x, y, model=models, folds=3, seed=1, metric="accuracy")
    assert [each.model for each in record][:2] == ["stump", "tree"]
    assert record[0].estimate < 0.8 < record[1].estimate


def test_a_permutation_test_shuffles_what_the_estimator_learns(xy):
    x, y = xy[0], xy[0][:, 0] > 0
    model = DecisionTreeClassifier(max_depth=1)
    assert restrap.cv(x, y, model=model, folds=2, permutations=19, seed=1)[0].p == 0.05


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ log(dose)", "pipeline"),
        ("y ~ dos", "no column 'dos'"),
        ("y ~ y + dose", "feature too"),
    ],
)
def test_a_bad_formula_is_explained(trial, formula, words):
    with pytest.raises(restrap.Error, match=words):
        restrap.cv(trial, formula, model=Ridge())


def test_an_estimators_exception_arrives_intact(xy):
    with pytest.raises(ValueError, match="'alpha' parameter"):
        restrap.cv(*xy, model=Ridge(alpha=-1))


def test_a_splitter_gives_the_folds_of_cv_every_time(xy):
    folds = restrap.Splitter(4, repeats=2)
    scores = cross_val_score(Ridge(), *xy, cv=folds)
    record = restrap.cv(*xy, model=Ridge(), metric="r2", **folds.options)
    assert record.folds == pytest.approx(scores)
    assert cross_val_score(Ridge(), *xy, cv=folds).tolist() == scores.tolist()


def test_out_of_bag_tests_on_the_rows_that_were_not_drawn(xy):
    folds = restrap.Splitter("oob", resamples=6)
    for train, test in folds.split(xy[0]):
        assert (len(train), sorted({*range(48)} - {*train})) == (48, sorted(test))
    assert GridSearchCV(Ridge(), {"alpha": [1, 1e6]}, cv=folds).fit(*xy).best_params_["alpha"] == 1
    assert folds.get_n_splits(xy[0]) == 6


def test_time_leaves_a_gap(xy, rng):
    shuffled = rng.permutation(48)
    for given, times in ((True, np.arange(48)), (shuffled, shuffled)):
        splits = list(restrap.Splitter(4, time=given, gap=3).split(*xy))
        assert [times[test].min() - times[train].max() for train, test in splits] == [4] * 4


def test_groups_stay_together(xy):
    groups = np.arange(48) // 4
    for train, test in restrap.Splitter(3).split(*xy, groups):
        assert not {*groups[train]} & {*groups[test]}
    with config_context(enable_metadata_routing=True):
        scores = cross_val_score(
            Ridge(), *xy, cv=restrap.Splitter("loo"), params={"groups": groups}
        )
    assert len(scores) == 12
