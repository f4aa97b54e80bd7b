"""Threads, forks, signals, progress and the cost of an import."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import restrap
from restrap import _progress

VALUES = np.random.default_rng(1).normal(size=5000)
# Hours of work, unless something stops it.
ENDLESS = {"stat": "gini(x + 10)", "resamples": 10**7, "interval": "percentile"}
MANY = np.tile(VALUES, 40) + np.linspace(0, 1e-3, 200_000)


class Stop(Exception):
    pass


def record_for(seed):
    return restrap.ci(VALUES, ["mean", lambda x, axis: x.max(axis)], seed=seed, B=500, threads=2)


def test_only_numpy_is_imported():
    script = "import sys, restrap; restrap.ci([1., 2, 3]).estimate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script], text=True)
    assert not {"scipy", "pandas", "polars", "pyarrow", "sklearn", "matplotlib"} & {*loaded.split()}


def test_calls_from_several_threads_agree_with_calls_in_turn():
    with ThreadPoolExecutor(4) as pool:
        together = [record.to_json() for record in pool.map(record_for, range(8))]
    assert together == [record_for(seed).to_json() for seed in range(8)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_uses_threads_too():
    expected = record_for(1).to_json()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(record_for, [1]).get(60).to_json() == expected


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_run():
    # With no callback in Python, the timer can fire only if the core has let go of the GIL.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            restrap.ci(MANY, progress=False, **ENDLESS)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_stops_the_wait_for_a_pipe_and_other_signals_do_not():
    def on_alarm(*_):
        alarms.append(1)
        if len(alarms) == 3:
            signal.raise_signal(signal.SIGINT)

    alarms = []
    reader, writer = os.pipe()
    handlers = {signal.SIGINT: signal.default_int_handler, signal.SIGALRM: on_alarm}
    previous = {number: signal.signal(number, each) for number, each in handlers.items()}
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            restrap.ci(f"/dev/fd/{reader}")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, each in previous.items():
            signal.signal(number, each)
        os.close(reader)
        os.close(writer)


DAEMONS = """
import sys, threading, time, numpy as np, restrap

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)  # the threads ask for the GIL while Python is shutting down

def work(stat, options):
    while True:
        restrap.ci(np.arange(5000.0), stat, progress=lambda _: started.set(), **options)

for call in (("gini", {"B": 10**7}), ("mean", {"B": 2}), (lambda x: x.max(), {"threads": 2})):
    started = threading.Event()
    threading.Thread(target=work, args=call, daemon=True).start()
    started.wait(0.5)
sys.slow = Slow()
"""


def test_python_exits_cleanly_while_daemon_threads_are_in_a_call():
    done = subprocess.run([sys.executable, "-W", "ignore", "-c", DAEMONS], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_long_run_says_so_once_where_no_bar_shows(capsys):
    bar = _progress.ProgressBar(always=False)
    bar._start -= 9
    bar(0.001)
    bar(0.001)
    (line,) = capsys.readouterr().err.splitlines()
    assert " h more" in line


def test_progress_rises_and_may_stop_the_run():
    shares = []

    def watch(share):
        shares.append(share)
        if len(shares) > 2 and share > 0:
            raise Stop

    with pytest.raises(Stop):
        restrap.ci(MANY, progress=watch, **ENDLESS)
    assert shares == sorted(shares)


def test_the_bar_shows_only_when_it_is_wanted(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)
    _progress.ProgressBar(always=False)(0.5)
    assert capsys.readouterr().err == ""
    bar = _progress.ProgressBar(always=True)
    bar(0.5)
    _progress.clear(bar)
    _, shown, cleared, _ = capsys.readouterr().err.split("\r")
    assert "50%" in shown
    assert cleared == " " * len(shown)
