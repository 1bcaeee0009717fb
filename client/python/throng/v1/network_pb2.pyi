from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Network(_message.Message):
    __slots__ = ["links", "measures", "nodes", "step", "tree", "warnings", "world_size"]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    MEASURES_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    WORLD_SIZE_FIELD_NUMBER: _ClassVar[int]
    links: _containers.RepeatedCompositeFieldContainer[NetworkLink]
    measures: NetworkMeasures
    nodes: _containers.RepeatedCompositeFieldContainer[NetworkNode]
    step: int
    tree: _containers.RepeatedCompositeFieldContainer[NetworkLink]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    world_size: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, step: _Optional[int] = ..., world_size: _Optional[_Iterable[float]] = ..., measures: _Optional[_Union[NetworkMeasures, _Mapping]] = ..., nodes: _Optional[_Iterable[_Union[NetworkNode, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[NetworkLink, _Mapping]]] = ..., tree: _Optional[_Iterable[_Union[NetworkLink, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class NetworkLink(_message.Message):
    __slots__ = ["bridge", "course", "length", "length_km", "source", "target"]
    BRIDGE_FIELD_NUMBER: _ClassVar[int]
    COURSE_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    LENGTH_KM_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    bridge: bool
    course: _containers.RepeatedScalarFieldContainer[float]
    length: float
    length_km: float
    source: int
    target: int
    def __init__(self, source: _Optional[int] = ..., target: _Optional[int] = ..., length: _Optional[float] = ..., bridge: bool = ..., course: _Optional[_Iterable[float]] = ..., length_km: _Optional[float] = ...) -> None: ...

class NetworkMeasures(_message.Message):
    __slots__ = ["food", "food_joined", "joined", "length", "length_km", "length_ratio", "loops", "path_ratio", "stray_length", "stray_length_km", "threshold", "tolerance", "tree_length", "tree_length_km"]
    FOOD_FIELD_NUMBER: _ClassVar[int]
    FOOD_JOINED_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    LENGTH_KM_FIELD_NUMBER: _ClassVar[int]
    LENGTH_RATIO_FIELD_NUMBER: _ClassVar[int]
    LOOPS_FIELD_NUMBER: _ClassVar[int]
    PATH_RATIO_FIELD_NUMBER: _ClassVar[int]
    STRAY_LENGTH_FIELD_NUMBER: _ClassVar[int]
    STRAY_LENGTH_KM_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    TREE_LENGTH_FIELD_NUMBER: _ClassVar[int]
    TREE_LENGTH_KM_FIELD_NUMBER: _ClassVar[int]
    food: int
    food_joined: int
    joined: bool
    length: float
    length_km: float
    length_ratio: float
    loops: int
    path_ratio: float
    stray_length: float
    stray_length_km: float
    threshold: float
    tolerance: float
    tree_length: float
    tree_length_km: float
    def __init__(self, joined: bool = ..., food: _Optional[int] = ..., food_joined: _Optional[int] = ..., length: _Optional[float] = ..., tree_length: _Optional[float] = ..., length_ratio: _Optional[float] = ..., path_ratio: _Optional[float] = ..., tolerance: _Optional[float] = ..., loops: _Optional[int] = ..., stray_length: _Optional[float] = ..., threshold: _Optional[float] = ..., length_km: _Optional[float] = ..., tree_length_km: _Optional[float] = ..., stray_length_km: _Optional[float] = ...) -> None: ...

class NetworkNode(_message.Message):
    __slots__ = ["kind", "latitude", "longitude", "name", "x", "y"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_FOOD: NetworkNode.Kind
    KIND_FOOD_APART: NetworkNode.Kind
    KIND_FOOD_BURIED: NetworkNode.Kind
    KIND_FOOD_UNREACHABLE: NetworkNode.Kind
    KIND_JUNCTION: NetworkNode.Kind
    KIND_UNSPECIFIED: NetworkNode.Kind
    LATITUDE_FIELD_NUMBER: _ClassVar[int]
    LONGITUDE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    kind: NetworkNode.Kind
    latitude: float
    longitude: float
    name: str
    x: float
    y: float
    def __init__(self, kind: _Optional[_Union[NetworkNode.Kind, str]] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., name: _Optional[str] = ..., latitude: _Optional[float] = ..., longitude: _Optional[float] = ...) -> None: ...
