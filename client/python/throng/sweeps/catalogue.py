"""For each run of a plan: what the server is asked to do, and what the journal files it under."""

from collections.abc import Container, Mapping

from google.protobuf import json_format

from throng.ensembles import Member
from throng.sweeps.design import Run, digest
from throng.sweeps.job import Job, identify_file
from throng.sweeps.journal import Key
from throng.sweeps.plan import input_of
from throng.uploads import InputFile


class Catalogue:
    """The first replicate of each point that is `pictured` wants a picture."""

    def __init__(self, job: Job, files: Mapping[str, InputFile], pictured: Container[int]) -> None:
        """`files` has each varied input file, loaded, by its path as the plan spells it."""
        self._pictured = pictured
        self.files = files
        self._contents = {path: identify_file(file) for path, file in files.items()}
        self._fingerprint = job.fingerprint()
        view = job.ensemble.view
        self._view = None if view is None else json_format.MessageToDict(view)

    def member(self, run: Run) -> Member:
        inputs = {name: self.files[path] for name, path in self._paths(run)}
        params = run.values
        if inputs:
            params = {key: value for key, value in params.items() if not input_of(key)}
        return Member(run.seed, params, inputs, self._wants_picture(run))

    def key(self, run: Run) -> Key:
        """Covers all that the run depends on, so a changed plan reuses just what it can."""
        contents = (self._contents[path] for _, path in self._paths(run))
        key = digest(self._fingerprint, run.seed, run.values, *contents)
        return Key(key, digest(key.hex(), self._view) if self._wants_picture(run) else None)

    def _paths(self, run: Run) -> list[tuple[str, str]]:
        """Returns pairs of an input and its file."""
        return sorted((name, it) for key, it in run.values.items() if (name := input_of(key)))

    def _wants_picture(self, run: Run) -> bool:
        return run.replicate == 0 and run.point in self._pictured
