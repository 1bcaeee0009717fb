"""Steps a simulation at full speed, and collects its stats on the way."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from throng import partial
from throng.arrays import Array
from throng.errors import AbortedError, ThrongError
from throng.interruption import Terminated
from throng.names import stat_column
from throng.stats_feed import StatsFeed
from throng.stepping import Course, Stepper
from throng.transport import Pending, Stream
from throng.v1 import model_pb2
from throng.v1 import service_pb2 as api
from throng.v1.simulation_pb2 import Simulation, StatsRow
from throng.values import decode_stats

Rows = TypeVar("Rows")

_SALVAGE_SECONDS = 5
# The server holds this many rows for a reader without waiting for it. If no call makes more, this
# process may sleep for any time, though no lease pauses the simulation.
_MOST_ROWS_AT_ONCE = 8000
_STRAYED = (
    "the simulation was reset, or stepped by another client, while it was measured; "
    "for a recording with resets, use iter_stats"
)


class Measurement:
    """The stats at the present step, at each `every`-th after it, and after the last step."""

    def __init__(self, stepper: Stepper, name: str, model: model_pb2.Model, course: Course) -> None:
        self._stepper = stepper
        self._transport = stepper.link.transport
        self._name = name
        self._model = model
        self._steps = course.steps
        self._every = course.every
        self._until = course.until
        self._feed = StatsFeed(self._transport, name, course.every)
        self._keys: list[str] = []
        self._rows: list[tuple[float, ...]] = []
        self._first_step = 0

    def collect(self, convert: Callable[[Array], Rows]) -> Rows:
        """Runs it and returns the rows. An exception's `partial` has those so far."""
        with partial.offering_rows(lambda: convert(self.rows())):
            self._run()
        return convert(self.rows())

    def rows(self) -> Array:
        """Returns the rows so far, as a structured array."""
        stats = ((stat_column(it), np.float64) for it in self._keys)
        return np.array(self._rows, [("step", np.uint64), *stats])

    def _run(self) -> None:
        """The server waits rather than drop a row."""
        most = self._every * _MOST_ROWS_AT_ONCE
        with contextlib.closing(self._feed):
            try:
                arrival = self._stepper.see_through(self._name, self._steps, self._attempt, most)
                if arrival.until_met:
                    self._stepper.link.persist(lambda: self._catch_up(arrival.steps))
            except (KeyboardInterrupt, Terminated):
                with contextlib.suppress(ThrongError):
                    self._salvage()
                raise
        end = arrival.simulation
        if arrival.steps % self._every:
            self._rows.append(self._row_of(end))
        if not self._rows[-1][0] == end.step == self._first_step + arrival.steps:
            raise AbortedError(_STRAYED)

    def _attempt(self, left: int, total: int) -> api.StepResponse:
        step = api.StepRequest(name=self._name, steps=left, until=self._until, include_stats=True)
        strayed = False
        with self._feed.open(len(self._rows)) as stream:

            def stop_unless_on_course(done: Pending[api.StepResponse]) -> None:
                nonlocal strayed
                with contextlib.suppress(ThrongError):
                    if done.result().simulation.step == self._first_step + total:
                        return
                strayed = True
                stream.cancel()

            self._read(stream, 0)
            with self._transport.start(step, api.StepResponse) as answer:
                # After a step that fails or ends elsewhere, the missing rows would never come.
                answer.when_done(stop_unless_on_course)
                try:
                    self._read(stream, total)
                except ThrongError:
                    if not strayed:
                        raise
                end = answer.result()
        if not end.until_met and end.simulation.step != self._first_step + total:
            raise AbortedError(_STRAYED)
        return end

    def _salvage(self) -> None:
        """Fetches the rows that were on their way, so that they lead up to where it stands."""
        if not self._rows:
            return
        request = api.PauseRequest(name=self._name)
        now = self._transport.call_briefly(request, api.PauseResponse, _SALVAGE_SECONDS).simulation
        self._catch_up(now.step - self._first_step, _SALVAGE_SECONDS)

    def _catch_up(self, steps: int, timeout: float | None = None) -> None:
        with self._feed.open(len(self._rows), timeout) as stream:
            self._read(stream, steps)

    def _read(self, stream: Stream[api.StreamStatsResponse], steps: int) -> None:
        """Reads until the rows of that many steps are there."""
        while len(self._rows) <= steps // self._every:
            rows = next(stream).rows
            if not self._rows:
                self._keys = list(decode_stats(rows[0].stats, self._model))
                self._first_step = rows[0].step
            self._rows += map(self._row_of, rows)

    def _row_of(self, it: StatsRow | Simulation) -> tuple[float, ...]:
        return (it.step, *(it.stats.get(key, np.nan) for key in self._keys))
