"""Gathers what a simulation starts from. The server parses every file; this only finds them."""

import os
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from throng import columns, graphs, grids_and_tables, values
from throng.errors import InvalidInputError
from throng.files import PathLike, as_path, chunks, label
from throng.graphs import Edges
from throng.model_folder import read_model
from throng.model_parts import kind_names, kinds_of, number_inputs
from throng.paths import path_from_scene
from throng.transport import Transport
from throng.uploads import InputFile, Upload
from throng.v1 import model_pb2, scene_pb2
from throng.v1 import service_pb2 as api
from throng.values import Value

InputValue: TypeAlias = "PathLike | Value | Edges"

# What errors call an input that comes from no file.
_TABLE = "the table of {}"
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
_SCENE_ENDINGS = (".toml", ".png")


@dataclass
class Setup:
    """A scene, and the files to send once its simulation exists, by input."""

    scene: scene_pb2.Scene
    files: dict[str, InputFile] = field(default_factory=dict)
    overrides: dict[str, Value] = field(default_factory=dict)
    """The values that the user gave, which the server lets no keyframe replace unseen."""
    tables: dict[str, Any] = field(default_factory=dict)
    """In place of files: tables with named columns, and arrays of numbers."""
    replaced: dict[str, float | None] = field(default_factory=dict)
    """The number that the scene itself gave for each of the overrides, if any."""

    def scene_for(self, model: model_pb2.Model) -> scene_pb2.Scene:
        """Returns the scene to send with the overrides.

        A parameter that scales others does so from the scene's own value, which this has again.
        """
        scene = scene_pb2.Scene()
        scene.CopyFrom(self.scene)
        for name in {it.name for it in model.parameters if it.scales} & {*self.overrides}:
            if (own := self.replaced.get(name)) is not None:
                scene.params[name].number_value = own
            elif name in self.replaced:
                del scene.params[name]
        return scene

    def override(self, params: Mapping[str, Value]) -> None:
        for key in params:
            own = self.scene.params.get(key)
            is_number = own is not None and own.HasField("number_value")
            self.replaced.setdefault(
                key, self.scene.params[key].number_value if is_number else None
            )
        values.overlay(self.scene.params, params)
        for key in params:
            self.scene.origins.pop(f"params.{key}", None)
        self.overrides = values.overlaid(self.overrides, params)

    def set_file(self, name: str, path: PathLike) -> None:
        self.files[name] = InputFile.at(as_path(path))
        self.scene.inputs[name].string_value = self.files[name].api_path

    def set_input(self, model: model_pb2.Model, name: str, value: Any) -> None:
        """Takes the path of a file, a list of points, or what a file would hold."""
        self.files.pop(name, None)
        if isinstance(value, str | os.PathLike):
            self.set_file(name, value)
        elif takes_as_table(model, name, value):
            links = next((it for it in model.links if it.name == name), None)
            self.tables[name] = graphs.edge_table(links, value) if links else value
            self.scene.inputs[name].string_value = _TABLE.format(name)
        else:
            self.scene.inputs[name].CopyFrom(values.encode(name, value))

    def override_input(self, model: model_pb2.Model, name: str, value: Any) -> None:
        # The scene's way of reading was for its own file.
        if name in self.scene.inputs:
            self.scene.reading.pop(name, None)
        self.scene.origins.pop(f"inputs.{name}", None)
        self.set_input(model, name, value)

    def table_inputs(self) -> list[str]:
        """Returns all but the pictures, as far as their endings tell."""
        return [
            name
            for name, value in self.scene.inputs.items()
            if not value.string_value.lower().endswith(_PICTURE_ENDINGS)
        ]

    def uploads(self, model: model_pb2.Model) -> list[Upload]:
        """Returns its files and tables in the order in which they are sent."""
        readings = {name: self.scene.reading.get(name) for name in [*self.files, *self.tables]}
        files = self.files | {
            name: table_as_file(model, name, table, readings[name])
            for name, table in self.tables.items()
        }
        # Grids of numbers come first, for they may size the world. Agents come next, because
        # links refer to them, and tables may take their size from them.
        maps = [it.name for it in model.grids if it.name in number_inputs(model)]
        order = sorted(files, key=lambda it: (it not in maps, it not in kind_names(model), it))
        return [
            Upload(
                name,
                files[name],
                readings[name],
                more_files=name != order[-1],
                in_scene=f"inputs.{name}" in self.scene.origins,
                among_tables=len(self.table_inputs()) > 1,
            )
            for name in order
        ]


