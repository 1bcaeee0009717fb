"""NumPy arrays in the types of a model's state."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from throng.errors import InvalidInputError
from throng.v1 import model_pb2

Array: TypeAlias = npt.NDArray[Any]
Dtype: TypeAlias = np.dtype[Any]

UINT = np.dtype("<u4")
FLOAT = np.dtype("<f4")
_WHOLE_TYPES: dict[int, Dtype] = {
    model_pb2.DATA_TYPE_UINT: UINT,
    model_pb2.DATA_TYPE_INT: np.dtype("<i4"),
    model_pb2.DATA_TYPE_BOOL: np.dtype(bool),
}


def dtype_of(data_type: int) -> Dtype:
    """Returns that of one component."""
    return _WHOLE_TYPES.get(data_type, FLOAT)


def decode(data: bytes | bytearray, dtype: Dtype) -> Array:
    return np.frombuffer(data, _as_sent(dtype)).astype(dtype, copy=False)


def encode(values: Array) -> bytes:
    return values.astype(_as_sent(values.dtype), copy=False).tobytes()


def converted(what: str, values: npt.ArrayLike, dtype: Dtype) -> Array:
    """Refuses what a cast would silently change. The server checks that floats are finite."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biuf":
            given = given.astype(np.float64, casting="unsafe" if given.dtype == object else "safe")
    except (TypeError, ValueError):
        raise InvalidInputError(f"{what} must hold real numbers") from None
    with np.errstate(invalid="ignore", over="ignore"):
        cast = given.astype(dtype, copy=False)
    if dtype != FLOAT and (changed := cast != given).any():
        raise InvalidInputError(f"{what} takes {_valid_values(dtype)}, not {given[changed][0]}")
    return cast


def _valid_values(dtype: Dtype) -> str:
    if dtype.kind == "b":
        return "True and False, or 1 and 0"
    return f"whole numbers from {np.iinfo(dtype).min} to {np.iinfo(dtype).max}"


def _as_sent(dtype: Dtype) -> Dtype:
    """The API gives a bool 32 bits."""
    return UINT if dtype.kind == "b" else dtype
