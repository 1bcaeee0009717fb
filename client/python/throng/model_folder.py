"""Gathers the files of a user's model."""

import os
from pathlib import Path

from throng.errors import InvalidInputError
from throng.files import decode_text, label, open_regular
from throng.paths import api_path
from throng.v1 import scene_pb2

# A folder travels in one message, which may hold 4 MiB.
_MOST_MODEL_BYTES = 3 << 20


def read_model(folder: Path) -> scene_pb2.ModelSource:
    if not (folder / "model.toml").is_file():
        raise InvalidInputError(
            f"{folder} is not a model's folder, as it holds no model.toml, "
            "nor a .toml, .png or .throng file"
        )
    folder = folder.resolve()
    source = scene_pb2.ModelSource(name=label(folder.name), folder=api_path(folder))
    room = _MOST_MODEL_BYTES
    # Editors keep their lock files and backups under hidden names.
    for path in [folder / "model.toml", *sorted(folder.rglob("[!.]*.glsl"))]:
        with open_regular(path) as file:
            data = file.read(room + 1)
        room -= len(data)
        if room < 0:
            raise InvalidInputError(f"the model in {folder} is over {_MOST_MODEL_BYTES >> 20} MiB")
        # Decoded like the text that includes it.
        name = decode_text(os.fsencode(path.relative_to(folder).as_posix()))
        source.files[name] = decode_text(data)
    return source
