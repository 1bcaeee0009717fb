"""Tables with named columns, in any of the shapes that Python gives one."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import numpy.typing as npt

from throng.arrays import FLOAT, UINT, Array, Dtype, converted, dtype_of
from throng.errors import InvalidInputError
from throng.names import unknown_name
from throng.v1 import model_pb2

if TYPE_CHECKING:
    import pandas

NamedColumns: TypeAlias = "Array | Mapping[str, npt.ArrayLike] | pandas.DataFrame"
ColumnTypes: TypeAlias = dict[str, Dtype]


def agent_types(kind: model_pb2.AgentKind) -> ColumnTypes:
    return {"id": UINT} | _field_types(kind.fields)


def link_types(links: model_pb2.LinkSet) -> ColumnTypes:
    return {"source": UINT, "target": UINT} | _field_types(links.fields)


def is_table(value: object) -> bool:
    return hasattr(value, "items") or (isinstance(value, np.ndarray) and bool(value.dtype.names))


def checked(types: ColumnTypes, table: NamedColumns) -> tuple[dict[str, Array], int]:
    """Returns the columns in those types, and their length."""
    columns = {}
    for key, values in columns_of(table).items():
        if key not in types:
            unknown = unknown_name("column", str(key), types)
            raise InvalidInputError(
                f"{unknown}. Give columns={{FIELD: {key!r}}}, or use write_input, "
                "which also takes other columns and trajectories"
            )
        columns[key] = converted(f"the column {key!r}", values, types[key])

    count = _common_length(columns)
    return {key: np.broadcast_to(values, count) for key, values in columns.items()}, count


def as_csv(types: ColumnTypes, table: NamedColumns) -> bytes:
    """Returns a file from which the server reads the very bits of `checked`."""
    columns, _ = checked(types, table)
    # Nine digits tell all 32-bit floats apart.
    formats = ["%.8e" if values.dtype == FLOAT else "%d" for values in columns.values()]
    cells, file = np.column_stack(list(columns.values())), io.BytesIO()
    np.savetxt(file, cells, formats, ",", header=",".join(columns), comments="")
    return file.getvalue()


def has_only(types: ColumnTypes, table: NamedColumns) -> bool:
    """Whether nothing in it needs the server's judgement, such as a time in its index."""
    return _index_levels(table).keys() <= {"id"} and columns_of(table).keys() <= types.keys()


def any_as_csv(table: NamedColumns) -> bytes:
    """Returns a table with any columns, text too, for the server to choose from."""
    given = _index_levels(table) | columns_of(table)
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


def renamed(table: NamedColumns, columns: Mapping[str, str]) -> NamedColumns:
    """Takes each field in `columns` from the column that it names, or from none."""
    levels, given = _index_levels(table), columns_of(table)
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


def columns_of(table: Any) -> dict[str, Any]:
    if isinstance(table, np.ndarray) and table.dtype.names:
        return {key: table[key] for key in table.dtype.names}
    if not hasattr(table, "items"):
        raise InvalidInputError(
            "a table needs named columns: give a structured array, a dict of arrays or a DataFrame"
        )
    return {key: it for key, it in _index_levels(table).items() if key == "id"} | dict(
        table.items()
    )


def _field_types(fields: Iterable[model_pb2.Field]) -> ColumnTypes:
    return {
        column: dtype_of(field.type)
        for field in fields
        if field.role == model_pb2.ROLE_UNSPECIFIED
        for column in field.columns
    }


def _common_length(columns: Mapping[str, Array]) -> int:
    # A single number stands for every row.
    shapes = {values.shape for values in columns.values()} - {()}
    if [len(shape) for shape in shapes] != [1]:
        found = ", ".join(f"{key} {values.shape}" for key, values in columns.items()) or "none"
        raise InvalidInputError(f"columns must be flat and of one length, but are: {found}")
    [(count,)] = shapes
    return int(count)


def _index_levels(table: Any) -> dict[str, Any]:
    """Returns the named parts of a pandas frame's index."""
    index: Any = getattr(table, "index", None)
    names = enumerate(getattr(index, "names", ()))
    return {name: index.get_level_values(level) for level, name in names if name is not None}
