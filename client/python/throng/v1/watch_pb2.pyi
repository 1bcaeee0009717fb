from throng.v1 import scene_pb2 as _scene_pb2
from throng.v1 import simulation_pb2 as _simulation_pb2
from throng.v1 import view_pb2 as _view_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Receipt(_message.Message):
    __slots__ = ["command_id", "error", "step"]
    COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    command_id: int
    error: str
    step: int
    def __init__(self, command_id: _Optional[int] = ..., step: _Optional[int] = ..., error: _Optional[str] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ["ack", "command", "command_id", "decode_milliseconds", "held_milliseconds", "name", "view"]
    ACK_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    DECODE_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    HELD_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    ack: int
    command: _scene_pb2.Command
    command_id: int
    decode_milliseconds: float
    held_milliseconds: float
    name: str
    view: _view_pb2.View
    def __init__(self, name: _Optional[str] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., command: _Optional[_Union[_scene_pb2.Command, _Mapping]] = ..., command_id: _Optional[int] = ..., ack: _Optional[int] = ..., decode_milliseconds: _Optional[float] = ..., held_milliseconds: _Optional[float] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ["frame", "last_command_id", "receipt", "simulation", "stats"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    LAST_COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    frame: _view_pb2.Frame
    last_command_id: int
    receipt: Receipt
    simulation: _simulation_pb2.Simulation
    stats: _simulation_pb2.StatsRow
    def __init__(self, last_command_id: _Optional[int] = ..., simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., frame: _Optional[_Union[_view_pb2.Frame, _Mapping]] = ..., stats: _Optional[_Union[_simulation_pb2.StatsRow, _Mapping]] = ..., receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...
