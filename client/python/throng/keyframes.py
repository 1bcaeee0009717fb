"""A scene's timeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from throng import values
from throng.errors import InvalidInputError
from throng.names import unknown_name
from throng.v1 import scene_pb2
from throng.v1.camera_pb2 import Camera
from throng.values import Value

_EASES = {
    "linear": scene_pb2.Keyframe.EASE_LINEAR,
    "smooth": scene_pb2.Keyframe.EASE_SMOOTH,
    "jump": scene_pb2.Keyframe.EASE_JUMP,
}


@dataclass(frozen=True)
class Keyframe:
    """Values that parameters and the camera reach at a step.

    Each moves there from the last keyframe that has it, or else from its starting value.
    """

    step: int
    params: Mapping[str, Value] = field(default_factory=dict)
    camera: Camera | None = None
    ease: Literal["linear", "smooth", "jump"] = "linear"


def refuse_replaced_camera(scene: scene_pb2.Scene) -> None:
    """The scene's camera, which the user gave, is only where the first keyframe moves from."""
    for index, keyframe in enumerate(scene.keyframes):
        if keyframe.HasField("camera") and keyframe.step <= scene.start_step:
            origin = scene.origins.get(f"keyframes.{index}.camera")
            raise InvalidInputError(
                f"{f'{origin}: ' if origin else ''}the keyframe at step {keyframe.step} sets the "
                "camera, and would replace the one that you give; change or remove that keyframe, "
                "or give the camera to the call that draws"
            )


def encode_keyframe(keyframe: Keyframe) -> scene_pb2.Keyframe:
    if keyframe.ease not in _EASES:
        raise InvalidInputError(unknown_name("ease", str(keyframe.ease), _EASES))
    return scene_pb2.Keyframe(
        step=values.whole_number("a keyframe's step", keyframe.step),
        ease=_EASES[keyframe.ease],
        params=values.encode_all(keyframe.params),
        camera=keyframe.camera,
    )
