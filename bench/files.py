"""How fast files are read, and in how much memory."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import LIMIT_COLUMNS, ROOT, duration, heading, limit_row

READER = ROOT / "build/release/restrap_reading"
LEAST_SPEED = 150


def write_long(path: Path, rows: int, separator: str = ",", decimal: str = ".") -> None:
    random = np.random.default_rng(1)
    block = 100_000
    times, arms = random.lognormal(3, size=block), random.choice(["control", "treated"], block)
    lines = "".join(
        separator.join([str(row), arm, f"{time:.4f}".replace(".", decimal)]) + "\n"
        for row, (arm, time) in enumerate(zip(arms, times, strict=True))
    )
    with path.open("w") as file:
        file.write(separator.join(["id", "arm", "ms"]) + "\n")
        file.writelines(lines for _ in range(rows // block))


def write_matrix(path: Path, rows: int, columns: int) -> None:
    values = np.random.default_rng(1).normal(size=(200, columns))
    lines = [",".join(f"{value:.5f}" for value in row) for row in values]
    with path.open("w") as file:
        file.write(",".join(["gene", *(f"s{column}" for column in range(columns))]) + "\n")
        file.writelines(f"g{row},{lines[row % len(lines)]}\n" for row in range(rows))


def read_row(work: str, path: Path, *columns: str) -> None:
    words = [str(READER), str(path), *columns]
    runs = [subprocess.check_output(words).split() for _ in range(3)]
    seconds, kilobytes = min((float(seconds), int(kilobytes)) for seconds, kilobytes in runs)
    megabytes = path.stat().st_size / 1e6
    speed = megabytes / seconds
    measured = f"{speed:.0f} MB/s ({duration(seconds)}), {kilobytes * 1024 / 1e6:.0f} MB of memory"
    limit_row(f"{work} ({megabytes:.0f} MB)", measured, f"{LEAST_SPEED} MB/s", speed >= LEAST_SPEED)


def run() -> None:
    heading("Reading a file, on one thread", LIMIT_COLUMNS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        write_long(path, 10_000_000)
        read_row("10,000,000 rows, one column of three", path, "ms")
        read_row("the same, with its groups", path, "ms", "arm")
        write_long(path, 10_000_000, ";", ",")
        read_row("one column, with semicolons and decimal commas", path, "ms")
        write_matrix(path, 20_000, 1000)
        read_row("20,000 by 1,000, all columns", path)
        read_row("the same, one column", path, "s500")
        write_matrix(path, 20_000, 100)
        read_row("20,000 by 100, all columns", path)
