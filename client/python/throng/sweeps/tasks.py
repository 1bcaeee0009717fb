"""What a sweep asks of a server before its first run. Each may be done on a Dask worker."""

import contextlib
from collections.abc import Sequence
from typing import Any

from throng.client import Client
from throng.ensembles import check_ensemble, find_model
from throng.errors import InvalidInputError, LimitError
from throng.names import covers
from throng.scenes import Setup, only_model
from throng.uploads import InputFile
from throng.v1 import model_pb2, scene_pb2


def list_models(client: Client, _: None) -> list[str]:
    return list(client.models())


def parse_scene(client: Client, file: InputFile) -> scene_pb2.Scene:
    return client._parse_scene(file)


def describe(client: Client, scene: scene_pb2.Scene) -> tuple[model_pb2.Model, list[str]]:
    """Checks a scene's names and values, and returns its model and the keys of its stats."""
    stats = check_ensemble(client._link, Setup(scene))
    return find_model(client._link, scene), stats


def find_wrong_value(
    client: Client,
    trial: tuple[scene_pb2.Scene, model_pb2.Model, list[tuple[str, str, Any]], str | None],
) -> tuple[str, str] | None:
    """Checks triples of a place in the plan, a key and a value, and then the condition `until`.

    Each is judged by itself, since only a run has the values that go with it. Returns a place and
    its error.
    """
    scene, model, settings, until = trial
    plain = only_model(scene)
    # Left alone, these would be worked out from the value and from defaults.
    scaled = {name for it in model.parameters for name in it.scales}
    for follower in (it for it in model.parameters if it.follows or it.name in scaled):
        plain.params[follower.name].CopyFrom(follower.initial)
    checks = [(place, {key: value}, "") for place, key, value in settings]
    for place, overrides, condition in checks + [("until", {}, until or "")] * (until is not None):
        try:
            check_ensemble(client._link, Setup(plain, overrides=overrides), condition)
        except InvalidInputError as error:
            return place, str(error)
    return None


def start_any(client: Client, setups: list[Setup]) -> tuple[int, list[str]]:
    """Returns the index of the first that starts, and its warnings, or raises the first error."""
    errors = []
    for index, setup in enumerate(setups):
        try:
            simulation, warnings = client._start(setup)
        except (InvalidInputError, LimitError) as error:
            errors.append(error)
        else:
            with simulation:
                return index, warnings
    raise errors[0]


def measure_worlds(client: Client, scenes: list[scene_pb2.Scene]) -> list[Sequence[float]]:
    """Returns the size of each world that can be made."""
    sizes: list[Sequence[float]] = []
    for scene in scenes:
        with (
            contextlib.suppress(InvalidInputError, LimitError),
            client._start(Setup(scene))[0] as simulation,
        ):
            sizes.append(simulation.status().world_size)
    return sizes


def find_overwritten(
    client: Client, trial: tuple[scene_pb2.Scene, dict[str, str]]
) -> tuple[str, str] | None:
    """Takes a scene that starts, and places in the plan by key.

    Returns the place of a value that the scene's timeline would replace, and the error.
    """
    scene, places = trial
    still = scene_pb2.Scene()
    still.CopyFrom(scene)
    still.ClearField("keyframes")
    still.ClearField("commands")
    if still == scene:
        return None
    with client._start(Setup(still))[0] as simulation:
        start = simulation.status().params
    for key, place in places.items():
        # With the values that it has anyway, only the scene's timeline can be against it.
        same = {full: value for full, value in start.items() if covers(key, full)}
        try:
            with client._start(Setup(scene, overrides=same))[0]:
                pass
        except InvalidInputError as error:
            return place, str(error)
    return None
