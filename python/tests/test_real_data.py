"""The defaults on public data in its published order, beside the classical method."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import restrap
from scipy import stats
from sklearn import datasets

DATA = Path(__file__).parent / "data"


def ends(result):
    return result.low, result.high


def test_iris_is_sorted_by_species_and_is_no_series():
    iris = datasets.load_iris(as_frame=True)
    table = pd.DataFrame({"x": iris.data.iloc[:, 0], "species": iris.target_names[iris.target]})
    found = restrap.ci(table, "mean(x)", seed=1)
    student = stats.ttest_1samp(table.x, 0).confidence_interval()
    assert ends(found) == pytest.approx(student, abs=0.01)
    assert not found.warnings
    assert "species" in " ".join(found.notes)


def test_wine_cultivars_differ_as_welch_says_in_any_order(rng):
    wine = datasets.load_wine(as_frame=True).frame.query("target > 0")
    welch = stats.ttest_ind(wine.ash[wine.target == 2], wine.ash[wine.target == 1], equal_var=False)
    for table in (wine, wine.iloc[rng.permutation(len(wine))]):
        found = restrap.compare(table, "mean(ash)", by="target", seed=1)
        assert found.p < 0.001 and welch.pvalue < 0.001
        assert ends(found) == pytest.approx(welch.confidence_interval(), abs=0.005)


def test_the_nile_is_a_series_by_its_years_and_not_without_them():
    nile = pd.read_csv(DATA / "nile.csv")
    student = stats.ttest_1samp(nile.flow, 0).confidence_interval()
    indexed = nile.flow.set_axis(pd.to_datetime(nile.year.astype(str), format="%Y"))
    for dated in (restrap.ci(nile, "mean(flow)", seed=1), restrap.ci(indexed, seed=1)):
        assert "blocks" in dated.design
        assert dated.high - dated.low > 2 * (student.high - student.low)
    bare = restrap.ci(nile.flow.to_numpy(), seed=1)
    assert ends(bare) == pytest.approx(student, abs=2)
    assert [warning.code for warning in bare.warnings] == ["dependence"]


def test_grunfelds_firms_are_resampled_whole():
    found = restrap.regress(DATA / "grunfeld.csv", "invest ~ value + capital", seed=1)
    named = restrap.regress(
        DATA / "grunfeld.csv", "invest ~ value + capital", cluster="firm", seed=1
    )
    assert [ends(result) for result in found] == [ends(result) for result in named]
    assert "resampled together" in " ".join(found.notes)


def test_mice_are_compared_with_the_controls_though_the_treated_come_first():
    mice = pd.read_csv(DATA / "mouse.csv")
    found = restrap.compare(mice, by="group", seed=1)
    treated, control = (mice.days[mice.group == name] for name in ("treatment", "control"))
    welch = stats.ttest_ind(treated, control, equal_var=False)
    assert found.estimate == pytest.approx(30.63, abs=0.01)
    assert found.p == pytest.approx(welch.pvalue, abs=0.03)
    assert ends(found) == pytest.approx(welch.confidence_interval(), abs=8)


def test_law_schools_correlate_with_a_margin_no_narrower_than_pearsons():
    law = pd.read_csv(DATA / "law.csv")
    found = restrap.test(law, "cor(lsat, gpa)", seed=1)
    pearson = stats.pearsonr(law.lsat, law.gpa)
    assert pearson.pvalue <= found.p < 0.05
    assert 0 < found.low <= pearson.confidence_interval().low


@pytest.mark.parametrize("null", [0, 30, 60, 200, 400])
def test_p_agrees_with_the_interval_of_skewed_failure_times(null):
    found = restrap.test(DATA / "aircondit.csv", null=null, seed=1)
    assert (found.p > 0.05) == (found.low < null < found.high)


def test_kidney_stones_favour_open_surgery_only_within_their_sizes():
    # Charig and others (1986), BMJ 292, 879-882.
    cured, failed = np.array([[81, 234, 192, 55], [6, 36, 71, 25]])
    table = {
        "cured": np.repeat([1, 0], 4),
        "n": np.r_[cured, failed],
        "arm": ["open", "keyhole"] * 4,
        "size": ["small", "small", "large", "large"] * 2,
    }
    options = {"by": "arm", "counts": "n", "ref": "keyhole", "seed": 1}
    crude = restrap.compare(table, "mean(cured)", **options)
    assert crude.estimate == pytest.approx(273 / 350 - 289 / 350)
    assert crude.p == pytest.approx(stats.fisher_exact([[273, 77], [289, 61]]).pvalue)
    sizes = (cured + failed).reshape(2, 2)
    gains = -np.diff(cured.reshape(2, 2) / sizes).ravel()
    within = restrap.compare(table, "mean(cured)", strata="size", **options)
    assert within.estimate == pytest.approx(np.average(gains, weights=sizes.prod(1) / sizes.sum(1)))
    assert within.estimate > 0 > crude.estimate
