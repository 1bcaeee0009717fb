from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DATA_TYPE_BOOL: DataType
DATA_TYPE_FLOAT: DataType
DATA_TYPE_INT: DataType
DATA_TYPE_UINT: DataType
DATA_TYPE_UNSPECIFIED: DataType
DATA_TYPE_VEC2: DataType
DATA_TYPE_VEC3: DataType
DATA_TYPE_VEC4: DataType
DESCRIPTOR: _descriptor.FileDescriptor
PER_PAIR: Per
PER_SPECIES: Per
PER_UNSPECIFIED: Per
ROLE_DISPLAY: Role
ROLE_SCRATCH: Role
ROLE_UNSPECIFIED: Role

class AgentKind(_message.Message):
    __slots__ = ["capacity", "count", "fields", "help", "lattice", "name", "singular"]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    LATTICE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SINGULAR_FIELD_NUMBER: _ClassVar[int]
    capacity: str
    count: int
    fields: _containers.RepeatedCompositeFieldContainer[Field]
    help: str
    lattice: bool
    name: str
    singular: str
    def __init__(self, name: _Optional[str] = ..., singular: _Optional[str] = ..., fields: _Optional[_Iterable[_Union[Field, _Mapping]]] = ..., capacity: _Optional[str] = ..., lattice: bool = ..., count: _Optional[int] = ..., help: _Optional[str] = ...) -> None: ...

class Benchmark(_message.Message):
    __slots__ = ["expect", "name", "needs_gpu", "params", "preset", "steps"]
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    EXPECT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEEDS_GPU_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    expect: _containers.RepeatedCompositeFieldContainer[Expectation]
    name: str
    needs_gpu: bool
    params: _containers.MessageMap[str, _struct_pb2.Value]
    preset: str
    steps: int
    def __init__(self, name: _Optional[str] = ..., preset: _Optional[str] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., steps: _Optional[int] = ..., expect: _Optional[_Iterable[_Union[Expectation, _Mapping]]] = ..., needs_gpu: bool = ...) -> None: ...

class Expectation(_message.Message):
    __slots__ = ["about", "stat", "step", "within"]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    STAT_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WITHIN_FIELD_NUMBER: _ClassVar[int]
    about: float
    stat: str
    step: int
    within: float
    def __init__(self, stat: _Optional[str] = ..., step: _Optional[int] = ..., about: _Optional[float] = ..., within: _Optional[float] = ...) -> None: ...

class Field(_message.Message):
    __slots__ = ["columns", "help", "length", "name", "role", "type"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    help: str
    length: int
    name: str
    role: Role
    type: DataType
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[DataType, str]] = ..., columns: _Optional[_Iterable[str]] = ..., role: _Optional[_Union[Role, str]] = ..., help: _Optional[str] = ..., length: _Optional[int] = ...) -> None: ...

class Grid(_message.Message):
    __slots__ = ["help", "name", "per", "role", "size", "type", "when"]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PER_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    help: str
    name: str
    per: Per
    role: Role
    size: _containers.RepeatedScalarFieldContainer[str]
    type: DataType
    when: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[DataType, str]] = ..., size: _Optional[_Iterable[str]] = ..., per: _Optional[_Union[Per, str]] = ..., role: _Optional[_Union[Role, str]] = ..., help: _Optional[str] = ..., when: _Optional[str] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ["blocked_by", "help", "name", "radius", "type"]
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BLOCKED_BY_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TYPE_MAP: Input.Type
    TYPE_MASK: Input.Type
    TYPE_NUMBERS: Input.Type
    TYPE_PICTURE: Input.Type
    TYPE_UNSPECIFIED: Input.Type
    blocked_by: str
    help: str
    name: str
    radius: str
    type: Input.Type
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[Input.Type, str]] = ..., help: _Optional[str] = ..., radius: _Optional[str] = ..., blocked_by: _Optional[str] = ...) -> None: ...

