"""What all runs of a sweep have in common, and how a server does some of them."""

import contextlib
import hashlib
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format

from throng.client import Client
from throng.ensembles import Ensemble, Failure, Member, News, run_ensemble
from throng.sweeps.design import digest
from throng.uploads import InputFile
from throng.v1 import scene_pb2


@dataclass(frozen=True)
class Job:
    """It may be pickled, and run on a Dask worker. So the files of its setup are loaded."""

    ensemble: Ensemble
    engine: str
    """What `identify_engine` gave as the sweep began."""

    def fingerprint(self) -> str:
        """Covers all that the results depend on, but not where the files are."""
        ensemble = self.ensemble
        steps = (ensemble.warmup, ensemble.steps, ensemble.every)
        return digest(self._scene(), *steps, self.engine, *self._until()).hex()

    def aspects(self) -> dict[str, str]:
        """Returns a digest of each part of the fingerprint, by what a message calls it."""
        ensemble, scene = self.ensemble, self._scene()
        parts = {
            "Throng or the server's model": self.engine,
            "the model": (scene.pop("model", None), scene.pop("source", None)),
            "the scene's inputs": scene.pop("inputs", None),
            "the parameters": (scene.pop("preset", None), scene.pop("params", None)),
            "the scene": scene,
            "warmup, steps or every": (ensemble.warmup, ensemble.steps, ensemble.every),
            "until": self._until(),
        }
        return {name: digest(part).hex() for name, part in parts.items()}

    def perform(self, client: Client, members: Mapping[int, Member]) -> Generator[News, None, None]:
        """Takes runs by their index in the plan, and its news names them by that."""
        link, indices, unfinished = client._link, list(members), set(members)
        outages = link.outages
        # Workers' servers may differ, and a server may be upgraded during a sweep.
        if self._suits(client):
            with contextlib.closing(run_ensemble(link, self.ensemble, [*members.values()])) as feed:
                for news in feed:
                    if link.outages != outages and not self._suits(client):
                        break
                    outages = link.outages
                    ended = [(indices[number], result) for number, result in news.ended]
                    unfinished.difference_update(index for index, _ in ended)
                    yield News(ended, news.steps)
        if unfinished:
            failure = Failure(
                f"the server at {client.address} has another version of the model, or of Throng's "
                "results, than this sweep began with"
            )
            yield News([(index, failure) for index in unfinished], 0)

    def _scene(self) -> dict[str, Any]:
        scene = scene_pb2.Scene()
        scene.CopyFrom(self.ensemble.setup.scene)
        scene.ClearField("origins")
        if scene.HasField("source"):
            scene.source.ClearField("folder")
        for name, file in self.ensemble.setup.files.items():
            scene.inputs[name].string_value = identify_file(file)
        return dict(json_format.MessageToDict(scene))

    def _until(self) -> list[str]:
        return ["".join(self.ensemble.until.split())] if self.ensemble.until else []

    def _suits(self, client: Client) -> bool:
        return identify_engine(client, self.ensemble.setup.scene.model) == self.engine


def identify_engine(client: Client, model: str) -> str:
    """Covers the server's part in a result: its results version, and its model if one is named."""
    return digest(client.info().results_version, client.model_files(model) if model else {}).hex()


def identify_file(loaded: InputFile) -> str:
    return hashlib.sha256(loaded.data or b"").hexdigest()
