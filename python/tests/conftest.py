"""`make python` builds the package in build/release/python, where pyproject.toml sends pytest."""

import os
from pathlib import Path

import numpy as np
import pytest
import restrap

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure():
    # Child processes import the same build.
    os.environ["PYTHONPATH"] = str(Path(restrap.__file__).parents[1])
    os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def rng():
    return np.random.default_rng(2027)


@pytest.fixture
def trial(rng):
    """60 rows: 20 subjects of three rows, in two arms and at two sites."""
    subject = np.repeat(np.arange(20), 3)
    dose = rng.uniform(0, 10, 60).round(2)
    return {
        "y": (3 + 0.5 * dose + subject % 2 + rng.normal(size=60)).round(3),
        "dose": dose,
        "arm": np.where(subject % 2, "treated", "control"),
        "site": np.where(subject < 10, "north", "south"),
        "subject": subject,
    }
