from google.protobuf import struct_pb2 as _struct_pb2
from throng.v1 import camera_pb2 as _camera_pb2
from throng.v1 import ensemble_pb2 as _ensemble_pb2
from throng.v1 import model_pb2 as _model_pb2
from throng.v1 import network_pb2 as _network_pb2
from throng.v1 import scene_pb2 as _scene_pb2
from throng.v1 import simulation_pb2 as _simulation_pb2
from throng.v1 import view_pb2 as _view_pb2
from throng.v1 import watch_pb2 as _watch_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CheckModelRequest(_message.Message):
    __slots__ = ["describe_only", "source"]
    DESCRIBE_ONLY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    describe_only: bool
    source: _scene_pb2.ModelSource
    def __init__(self, source: _Optional[_Union[_scene_pb2.ModelSource, _Mapping]] = ..., describe_only: bool = ...) -> None: ...

class CheckModelResponse(_message.Message):
    __slots__ = ["model"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    model: _model_pb2.Model
    def __init__(self, model: _Optional[_Union[_model_pb2.Model, _Mapping]] = ...) -> None: ...

class CreateSimulationRequest(_message.Message):
    __slots__ = ["agents_follow", "checked", "keep_after_lease", "lease_seconds", "name", "overrides", "scene"]
    class OverridesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    AGENTS_FOLLOW_FIELD_NUMBER: _ClassVar[int]
    CHECKED_FIELD_NUMBER: _ClassVar[int]
    KEEP_AFTER_LEASE_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OVERRIDES_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    agents_follow: bool
    checked: bool
    keep_after_lease: bool
    lease_seconds: float
    name: str
    overrides: _containers.MessageMap[str, _struct_pb2.Value]
    scene: _scene_pb2.Scene
    def __init__(self, name: _Optional[str] = ..., scene: _Optional[_Union[_scene_pb2.Scene, _Mapping]] = ..., lease_seconds: _Optional[float] = ..., keep_after_lease: bool = ..., overrides: _Optional[_Mapping[str, _struct_pb2.Value]] = ..., agents_follow: bool = ..., checked: bool = ...) -> None: ...

class CreateSimulationResponse(_message.Message):
    __slots__ = ["simulation", "warnings"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class DeleteSimulationRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class DeleteSimulationResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetAgentRequest(_message.Message):
    __slots__ = ["id", "kind", "name", "view", "x", "y"]
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    id: int
    kind: str
    name: str
    view: _view_pb2.View
    x: float
    y: float
    def __init__(self, name: _Optional[str] = ..., id: _Optional[int] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., kind: _Optional[str] = ...) -> None: ...

class GetAgentResponse(_message.Message):
    __slots__ = ["id", "kind", "step", "values", "x", "y"]
    class ValuesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    id: int
    kind: str
    step: int
    values: _containers.ScalarMap[str, float]
    x: float
    y: float
    def __init__(self, step: _Optional[int] = ..., id: _Optional[int] = ..., values: _Optional[_Mapping[str, float]] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., kind: _Optional[str] = ...) -> None: ...

class GetModelRequest(_message.Message):
    __slots__ = ["name", "simulation"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    name: str
    simulation: str
    def __init__(self, name: _Optional[str] = ..., simulation: _Optional[str] = ...) -> None: ...

class GetModelResponse(_message.Message):
    __slots__ = ["model"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    model: _model_pb2.Model
    def __init__(self, model: _Optional[_Union[_model_pb2.Model, _Mapping]] = ...) -> None: ...

class GetModelSourceRequest(_message.Message):
    __slots__ = ["name", "simulation"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    name: str
    simulation: str
    def __init__(self, name: _Optional[str] = ..., simulation: _Optional[str] = ...) -> None: ...

class GetModelSourceResponse(_message.Message):
    __slots__ = ["source"]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    source: _scene_pb2.ModelSource
    def __init__(self, source: _Optional[_Union[_scene_pb2.ModelSource, _Mapping]] = ...) -> None: ...

class GetServerInfoRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetServerInfoResponse(_message.Message):
    __slots__ = ["accepts_models", "info", "watch_only"]
    ACCEPTS_MODELS_FIELD_NUMBER: _ClassVar[int]
    INFO_FIELD_NUMBER: _ClassVar[int]
    WATCH_ONLY_FIELD_NUMBER: _ClassVar[int]
    accepts_models: bool
    info: _simulation_pb2.ServerInfo
    watch_only: bool
    def __init__(self, info: _Optional[_Union[_simulation_pb2.ServerInfo, _Mapping]] = ..., watch_only: bool = ..., accepts_models: bool = ...) -> None: ...

class GetSimulationRequest(_message.Message):
    __slots__ = ["include_hash", "include_stats", "name"]
    INCLUDE_HASH_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_STATS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    include_hash: bool
    include_stats: bool
    name: str
    def __init__(self, name: _Optional[str] = ..., include_stats: bool = ..., include_hash: bool = ...) -> None: ...

class GetSimulationResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class ListModelsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListModelsResponse(_message.Message):
    __slots__ = ["models"]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[_model_pb2.Model]
    def __init__(self, models: _Optional[_Iterable[_Union[_model_pb2.Model, _Mapping]]] = ...) -> None: ...

class ListSimulationsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListSimulationsResponse(_message.Message):
    __slots__ = ["simulations"]
    SIMULATIONS_FIELD_NUMBER: _ClassVar[int]
    simulations: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.Simulation]
    def __init__(self, simulations: _Optional[_Iterable[_Union[_simulation_pb2.Simulation, _Mapping]]] = ...) -> None: ...

class LoadSimulationRequest(_message.Message):
    __slots__ = ["data", "file_name", "folder", "keep_after_lease", "lease_seconds", "name"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    KEEP_AFTER_LEASE_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file_name: str
    folder: str
    keep_after_lease: bool
    lease_seconds: float
    name: str
    def __init__(self, name: _Optional[str] = ..., lease_seconds: _Optional[float] = ..., file_name: _Optional[str] = ..., data: _Optional[bytes] = ..., keep_after_lease: bool = ..., folder: _Optional[str] = ...) -> None: ...

class LoadSimulationResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class MeasureBandwidthRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class MeasureBandwidthResponse(_message.Message):
    __slots__ = ["bytes_per_second"]
    BYTES_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    bytes_per_second: float
    def __init__(self, bytes_per_second: _Optional[float] = ...) -> None: ...

class MeasureNetworkRequest(_message.Message):
    __slots__ = ["graphml", "name", "svg", "threshold"]
    GRAPHML_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SVG_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    graphml: bool
    name: str
    svg: bool
    threshold: float
    def __init__(self, name: _Optional[str] = ..., threshold: _Optional[float] = ..., graphml: bool = ..., svg: bool = ...) -> None: ...

class MeasureNetworkResponse(_message.Message):
    __slots__ = ["graphml", "network", "svg"]
    GRAPHML_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    SVG_FIELD_NUMBER: _ClassVar[int]
    graphml: bytes
    network: _network_pb2.Network
    svg: bytes
    def __init__(self, network: _Optional[_Union[_network_pb2.Network, _Mapping]] = ..., graphml: _Optional[bytes] = ..., svg: _Optional[bytes] = ...) -> None: ...

class MutateRequest(_message.Message):
    __slots__ = ["name", "seed"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    name: str
    seed: int
    def __init__(self, name: _Optional[str] = ..., seed: _Optional[int] = ...) -> None: ...

class MutateResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class ParseSceneRequest(_message.Message):
    __slots__ = ["data", "file_name"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file_name: str
    def __init__(self, file_name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class ParseSceneResponse(_message.Message):
    __slots__ = ["scene"]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    scene: _scene_pb2.Scene
    def __init__(self, scene: _Optional[_Union[_scene_pb2.Scene, _Mapping]] = ...) -> None: ...

class PauseRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class PauseResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ["name", "rate"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    name: str
    rate: float
    def __init__(self, name: _Optional[str] = ..., rate: _Optional[float] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class ProfileRequest(_message.Message):
    __slots__ = ["name", "steps", "view"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    steps: int
    view: _view_pb2.View
    def __init__(self, name: _Optional[str] = ..., steps: _Optional[int] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class ProfileResponse(_message.Message):
    __slots__ = ["draw_passes", "encoders", "least_step_bytes", "record_microseconds", "simulation", "step_passes", "wall_milliseconds"]
    DRAW_PASSES_FIELD_NUMBER: _ClassVar[int]
    ENCODERS_FIELD_NUMBER: _ClassVar[int]
    LEAST_STEP_BYTES_FIELD_NUMBER: _ClassVar[int]
    RECORD_MICROSECONDS_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    STEP_PASSES_FIELD_NUMBER: _ClassVar[int]
    WALL_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    draw_passes: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.PassTime]
    encoders: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.PassTime]
    least_step_bytes: int
    record_microseconds: float
    simulation: _simulation_pb2.Simulation
    step_passes: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.PassTime]
    wall_milliseconds: float
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., wall_milliseconds: _Optional[float] = ..., step_passes: _Optional[_Iterable[_Union[_simulation_pb2.PassTime, _Mapping]]] = ..., draw_passes: _Optional[_Iterable[_Union[_simulation_pb2.PassTime, _Mapping]]] = ..., encoders: _Optional[_Iterable[_Union[_simulation_pb2.PassTime, _Mapping]]] = ..., least_step_bytes: _Optional[int] = ..., record_microseconds: _Optional[float] = ...) -> None: ...

class ReadAgentsRequest(_message.Message):
    __slots__ = ["kind", "name"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    kind: str
    name: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ...) -> None: ...

class ReadAgentsResponse(_message.Message):
    __slots__ = ["columns", "step", "total"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.Column]
    step: int
    total: int
    def __init__(self, step: _Optional[int] = ..., total: _Optional[int] = ..., columns: _Optional[_Iterable[_Union[_simulation_pb2.Column, _Mapping]]] = ...) -> None: ...

class ReadGridRequest(_message.Message):
    __slots__ = ["grid", "name"]
    GRID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    grid: str
    name: str
    def __init__(self, name: _Optional[str] = ..., grid: _Optional[str] = ...) -> None: ...

class ReadGridResponse(_message.Message):
    __slots__ = ["channels", "data", "depth", "height", "step", "width"]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    channels: int
    data: bytes
    depth: int
    height: int
    step: int
    width: int
    def __init__(self, step: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., channels: _Optional[int] = ..., data: _Optional[bytes] = ..., depth: _Optional[int] = ...) -> None: ...

class ReadLinksRequest(_message.Message):
    __slots__ = ["links", "name"]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    links: str
    name: str
    def __init__(self, name: _Optional[str] = ..., links: _Optional[str] = ...) -> None: ...

class ReadLinksResponse(_message.Message):
    __slots__ = ["columns", "step", "total"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.Column]
    step: int
    total: int
    def __init__(self, step: _Optional[int] = ..., total: _Optional[int] = ..., columns: _Optional[_Iterable[_Union[_simulation_pb2.Column, _Mapping]]] = ...) -> None: ...

class ReadTableRequest(_message.Message):
    __slots__ = ["name", "table"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    table: str
    def __init__(self, name: _Optional[str] = ..., table: _Optional[str] = ...) -> None: ...

class ReadTableResponse(_message.Message):
    __slots__ = ["data", "step", "total", "type"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    step: int
    total: int
    type: _model_pb2.DataType
    def __init__(self, step: _Optional[int] = ..., type: _Optional[_Union[_model_pb2.DataType, str]] = ..., total: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class ReloadModelRequest(_message.Message):
    __slots__ = ["checked", "name", "reset", "source"]
    CHECKED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    checked: bool
    name: str
    reset: bool
    source: _scene_pb2.ModelSource
    def __init__(self, name: _Optional[str] = ..., source: _Optional[_Union[_scene_pb2.ModelSource, _Mapping]] = ..., checked: bool = ..., reset: bool = ...) -> None: ...

class ReloadModelResponse(_message.Message):
    __slots__ = ["model", "restart_reason", "simulation", "warnings"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RESTART_REASON_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    model: _model_pb2.Model
    restart_reason: str
    simulation: _simulation_pb2.Simulation
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., model: _Optional[_Union[_model_pb2.Model, _Mapping]] = ..., restart_reason: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class RenderImageRequest(_message.Message):
    __slots__ = ["check_only", "dpi", "folder", "format", "name", "shutter", "tile_samples", "transparent", "view"]
    CHECK_ONLY_FIELD_NUMBER: _ClassVar[int]
    DPI_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHUTTER_FIELD_NUMBER: _ClassVar[int]
    TILE_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TRANSPARENT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    check_only: bool
    dpi: float
    folder: str
    format: _view_pb2.ImageFormat
    name: str
    shutter: int
    tile_samples: int
    transparent: bool
    view: _view_pb2.View
    def __init__(self, name: _Optional[str] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., format: _Optional[_Union[_view_pb2.ImageFormat, str]] = ..., folder: _Optional[str] = ..., check_only: bool = ..., shutter: _Optional[int] = ..., transparent: bool = ..., dpi: _Optional[float] = ..., tile_samples: _Optional[int] = ...) -> None: ...

class RenderImageResponse(_message.Message):
    __slots__ = ["data", "height", "step", "width"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    height: int
    step: int
    width: int
    def __init__(self, step: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class RenewLeaseRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RenewLeaseResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ResetRequest(_message.Message):
    __slots__ = ["name", "seed"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    name: str
    seed: int
    def __init__(self, name: _Optional[str] = ..., seed: _Optional[int] = ...) -> None: ...

class ResetResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class RunEnsembleRequest(_message.Message):
    __slots__ = ["ensemble", "files", "forget", "name", "responses_received", "runs"]
    ENSEMBLE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESPONSES_RECEIVED_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    ensemble: _ensemble_pb2.Ensemble
    files: _containers.RepeatedCompositeFieldContainer[_ensemble_pb2.EnsembleFile]
    forget: bool
    name: str
    responses_received: int
    runs: _containers.RepeatedCompositeFieldContainer[_ensemble_pb2.EnsembleRun]
    def __init__(self, ensemble: _Optional[_Union[_ensemble_pb2.Ensemble, _Mapping]] = ..., runs: _Optional[_Iterable[_Union[_ensemble_pb2.EnsembleRun, _Mapping]]] = ..., files: _Optional[_Iterable[_Union[_ensemble_pb2.EnsembleFile, _Mapping]]] = ..., name: _Optional[str] = ..., responses_received: _Optional[int] = ..., forget: bool = ...) -> None: ...

class RunEnsembleResponse(_message.Message):
    __slots__ = ["header", "progress", "reports"]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    header: _ensemble_pb2.EnsembleHeader
    progress: _ensemble_pb2.EnsembleProgress
    reports: _containers.RepeatedCompositeFieldContainer[_ensemble_pb2.RunReport]
    def __init__(self, header: _Optional[_Union[_ensemble_pb2.EnsembleHeader, _Mapping]] = ..., reports: _Optional[_Iterable[_Union[_ensemble_pb2.RunReport, _Mapping]]] = ..., progress: _Optional[_Union[_ensemble_pb2.EnsembleProgress, _Mapping]] = ...) -> None: ...

class SaveSceneRequest(_message.Message):
    __slots__ = ["camera", "folder", "history", "name"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    camera: _camera_pb2.Camera
    folder: str
    history: bool
    name: str
    def __init__(self, name: _Optional[str] = ..., history: bool = ..., camera: _Optional[_Union[_camera_pb2.Camera, _Mapping]] = ..., folder: _Optional[str] = ...) -> None: ...

class SaveSceneResponse(_message.Message):
    __slots__ = ["data"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class SaveSimulationRequest(_message.Message):
    __slots__ = ["folder", "name", "recording"]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    folder: str
    name: str
    recording: bool
    def __init__(self, name: _Optional[str] = ..., recording: bool = ..., folder: _Optional[str] = ...) -> None: ...

class SaveSimulationResponse(_message.Message):
    __slots__ = ["data", "step"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    step: int
    def __init__(self, step: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class SetParametersRequest(_message.Message):
    __slots__ = ["change", "name"]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    change: _scene_pb2.ParameterChange
    name: str
    def __init__(self, name: _Optional[str] = ..., change: _Optional[_Union[_scene_pb2.ParameterChange, _Mapping]] = ...) -> None: ...

class SetParametersResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class StepRequest(_message.Message):
    __slots__ = ["include_hash", "include_stats", "name", "steps", "until"]
    INCLUDE_HASH_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_STATS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    include_hash: bool
    include_stats: bool
    name: str
    steps: int
    until: str
    def __init__(self, name: _Optional[str] = ..., steps: _Optional[int] = ..., include_stats: bool = ..., include_hash: bool = ..., until: _Optional[str] = ...) -> None: ...

class StepResponse(_message.Message):
    __slots__ = ["simulation", "until_met"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    UNTIL_MET_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    until_met: bool
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., until_met: bool = ...) -> None: ...

class StreamStatsRequest(_message.Message):
    __slots__ = ["every", "name", "recorder", "rows_received"]
    EVERY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RECORDER_FIELD_NUMBER: _ClassVar[int]
    ROWS_RECEIVED_FIELD_NUMBER: _ClassVar[int]
    every: int
    name: str
    recorder: str
    rows_received: int
    def __init__(self, name: _Optional[str] = ..., every: _Optional[int] = ..., recorder: _Optional[str] = ..., rows_received: _Optional[int] = ...) -> None: ...

class StreamStatsResponse(_message.Message):
    __slots__ = ["rows"]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.StatsRow]
    def __init__(self, rows: _Optional[_Iterable[_Union[_simulation_pb2.StatsRow, _Mapping]]] = ...) -> None: ...

class UseToolRequest(_message.Message):
    __slots__ = ["name", "pointer"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTER_FIELD_NUMBER: _ClassVar[int]
    name: str
    pointer: _scene_pb2.Pointer
    def __init__(self, name: _Optional[str] = ..., pointer: _Optional[_Union[_scene_pb2.Pointer, _Mapping]] = ...) -> None: ...

class UseToolResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class WriteAgentsRequest(_message.Message):
    __slots__ = ["columns", "kind", "name"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.Column]
    kind: str
    name: str
    def __init__(self, name: _Optional[str] = ..., columns: _Optional[_Iterable[_Union[_simulation_pb2.Column, _Mapping]]] = ..., kind: _Optional[str] = ...) -> None: ...

class WriteAgentsResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class WriteGridRequest(_message.Message):
    __slots__ = ["data", "grid", "name"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    GRID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    grid: str
    name: str
    def __init__(self, name: _Optional[str] = ..., grid: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class WriteGridResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...

class WriteInputRequest(_message.Message):
    __slots__ = ["data", "file_name", "input", "more_files", "name", "path", "reading"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    MORE_FILES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file_name: str
    input: str
    more_files: bool
    name: str
    path: str
    reading: _scene_pb2.Reading
    def __init__(self, name: _Optional[str] = ..., input: _Optional[str] = ..., file_name: _Optional[str] = ..., path: _Optional[str] = ..., data: _Optional[bytes] = ..., reading: _Optional[_Union[_scene_pb2.Reading, _Mapping]] = ..., more_files: bool = ...) -> None: ...

class WriteInputResponse(_message.Message):
    __slots__ = ["advice", "simulation", "warnings"]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    advice: _scene_pb2.ReadingAdvice
    simulation: _simulation_pb2.Simulation
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., advice: _Optional[_Union[_scene_pb2.ReadingAdvice, _Mapping]] = ...) -> None: ...

class WriteLinksRequest(_message.Message):
    __slots__ = ["columns", "links", "name"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_simulation_pb2.Column]
    links: str
    name: str
    def __init__(self, name: _Optional[str] = ..., links: _Optional[str] = ..., columns: _Optional[_Iterable[_Union[_simulation_pb2.Column, _Mapping]]] = ...) -> None: ...

class WriteLinksResponse(_message.Message):
    __slots__ = ["simulation", "warnings"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class WriteTableRequest(_message.Message):
    __slots__ = ["data", "name", "table"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    table: str
    def __init__(self, name: _Optional[str] = ..., table: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class WriteTableResponse(_message.Message):
    __slots__ = ["simulation"]
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: _simulation_pb2.Simulation
    def __init__(self, simulation: _Optional[_Union[_simulation_pb2.Simulation, _Mapping]] = ...) -> None: ...
