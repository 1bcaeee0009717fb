"""The parts of a sweep that need a server. They may be pickled, and run on a Dask worker."""

import contextlib
import hashlib
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format

from throng.arrays import Array
from throng.client import Client
from throng.errors import InvalidInputError, LimitError, SimulationFailedError
from throng.measurement import Measurement
from throng.names import covers
from throng.scenes import Setup
from throng.simulation import Simulation
from throng.status import Status
from throng.stepping import Course
from throng.sweeps.design import Run, digest
from throng.uploads import InputFile
from throng.v1 import model_pb2, scene_pb2


@dataclass(frozen=True)
class Outcome:
    """What a run gave: its parameters at the start, its stats by step, and its hash at the end."""

    params: dict[str, Any]
    samples: Array
    device: str
    hash: str


@dataclass(frozen=True)
class Failure:
    """Why a run cannot be done. Trying again would not help, and the other runs can go on."""

    reason: str


@dataclass(frozen=True)
class Experiment:
    """What all runs have in common. The setup's files are loaded."""

    setup: Setup
    warmup: int
    steps: int
    every: int
    engine: str
    """What `identify_engine` gave as the sweep began."""

    def fingerprint(self) -> str:
        """Covers all that the results depend on, but not where the files are."""
        scene = self._copy_scene()
        scene.ClearField("origins")
        if scene.HasField("source"):
            scene.source.ClearField("folder")
        for name, file in self.setup.files.items():
            scene.inputs[name].string_value = hashlib.sha256(file.data or b"").hexdigest()
        steps = (self.warmup, self.steps, self.every)
        return digest(json_format.MessageToDict(scene), *steps, self.engine).hex()

    def perform(self, client: Client, run: Run) -> Outcome | Failure:
        # Workers' servers may differ, and a server may be upgraded during a sweep.
        if identify_engine(client, self.setup.scene.model) != self.engine:
            return Failure(
                f"the server at {client.address} has another version of the model, or of Throng's "
                "results, than this sweep began with"
            )
        setup = Setup(self._copy_scene(), self.setup.files, self.setup.overrides)
        setup.scene.seed = run.seed
        setup.override(run.values)
        try:
            with client._start(setup)[0] as simulation:
                return self._measure(client, simulation)
        except (InvalidInputError, LimitError, SimulationFailedError) as error:
            return Failure(str(error))

    def _measure(self, client: Client, simulation: Simulation) -> Outcome:
        params = simulation.status().params
        if self.warmup:
            simulation.step(self.warmup)
        measurement = Measurement(
            client._connection.stepper,
            simulation.name,
            simulation.model,
            Course(self.steps, self.every),
        )
        end, samples = measurement.run(), measurement.rows()
        return Outcome(params, samples[1:] if self.steps else samples, end.device, end.hash)

    def _copy_scene(self) -> scene_pb2.Scene:
        scene = scene_pb2.Scene()
        scene.CopyFrom(self.setup.scene)
        return scene


def list_models(client: Client, _: None) -> list[str]:
    return list(client.models())


def parse_scene(client: Client, file: InputFile) -> scene_pb2.Scene:
    return client._parse_scene(file)


def identify_engine(client: Client, model: str) -> str:
    """Covers the server's part in a result: its results version, and its model if one is named."""
    return digest(client.info().results_version, client.model_files(model) if model else {}).hex()


def describe(client: Client, setup: Setup) -> tuple[model_pb2.Model, Status, list[str]]:
    """Tries a setup, and returns its model, its start, and the warnings about its files."""
    simulation, warnings = client._start(setup)
    with simulation:
        return simulation.model, simulation.status(stats=True), warnings


def find_refused(
    client: Client, trial: tuple[Setup, list[tuple[str, str, Any]]]
) -> tuple[str, str] | None:
    """Tries triples of a place in the plan, a key and a value. Returns a place and its error."""
    setup, settings = trial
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