class LinkSet(_message.Message):
    __slots__ = ["capacity", "directed", "fields", "generator", "help", "name", "rewiring", "singular", "source", "target"]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    DIRECTED_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    GENERATOR_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REWIRING_FIELD_NUMBER: _ClassVar[int]
    SINGULAR_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    capacity: str
    directed: bool
    fields: _containers.RepeatedCompositeFieldContainer[Field]
    generator: str
    help: str
    name: str
    rewiring: str
    singular: str
    source: str
    target: str
    def __init__(self, name: _Optional[str] = ..., singular: _Optional[str] = ..., source: _Optional[str] = ..., target: _Optional[str] = ..., directed: bool = ..., fields: _Optional[_Iterable[_Union[Field, _Mapping]]] = ..., capacity: _Optional[str] = ..., generator: _Optional[str] = ..., rewiring: _Optional[str] = ..., help: _Optional[str] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ["benchmarks", "capacity", "credit", "dimensions", "fields", "grids", "inputs", "kinds", "lattice", "links", "name", "network", "parameters", "presets", "rate", "software_preset", "species", "stats", "summary", "tables", "targets", "title", "tools", "viewer_preset"]
    BENCHMARKS_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    CREDIT_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    GRIDS_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    LATTICE_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    PRESETS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_PRESET_FIELD_NUMBER: _ClassVar[int]
    SPECIES_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    TOOLS_FIELD_NUMBER: _ClassVar[int]
    VIEWER_PRESET_FIELD_NUMBER: _ClassVar[int]
    benchmarks: _containers.RepeatedCompositeFieldContainer[Benchmark]
    capacity: str
    credit: str
    dimensions: int
    fields: _containers.RepeatedCompositeFieldContainer[Field]
    grids: _containers.RepeatedCompositeFieldContainer[Grid]
    inputs: _containers.RepeatedCompositeFieldContainer[Input]
    kinds: _containers.RepeatedCompositeFieldContainer[AgentKind]
    lattice: bool
    links: _containers.RepeatedCompositeFieldContainer[LinkSet]
    name: str
    network: NetworkSource
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    presets: _containers.RepeatedCompositeFieldContainer[Preset]
    rate: float
    software_preset: str
    species: _containers.RepeatedScalarFieldContainer[str]
    stats: _containers.RepeatedCompositeFieldContainer[Stat]
    summary: str
    tables: _containers.RepeatedCompositeFieldContainer[Table]
    targets: _containers.RepeatedCompositeFieldContainer[Target]
    title: str
    tools: _containers.RepeatedCompositeFieldContainer[Tool]
    viewer_preset: str
    def __init__(self, name: _Optional[str] = ..., title: _Optional[str] = ..., summary: _Optional[str] = ..., credit: _Optional[str] = ..., species: _Optional[_Iterable[str]] = ..., dimensions: _Optional[int] = ..., rate: _Optional[float] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., fields: _Optional[_Iterable[_Union[Field, _Mapping]]] = ..., grids: _Optional[_Iterable[_Union[Grid, _Mapping]]] = ..., stats: _Optional[_Iterable[_Union[Stat, _Mapping]]] = ..., tools: _Optional[_Iterable[_Union[Tool, _Mapping]]] = ..., presets: _Optional[_Iterable[_Union[Preset, _Mapping]]] = ..., software_preset: _Optional[str] = ..., viewer_preset: _Optional[str] = ..., benchmarks: _Optional[_Iterable[_Union[Benchmark, _Mapping]]] = ..., targets: _Optional[_Iterable[_Union[Target, _Mapping]]] = ..., capacity: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[Input, _Mapping]]] = ..., network: _Optional[_Union[NetworkSource, _Mapping]] = ..., kinds: _Optional[_Iterable[_Union[AgentKind, _Mapping]]] = ..., lattice: bool = ..., links: _Optional[_Iterable[_Union[LinkSet, _Mapping]]] = ..., tables: _Optional[_Iterable[_Union[Table, _Mapping]]] = ...) -> None: ...

