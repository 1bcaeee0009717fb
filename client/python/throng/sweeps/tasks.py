"""What a sweep asks of a server before its first run. Each may be done on a Dask worker."""

import contextlib
from typing import Any

from throng.client import Client
from throng.errors import InvalidInputError, LimitError
from throng.names import covers
from throng.scenes import Setup
from throng.status import Status
from throng.uploads import InputFile
from throng.v1 import model_pb2, scene_pb2
from throng.v1 import service_pb2 as api


def list_models(client: Client, _: None) -> list[str]:
    return list(client.models())


def parse_scene(client: Client, file: InputFile) -> scene_pb2.Scene:
    return client._parse_scene(file)


def describe(client: Client, setup: Setup) -> tuple[model_pb2.Model, Status, list[str]]:
    """Tries a setup, and returns its model, its start, and the warnings about its files."""
    simulation, warnings = client._start(setup)
    with simulation:
        return simulation.model, simulation.status(stats=True), warnings


def find_refused(
    client: Client, trial: tuple[Setup, list[tuple[str, str, Any]], str | None]
) -> tuple[str, str] | None:
    """Tries triples of a place in the plan, a key and a value, and then the condition `until`.

    Returns a place and its error.
    """
    setup, settings, until = trial
    # A value is to be a run's first, which a keyframe may move on from. `set` would refuse that.
    still = scene_pb2.Scene()
    still.CopyFrom(setup.scene)
    still.ClearField("keyframes")
    still.ClearField("commands")
    with client._start(Setup(still))[0] as simulation:
        start = simulation.status().params
        for place, key, value in settings:
            try:
                # Whether a size fits depends on the other values of its run.
                with contextlib.suppress(LimitError):
                    simulation.set({key: value})
            except InvalidInputError as error:
                return place, str(error)
        if until is not None:
            try:
                client._link.call(
                    api.StepRequest(name=simulation.name, until=until), api.StepResponse
                )
            except InvalidInputError as error:
                return "until", str(error)
    if still == setup.scene:
        return None
    for key, place in {key: place for place, key, _ in reversed(settings)}.items():
        # With the values that it has anyway, only the scene's timeline can be against it.
        same = {full: value for full, value in start.items() if covers(key, full)}
        try:
            with client._start(Setup(setup.scene, overrides=same))[0]:
                pass
        except InvalidInputError as error:
            return place, str(error)
    return None
