"""What a server of another release lacks, and which side to upgrade."""

import re

from google.protobuf.message import Message

from throng.errors import VersionError
from throng.names import covers
from throng.v1 import service_pb2 as api
from throng.v1 import view_pb2
from throng.v1.camera_pb2 import Camera
from throng.version import VERSION

_READING = "the options columns, at_moment and fit_points"
_NEW_FORMATS = (
    view_pb2.IMAGE_FORMAT_PNG_16,
    view_pb2.IMAGE_FORMAT_RGBA_16,
    view_pb2.IMAGE_FORMAT_SVG,
)


def missing_call(name: str, server: str) -> VersionError:
    if _numbers(server) < _numbers(VERSION):
        return too_old(f"the call {name}", server)
    if _numbers(server) > _numbers(VERSION):
        return VersionError(
            f"the server has Throng {server}, which no longer has the call {name}; "
            f"upgrade this client from {VERSION}"
        )
    return VersionError(
        f"the server has another build of Throng {server}, which lacks the call {name}; "
        "install the same build on both sides"
    )


def too_old(lack: str, server: str) -> VersionError:
    return VersionError(
        f"the server has Throng {server}, which lacks {lack}; "
        f"upgrade the server to {VERSION} or later"
    )


def ignored_part(request: Message, server: str) -> str | None:
    """A server skips the fields that it does not know. Names one whose loss changes the result."""
    return _new_in_0_2(request) if _numbers(server) < (0, 2) else None


def _new_in_0_2(request: Message) -> str | None:
    match request:
        case api.CheckModelRequest() | api.ReloadModelRequest() if request.source.raw_files:
            return "this client's way to send a model's folder"
        case api.CreateSimulationRequest() if request.scene.source.raw_files:
            return "this client's way to send a model's folder"
        case api.CreateSimulationRequest() if any(
            reading.ByteSize() for reading in request.scene.reading.values()
        ):
            return _READING
        case api.CreateSimulationRequest() if _may_replace_overrides(request):
            return "the check that a scene does not replace the values that you give"
        case api.WriteInputRequest() if request.reading.ByteSize():
            return _READING
        case api.ReadAgentsRequest() | api.WriteAgentsRequest() | api.GetAgentRequest() if (
            request.kind not in ("", "agents")
        ):
            return "kinds of agent"
        case api.RenderImageRequest() if (
            request.shutter or request.transparent or request.dpi or request.format in _NEW_FORMATS
        ):
            return "SVG pictures, and the options shutter, transparent, bits and dpi"
        case _ if any(camera.roll for camera in _cameras(request)):
            return "a camera's roll"
        case api.StepRequest() if request.until:
            return "the option until"
        case api.StreamStatsRequest() if request.recorder and request.rows_received:
            return "a way to carry on a series of stats"
    return None


def _cameras(request: Message) -> list[Camera]:
    match request:
        case api.RenderImageRequest() | api.GetAgentRequest():
            return [request.view.camera]
        case api.SaveSceneRequest():
            return [request.camera]
        case api.CreateSimulationRequest():
            return [request.scene.camera, *(it.camera for it in request.scene.keyframes)]
    return []


def _may_replace_overrides(request: api.CreateSimulationRequest) -> bool:
    scene = request.scene
    changes = [command.parameters for command in scene.commands]
    first = [keyframe for keyframe in scene.keyframes if keyframe.step <= scene.start_step]
    keys = [key for it in changes for key in it.params] + [key for it in first for key in it.params]
    return any(
        any(it.preset for it in changes) or any(covers(it, own) or covers(own, it) for it in keys)
        for own in request.overrides
    )


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:3]))