def takes_as_table(model: model_pb2.Model, name: str, value: object) -> bool:
    """Whether `table_as_file` is for this value of an input."""
    any_shape = (*number_inputs(model), *(it.name for it in model.links))
    return name in any_shape or columns.is_table(value)


def table_as_file(
    model: model_pb2.Model, name: str, table: Any, reading: scene_pb2.Reading | None
) -> InputFile:
    """A reset keeps a file, and drops what calls such as WriteAgents wrote."""
    title = _TABLE.format(name)
    if name in number_inputs(model):
        return InputFile(title, grids_and_tables.as_npy(model, name, table))
    known = {it.name: columns.agent_types(it) for it in kinds_of(model)}
    known |= {it.name: columns.link_types(it) for it in model.links}
    types = known.get(name)
    if types and not (reading and reading.ByteSize()) and columns.has_only(types, table):
        return InputFile(title, columns.as_csv(types, table))
    return InputFile(title, columns.any_as_csv(table))


def only_model(scene: scene_pb2.Scene) -> scene_pb2.Scene:
    """Returns a scene that has the same model, and nothing else."""
    source = scene.source if scene.HasField("source") else None
    return scene_pb2.Scene(model=scene.model, source=source)


def is_bare_name(text: str) -> bool:
    """Whether it is spelt as a model's name could be. Any other text is a path."""
    return not any(mark in text for mark in "./\\")


def locate(
    source: PathLike, models: Callable[[], Container[str]], folder: Path = Path()
) -> str | Path:
    """Returns the name of one of the server's models as a str, or else a Path, from `folder`."""
    path = folder / as_path(source)
    if not isinstance(source, str) or not is_bare_name(source):
        return path
    also_a_path = os.path.isfile(path) or os.path.exists(path / "model.toml")  # noqa: PTH110, PTH113
    # What happens to lie in the folder must not hide one of the server's models.
    return path if also_a_path and source not in models() else source


def is_checkpoint(source: str | Path) -> bool:
    """Takes what `locate` gave. Any file that is no scene is taken for a checkpoint."""
    if isinstance(source, str) or source.is_dir() or source.suffix.lower() in _SCENE_ENDINGS:
        return False
    return source.suffix.lower() == ".throng" or source.exists()


def parse_scene(transport: Transport, file: InputFile) -> scene_pb2.Scene:
    with file.open() as opened:
        name = file.title
        requests = (api.ParseSceneRequest(file_name=name, data=data) for data in chunks(opened))
        return transport.upload(requests, api.ParseSceneResponse).scene


def read_source(source: str | Path, parse: Callable[[InputFile], scene_pb2.Scene]) -> Setup:
    """Takes what `locate` gave: a model's name or folder, or a scene, which `parse` is to read."""
    if isinstance(source, str):
        return Setup(scene_pb2.Scene(model=label(source)))
    if source.is_dir() or source.name == "model.toml":
        return Setup(scene_pb2.Scene(source=read_model(source)))
    if source.suffix.lower() not in _SCENE_ENDINGS:
        raise InvalidInputError(f"cannot read {source}: No such file or directory")
    return _with_files(parse(InputFile.at(source)), source.absolute().parent)


def _with_files(scene: scene_pb2.Scene, folder: Path) -> Setup:
    if "/" in scene.model or "\\" in scene.model:
        scene.source.CopyFrom(read_model(path_from_scene(folder, scene.model)))
        scene.model = ""
    setup = Setup(scene)
    for name, value in list(scene.inputs.items()):
        if value.HasField("string_value"):
            path = path_from_scene(folder, value.string_value)
            # A link keeps its own name, in errors and in the scenes that are saved.
            setup.set_file(name, path.parent.resolve() / path.name)
    return setup
