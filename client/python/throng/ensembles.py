"""Many runs of one scene, which the server steps together. A lost link loses none of the work."""

import array
import collections
import contextlib
import math
import secrets
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from throng import darkroom, values
from throng.arrays import Array
from throng.errors import NotFoundError, ThrongError, UnavailableError
from throng.files import chunks
from throng.link import MOST_TRIES, Link
from throng.names import in_model_order, stat_column
from throng.scenes import Setup
from throng.uploads import InputFile
from throng.v1 import ensemble_pb2, model_pb2, scene_pb2, view_pb2
from throng.v1 import service_pb2 as api
from throng.values import Value

# Enough to fill a GPU.
_MOST_RUNS_PER_CALL = 16_384
# A run's samples are held until it ends, and all runs of a call may end together.
_MOST_SAMPLE_BYTES_PER_CALL = 48 << 20
# The server holds the files of a call's runs.
_MOST_FILE_BYTES_PER_CALL = 64 << 20
_REQUEST_BYTES = 256 << 10
_FORGET_SECONDS = 5


@dataclass(frozen=True)
class Ensemble:
    """What all runs have in common. The fields from `warmup` on are those of the API's message."""

    setup: Setup
    model: model_pb2.Model
    """That of the setup, as `find_model` gives it."""
    warmup: int = 0
    steps: int = 0
    every: int = 0
    until: str = ""
    view: view_pb2.View | None = None

    def runs_per_call(self) -> int:
        """Returns the most runs that are sent to the server at once."""
        samples = max(math.ceil(self.steps / self.every), 1) if self.every else 1
        keys = sum(
            (len(self.model.species) if it.per else 1) * (it.bins + 2 if it.bins else 1)
            for it in self.model.stats
        )
        sample_bytes = 8 * samples * (1 + keys)
        return min(max(_MOST_SAMPLE_BYTES_PER_CALL // sample_bytes, 1), _MOST_RUNS_PER_CALL)


@dataclass(frozen=True, slots=True)
class Member:
    """One run of an ensemble."""

    seed: int
    params: Mapping[str, Value] = field(default_factory=dict)
    inputs: Mapping[str, InputFile | Value] = field(default_factory=dict)
    """By input, a file from `InputFile.at`, or a list of points."""
    picture: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a run gave."""

    params: dict[str, Any]
    """As they were at its start. One of the darkroom's may be absent if it had its default."""
    samples: Array
    """A structured array of "step" and each stat. The last row is of the step at which it ended."""
    device: str
    hash: str
    until_met: bool = False
    picture: bytes = b""
    """A PNG file of its last state, if it asked for one."""
    picture_failure: str = ""
    """In its place, why it could not be drawn."""


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a run was refused or went wrong. The other runs go on."""

    reason: str


@dataclass(frozen=True)
class News:
    """What has happened since the last news."""

    ended: list[tuple[int, Outcome | Failure]]
    """Each run that has ended, by its index among the members."""
    steps: int
    """How many more steps the runs have done together."""


def find_model(link: Link, scene: scene_pb2.Scene) -> model_pb2.Model:
    if scene.HasField("source"):
        request = api.CheckModelRequest(source=scene.source, describe_only=True)
        return link.call(request, api.CheckModelResponse).model
    return link.call(api.GetModelRequest(name=scene.model), api.GetModelResponse).model


def check_ensemble(link: Link, setup: Setup, until: str = "") -> list[str]:
    """Refuses a name, a value or a condition that is wrong in itself. Returns the stats' columns.

    It starts no run, so it does not ask whether the values suit each other, or the device.
    """
    overrides = values.encode_all(setup.overrides)
    common = ensemble_pb2.Ensemble(scene=setup.scene, overrides=overrides, until=until)

    def ask() -> list[str]:
        requests = [api.RunEnsembleRequest(ensemble=common)]
        with link.transport.exchange(requests, api.RunEnsembleResponse) as stream:
            return [stat_column(key) for response in stream for key in response.header.stats]

    return link.persist(ask)


def run_ensemble(
    link: Link, ensemble: Ensemble, members: Sequence[Member]
) -> Generator[News, None, None]:
    """Does the runs, with news about once a second or more. Closing it ends them on the server."""
    for indices in _calls(ensemble, members):
        unfinished = {index: members[index] for index in indices}
        tries = 0
        while unfinished:
            count = len(unfinished)
            yield from _Attempt(link, ensemble, unfinished).follow()
            tries = tries + 1 if len(unfinished) == count else 0
            if tries == MOST_TRIES:
                raise UnavailableError(
                    f"the server at {link.transport.address} keeps losing the runs that it is given"
                )


def _calls(ensemble: Ensemble, members: Sequence[Member]) -> Iterator[range]:
    most, first, file_bytes = ensemble.runs_per_call(), 0, 0
    files: set[InputFile] = set()
    for index, member in enumerate(members):
        own = {it for it in member.inputs.values() if isinstance(it, InputFile)}
        if index - first == most or (file_bytes > _MOST_FILE_BYTES_PER_CALL and own - files):
            yield range(first, index)
            first, file_bytes, files = index, 0, set()
        file_bytes += sum(it.size() for it in own - files)
        files |= own
    yield range(first, len(members))


class _Attempt:
    """One ensemble on the server. It takes each run out of `unfinished` as that ends."""

    def __init__(self, link: Link, ensemble: Ensemble, unfinished: dict[int, Member]) -> None:
        self._link = link
        self._ensemble = ensemble
        self._unfinished = unfinished
        self._indices = list(unfinished)
        self._name = secrets.token_hex(16)
        self._received = 0

    def follow(self) -> Iterator[News]:
        """Yields news until all runs have ended, or the server has lost the ensemble."""
        steps_done = 0
        try:
            with contextlib.closing(self._responses()) as responses:
                reader = None
                for response in responses:
                    reader = reader or _Reader(response.header, self._ensemble.model)
                    ended = [
                        (self._indices[report.run], result)
                        for report in response.reports
                        if (result := reader.read(report))
                    ]
                    for index, _ in ended:
                        del self._unfinished[index]
                    steps = max(response.progress.steps_done - steps_done, 0)
                    steps_done += steps
                    yield News(ended, steps)
        finally:
            self._forget()

    def _responses(self) -> Generator[api.RunEnsembleResponse, None, None]:
        """Yields each response once, however often the link is cut."""
        requests = _requests(self._name, self._ensemble, list(self._unfinished.values()))
        cuts, resumed = 0, False
        while self._unfinished:
            try:
                with self._link.transport.exchange(requests, api.RunEnsembleResponse) as stream:
                    for response in stream:
                        self._received, cuts = self._received + 1, 0
                        yield response
                return
            except NotFoundError:
                if not resumed:
                    raise
                return
            except UnavailableError as loss:
                cuts, resumed = cuts + 1, True
                if cuts == MOST_TRIES:
                    raise
                self._link.await_server(loss)
            resume = api.RunEnsembleRequest(name=self._name, responses_received=self._received)
            requests = iter([resume])

    def _forget(self) -> None:
        """A server that cannot be told drops the ensemble by itself in the end."""
        requests = [api.RunEnsembleRequest(name=self._name, forget=True)]
        exchange = self._link.transport.exchange
        with (
            contextlib.suppress(ThrongError),
            exchange(requests, api.RunEnsembleResponse, _FORGET_SECONDS) as stream,
        ):
            list(stream)


def _requests(
    name: str, ensemble: Ensemble, members: list[Member]
) -> Iterator[api.RunEnsembleRequest]:
    setup = ensemble.setup
    common = ensemble_pb2.Ensemble(
        scene=setup.scene_for(ensemble.model),
        overrides=values.encode_all(setup.overrides),
        warmup=ensemble.warmup,
        steps=ensemble.steps,
        every=ensemble.every,
        until=ensemble.until,
        view=ensemble.view,
    )
    yield api.RunEnsembleRequest(name=name, ensemble=common)

    uploads = setup.uploads(ensemble.model)
    files = {setup.scene.inputs[it.input].string_value: it.file for it in uploads}
    request, size = api.RunEnsembleRequest(), 0
    for member in members:
        run = request.runs.add(seed=member.seed, picture=member.picture)
        values.overlay(run.params, member.params)
        for key, given in member.inputs.items():
            if isinstance(given, InputFile):
                files.setdefault(given.api_path, given)
                run.inputs[key].string_value = given.api_path
            else:
                run.inputs[key].CopyFrom(values.encode(key, given))
        size += run.ByteSize() + 2
        if size >= _REQUEST_BYTES:
            yield request
            request, size = api.RunEnsembleRequest(), 0
    yield request

    for path, file in files.items():
        with file.open() as opened:
            for data in chunks(opened):
                piece = ensemble_pb2.EnsembleFile(path=path, file_name=file.title, data=data)
                yield api.RunEnsembleRequest(files=[piece])


class _Reader:
    """Puts each run's reports together."""

    def __init__(self, header: ensemble_pb2.EnsembleHeader, model: model_pb2.Model) -> None:
        self._model = model
        self._device = header.device
        usual, params = darkroom.defaults(model), values.decode_params(header.params, model)
        self._params = {key: it for key, it in params.items() if it != usual.get(key)}
        self._stats = [stat_column(it) for it in header.stats]
        ordered = map(stat_column, in_model_order(header.stats, [it.name for it in model.stats]))
        self._dtype = np.dtype([("step", "<u8"), *((key, "<f8") for key in ordered)])
        self._so_far: dict[int, tuple[array.array[int], array.array[float]]] = (
            collections.defaultdict(lambda: (array.array("Q"), array.array("d")))
        )

    def read(self, report: ensemble_pb2.RunReport) -> Outcome | Failure | None:
        """Returns None unless it is the last report of its run."""
        steps, stats = self._so_far[report.run]
        steps.extend(report.steps)
        stats.extend(report.stats)
        if not (report.hash or report.failure):
            return None
        del self._so_far[report.run]
        if report.failure:
            return Failure(report.failure)
        samples = np.empty(len(steps), self._dtype)
        samples["step"] = steps
        for column, key in enumerate(self._stats):
            samples[key] = stats[column :: len(self._stats)]
        params = self._params | values.decode_params(report.params, self._model)
        picture = (report.picture, report.picture_failure)
        return Outcome(params, samples, self._device, report.hash, report.until_met, *picture)
