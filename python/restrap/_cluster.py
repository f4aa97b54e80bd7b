"""client=: a verb's heavy loops as Dask tasks. src/engine/spread.hpp explains the roles."""

from __future__ import annotations

import os
import secrets
import tempfile
import warnings
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from . import _core
from ._calls import Attempt, Verb
from ._core import Error
from ._progress import Show, clear, shown_by
from ._record import Record
from ._tables import Table, is_path, opened

_TASKS_PER_THREAD = 4


def lead(verb: Verb, data: Sequence[Any], options: dict[str, Any], client: Any) -> Record:
    check_cluster(client, options)
    if options.get("seed") is None:
        options["seed"] = secrets.randbits(32)
    # A lazy table may give its rows in another order each time that it is collected.
    data = [_collected(each) for each in data]
    if "samples" in options:
        options["samples"] = _collected(options["samples"])
    show = shown_by(options.get("progress"))
    options["progress"] = False
    leader = _Leader(client, _pack(verb, data, options), show)
    try:
        return verb(data, options, leader)
    finally:
        leader.release()


def _collected(data: Any) -> Any:
    return data if is_path(data) else opened(data)


def check_cluster(client: Any, options: dict[str, Any]) -> None:
    """None is for Dask's default scheduler."""
    is_blocking = hasattr(client, "nthreads") and not getattr(client, "asynchronous", False)
    if client is not None and not is_blocking:
        raise TypeError(f"client must be a blocking dask.distributed.Client, not {client!r}.")
    if str(options.get("device")).lower() == "cuda":
        raise Error('device="cuda" does not apply with Dask, whose tasks run on the CPU.')


def gather(client: Any, futures: list[Any], show: Show) -> list[Any]:
    """The results in order. An error or an interrupt cancels the rest."""
    as_completed = import_module("distributed").as_completed
    try:
        for done, future in enumerate(as_completed(futures, loop=client.loop), 1):
            if future.status != "finished":
                future.result()
            if show is not None:
                show(done / len(futures))
        return list(client.gather(futures))
    except BaseException:
        client.cancel(futures)
        raise
    finally:
        clear(show)


class _Leader:
    def __init__(self, client: Any, call: bytes, show: Show) -> None:
        self._client, self._show = client, show
        self._width = max(1, sum(client.nthreads().values()))
        self._call = self._keep(call)
        self._history: list[Any] = []
        self._last = b""

    def __call__(self, attempt: Attempt) -> _core.Record:
        self._history, self._last = [], b""
        return _core.lead(self._width, self._fetch, attempt)

    def release(self) -> None:
        for future in (self._call, *self._history):
            future.release()

    def _keep(self, payload: bytes) -> Any:
        """Scattered data dies with its workers. The scheduler can give this out again."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, payload, pure=False)

    def _fetch(self, count: int) -> bytes:
        if self._last:
            self._history.append(self._keep(self._last))
        tasks = min(count, _TASKS_PER_THREAD * self._width)
        edges = [count * index // tasks for index in range(tasks + 1)]
        futures = [
            self._client.submit(
                run_range, self._call, self._width, first, end, *self._history, pure=False
            )
            for first, end in pairwise(edges)
        ]
        self._last = b"".join(gather(self._client, futures, self._show))
        return self._last


class _Followed(Exception):
    """Carries a range's outputs out of the verb."""


def run_range(call: bytes, width: int, first: int, end: int, *history: bytes) -> bytes:
    """Each task unpacks its own copy of the call, so that tasks share no state."""
    import cloudpickle

    def follower(attempt: Attempt) -> NoReturn:
        raise _Followed(_core.follow(width, b"".join(history), first, end, attempt))

    verb, data, options = cloudpickle.loads(call)
    with tempfile.TemporaryDirectory() as folder:
        data = [_unpacked(each, folder) for each in data]
        options = {name: _unpacked(value, folder) for name, value in options.items()}
        try:
            verb(data, options, follower)
        except _Followed as followed:
            return bytes(followed.args[0])
    raise AssertionError("A follower never returns.")


class _File:
    """A file's contents, since the workers may not see this machine's disk."""

    def __init__(self, path: Any) -> None:
        source = Path(os.fsdecode(path)).expanduser()
        if not source.is_file():
            raise Error(f"With client=, {str(source)!r} must be a file that can be read again.")
        self.name, self.contents = source.name, source.read_bytes()


def _pack(verb: Verb, data: Sequence[Any], options: dict[str, Any]) -> bytes:
    import cloudpickle

    sent = options | {"threads": options.get("threads") or 1}
    if "samples" in sent:
        sent["samples"] = _packed(sent["samples"])
    return bytes(cloudpickle.dumps((verb, [_packed(each) for each in data], sent)))


def _packed(data: Any) -> Any:
    if not is_path(data):
        return data
    table = Table(data)
    return table.data if table.file is None else _File(data)


def _unpacked(data: Any, folder: str) -> Any:
    if not isinstance(data, _File):
        return data
    path = Path(tempfile.mkdtemp(dir=folder), data.name)
    path.write_bytes(data.contents)
    return path
