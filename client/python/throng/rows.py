"""Reads and writes a simulation's agents and links, which travel as columns."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from throng import arrays, columns
from throng.arrays import Array, Dtype
from throng.columns import ColumnTypes, NamedColumns
from throng.transport import Transport
from throng.upload_pace import slices
from throng.v1 import model_pb2
from throng.v1 import service_pb2 as api
from throng.v1.simulation_pb2 import Column

_INTEGER_TYPES = {"i": model_pb2.DATA_TYPE_INT, "b": model_pb2.DATA_TYPE_BOOL}


class Snapshot(NamedTuple):
    step: int
    rows: Array


def read_agents(transport: Transport, name: str, kind: str) -> Snapshot:
    request = api.ReadAgentsRequest(name=name, kind=kind)
    with transport.download(request, api.ReadAgentsResponse) as stream:
        return _join(stream)


def read_links(transport: Transport, name: str, links: str) -> Snapshot:
    request = api.ReadLinksRequest(name=name, links=links)
    with transport.download(request, api.ReadLinksResponse) as stream:
        return _join(stream)


def write_agents(
    transport: Transport, name: str, kind: model_pb2.AgentKind, table: NamedColumns
) -> api.WriteAgentsResponse:
    requests = (
        api.WriteAgentsRequest(name=name, kind=kind.name, columns=piece)
        for piece in _pieces(columns.agent_types(kind), table)
    )
    return transport.upload(requests, api.WriteAgentsResponse)


def write_links(
    transport: Transport, name: str, links: model_pb2.LinkSet, table: NamedColumns
) -> api.WriteLinksResponse:
    requests = (
        api.WriteLinksRequest(name=name, links=links.name, columns=piece)
        for piece in _pieces(columns.link_types(links), table)
    )
    return transport.upload(requests, api.WriteLinksResponse)


def _join(stream: Iterable[api.ReadAgentsResponse | api.ReadLinksResponse]) -> Snapshot:
    rows, filled = None, 0
    for chunk in stream:
        if rows is None:
            rows = np.empty(chunk.total, [(it.name, _dtype(it)) for it in chunk.columns])
        for column in chunk.columns:
            values = arrays.decode(column.values, _dtype(column))
            rows[column.name][filled : filled + len(values)] = values
        filled += len(values)
    assert rows is not None
    return Snapshot(chunk.step, rows)


def _dtype(column: Column) -> Dtype:
    if not column.integer:
        return arrays.FLOAT
    return arrays.dtype_of(column.integer_type or model_pb2.DATA_TYPE_UINT)


def _pieces(types: ColumnTypes, table: NamedColumns) -> Iterator[list[Column]]:
    checked, count = columns.checked(types, table)
    for rows in slices(count, 4 * len(checked)):
        yield [
            Column(
                name=key,
                integer=values.dtype != arrays.FLOAT,
                integer_type=_INTEGER_TYPES.get(values.dtype.kind),
                values=arrays.encode(values[rows]),
            )
            for key, values in checked.items()
        ]
