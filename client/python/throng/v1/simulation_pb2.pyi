from google.protobuf import struct_pb2 as _struct_pb2
from throng.v1 import camera_pb2 as _camera_pb2
from throng.v1 import model_pb2 as _model_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Column(_message.Message):
    __slots__ = ["integer", "integer_type", "name", "values"]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    INTEGER_TYPE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    integer: bool
    integer_type: _model_pb2.DataType
    name: str
    values: bytes
    def __init__(self, name: _Optional[str] = ..., integer: bool = ..., values: _Optional[bytes] = ..., integer_type: _Optional[_Union[_model_pb2.DataType, str]] = ...) -> None: ...

class Device(_message.Message):
    __slots__ = ["driver", "memory_bytes", "name", "software", "uuid"]
    DRIVER_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_FIELD_NUMBER: _ClassVar[int]
    UUID_FIELD_NUMBER: _ClassVar[int]
    driver: str
    memory_bytes: int
    name: str
    software: bool
    uuid: str
    def __init__(self, name: _Optional[str] = ..., driver: _Optional[str] = ..., uuid: _Optional[str] = ..., software: bool = ..., memory_bytes: _Optional[int] = ...) -> None: ...

class PassTime(_message.Message):
    __slots__ = ["dispatches", "least_workgroups", "milliseconds", "name"]
    DISPATCHES_FIELD_NUMBER: _ClassVar[int]
    LEAST_WORKGROUPS_FIELD_NUMBER: _ClassVar[int]
    MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    dispatches: float
    least_workgroups: int
    milliseconds: float
    name: str
    def __init__(self, name: _Optional[str] = ..., milliseconds: _Optional[float] = ..., dispatches: _Optional[float] = ..., least_workgroups: _Optional[int] = ...) -> None: ...

class Replay(_message.Message):
    __slots__ = ["diverged_step", "hashes_matched", "matched_step", "recorded_on", "results_corrected"]
    DIVERGED_STEP_FIELD_NUMBER: _ClassVar[int]
    HASHES_MATCHED_FIELD_NUMBER: _ClassVar[int]
    MATCHED_STEP_FIELD_NUMBER: _ClassVar[int]
    RECORDED_ON_FIELD_NUMBER: _ClassVar[int]
    RESULTS_CORRECTED_FIELD_NUMBER: _ClassVar[int]
    diverged_step: int
    hashes_matched: int
    matched_step: int
    recorded_on: str
    results_corrected: bool
    def __init__(self, recorded_on: _Optional[str] = ..., hashes_matched: _Optional[int] = ..., matched_step: _Optional[int] = ..., diverged_step: _Optional[int] = ..., results_corrected: bool = ...) -> None: ...

class ServerInfo(_message.Message):
    __slots__ = ["device", "peak_resident_bytes", "resident_bytes", "results_version", "version"]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    PEAK_RESIDENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    RESIDENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    RESULTS_VERSION_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    device: Device
    peak_resident_bytes: int
    resident_bytes: int
    results_version: int
    version: str
    def __init__(self, version: _Optional[str] = ..., device: _Optional[_Union[Device, _Mapping]] = ..., peak_resident_bytes: _Optional[int] = ..., resident_bytes: _Optional[int] = ..., results_version: _Optional[int] = ...) -> None: ...

class Simulation(_message.Message):
    __slots__ = ["awaiting_reset", "camera", "device", "extras", "failure", "hash", "kept_seconds", "may_reset", "memory_bytes", "mistake", "model", "name", "params", "preset", "rate", "reload_error", "reloads", "replay", "seed", "state", "stats", "step", "steps_done", "steps_left", "world_size"]
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    class StatsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    AWAITING_RESET_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    KEPT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MAY_RESET_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    MISTAKE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RELOADS_FIELD_NUMBER: _ClassVar[int]
    RELOAD_ERROR_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STATE_FAILED: Simulation.State
    STATE_FIELD_NUMBER: _ClassVar[int]
    STATE_PAUSED: Simulation.State
    STATE_PLAYING: Simulation.State
    STATE_STEPPING: Simulation.State
    STATE_UNSPECIFIED: Simulation.State
    STATS_FIELD_NUMBER: _ClassVar[int]
    STEPS_DONE_FIELD_NUMBER: _ClassVar[int]
    STEPS_LEFT_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WORLD_SIZE_FIELD_NUMBER: _ClassVar[int]
    awaiting_reset: _containers.RepeatedScalarFieldContainer[str]
    camera: _camera_pb2.Camera
    device: str
    extras: _containers.RepeatedScalarFieldContainer[str]
    failure: str
    hash: str
    kept_seconds: float
    may_reset: bool
    memory_bytes: int
    mistake: str
    model: str
    name: str
    params: _containers.MessageMap[str, _struct_pb2.Value]
    preset: str
    rate: float
    reload_error: str
    reloads: int
    replay: Replay
    seed: int
    state: Simulation.State
    stats: _containers.ScalarMap[str, float]
    step: int
    steps_done: int
    steps_left: int
    world_size: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., model: _Optional[str] = ..., preset: _Optional[str] = ..., seed: _Optional[int] = ..., step: _Optional[int] = ..., state: _Optional[_Union[Simulation.State, str]] = ..., rate: _Optional[float] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., awaiting_reset: _Optional[_Iterable[str]] = ..., stats: _Optional[_Mapping[str, float]] = ..., hash: _Optional[str] = ..., device: _Optional[str] = ..., world_size: _Optional[_Iterable[float]] = ..., memory_bytes: _Optional[int] = ..., failure: _Optional[str] = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ..., steps_left: _Optional[int] = ..., replay: _Optional[_Union[Replay, _Mapping]] = ..., kept_seconds: _Optional[float] = ..., steps_done: _Optional[int] = ..., may_reset: bool = ..., reloads: _Optional[int] = ..., reload_error: _Optional[str] = ..., mistake: _Optional[str] = ..., extras: _Optional[_Iterable[str]] = ...) -> None: ...

class StatsRow(_message.Message):
    __slots__ = ["stats", "step"]
    class StatsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    STATS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    stats: _containers.ScalarMap[str, float]
    step: int
    def __init__(self, step: _Optional[int] = ..., stats: _Optional[_Mapping[str, float]] = ...) -> None: ...
