"""Files that the server makes of a simulation, and the checkpoint of a run that is cut short."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.message import Message

from throng import partial
from throng.errors import ThrongError
from throng.files import PathLike, check_writable, path_ending_in, write_file
from throng.interruption import undisturbed, unwinding
from throng.link import Link
from throng.paths import api_path
from throng.v1 import service_pb2 as api
from throng.v1.camera_pb2 import Camera


def save_simulation(
    link: Link, name: str, path: PathLike, *, recording: bool = False, like: Path | None = None
) -> None:
    target = path_ending_in(path, ".throng")
    folder = api_path(target.parent)
    request = api.SaveSimulationRequest(name=name, recording=recording, folder=folder)
    _download(link, request, api.SaveSimulationResponse, target, like=like)


def save_scene(
    link: Link, name: str, path: PathLike, camera: Camera | None, *, history: bool
) -> None:
    target = path_ending_in(path, ".toml")
    folder = api_path(target.parent)
    request = api.SaveSceneRequest(name=name, history=history, camera=camera, folder=folder)
    _download(link, request, api.SaveSceneResponse, target)


def save_picture(link: Link, request: api.RenderImageRequest, target: Path) -> None:
    """Writes each piece as it comes, so a poster is never whole in memory."""
    _download(link, request, api.RenderImageResponse, target)


def save_network(link: Link, name: str, path: PathLike, threshold: float | None) -> None:
    target = path_ending_in(path, ".graphml", ".svg")
    svg = target.suffix.lower() == ".svg"
    request = api.MeasureNetworkRequest(name=name, threshold=threshold, graphml=not svg, svg=svg)
    _download(link, request, api.MeasureNetworkResponse, target, "svg" if svg else "graphml")


@contextlib.contextmanager
def checkpointing(link: Link, name: str, path: PathLike) -> Iterator[None]:
    def present_step() -> int:
        request = api.GetSimulationRequest(name=name)
        return link.call(request, api.GetSimulationResponse).simulation.step

    target = path_ending_in(path, ".throng")
    check_writable(target)
    first, ended_well = present_step(), False
    with unwinding():
        try:
            yield
            ended_well = True
            with undisturbed():
                save_simulation(link, name, target)
        except BaseException as error:
            with undisturbed():
                kept, now = partial.partial_path(target), None
                with contextlib.suppress(ThrongError):
                    now = present_step()
                # A block that did no step must not replace the partial checkpoint of one that did.
                if now != first or (ended_well and not kept.exists()):
                    with partial.keeping(error, "The checkpoint", kept):
                        save_simulation(link, name, kept, like=target)
            raise


def _download(
    link: Link,
    request: Message,
    response: type[Message],
    target: Path,
    field: str = "data",
    like: Path | None = None,
) -> None:
    def attempt() -> None:
        with link.transport.download(request, response) as stream:
            write_file(target, (getattr(piece, field) for piece in stream), like)

    link.persist(attempt)
