"""How tables are to be read, as the keywords `columns`, `at_moment` and `fit_points` say it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from google.protobuf import json_format

from throng import values
from throng.errors import InvalidInputError
from throng.model_parts import counted_inputs, kind_names, number_inputs
from throng.v1 import model_pb2, scene_pb2

Moment: TypeAlias = float | str | Mapping[str, float | str]


@dataclass(frozen=True)
class ReadingOptions:
    columns: Mapping[str, str] | None = None
    at_moment: Moment | None = None
    fit_points: bool = False

    def __bool__(self) -> bool:
        return bool(self.columns) or self.at_moment is not None or self.fit_points

    def lay_over(self, tables: Collection[str], model: model_pb2.Model, readings: Any) -> None:
        """Lays them over the reading of each table that they are for, in a scene's map.

        Given both, bare fields and the moment are for the agents, and fitting is for the points.
        """
        if self and not tables:
            raise InvalidInputError(
                "columns, at_moment and fit_points say how to read a table, but none is given"
            )
        points = set(tables).difference(counted_inputs(model), number_inputs(model))
        fitted = points or tables
        first = set(tables).intersection(kind_names(model)) or fitted
        columns = checked_columns(self.columns)
        # What is for one input alone comes last, and wins.
        for key in sorted(columns, key=lambda key: "." in key):
            name, dot, field = key.rpartition(".")
            if dot and name not in tables:
                raise InvalidInputError(f"{key!r}: the tables are {', '.join(sorted(tables))}")
            for target in [name] if dot else first:
                readings[target].columns[field] = columns[key]
        if self.at_moment is not None:
            for name in first:
                _encode_moment(self.at_moment, readings[name])
        if self.fit_points:
            for name in fitted:
                readings[name].fit = True


def checked_columns(columns: object) -> Mapping[str, str]:
    if columns is None:
        return {}
    if isinstance(columns, Mapping) and all(
        isinstance(text, str) for entry in columns.items() for text in entry
    ):
        return columns
    raise InvalidInputError(f"columns must be like {{'x': 'easting'}}, not {columns!r:.80}")


def as_keywords(reading: scene_pb2.Reading, prefix: str = "") -> str:
    """Returns such as "columns={'x': 'xcor'}". `prefix` goes before each field."""
    keywords = []
    if reading.columns:
        columns = {prefix + key: it or "HEADER" for key, it in sorted(reading.columns.items())}
        keywords.append(f"columns={columns!r}")
    if reading.HasField("moment"):
        keywords.append(f"at_moment={json_format.MessageToDict(reading.moment)!r}")
    if reading.fit:
        keywords.append("fit_points=True")
    return ", ".join(keywords)


def _encode_moment(moment: Moment, reading: scene_pb2.Reading) -> None:
    reading.ClearField("moment")
    if not isinstance(moment, Mapping):
        reading.moment.CopyFrom(values.encode("at_moment", moment))
        return
    reading.moment.struct_value.SetInParent()
    for column, time in moment.items():
        reading.moment.struct_value.fields[str(column)].CopyFrom(values.encode("at_moment", time))
