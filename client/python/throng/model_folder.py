"""Gathers the files of a user's model."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from throng.errors import InvalidInputError
from throng.files import label, open_regular
from throng.paths import api_path
from throng.v1 import scene_pb2

# A folder travels in one message, which may hold 4 MiB.
_MOST_MODEL_BYTES = 3 << 20


def read_model(path: Path) -> scene_pb2.ModelSource:
    """Takes a folder, or its model.toml. The files stay bytes, which the server decodes."""
    folder = path.parent if path.name == "model.toml" else path
    if not (folder / "model.toml").is_file():
        raise InvalidInputError(f"{folder} is not a model's folder, as it holds no model.toml")
    folder = folder.resolve()
    source = scene_pb2.ModelSource(name=label(folder.name), folder=api_path(folder))
    room = _MOST_MODEL_BYTES
    for file in [folder / "model.toml", *_shaders(folder)]:
        name = label(file.relative_to(folder).as_posix())
        if name in source.raw_files:
            raise InvalidInputError(
                f"two files in {label(folder)} have names that are not UTF-8 and read as {name}; "
                "rename one"
            )
        with open_regular(file) as opened:
            source.raw_files[name] = data = opened.read(room + 1)
        room -= len(name) + len(data)
        if room < 0:
            raise InvalidInputError(
                f"the model in {folder} is longer than the limit of {_MOST_MODEL_BYTES} bytes"
            )
    return source


def _shaders(folder: Path) -> Iterator[Path]:
    """Editors keep their locks and backups in hidden files and folders, so those are left out."""
    for parent, folders, files in os.walk(folder, onerror=_raise):
        folders[:] = (name for name in folders if not name.startswith("."))
        for name in files:
            if name.endswith(".glsl") and not name.startswith("."):
                yield Path(parent, name)


def _raise(error: OSError) -> NoReturn:
    raise error
