"""Agents and grids as NumPy arrays."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import numpy.typing as npt

from throng.errors import InvalidInputError
from throng.names import unknown_name
from throng.transport import Transport
from throng.upload_pace import slices
from throng.v1 import model_pb2, simulation_pb2
from throng.v1 import service_pb2 as api

if TYPE_CHECKING:
    import pandas

Array: TypeAlias = npt.NDArray[Any]
AgentTable: TypeAlias = "Array | Mapping[str, npt.ArrayLike] | pandas.DataFrame"

_UINT = np.dtype("<u4")
_FLOAT = np.dtype("<f4")


def read_agents(transport: Transport, name: str) -> Array:
    with transport.download(api.ReadAgentsRequest(name=name), api.ReadAgentsResponse) as stream:
        agents, filled = None, 0
        for chunk in stream:
            types = [(it.name, _UINT if it.integer else _FLOAT) for it in chunk.columns]
            if agents is None:
                agents = np.empty(chunk.total, types)
            for column, (_, dtype) in zip(chunk.columns, types, strict=True):
                values = np.frombuffer(column.values, dtype)
                agents[column.name][filled : filled + len(values)] = values
            filled += len(values)
    assert agents is not None
    return agents


def write_agents(transport: Transport, name: str, model: model_pb2.Model, table: AgentTable) -> int:
    columns, count = _checked_columns(model, table)

    def requests() -> Iterator[api.WriteAgentsRequest]:
        for rows in slices(count, 4 * len(columns)):
            pieces = [
                simulation_pb2.Column(
                    name=key,
                    integer=values.dtype == _UINT,
                    values=values[rows].tobytes(),
                )
                for key, values in columns.items()
            ]
            yield api.WriteAgentsRequest(name=name, columns=pieces)

    return transport.upload(requests(), api.WriteAgentsResponse).simulation.step


def is_table(value: object) -> bool:
    return hasattr(value, "items") or (isinstance(value, np.ndarray) and bool(value.dtype.names))


def as_csv(model: model_pb2.Model, table: AgentTable) -> bytes:
    """Returns a file of agents from which the server reads the bits that `write_agents` sends."""
    columns, _ = _checked_columns(model, table)
    # Nine digits tell all 32-bit floats apart.
    formats = ["%d" if values.dtype == _UINT else "%.8e" for values in columns.values()]
    cells, file = np.column_stack(list(columns.values())), io.BytesIO()
    np.savetxt(file, cells, formats, ",", header=",".join(columns), comments="")
    return file.getvalue()


def has_only_fields(model: model_pb2.Model, table: AgentTable) -> bool:
    """Whether nothing in it needs the server's judgement, such as a time in its index."""
    return (
        _index_levels(table).keys() <= {"id"} and _columns_of(table).keys() <= _types(model).keys()
    )


def any_as_csv(table: AgentTable) -> bytes:
    """Returns a table with any columns, text too, for the server to choose from."""
    given = _index_levels(table) | _columns_of(table)
    columns = {key: np.asarray(values) for key, values in given.items()}
    count = _common_length(columns)
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    cells = (
        np.broadcast_to(it.astype(int) if it.dtype == bool else it, count)
        for it in columns.values()
    )
    writer.writerows(zip(*(it.astype(str).tolist() for it in cells), strict=True))
    return file.getvalue().encode()


def renamed(table: AgentTable, columns: Mapping[str, str]) -> AgentTable:
    """Takes each field in `columns` from the column that it names, or from none."""
    levels, given = _index_levels(table), _columns_of(table)
    if any(len(np.unique(it)) < len(it) for key, it in levels.items() if key != "id"):
        raise InvalidInputError(
            f"the index {list(levels)} repeats its values, as that of a trajectory does; give the "
            "table to write_input with at_moment, or drop the index if each row is an agent"
        )
    for header in columns.values():
        if header and header not in given:
            raise InvalidInputError(unknown_name("column", header, list(map(str, given))))
    rest = {key: it for key, it in given.items() if key not in (*columns, *columns.values())}
    return rest | {field: given[header] for field, header in columns.items() if header}


def read_grid(transport: Transport, name: str, model: model_pb2.Model, grid: str) -> Array:
    request = api.ReadGridRequest(name=name, grid=grid)
    with transport.download(request, api.ReadGridResponse) as stream:
        first = next(stream)
        data = bytearray(first.data)
        for chunk in stream:
            data += chunk.data
    return np.frombuffer(data, _grid_dtype(model, grid)).reshape(_shape(first))


