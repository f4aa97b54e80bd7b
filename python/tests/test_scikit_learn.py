import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import restrap
import scipy.sparse
from sklearn import config_context, get_config, model_selection
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, get_scorer, make_scorer, recall_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC, LinearSVC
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


def test_a_splitter_stratifies_several_classes_as_cv_does(xy):
    x, y = xy[0], np.repeat([2, 10, 7], [24, 16, 8])
    folds = restrap.Splitter(4, seed=3)
    for _, test in folds.split(x, y):
        assert sorted(y[test]) == [2] * 6 + [7] * 2 + [10] * 4
    model = LogisticRegression()
    record = restrap.cv(x, y, model=model, metric="accuracy", **folds.options)
    assert record.folds == pytest.approx(cross_val_score(model, x, y, cv=folds))
    counts = cross_val_score(Ridge(), x, y, cv=restrap.Splitter(4, seed=3, classes=False))
    assert restrap.cv(x, y, model=Ridge(), metric="r2", **folds.options).folds == pytest.approx(
        counts
    )


def test_y_is_matched_to_x_by_its_index_and_may_be_a_frame(xy):
    x, y = pd.DataFrame(xy[0]), pd.Series(xy[1])
    expected = cross_val_score(Ridge(), x, y, cv=KFold(3))
    for given in (y.sort_values(), y.sort_values().to_frame(), xy[1][:, None], pl.DataFrame(xy[1])):
        record = restrap.cv(x, given, model=Ridge(), folds=3, no_shuffle=True, metric="r2")
        assert record.folds == pytest.approx(expected)
    with pytest.raises(restrap.Error, match="one column, not 3"):
        restrap.cv(x, x, model=Ridge())


def test_a_precomputed_kernel_is_cut_both_ways(xy):
    x, y = xy[0], xy[1] > 0
    options = {"folds": 3, "seed": 1, "metric": "auc"}
    given = restrap.cv(x @ x.T, y, model=SVC(kernel="precomputed"), **options)
    assert given.folds == pytest.approx(
        restrap.cv(x, y, model=SVC(kernel="linear"), **options).folds
    )


def test_the_configuration_holds_on_every_thread(xy):
    seen = set()

    def look(x):
        seen.add(get_config()["working_memory"])
        return x

    with config_context(working_memory=7):
        restrap.cv(
            *xy, model=make_pipeline(FunctionTransformer(look), Ridge()), folds="loo", threads=4
        )
    assert seen == {7}


@pytest.mark.parametrize("routing", [False, True])
def test_clusters_reach_a_search_inside_the_estimator(xy, routing):
    (x, y), groups = xy, np.arange(48) // 4
    search = GridSearchCV(Ridge(), {"alpha": np.logspace(-2, 2, 9)}, cv=GroupKFold(3))
    expected = [
        search.fit(x[train], y[train], groups=groups[train]).score(x[test], y[test])
        for train, test in restrap.Splitter(3, seed=1).split(x, y, groups)
    ]
    with config_context(enable_metadata_routing=routing):
        record = restrap.cv(
            x, y, model=make_pipeline(search), cluster=groups, folds=3, seed=1, metric="r2"
        )
    assert record.folds == pytest.approx(expected)


def test_scorers_name_metrics(xy):
    x, y = xy[0], np.where(xy[1] > 0, 1, 2)
    model, folds = LogisticRegression(), restrap.Splitter(3, seed=1, positive=1)
    scorers = ["roc_auc", get_scorer("neg_log_loss"), make_scorer(recall_score)]
    record = restrap.cv(x, y, model=model, folds=3, seed=1, metric=scorers)
    assert [each.name for each in record] == ["auc", "log_loss", "recall"]
    for result, scorer in zip(record, scorers, strict=True):
        assert result.folds == pytest.approx(
            abs(cross_val_score(model, x, y, cv=folds, scoring=scorer))
        )
    with pytest.raises(restrap.Error, match="cross_validate"):
        restrap.cv(x, y, model=model, metric=get_scorer("f1_weighted"))


@pytest.mark.parametrize(
    "folds",
    [
        KFold(4, shuffle=True, random_state=1),
        model_selection.RepeatedKFold(n_splits=3, n_repeats=2, random_state=1),
        model_selection.ShuffleSplit(5, random_state=1),
        model_selection.TimeSeriesSplit(3, max_train_size=15),
        restrap.Splitter(3, seed=2),
        [(np.arange(30), np.arange(30, 40))],
    ],
)
def test_folds_may_be_a_splitter(xy, folds):
    record = restrap.cv(*xy, model=Ridge(), folds=folds, metric="mse")
    expected = -cross_val_score(Ridge(), *xy, cv=folds, scoring="neg_mean_squared_error")
    assert record.folds == pytest.approx(expected)
    assert record.estimate == pytest.approx(expected.mean())


def test_a_given_splitter_gets_the_clusters_and_the_seed(xy):
    groups, options = np.arange(48) // 4, {"model": Ridge(), "metric": "r2"}
    record = restrap.cv(*xy, folds=GroupKFold(3), cluster=groups, **options)
    expected = cross_val_score(Ridge(), *xy, cv=GroupKFold(3), groups=groups)
    assert record.folds == pytest.approx(expected)
    with pytest.raises(restrap.Error, match="the same cluster"):
        restrap.cv(*xy, folds=KFold(5), cluster=groups, **options)
    first = restrap.cv(*xy, folds=KFold(3, shuffle=True), **options)
    again = restrap.cv(*xy, folds=KFold(3, shuffle=True), seed=first.seed, **options)
    assert list(first.folds) == list(again.folds)
