"""Sweeps through Dask, with one server beside each worker.

Dask schedules the tasks, retries them, and moves them off workers that die. What it cannot know is
that a healthy worker has lost its server, so such workers are noted here and avoided.
"""

import asyncio
import collections
import contextlib
import functools
import itertools
import math
import queue
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

import distributed

from throng.client import Client
from throng.ensembles import Member, News
from throng.errors import ThrongError, UnavailableError, warn
from throng.sweeps.job import Job
from throng.sweeps.servers import Item, Result, ServerChoice

RETRIES = 2
# How long a sweep goes on trying while no worker at all can reach a server.
PATIENCE_SECONDS = 60.0
# Without a pause, a worker that fails at once would look like the fastest, and get every task.
_PAUSE_SECONDS = 0.5
# Enough queued to keep the workers busy, and no more, however long the sweep.
_TASKS_PER_THREAD = 2
# A task's runs come back together, so this is about the work that is lost with a worker.
_TASK_SECONDS = 30.0
# If one run takes longer than that, a GPU may still do many in the same time.
_QUICKEST_TASKS_PER_TASK = 4
# Which one Dask raises depends on how far its attempt to reconnect has come.
_LINK_ERRORS = (CancelledError, OSError, RuntimeError, asyncio.TimeoutError)
_SCHEDULER_LOST = "the Dask scheduler went away"


class Cluster:
    """The servers beside a Dask cluster's workers, each of which opens `server` for itself."""

    def __init__(self, dask: distributed.Client, server: ServerChoice) -> None:
        self._dask: Any = dask
        self._server = server
        self._serverless: set[str] = set()
        self._stranded_since: float | None = None
        self._threads = 1

    def call(self, task: Callable[[Client, Item], Result], item: Item) -> Result:
        [result] = self._map(task, iter([item]))
        return result

    def perform(
        self, job: Job, members: Iterator[tuple[int, Member]], count: int
    ) -> Generator[News, None, None]:
        """The first tasks have one run each, and their times show how many the next can have."""
        affordable, quickest = 1.0, math.inf

        def next_chunk() -> dict[int, Member]:
            share = count / (_TASKS_PER_THREAD * self._threads)
            size = min(affordable, share, job.ensemble.runs_per_call())
            return dict(itertools.islice(members, math.ceil(size)))

        task = functools.partial(_perform, job)
        with contextlib.closing(self._map(task, iter(next_chunk, {}))) as results:
            for news, seconds in results:
                quickest = min(quickest, seconds)
                allowed = max(_TASK_SECONDS, _QUICKEST_TASKS_PER_TASK * quickest)
                affordable = len(news.ended) * allowed / seconds
                yield news

    def _map(
        self, task: Callable[[Client, Item], Result], items: Iterator[Item]
    ) -> Generator[Result, None, None]:
        """Yields the results in any order. An item is drawn only when there is room for it."""
        waiting: collections.deque[Item] = collections.deque()
        running: dict[Any, Item] = {}
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            while True:
                threads = self._threads_by_worker()
                self._threads = max(1, sum(threads.values()))
                room = _TASKS_PER_THREAD * self._threads - len(running) - len(waiting)
                waiting.extend(itertools.islice(items, max(room, 0)))
                if not (waiting or running):
                    return
                while waiting:
                    item = waiting.popleft()
                    future = self._submit(task, item, set(threads))
                    future.add_done_callback(done.put)
                    running[future] = item
                for future in _take_some(done):
                    item = running.pop(future)
                    worker, result = _result_of(future)
                    if isinstance(result, _ServerLost):
                        self._note_loss(worker, result.reason, workers=set(threads))
                        waiting.appendleft(item)
                    else:
                        self._serverless.discard(worker)
                        self._stranded_since = None
                        yield result
        finally:
            with contextlib.suppress(*_LINK_ERRORS):
                self._dask.cancel(list(running))

    def _threads_by_worker(self) -> dict[str, int]:
        try:
            return dict(self._dask.nthreads())
        except _LINK_ERRORS:
            raise UnavailableError(_SCHEDULER_LOST) from None

    def _submit(self, task: Callable[[Client, Item], object], item: Item, workers: set[str]) -> Any:
        # It is only a preference: an idle worker still steals tasks, which finds a server that is
        # back.
        preferred = sorted(workers - self._serverless) if workers & self._serverless else []
        return self._dask.submit(
            functools.partial(_work, self._server, task, item),
            key=f"throng-{uuid.uuid4().hex}",
            retries=RETRIES,
            workers=preferred or None,
            allow_other_workers=bool(preferred),
        )

    def _note_loss(self, worker: str, reason: str, *, workers: set[str]) -> None:
        if worker not in self._serverless:
            self._serverless.add(worker)
            warn(f"the worker {worker} has no server, so its runs go to others: {reason}")
        if workers <= self._serverless:
            self._stranded_since = self._stranded_since or time.monotonic()
            if time.monotonic() - self._stranded_since >= PATIENCE_SECONDS:
                raise UnavailableError(f"no worker can reach a server: {reason}")


def _result_of(future: Any) -> Any:
    try:
        return future.result()
    except distributed.KilledWorker:
        raise UnavailableError("Dask gave up on a run, since its workers kept dying") from None
    except _LINK_ERRORS:
        if future.status == "error":
            raise
        raise UnavailableError(_SCHEDULER_LOST) from None


def _take_some(done: queue.SimpleQueue[Any]) -> list[Any]:
    """Waits only briefly, so that workers that join get tasks."""
    try:
        return [done.get(timeout=1), *(done.get() for _ in range(done.qsize()))]
    except queue.Empty:
        return []


# The rest runs on the workers.


@dataclass(frozen=True)
class _ServerLost:
    """A result and not an exception, which Dask would retry elsewhere without a word."""

    reason: str


_clients: dict[tuple[str, ServerChoice], Client] = {}
_clients_lock = threading.Lock()


def _perform(job: Job, client: Client, members: dict[int, Member]) -> tuple[News, float]:
    """Returns all the news at once, and the seconds that it took."""
    began, ended, steps = time.perf_counter(), [], 0
    for news in job.perform(client, members):
        ended += news.ended
        steps += news.steps
    return News(ended, steps), time.perf_counter() - began


def _work(
    server: ServerChoice, task: Callable[[Client, Item], Result], item: Item
) -> tuple[str, Result | _ServerLost]:
    worker: str = distributed.get_worker().address
    key = (worker, server)
    client = None
    try:
        with _clients_lock:
            # Another worker can do the run, so this one does not wait for a lost server.
            client = _clients[key] = _clients.get(key) or server.open(patience=0)
        return worker, task(client, item)
    except UnavailableError as error:
        # The next try connects afresh, or starts a new private server.
        with _clients_lock:
            if _clients.get(key) is client:
                _clients.pop(key, None)
        time.sleep(_PAUSE_SECONDS)
        return worker, _ServerLost(str(error))
    except ThrongError as error:
        failure = type(error)(*error.args)
    # Raised in a handler, it would carry gRPC's error, which Dask cannot pickle.
    raise failure
