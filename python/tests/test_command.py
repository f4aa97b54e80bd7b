"""The command and Python give the same record for the same seed."""

import csv
import json
import subprocess

import pytest
import restrap

CALLS = [
    ("ci", ["p90(y)", "sd(y)/mean(y)"], {"by": "arm", "interval": "auto,bca", "level": 0.9}),
    ("ci", "mean(y)", {"cluster": "subject", "strata": ["site"], "alternative": "less"}),
    ("ci", "median(y)", {"block": "circular:4", "resamples": 1e3}),
    ("compare", "mean(y)", {"by": "arm", "ref": "treated", "effect": "ratio"}),
    ("compare", "median(y)", {"by": "arm", "test_stat": "raw", "no_exact": True}),
    ("test", "cor(dose, y)", {"two_sided": "doubled"}),
    ("test", "mean(y)", {"null": 6, "method": "signs"}),
    ("jackknife", "slope(y, dose)", {"cluster": "subject"}),
    ("regress", "y ~ dose + arm", {"cluster": "subject", "resamples": 500}),
    ("cv", ["y ~ dose", "y ~ dose + arm"], {"folds": [5, "loo"], "metric": "rmse"}),
]


def write(path, columns):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def flags(options):
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, list) else str(value)


@pytest.fixture
def command(root):
    def run(verb, *words, **options):
        line = [root / "build/release/restrap", verb, *words, *flags(options), "--seed", "7"]
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize(("verb", "stat", "options"), CALLS)
def test_verbs_of_one_table(command, trial, tmp_path, verb, stat, options):
    path = write(tmp_path / "trial.csv", trial)
    letter = "-f" if verb in ("regress", "cv") else "-s"
    words = [
        word for each in ([stat] if isinstance(stat, str) else stat) for word in (letter, each)
    ]
    expected = json.loads(command(verb, path, *words, format="json", **options))
    for data in (path, str(path), trial):
        record = getattr(restrap, verb)(data, stat, seed=7, **options)
        assert record.to_dict() == expected
    assert f"{record}\n" == command(verb, path, *words, **options)


def test_two_files(command, trial, tmp_path):
    old = str(write(tmp_path / "old.csv", {"ms": trial["y"][:25]}))
    new = str(write(tmp_path / "new.csv", {"ms": trial["y"][25:]}))
    assert restrap.compare(old, new, seed=7).to_json() == command(
        "compare", old, new, format="json"
    )


def test_features(command, rng, tmp_path):
    names = [f"s{i}" for i in range(12)]
    matrix = {"gene": [f"g{i}" for i in range(30)]} | {n: rng.normal(size=30) for n in names}
    sheet = {"sample": names, "kind": ["a", "b"] * 6}
    paths = write(tmp_path / "matrix.csv", matrix), write(tmp_path / "sheet.csv", sheet)
    expected = command("features", paths[0], samples=paths[1], by="kind", format="json")
    assert restrap.features(*paths, by="kind", seed=7).to_json() == expected
    assert restrap.features(matrix, sheet, by="kind", seed=7).to_json() == expected


def test_simulate(command):
    options = {"dist": "exponential", "n": 8, "datasets": 20, "interval": ["t", "bca"]}
    expected = command("simulate", "-s", "mean", format="json", **options)
    assert restrap.simulate("mean", seed=7, **options).to_json() == expected
