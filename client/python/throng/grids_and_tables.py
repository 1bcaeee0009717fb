"""Reads and writes a simulation's grids and tables, which travel as bare numbers."""

import io
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt

from throng import arrays
from throng.arrays import Array, Dtype
from throng.errors import InvalidInputError
from throng.transport import Transport
from throng.upload_pace import slices
from throng.v1 import model_pb2
from throng.v1 import service_pb2 as api

_COMPONENTS = {
    model_pb2.DATA_TYPE_VEC2: (2,),
    model_pb2.DATA_TYPE_VEC3: (3,),
    model_pb2.DATA_TYPE_VEC4: (4,),
}


def read_grid(transport: Transport, name: str, model: model_pb2.Model, grid: str) -> Array:
    request = api.ReadGridRequest(name=name, grid=grid)
    with transport.download(request, api.ReadGridResponse) as stream:
        first = next(stream)
        data = _joined(first.data, stream)
    return arrays.decode(data, _dtype(model, grid)).reshape(_grid_shape(first))


def read_table(transport: Transport, name: str, table: str) -> Array:
    request = api.ReadTableRequest(name=name, table=table)
    with transport.download(request, api.ReadTableResponse) as stream:
        first = next(stream)
        data = _joined(first.data, stream)
    return arrays.decode(data, arrays.dtype_of(first.type)).reshape(_table_shape(first))


def write_grid(
    transport: Transport, name: str, model: model_pb2.Model, grid: str, texels: npt.ArrayLike
) -> int:
    request = api.ReadGridRequest(name=name, grid=grid)
    with transport.download(request, api.ReadGridResponse) as stream:
        shape = _grid_shape(next(stream))
    data = _encoded(f"the grid {grid!r}", texels, _dtype(model, grid), shape)
    requests = (
        api.WriteGridRequest(name=name, grid=grid, data=data[piece]) for piece in slices(len(data))
    )
    return transport.upload(requests, api.WriteGridResponse).simulation.step


def write_table(transport: Transport, name: str, table: str, entries: npt.ArrayLike) -> int:
    request = api.ReadTableRequest(name=name, table=table)
    with transport.download(request, api.ReadTableResponse) as stream:
        now = next(stream)
    data = _encoded(f"the table {table!r}", entries, arrays.dtype_of(now.type), _table_shape(now))
    requests = (
        api.WriteTableRequest(name=name, table=table, data=data[piece])
        for piece in slices(len(data))
    )
    return transport.upload(requests, api.WriteTableResponse).simulation.step


def as_npy(model: model_pb2.Model, name: str, numbers: npt.ArrayLike) -> bytes:
    """Returns a file for the input of that name. The server checks its shape."""
    values = arrays.converted(f"the input {name!r}", numbers, _dtype(model, name))
    file = io.BytesIO()
    np.save(file, np.ascontiguousarray(values))
    return file.getvalue()


def _joined(
    first: bytes, rest: Iterator[api.ReadGridResponse | api.ReadTableResponse]
) -> bytearray:
    data = bytearray(first)
    for piece in rest:
        data += piece.data
    return data


def _encoded(what: str, numbers: npt.ArrayLike, dtype: Dtype, shape: tuple[int, ...]) -> bytes:
    values = arrays.converted(what, numbers, dtype)
    # A frame of one column has this shape.
    if len(shape) == 1 and values.shape == (*shape, 1):
        values = values[:, 0]
    # The server sees only bytes, so it would take a transposed array.
    if values.shape not in (shape, ()):
        raise InvalidInputError(
            f"{what} has the shape {shape}, with rows first, not {values.shape}"
        )
    return arrays.encode(np.broadcast_to(values, shape))


def _dtype(model: model_pb2.Model, name: str) -> Dtype:
    types = {it.name: it.type for it in model.grids} | {it.name: it.type for it in model.tables}
    return arrays.dtype_of(types[name])


def _grid_shape(grid: api.ReadGridResponse) -> tuple[int, ...]:
    depth = (grid.depth,) if grid.depth else ()
    channels = (grid.channels,) if grid.channels > 1 else ()
    return (*depth, grid.height, grid.width, *channels)


def _table_shape(table: api.ReadTableResponse) -> tuple[int, ...]:
    return (table.total, *_COMPONENTS.get(table.type, ()))
