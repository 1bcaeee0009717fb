"""Python values to and from the API's."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
from google.protobuf import struct_pb2

from throng.errors import InvalidInputError
from throng.names import bare_name, covers, in_model_order
from throng.v1 import model_pb2

Value: TypeAlias = float | str | np.generic | npt.NDArray[Any] | Sequence["Value"]


def encode(key: str, value: object) -> struct_pb2.Value:
    """Converts a value. Whether it suits the parameter is for the server to say."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return struct_pb2.Value(bool_value=value)
    if isinstance(value, numbers.Real):
        try:
            return struct_pb2.Value(number_value=float(value))
        except OverflowError:
            raise InvalidInputError(f"{key} is too large") from None
    if isinstance(value, str):
        return struct_pb2.Value(string_value=value)
    if isinstance(value, list | tuple | range):
        items = struct_pb2.ListValue(values=[encode(key, item) for item in value])
        return struct_pb2.Value(list_value=items)
    raise InvalidInputError(
        f"{key} must be a number, a bool, a string or a list of them, not {value!r:.80}"
    )


def encode_all(values: Mapping[str, object]) -> dict[str, struct_pb2.Value]:
    return {key: encode(key, value) for key, value in values.items()}


def overlay(base: Any, values: Mapping[str, object]) -> None:
    """Lays values over a message's map of parameters, so that "speed" replaces "speed.0" too."""
    for hidden in [key for key in base if any(covers(short, key) for short in values)]:
        del base[hidden]
    for key, value in values.items():
        base[key].CopyFrom(encode(key, value))


def overlaid(base: Mapping[str, Value], values: Mapping[str, Value]) -> dict[str, Value]:
    """Like `overlay`, for plain values."""
    shown = {key: it for key, it in base.items() if not any(covers(top, key) for top in values)}
    return {**shown, **values}


def decode_params(values: Mapping[str, struct_pb2.Value], model: model_pb2.Model) -> dict[str, Any]:
    """Returns parameters by full key, in the model's order and with its types."""
    types = {parameter.name: parameter.type for parameter in model.parameters}
    return {
        key: _decode(values[key], whole=types.get(bare_name(key)) == model_pb2.Parameter.TYPE_INT)
        for key in in_model_order(values, list(types))
    }


def decode_stats(values: Mapping[str, float], model: model_pb2.Model) -> dict[str, float]:
    return {key: values[key] for key in in_model_order(values, [it.name for it in model.stats])}


def _decode(value: struct_pb2.Value, *, whole: bool) -> object:
    match value.WhichOneof("kind"):
        case "number_value":
            return int(value.number_value) if whole else value.number_value
        case "bool_value":
            return value.bool_value
        case "list_value":
            return tuple(item.number_value for item in value.list_value.values)
    return value.string_value


def whole_number(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int:
    """Checks a count or a seed. 1e6 and NumPy's integers are as good as an int."""
    if (
        isinstance(value, numbers.Real)
        and not isinstance(value, bool)
        and not (value < least or not value <= most)
        and value % 1 == 0
    ):
        return int(value)  # type: ignore[call-overload, no-any-return]
    raise InvalidInputError(
        f"{name} must be a whole number from {least} to {most}, not {value!r:.80}"
    )
