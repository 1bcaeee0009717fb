"""Sends a user's file into a simulation."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from throng.errors import InvalidInputError, MisreadError
from throng.files import chunks, label, open_regular
from throng.paths import api_path
from throng.reading_options import as_keywords
from throng.transport import Transport
from throng.v1 import scene_pb2
from throng.v1 import service_pb2 as api


@dataclass(frozen=True)
class InputFile:
    """A file to send. With its `data` it can travel to a machine of any system.

    That is why it holds no Path: one from Windows cannot be unpickled on Linux.
    """

    title: str
    """What errors call it."""
    data: bytes | None = None
    path: str = ""
    """Where it is on the user's machine, if it is on a disk."""
    api_path: str = ""

    @classmethod
    def at(cls, path: Path) -> "InputFile":
        whole, here = path.absolute(), Path.cwd()
        title = label(whole.relative_to(here) if whole.is_relative_to(here) else whole)
        return cls(title, path=str(whole), api_path=api_path(whole))

    def open(self) -> BinaryIO:
        return open_regular(Path(self.path)) if self.data is None else io.BytesIO(self.data)

    def size(self) -> int:
        return Path(self.path).stat().st_size if self.data is None else len(self.data)

    def loaded(self) -> "InputFile":
        with self.open() as file:
            return replace(self, data=file.read())


@dataclass(frozen=True)
class Upload:
    """A file for one input, and how it is to be read."""

    input: str
    file: InputFile
    reading: scene_pb2.Reading | None = None
    more_files: bool = False
    in_scene: bool = False
    """Whether a scene file names it, so that advice is put as the scene would."""
    among_tables: bool = False
    """Whether `columns` has to say which input it is for."""

    def send(self, transport: Transport, simulation: str) -> api.WriteInputResponse:
        """Puts any advice into the error, or among the warnings."""
        try:
            response = self._send(transport, simulation)
        except MisreadError as error:
            advice = scene_pb2.ReadingAdvice.FromString(error.advice)
            remedy = f"{advice.cause}; read it with {self._keywords(advice)}"
            raise InvalidInputError(str(error) if self.in_scene else remedy) from None
        if response.HasField("advice"):
            advice = response.advice
            how = "fit = true under [reading]" if self.in_scene else self._keywords(advice)
            response.warnings.append(f"{advice.cause}; to fill the world, read it with {how}")
        return response

    def _keywords(self, advice: scene_pb2.ReadingAdvice) -> str:
        return as_keywords(advice.reading, f"{self.input}." if self.among_tables else "")

    def _send(self, transport: Transport, simulation: str) -> api.WriteInputResponse:
        with self.file.open() as opened:
            requests = (
                api.WriteInputRequest(
                    name=simulation,
                    input=self.input,
                    file_name=self.file.title,
                    path=self.file.api_path,
                    data=data,
                    reading=self.reading,
                    more_files=self.more_files,
                )
                for data in chunks(opened)
            )
            return transport.upload(requests, api.WriteInputResponse)
