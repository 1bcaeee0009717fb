"""Reads a table of parameter values, in any of the shapes that Python gives one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from throng.arrays import Array
from throng.errors import InvalidInputError

if TYPE_CHECKING:
    import pandas

ParameterTable: TypeAlias = (
    "pandas.DataFrame | Mapping[str, Any] | Sequence[Mapping[str, Any]] | Array"
)


@dataclass(frozen=True)
class Columns:
    """Plain Python values by column, with `count` in each. There may be rows and no columns."""

    cells: dict[str, list[Any]]
    count: int


def read_columns(table: Any) -> Columns:
    if isinstance(table, np.ndarray) and table.dtype.names:
        return _from_columns([(key, table[key]) for key in table.dtype.names])
    if hasattr(table, "columns") and not len(table.columns):
        return Columns({}, len(table))
    if hasattr(table, "items"):
        return _from_columns(list(table.items()))
    if isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table):
        return _from_rows(table)
    raise InvalidInputError(
        "parameter values need named columns: give a DataFrame, a dict of columns, a list of dicts "
        "or a structured array"
    )


def _from_columns(pairs: list[tuple[Any, Any]]) -> Columns:
    """A single value stands for every row."""
    given = {str(key): _plain(column) for key, column in pairs}
    if len(given) < len(pairs):
        raise InvalidInputError("two columns have the same name")
    lengths = {key: len(it) for key, it in given.items() if isinstance(it, list)}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{key} has {length}" for key, length in lengths.items())
        raise InvalidInputError(f"columns must be of one length, but {found}")
    count = max(lengths.values(), default=1)
    return Columns(
        {key: it if key in lengths else [it] * count for key, it in given.items()}, count
    )


def _from_rows(rows: Sequence[Mapping[Any, Any]]) -> Columns:
    keys = rows[0].keys() if rows else set()
    for number, row in enumerate(rows):
        if row.keys() != keys:
            raise InvalidInputError(f"row {number} has {list(row)}, but row 0 has {list(keys)}")
    return Columns({str(key): [_plain(row[key]) for row in rows] for key in keys}, len(rows))


def _plain(value: Any) -> Any:
    """Turns NumPy's and pandas' values into Python's, and every sequence into a list."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return [_plain(it) for it in value] if isinstance(value, list | tuple | range) else value
