"""For each run of a plan: what the server is asked to do, and what the journal files it under."""

from collections.abc import Container, Mapping
from typing import Any

from google.protobuf import json_format

from throng.ensembles import Member
from throng.scenes import Setup
from throng.sweeps.basis import Basis
from throng.sweeps.design import Run, digest
from throng.sweeps.job import Job, identify_file
from throng.sweeps.journal import Key
from throng.sweeps.plan import input_of
from throng.uploads import InputFile
from throng.v1 import scene_pb2


class Catalogue:
    """The first replicate of each point that is `pictured` wants a picture."""

    def __init__(self, job: Job, files: Mapping[str, InputFile], pictured: Container[int]) -> None:
        """`files` has each varied input file, loaded, by its path as the plan spells it."""
        self._pictured = pictured
        self.files = files
        contents = {path: identify_file(file) for path, file in files.items()}
        self.basis = Basis(job.fingerprint(), job.aspects(), contents)
        view = job.ensemble.view
        self._view = None if view is None else json_format.MessageToDict(view)

    def member(self, run: Run) -> Member:
        return Member(run.seed, *_split(run.values, self.files), self._wants_picture(run))

    def key(self, run: Run) -> Key:
        key = self.basis.key(run)
        return Key(key, digest(key.hex(), self._view) if self._wants_picture(run) else None)

    def _wants_picture(self, run: Run) -> bool:
        return run.replicate == 0 and run.point in self._pictured


def setup_of(common: Setup, point: Mapping[str, Any], files: Mapping[str, InputFile]) -> Setup:
    """Returns what a point's runs start from, but for their seeds."""
    setup = Setup(scene_pb2.Scene(), dict(common.files), common.overrides)
    setup.replaced.update(common.replaced)
    setup.scene.CopyFrom(common.scene)
    params, inputs = _split(point, files)
    setup.override(params)
    for name, file in inputs.items():
        setup.files[name] = file
        setup.scene.inputs[name].string_value = file.api_path
    return setup


def _split(
    point: Mapping[str, Any], files: Mapping[str, InputFile]
) -> tuple[Mapping[str, Any], dict[str, InputFile]]:
    """Returns a point's parameters, and its files by input."""
    inputs = {name: files[path] for key, path in point.items() if (name := input_of(key))}
    params = {key: it for key, it in point.items() if not input_of(key)} if inputs else point
    return params, inputs