def write_grid(
    transport: Transport, name: str, model: model_pb2.Model, grid: str, texels: npt.ArrayLike
) -> int:
    # The server sees only bytes, so it would take a transposed array.
    request = api.ReadGridRequest(name=name, grid=grid)
    with transport.download(request, api.ReadGridResponse) as stream:
        shape = _shape(next(stream))
    values = _converted(f"the grid {grid!r}", texels, _grid_dtype(model, grid))
    if values.shape not in (shape, ()):
        raise InvalidInputError(
            f"the grid {grid!r} has the shape {shape}, with rows first, not {values.shape}"
        )
    data = np.broadcast_to(values, shape).tobytes()
    requests = (
        api.WriteGridRequest(name=name, grid=grid, data=data[piece]) for piece in slices(len(data))
    )
    return transport.upload(requests, api.WriteGridResponse).simulation.step


def _types(model: model_pb2.Model) -> dict[str, np.dtype[Any]]:
    return {"id": _UINT} | {
        column: _dtype(field.type)
        for field in model.fields
        if field.role == model_pb2.ROLE_UNSPECIFIED
        for column in field.columns
    }


def _checked_columns(model: model_pb2.Model, table: AgentTable) -> tuple[dict[str, Array], int]:
    """Returns the columns in the model's types, and their length."""
    types = _types(model)
    columns = {}
    for key, values in _columns_of(table).items():
        if key not in types:
            unknown = unknown_name("column", str(key), types)
            raise InvalidInputError(
                f"{unknown}. Give columns={{FIELD: {key!r}}}, or use write_input, "
                "which also takes other columns and trajectories"
            )
        columns[key] = _converted(f"the column {key!r}", values, types[key])

    count = _common_length(columns)
    return {key: np.broadcast_to(values, count) for key, values in columns.items()}, count


def _common_length(columns: Mapping[str, Array]) -> int:
    # A single number stands for every row.
    shapes = {values.shape for values in columns.values()} - {()}
    if [len(shape) for shape in shapes] != [1]:
        found = ", ".join(f"{key} {values.shape}" for key, values in columns.items()) or "none"
        raise InvalidInputError(f"columns must be flat and of one length, but are: {found}")
    [(count,)] = shapes
    return int(count)


def _columns_of(table: Any) -> dict[str, Any]:
    if isinstance(table, np.ndarray) and table.dtype.names:
        return {key: table[key] for key in table.dtype.names}
    if not hasattr(table, "items"):
        raise InvalidInputError(
            "agents need named columns: give a structured array, a dict of arrays or a DataFrame"
        )
    return {key: it for key, it in _index_levels(table).items() if key == "id"} | dict(
        table.items()
    )


def _index_levels(table: Any) -> dict[str, Any]:
    """Returns the named parts of a pandas frame's index."""
    index: Any = getattr(table, "index", None)
    names = enumerate(getattr(index, "names", ()))
    return {name: index.get_level_values(level) for level, name in names if name is not None}


def _converted(what: str, values: npt.ArrayLike, dtype: np.dtype[Any]) -> Array:
    """Refuses what a cast would silently change. The server checks that floats are finite."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biuf":
            given = given.astype(np.float64, casting="unsafe" if given.dtype == object else "safe")
    except (TypeError, ValueError):
        raise InvalidInputError(f"{what} must hold real numbers") from None
    with np.errstate(invalid="ignore", over="ignore"):
        converted = given.astype(dtype, copy=False)
    if dtype == _UINT and (changed := converted != given).any():
        raise InvalidInputError(
            f"{what} takes whole numbers from 0 to {2**32 - 1}, not {given[changed][0]}"
        )
    return converted


def _dtype(data_type: int) -> np.dtype[Any]:
    return _UINT if data_type == model_pb2.DATA_TYPE_UINT else _FLOAT


def _grid_dtype(model: model_pb2.Model, grid: str) -> np.dtype[Any]:
    return next(_dtype(it.type) for it in model.grids if it.name == grid)


def _shape(grid: api.ReadGridResponse) -> tuple[int, ...]:
    return (grid.height, grid.width, *([grid.channels] if grid.channels > 1 else []))
