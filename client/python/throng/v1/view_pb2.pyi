from throng.v1 import camera_pb2 as _camera_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CODEC_H264: Codec
CODEC_UNSPECIFIED: Codec
CODEC_WEBP: Codec
DESCRIPTOR: _descriptor.FileDescriptor
IMAGE_FORMAT_PNG: ImageFormat
IMAGE_FORMAT_PNG_16: ImageFormat
IMAGE_FORMAT_RGBA: ImageFormat
IMAGE_FORMAT_RGBA_16: ImageFormat
IMAGE_FORMAT_SVG: ImageFormat
IMAGE_FORMAT_UNSPECIFIED: ImageFormat
IMAGE_FORMAT_WEBP: ImageFormat

class ColourScale(_message.Message):
    __slots__ = ["colours", "column", "least", "most"]
    COLOURS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    LEAST_FIELD_NUMBER: _ClassVar[int]
    MOST_FIELD_NUMBER: _ClassVar[int]
    colours: _containers.RepeatedScalarFieldContainer[str]
    column: str
    least: float
    most: float
    def __init__(self, column: _Optional[str] = ..., least: _Optional[float] = ..., most: _Optional[float] = ..., colours: _Optional[_Iterable[str]] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ["camera", "coded_height", "coded_width", "colour_scale", "command_id", "complete", "down", "h264", "height", "link", "lossless", "repeats", "right", "sequence", "settings", "step", "strips", "timing", "units_per_pixel", "width"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    CODED_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    CODED_WIDTH_FIELD_NUMBER: _ClassVar[int]
    COLOUR_SCALE_FIELD_NUMBER: _ClassVar[int]
    COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    DOWN_FIELD_NUMBER: _ClassVar[int]
    H264_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    LOSSLESS_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    STRIPS_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    UNITS_PER_PIXEL_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    camera: _camera_pb2.Camera
    coded_height: int
    coded_width: int
    colour_scale: ColourScale
    command_id: int
    complete: bool
    down: _containers.RepeatedScalarFieldContainer[float]
    h264: bytes
    height: int
    link: Link
    lossless: bool
    repeats: _containers.RepeatedScalarFieldContainer[float]
    right: _containers.RepeatedScalarFieldContainer[float]
    sequence: int
    settings: StreamSettings
    step: int
    strips: _containers.RepeatedCompositeFieldContainer[Strip]
    timing: FrameTiming
    units_per_pixel: float
    width: int
    def __init__(self, sequence: _Optional[int] = ..., step: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ..., units_per_pixel: _Optional[float] = ..., strips: _Optional[_Iterable[_Union[Strip, _Mapping]]] = ..., complete: bool = ..., right: _Optional[_Iterable[float]] = ..., down: _Optional[_Iterable[float]] = ..., coded_width: _Optional[int] = ..., coded_height: _Optional[int] = ..., h264: _Optional[bytes] = ..., lossless: bool = ..., command_id: _Optional[int] = ..., settings: _Optional[_Union[StreamSettings, _Mapping]] = ..., timing: _Optional[_Union[FrameTiming, _Mapping]] = ..., link: _Optional[_Union[Link, _Mapping]] = ..., colour_scale: _Optional[_Union[ColourScale, _Mapping]] = ..., repeats: _Optional[_Iterable[float]] = ...) -> None: ...

class FrameTiming(_message.Message):
    __slots__ = ["draw_milliseconds", "encode_milliseconds", "network_milliseconds", "simulate_milliseconds", "wait_milliseconds"]
    DRAW_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    ENCODE_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    NETWORK_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    SIMULATE_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    WAIT_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    draw_milliseconds: float
    encode_milliseconds: float
    network_milliseconds: float
    simulate_milliseconds: float
    wait_milliseconds: float
    def __init__(self, simulate_milliseconds: _Optional[float] = ..., draw_milliseconds: _Optional[float] = ..., encode_milliseconds: _Optional[float] = ..., network_milliseconds: _Optional[float] = ..., wait_milliseconds: _Optional[float] = ...) -> None: ...

class Link(_message.Message):
    __slots__ = ["capacity_bits_per_second", "limit", "round_trip_milliseconds"]
    class Limit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CAPACITY_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    LIMIT_CLIENT: Link.Limit
    LIMIT_ENCODER: Link.Limit
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_NETWORK: Link.Limit
    LIMIT_UNSPECIFIED: Link.Limit
    ROUND_TRIP_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    capacity_bits_per_second: float
    limit: Link.Limit
    round_trip_milliseconds: float
    def __init__(self, round_trip_milliseconds: _Optional[float] = ..., capacity_bits_per_second: _Optional[float] = ..., limit: _Optional[_Union[Link.Limit, str]] = ...) -> None: ...

class StreamSettings(_message.Message):
    __slots__ = ["codec", "frame_rate", "quality", "scale", "window"]
    CODEC_FIELD_NUMBER: _ClassVar[int]
    FRAME_RATE_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    codec: Codec
    frame_rate: float
    quality: int
    scale: float
    window: int
    def __init__(self, codec: _Optional[_Union[Codec, str]] = ..., quality: _Optional[int] = ..., scale: _Optional[float] = ..., frame_rate: _Optional[float] = ..., window: _Optional[int] = ...) -> None: ...

class Strip(_message.Message):
    __slots__ = ["margin", "rows", "top", "webp"]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    WEBP_FIELD_NUMBER: _ClassVar[int]
    margin: int
    rows: int
    top: int
    webp: bytes
    def __init__(self, top: _Optional[int] = ..., rows: _Optional[int] = ..., margin: _Optional[int] = ..., webp: _Optional[bytes] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ["camera", "codecs", "frame_rate", "height", "pins", "quality", "width"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    CODECS_FIELD_NUMBER: _ClassVar[int]
    FRAME_RATE_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    camera: _camera_pb2.Camera
    codecs: _containers.RepeatedScalarFieldContainer[Codec]
    frame_rate: float
    height: int
    pins: StreamSettings
    quality: int
    width: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ..., frame_rate: _Optional[float] = ..., quality: _Optional[int] = ..., codecs: _Optional[_Iterable[_Union[Codec, str]]] = ..., pins: _Optional[_Union[StreamSettings, _Mapping]] = ...) -> None: ...

class Codec(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ImageFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
