"""What a server says about a simulation."""

from dataclasses import dataclass
from typing import Any

from throng.v1 import model_pb2, service_pb2, simulation_pb2
from throng.v1.camera_pb2 import Camera
from throng.values import decode_params, decode_stats


@dataclass(frozen=True)
class Status:
    """A simulation as it was between two steps."""

    name: str
    model: str
    preset: str
    seed: int
    step: int
    state: str
    """One of "paused", "playing", "stepping" and "failed"."""
    failure: str
    """Why it has failed."""
    rate: float
    """Steps per second that it aims for while playing. 0 is flat out."""
    params: dict[str, Any]
    """By full key, such as "speed.0"."""
    awaiting_reset: tuple[str, ...]
    """Parameters whose value in `params` takes effect at the next reset."""
    stats: dict[str, float]
    """Empty unless asked for."""
    hash: str
    """Empty unless asked for."""
    device: str
    world_size: tuple[float, ...]
    memory_bytes: int
    camera: Camera | None
    """The scene's camera at this step."""
    steps_left: int | None
    """How many steps remain of a scene or recording that has a length."""
    replay: simulation_pb2.Replay | None
    """How a replay compares with the run that was recorded."""
    mistake: str
    """If its model is `checked`, the first mistake found, such as an index out of bounds."""
    reload_error: str
    """Why the latest `reload` was refused, if it was."""
    kept_seconds: float | None
    """If its client has gone and it is only kept: for how much longer, at most."""


@dataclass(frozen=True)
class Profile:
    """Times in milliseconds. Passes are pairs of a name and a device time, in order."""

    wall_ms_per_step: float
    step_passes: list[tuple[str, float]]
    draw_passes: list[tuple[str, float]]


def decode_status(message: simulation_pb2.Simulation, model: model_pb2.Model) -> Status:
    state = message.DESCRIPTOR.enum_types_by_name["State"].values_by_number.get(message.state)
    return Status(
        name=message.name,
        model=message.model,
        preset=message.preset,
        seed=message.seed,
        step=message.step,
        state=state.name.removeprefix("STATE_").lower() if state else "unknown",
        failure=message.failure,
        rate=message.rate,
        params=decode_params(message.params, model),
        awaiting_reset=tuple(message.awaiting_reset),
        stats=decode_stats(message.stats, model),
        hash=message.hash,
        device=message.device,
        world_size=tuple(message.world_size),
        memory_bytes=message.memory_bytes,
        camera=message.camera if message.HasField("camera") else None,
        steps_left=message.steps_left if message.HasField("steps_left") else None,
        replay=message.replay if message.HasField("replay") else None,
        mistake=message.mistake,
        reload_error=message.reload_error,
        kept_seconds=message.kept_seconds if message.HasField("kept_seconds") else None,
    )


def decode_profile(times: service_pb2.ProfileResponse) -> Profile:
    return Profile(
        times.wall_milliseconds,
        [(it.name, it.milliseconds) for it in times.step_passes],
        [(it.name, it.milliseconds) for it in times.draw_passes],
    )


def explain_divergence(replay: simulation_pb2.Replay, device: str) -> str:
    cause = (
        "Throng's results have been corrected since it was recorded"
        if replay.results_corrected
        else f"it was recorded on {replay.recorded_on}, and this is {device}"
    )
    return f"the replay had diverged by step {replay.diverged_step}: {cause}"
