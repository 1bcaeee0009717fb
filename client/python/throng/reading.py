"""How tables are to be read, as the keywords `columns`, `at_moment` and `fit_points` say it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from google.protobuf import json_format

from throng import values
from throng.errors import InvalidInputError
from throng.v1 import scene_pb2

Moment: TypeAlias = float | str | Mapping[str, float | str]


@dataclass(frozen=True)
class ReadingOptions:
    columns: Mapping[str, str] | None = None
    at_moment: Moment | None = None
    fit_points: bool = False

    def __bool__(self) -> bool:
        return bool(self.columns) or self.at_moment is not None or self.fit_points

    def lay_over(self, inputs: Collection[str], readings: Any) -> None:
        """Lays them over the reading of each input that they are for, in a scene's map."""
        if self and not inputs:
            raise InvalidInputError(
                "columns, at_moment and fit_points say how to read an input, but none is given"
            )
        # What is for one input alone comes last, and wins.
        for key, header in sorted(
            checked_columns(self.columns).items(), key=lambda it: "." in it[0]
        ):
            name, dot, field = key.rpartition(".")
            if dot and name not in inputs:
                raise InvalidInputError(f"{key!r}: the inputs are {', '.join(sorted(inputs))}")
            for target in [name] if dot else inputs:
                readings[target].columns[field] = header
        for name in inputs:
            if self.at_moment is not None and (name == "agents" or "agents" not in inputs):
                _encode_moment(self.at_moment, readings[name])
            if self.fit_points and (name != "agents" or len(inputs) == 1):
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
