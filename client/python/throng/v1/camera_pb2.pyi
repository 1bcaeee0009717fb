from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class Camera(_message.Message):
    __slots__ = ["centre", "follow", "pitch", "roll", "yaw", "zoom"]
    CENTRE_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    PITCH_FIELD_NUMBER: _ClassVar[int]
    ROLL_FIELD_NUMBER: _ClassVar[int]
    YAW_FIELD_NUMBER: _ClassVar[int]
    ZOOM_FIELD_NUMBER: _ClassVar[int]
    centre: _containers.RepeatedScalarFieldContainer[float]
    follow: str
    pitch: float
    roll: float
    yaw: float
    zoom: float
    def __init__(self, centre: _Optional[_Iterable[float]] = ..., zoom: _Optional[float] = ..., yaw: _Optional[float] = ..., pitch: _Optional[float] = ..., follow: _Optional[str] = ..., roll: _Optional[float] = ...) -> None: ...
