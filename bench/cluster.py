"""Dask: what a second worker gains, and what reading partitions costs."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from harness import LIMIT_COLUMNS, ROOT, Array, duration, heading, limit_row, lognormal, row

sys.path.insert(0, str(ROOT / "build/release/python"))
restrap, dd, distributed = map(import_module, ["restrap", "dask.dataframe", "distributed"])

FILES, FILE_ROWS, RESAMPLES = 100, 2_000_000, 1000
JOB_SECONDS = 30


@contextmanager
def workers(count: int) -> Iterator[Any]:
    with (
        distributed.LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            memory_limit="1GB",
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        restrap.ci(dd.from_array(lognormal(1000), chunksize=100), client=client)  # the imports
        yield client


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def slow_function() -> None:
    def hodges_lehmann(x: Array) -> float:
        return float(np.median(np.add.outer(x, x))) / 2

    job = partial(restrap.ci, lognormal(200), hodges_lehmann, seed=1, interval="percentile")
    resamples = round(JOB_SECONDS * 1000 / timed(partial(job, resamples=1000)))
    times = []
    for count in (1, 2):
        with workers(count) as client:
            times.append(timed(partial(job, resamples=resamples, client=client)))
    row(f"Python function, {resamples:,} resamples, one worker", duration(times[0]), "")
    gain = times[0] / times[1]
    limit_row("two workers", f"{duration(times[1])}, {gain:.2f} times", "1.7 times", gain >= 1.7)


def parquet_folder() -> None:
    options = {"resamples": RESAMPLES, "seed": 1}
    held = lognormal(20_000_000)
    in_memory = len(held) / timed(partial(restrap.ci, held, "mean", threads=2, **options))
    row("mean, 20 million rows in memory, two threads", f"{in_memory / 1e6:.1f} million rows/s", "")
    del held
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder, workers(2) as client:
        for index in range(FILES):
            table = pd.DataFrame({"x": lognormal(FILE_ROWS, seed=index)})
            table.to_parquet(f"{folder}/{index}.parquet", use_dictionary=False)
        job = partial(restrap.ci, dd.read_parquet(folder), client=client, **options)
        seconds = timed(partial(job, "mean(x)"))
        share = FILES * FILE_ROWS / seconds / in_memory
        measured = f"{duration(seconds)}, {share:.0%} of that speed"
        limit_row(
            "mean, 200 million rows in Parquet, two workers of 1 GB", measured, "60%", share >= 0.6
        )
        row("p99 of the same", duration(timed(partial(job, "p99(x)"))), "")


def run() -> None:
    heading("Dask", LIMIT_COLUMNS)
    slow_function()
    parquet_folder()