class NetworkSource(_message.Message):
    __slots__ = ["field", "food", "threshold"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    FOOD_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    field: str
    food: str
    threshold: str
    def __init__(self, field: _Optional[str] = ..., threshold: _Optional[str] = ..., food: _Optional[str] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["choices", "follows", "group", "help", "initial", "kind", "logarithmic", "max", "min", "mutate", "name", "needs_reset", "per", "scales", "slider", "type", "unit", "when"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class ScalesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    FOLLOWS_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    INITIAL_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_LOOK: Parameter.Kind
    KIND_SIMULATION: Parameter.Kind
    KIND_TOOL: Parameter.Kind
    KIND_UNSPECIFIED: Parameter.Kind
    LOGARITHMIC_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MUTATE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEEDS_RESET_FIELD_NUMBER: _ClassVar[int]
    PER_FIELD_NUMBER: _ClassVar[int]
    SCALES_FIELD_NUMBER: _ClassVar[int]
    SLIDER_FIELD_NUMBER: _ClassVar[int]
    TYPE_BOOL: Parameter.Type
    TYPE_CHOICE: Parameter.Type
    TYPE_COLOUR: Parameter.Type
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FLOAT: Parameter.Type
    TYPE_INT: Parameter.Type
    TYPE_UNSPECIFIED: Parameter.Type
    TYPE_VECTOR: Parameter.Type
    UNIT_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedScalarFieldContainer[str]
    follows: str
    group: str
    help: str
    initial: _struct_pb2.Value
    kind: Parameter.Kind
    logarithmic: bool
    max: _containers.RepeatedScalarFieldContainer[float]
    min: _containers.RepeatedScalarFieldContainer[float]
    mutate: _containers.RepeatedScalarFieldContainer[float]
    name: str
    needs_reset: bool
    per: Per
    scales: _containers.ScalarMap[str, float]
    slider: _containers.RepeatedScalarFieldContainer[float]
    type: Parameter.Type
    unit: str
    when: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[Parameter.Type, str]] = ..., per: _Optional[_Union[Per, str]] = ..., kind: _Optional[_Union[Parameter.Kind, str]] = ..., initial: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., min: _Optional[_Iterable[float]] = ..., max: _Optional[_Iterable[float]] = ..., slider: _Optional[_Iterable[float]] = ..., logarithmic: bool = ..., choices: _Optional[_Iterable[str]] = ..., unit: _Optional[str] = ..., group: _Optional[str] = ..., help: _Optional[str] = ..., needs_reset: bool = ..., mutate: _Optional[_Iterable[float]] = ..., follows: _Optional[str] = ..., scales: _Optional[_Mapping[str, float]] = ..., when: _Optional[str] = ...) -> None: ...

class Preset(_message.Message):
    __slots__ = ["help", "light_version_of", "name", "params"]
    class ParamsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    HELP_FIELD_NUMBER: _ClassVar[int]
    LIGHT_VERSION_OF_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    help: str
    light_version_of: str
    name: str
    params: _containers.MessageMap[str, _struct_pb2.Value]
    def __init__(self, name: _Optional[str] = ..., help: _Optional[str] = ..., params: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., light_version_of: _Optional[str] = ...) -> None: ...

class Stat(_message.Message):
    __slots__ = ["bins", "column", "help", "name", "over", "per", "range", "reduce", "where"]
    class Reduce(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BINS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OVER_FIELD_NUMBER: _ClassVar[int]
    PER_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    REDUCE_FIELD_NUMBER: _ClassVar[int]
    REDUCE_HISTOGRAM: Stat.Reduce
    REDUCE_LENGTH_OF_MEAN: Stat.Reduce
    REDUCE_MAX: Stat.Reduce
    REDUCE_MEAN: Stat.Reduce
    REDUCE_MIN: Stat.Reduce
    REDUCE_SUM: Stat.Reduce
    REDUCE_UNSPECIFIED: Stat.Reduce
    REDUCE_VARIANCE: Stat.Reduce
    WHERE_FIELD_NUMBER: _ClassVar[int]
    bins: int
    column: str
    help: str
    name: str
    over: str
    per: Per
    range: _containers.RepeatedScalarFieldContainer[float]
    reduce: Stat.Reduce
    where: str
    def __init__(self, name: _Optional[str] = ..., over: _Optional[str] = ..., reduce: _Optional[_Union[Stat.Reduce, str]] = ..., per: _Optional[_Union[Per, str]] = ..., help: _Optional[str] = ..., where: _Optional[str] = ..., column: _Optional[str] = ..., bins: _Optional[int] = ..., range: _Optional[_Iterable[float]] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ["help", "max_size", "name", "role", "size", "type", "when"]
    HELP_FIELD_NUMBER: _ClassVar[int]
    MAX_SIZE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    help: str
    max_size: int
    name: str
    role: Role
    size: str
    type: DataType
    when: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[DataType, str]] = ..., size: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ..., max_size: _Optional[int] = ..., when: _Optional[str] = ..., help: _Optional[str] = ...) -> None: ...

class Target(_message.Message):
    __slots__ = ["count", "help", "name"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    count: str
    help: str
    name: str
    def __init__(self, name: _Optional[str] = ..., count: _Optional[str] = ..., help: _Optional[str] = ...) -> None: ...

class Tool(_message.Message):
    __slots__ = ["button", "enables", "help", "name"]
    class Button(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    BUTTON_LEFT: Tool.Button
    BUTTON_RIGHT: Tool.Button
    BUTTON_UNSPECIFIED: Tool.Button
    ENABLES_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    button: Tool.Button
    enables: str
    help: str
    name: str
    def __init__(self, name: _Optional[str] = ..., button: _Optional[_Union[Tool.Button, str]] = ..., help: _Optional[str] = ..., enables: _Optional[str] = ...) -> None: ...

class Per(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class DataType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
