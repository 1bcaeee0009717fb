from google.protobuf import struct_pb2 as _struct_pb2
from throng.v1 import scene_pb2 as _scene_pb2
from throng.v1 import view_pb2 as _view_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Ensemble(_message.Message):
    __slots__ = ["batch_size", "every", "overrides", "scene", "steps", "until", "view", "warmup"]
    class OverridesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    BATCH_SIZE_FIELD_NUMBER: _ClassVar[int]
    EVERY_FIELD_NUMBER: _ClassVar[int]
    OVERRIDES_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    WARMUP_FIELD_NUMBER: _ClassVar[int]
    batch_size: int
    every: int
    overrides: _containers.MessageMap[str, _struct_pb2.Value]
    scene: _scene_pb2.Scene
    steps: int
    until: str
    view: _view_pb2.View
    warmup: int
    def __init__(self, scene: _Optional[_Union[_scene_pb2.Scene, _Mapping]] = ..., overrides: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., warmup: _Optional[int] = ..., steps: _Optional[int] = ..., every: _Optional[int] = ..., until: _Optional[str] = ..., batch_size: _Optional[int] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class EnsembleFile(_message.Message):
    __slots__ = ["data", "file_name", "path"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file_name: str
    path: str
    def __init__(self, path: _Optional[str] = ..., file_name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class EnsembleHeader(_message.Message):
    __slots__ = ["device", "params", "stats"]
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    device: str
    params: _containers.MessageMap[str, _struct_pb2.Value]
    stats: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, stats: _Optional[_Iterable[str]] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., device: _Optional[str] = ...) -> None: ...

class EnsembleProgress(_message.Message):
    __slots__ = ["batch_size", "dispatches", "steps_done"]
    BATCH_SIZE_FIELD_NUMBER: _ClassVar[int]
    DISPATCHES_FIELD_NUMBER: _ClassVar[int]
    STEPS_DONE_FIELD_NUMBER: _ClassVar[int]
    batch_size: int
    dispatches: int
    steps_done: int
    def __init__(self, steps_done: _Optional[int] = ..., batch_size: _Optional[int] = ..., dispatches: _Optional[int] = ...) -> None: ...

class EnsembleRun(_message.Message):
    __slots__ = ["inputs", "params", "picture", "seed"]
    class InputsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    inputs: _containers.MessageMap[str, _struct_pb2.Value]
    params: _containers.MessageMap[str, _struct_pb2.Value]
    picture: bool
    seed: int
    def __init__(self, seed: _Optional[int] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., inputs: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., picture: bool = ...) -> None: ...

class RunReport(_message.Message):
    __slots__ = ["failure", "hash", "last_step", "params", "picture", "picture_failure", "run", "stats", "steps", "until_met"]
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    LAST_STEP_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FAILURE_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_MET_FIELD_NUMBER: _ClassVar[int]
    failure: str
    hash: str
    last_step: int
    params: _containers.MessageMap[str, _struct_pb2.Value]
    picture: bytes
    picture_failure: str
    run: int
    stats: _containers.RepeatedScalarFieldContainer[float]
    steps: _containers.RepeatedScalarFieldContainer[int]
    until_met: bool
    def __init__(self, run: _Optional[int] = ..., steps: _Optional[_Iterable[int]] = ..., stats: _Optional[_Iterable[float]] = ..., hash: _Optional[str] = ..., failure: _Optional[str] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., last_step: _Optional[int] = ..., until_met: bool = ..., picture: _Optional[bytes] = ..., picture_failure: _Optional[str] = ...) -> None: ...
