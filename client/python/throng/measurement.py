"""Steps a simulation at full speed, and collects its stats on the way."""

import contextlib

import numpy as np

from throng.arrays import Array
from throng.errors import AbortedError, ThrongError
from throng.transport import Pending, Transport
from throng.v1 import model_pb2, simulation_pb2
from throng.v1 import service_pb2 as api
from throng.values import decode_stats


def measure(
    transport: Transport, name: str, model: model_pb2.Model, steps: int, every: int
) -> tuple[Array, simulation_pb2.Simulation]:
    """Returns a structured array of the first step, every `every`-th and the last; and the end.

    The simulation must be paused. The server holds it back rather than drop a row.
    """
    request = api.StreamStatsRequest(name=name, every=every)
    step = api.StepRequest(name=name, steps=steps, include_stats=True, include_hash=True)
    strayed = False
    with transport.download(request, api.StreamStatsResponse) as stream:
        first = next(stream).rows[0]
        keys = list(decode_stats(first.stats, model))

        def row_of(it: simulation_pb2.StatsRow | simulation_pb2.Simulation) -> tuple[float, ...]:
            return (it.step, *(it.stats.get(key, np.nan) for key in keys))

        def stop_unless_on_course(done: Pending[api.StepResponse]) -> None:
            nonlocal strayed
            with contextlib.suppress(ThrongError):
                if done.result().simulation.step == first.step + steps:
                    return
            strayed = True
            stream.cancel()

        rows = [row_of(first)]
        with transport.start(step, api.StepResponse) as answer:
            # After a step that fails or ends elsewhere, the missing rows would never come.
            answer.when_done(stop_unless_on_course)
            try:
                while len(rows) <= steps // every:
                    rows += map(row_of, next(stream).rows)
            except ThrongError:
                if not strayed:
                    raise
            end = answer.result().simulation
    if steps % every:
        rows.append(row_of(end))
    if not rows[-1][0] == end.step == first.step + steps:
        raise AbortedError(
            "the simulation was reset, or stepped by another client, while it was measured; "
            "for a recording with resets, use iter_stats"
        )
    return np.array(rows, [("step", np.uint64), *((key, np.float64) for key in keys)]), end
