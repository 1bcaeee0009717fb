from google.protobuf import struct_pb2 as _struct_pb2
from throng.v1 import camera_pb2 as _camera_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Command(_message.Message):
    __slots__ = ["hash", "parameters", "pointer", "restart", "step"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    POINTER_FIELD_NUMBER: _ClassVar[int]
    RESTART_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    hash: str
    parameters: ParameterChange
    pointer: Pointer
    restart: Restart
    step: int
    def __init__(self, step: _Optional[int] = ..., parameters: _Optional[_Union[ParameterChange, _Mapping]] = ..., pointer: _Optional[_Union[Pointer, _Mapping]] = ..., restart: _Optional[_Union[Restart, _Mapping]] = ..., hash: _Optional[str] = ...) -> None: ...

class Keyframe(_message.Message):
    __slots__ = ["camera", "ease", "params", "step"]
    class Ease(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    EASE_FIELD_NUMBER: _ClassVar[int]
    EASE_JUMP: Keyframe.Ease
    EASE_LINEAR: Keyframe.Ease
    EASE_SMOOTH: Keyframe.Ease
    EASE_UNSPECIFIED: Keyframe.Ease
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    camera: _camera_pb2.Camera
    ease: Keyframe.Ease
    params: _containers.MessageMap[str, _struct_pb2.Value]
    step: int
    def __init__(self, step: _Optional[int] = ..., ease: _Optional[_Union[Keyframe.Ease, str]] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ...) -> None: ...

class ModelSource(_message.Message):
    __slots__ = ["files", "folder", "name", "raw_files"]
    class FilesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class RawFilesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RAW_FILES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.ScalarMap[str, str]
    folder: str
    name: str
    raw_files: _containers.ScalarMap[str, bytes]
    def __init__(self, name: _Optional[str] = ..., files: _Optional[_Mapping[str, str]] = ..., folder: _Optional[str] = ..., raw_files: _Optional[_Mapping[str, bytes]] = ...) -> None: ...

class ParameterChange(_message.Message):
    __slots__ = ["params", "preset", "reset"]
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    params: _containers.MessageMap[str, _struct_pb2.Value]
    preset: str
    reset: bool
    def __init__(self, preset: _Optional[str] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., reset: bool = ...) -> None: ...

class Pointer(_message.Message):
    __slots__ = ["steps", "tool", "x", "y"]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    TOOL_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    steps: int
    tool: str
    x: float
    y: float
    def __init__(self, tool: _Optional[str] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., steps: _Optional[int] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ["columns", "fit", "moment"]
    class ColumnsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FIT_FIELD_NUMBER: _ClassVar[int]
    MOMENT_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.ScalarMap[str, str]
    fit: bool
    moment: _struct_pb2.Value
    def __init__(self, columns: _Optional[_Mapping[str, str]] = ..., moment: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., fit: bool = ...) -> None: ...

class ReadingAdvice(_message.Message):
    __slots__ = ["cause", "headers", "reading"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    HEADERS_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    cause: str
    headers: _containers.RepeatedScalarFieldContainer[str]
    reading: Reading
    def __init__(self, cause: _Optional[str] = ..., reading: _Optional[_Union[Reading, _Mapping]] = ..., headers: _Optional[_Iterable[str]] = ...) -> None: ...

class Restart(_message.Message):
    __slots__ = ["seed"]
    SEED_FIELD_NUMBER: _ClassVar[int]
    seed: int
    def __init__(self, seed: _Optional[int] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ["camera", "commands", "incomplete", "inputs", "keyframes", "model", "origins", "params", "preset", "reading", "recorded_on", "results_version", "seed", "source", "start_step", "steps"]
    class InputsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    class OriginsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    class ReadingEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Reading
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Reading, _Mapping]] = ...) -> None: ...
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    KEYFRAMES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    RECORDED_ON_FIELD_NUMBER: _ClassVar[int]
    RESULTS_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    START_STEP_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    camera: _camera_pb2.Camera
    commands: _containers.RepeatedCompositeFieldContainer[Command]
    incomplete: str
    inputs: _containers.MessageMap[str, _struct_pb2.Value]
    keyframes: _containers.RepeatedCompositeFieldContainer[Keyframe]
    model: str
    origins: _containers.ScalarMap[str, str]
    params: _containers.MessageMap[str, _struct_pb2.Value]
    preset: str
    reading: _containers.MessageMap[str, Reading]
    recorded_on: str
    results_version: int
    seed: int
    source: ModelSource
    start_step: int
    steps: int
    def __init__(self, model: _Optional[str] = ..., preset: _Optional[str] = ..., seed: _Optional[int] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., start_step: _Optional[int] = ..., steps: _Optional[int] = ..., inputs: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ..., keyframes: _Optional[_Iterable[_Union[Keyframe, _Mapping]]] = ..., commands: _Optional[_Iterable[_Union[Command, _Mapping]]] = ..., recorded_on: _Optional[str] = ..., incomplete: _Optional[str] = ..., source: _Optional[_Union[ModelSource, _Mapping]] = ..., origins: _Optional[_Mapping[str, str]] = ..., results_version: _Optional[int] = ..., reading: _Optional[_Mapping[str, Reading]] = ...) -> None: ...
