"""Steps a simulation, and collects its agents on the way."""

from typing import TYPE_CHECKING, Any

import numpy as np

from throng import columns, partial, rows
from throng.errors import AbortedError
from throng.stepping import Course, Stepper
from throng.v1 import model_pb2

if TYPE_CHECKING:
    import pandas


def record(
    stepper: Stepper, name: str, kinds: list[model_pb2.AgentKind], course: Course
) -> "pandas.DataFrame":
    """Returns the agents at each stop of the course. An exception's `partial` has those so far."""
    transport = stepper.link.transport
    stops: list[list[rows.Snapshot]] = []

    def read_all() -> list[rows.Snapshot]:
        return [rows.read_agents(transport, name, it.name) for it in kinds]

    with partial.offering_rows(lambda: _frame(kinds, stops)):
        for now in stepper.walk(name, course):
            stop = stepper.link.persist(read_all)
            if any(it.step != now.step for it in stop):
                raise AbortedError(
                    f"the simulation {name!r} left step {now.step} while its agents were being read"
                )
            stops.append(stop)
    return _frame(kinds, stops)


def _frame(
    kinds: list[model_pb2.AgentKind], stops: list[list[rows.Snapshot]]
) -> "pandas.DataFrame":
    import pandas

    frames = [_frame_of(kind, [it[index] for it in stops]) for index, kind in enumerate(kinds)]
    if len(frames) == 1:
        return frames[0]
    kind_type = pandas.CategoricalDtype([it.name for it in kinds])
    shared = set.intersection(*(set(it) for it in frames))
    for index, frame in enumerate(frames):
        # Integers and bools that other kinds lack need types with a missing value.
        for key in set(frame.select_dtypes(exclude="float32")) - shared:
            frame[key] = frame[key].convert_dtypes()
        frame.rename(columns={"kind": "field.kind"}, inplace=True)
        frame.insert(1, "kind", pandas.Series(kinds[index].name, frame.index, kind_type))
        # A recording's steps may go back, so it is the stops that give the order.
        frame.index = pandas.RangeIndex(len(stops)).repeat([len(it[index].rows) for it in stops])
    return pandas.concat(frames).sort_index(kind="stable", ignore_index=True)


def _frame_of(kind: model_pb2.AgentKind, snapshots: list[rows.Snapshot]) -> "pandas.DataFrame":
    import pandas

    steps = np.array([it.step for it in snapshots], np.int64)
    table: dict[str, Any] = {"step": steps.repeat([len(it.rows) for it in snapshots])}
    for key, dtype in columns.agent_types(kind).items():
        pieces = [np.empty(0, dtype), *(it.rows[key] for it in snapshots)]
        table["field.step" if key == "step" else key] = np.concatenate(pieces)
    return pandas.DataFrame(table, copy=False)
