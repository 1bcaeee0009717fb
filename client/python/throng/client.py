"""Reaches a server, and creates or finds simulations there."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from throng import scenes, values
from throng.connection import Connection
from throng.endpoint import Endpoint, find_endpoint, refuse_exposed_token
from throng.ensembles import Ensemble, check_ensemble, find_model
from throng.errors import InvalidInputError, LimitError, NotFoundError, ThrongError, warn
from throng.experiments import MOST_RUNS, Experiment, Seeding
from throng.files import PathLike, as_path, chunks, label, open_regular
from throng.keyframes import Keyframe, encode_keyframe, refuse_replaced_camera
from throng.leases import Claim
from throng.link import PATIENCE_SECONDS
from throng.model_folder import read_model
from throng.model_parts import kind_names
from throng.paths import api_path
from throng.pictures import size_of_png
from throng.private_server import PrivateServer
from throng.reading_options import Moment, ReadingOptions
from throng.scenes import InputValue, Setup
from throng.simulation import Simulation
from throng.ssh_tunnel import SshTunnel
from throng.status import Status, decode_status
from throng.stepping import condition
from throng.uploads import InputFile
from throng.v1 import model_pb2, scene_pb2, simulation_pb2
from throng.v1 import service_pb2 as api
from throng.v1.camera_pb2 import Camera
from throng.values import Value, whole_number

if TYPE_CHECKING:
    from typing_extensions import Self

LEASE_SECONDS = 30.0


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    token_file: PathLike | None = None,
    ca: PathLike | None = None,
    allow_unencrypted_token: bool = False,
    patience: float = PATIENCE_SECONDS,
) -> "Client":
    """Connects to a running server, or raises UnavailableError or AccessError.

    Args:
        address: HOST:PORT, tls://HOST:PORT or ssh://[USER@]HOST[:SSH_PORT][/SERVER_PORT].
            By default THRONG_SERVER, or else 127.0.0.1:7464.
        token: For a server that wants one. By default THRONG_TOKEN.
        token_file: A file whose first token to use, in place of `token`.
        ca: A PEM file with the certificate to trust, which implies TLS. By default THRONG_CA.
        allow_unencrypted_token: Whether the token may leave this machine without TLS or ssh.
            THRONG_ALLOW_UNENCRYPTED_TOKEN=1 allows it too.
        patience: For how many seconds a later call waits for a server that has gone away.
    """
    endpoint = find_endpoint(address, token, token_file, ca)
    refuse_exposed_token(endpoint, allowed=allow_unencrypted_token)
    if not patience >= 0:
        raise InvalidInputError(f"patience must be 0 seconds or more, not {patience}")
    with contextlib.ExitStack() as resources:
        tunnel = None
        if endpoint.ssh:
            tunnel = SshTunnel(endpoint.ssh, endpoint.target)
            resources.callback(tunnel.close)
        return Client(Connection(endpoint, resources, tunnel, patience))


def local(*, device: str | None = None, program: PathLike | None = None) -> "Client":
    """Starts a private server, which ends with the client, even if this process is killed.

    The server runs only on Linux. From any other system, use `connect`.

    Args:
        device: "auto", "gpu", "cpu", or a device's index or UUID. By default THRONG_DEVICE.
        program: The server. By default THRONG_SERVER_PROGRAM, or else throng-server on PATH.
    """
    with contextlib.ExitStack() as resources:
        server = PrivateServer(program, None if device is None else str(device))
        resources.callback(server.close)
        return Client(Connection(Endpoint(server.address, server.address), resources))


class Client:
    """A connection, from `connect` or `local`. Threads may share it.

    It closes with its `with` block, when nothing refers to it or its simulations, and at exit.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._link = connection.link
        self._models: dict[str, model_pb2.Model] = {}

    @property
    def address(self) -> str:
        """The server's address, which the viewer and the command line take too."""
        return self._connection.address

    @property
    def watch_only(self) -> bool:
        """Whether the token forbids changes."""
        return self._connection.watch_only

    def info(self) -> simulation_pb2.ServerInfo:
        """Describes the server and its device."""
        return self._link.call(api.GetServerInfoRequest(), api.GetServerInfoResponse).info

    def models(self) -> dict[str, model_pb2.Model]:
        """Describes the server's models, by name."""
        response = self._link.call(api.ListModelsRequest(), api.ListModelsResponse)
        return {model.name: model for model in response.models}

    def model(self, name: str) -> model_pb2.Model:
        """Describes one model: its parameters, stats, tools, grids and presets."""
        return self._link.call(api.GetModelRequest(name=name), api.GetModelResponse).model

    def model_files(self, name: str) -> dict[str, str]:
        """Returns the text of a model's files, by path within its folder."""
        request = api.GetModelSourceRequest(name=name)
        return dict(self._link.call(request, api.GetModelSourceResponse).source.files)

    def check_model(self, folder: PathLike) -> model_pb2.Model:
        """Compiles a model's folder and describes it. An error starts with the file and line."""
        request = api.CheckModelRequest(source=read_model(as_path(folder)))
        return self._link.call(request, api.CheckModelResponse).model

    def simulations(self) -> dict[str, Status]:
        """Describes the server's simulations by name, those that are only kept included."""
        response = self._link.call(api.ListSimulationsRequest(), api.ListSimulationsResponse)
        found = {}
        for simulation in response.simulations:
            # It may have been deleted since.
            with contextlib.suppress(LookupError):
                found[simulation.name] = decode_status(simulation, self._model_of(simulation.name))
        return found

    def create(
        self,
        source: PathLike,
        params: Mapping[str, Value] | None = None,
        *,
        preset: str | None = None,
        seed: int | None = None,
        name: str = "",
        lease: float | None = None,
        start_step: int | None = None,
        steps: int | None = None,
        inputs: "Mapping[str, InputValue] | None" = None,
        columns: "Mapping[str, str] | Value | None" = None,
        at_moment: Moment | None = None,
        fit_points: bool = False,
        camera: Camera | None = None,
        keyframes: Iterable[Keyframe] = (),
        checked: bool = False,
        **more_params: Value,
    ) -> Simulation:
        """Creates a paused simulation: `create("vicsek", seed=7, noise=1.5)`.

        Without a name it is temporary: it goes when nothing refers to it, or the client closes. If
        the server hears nothing from this process for 30 seconds, it pauses the simulation and
        keeps it for up to a day, and the client carries on when it is back. With a name it stays
        until it is deleted.

        Args:
            source: A model's name or folder, a scene (.toml, or a .png that carries one), or a
                checkpoint or recording (.throng). The other arguments are laid over it; a .throng
                file takes only parameters, a name and a lease. A bare name means the server's
                model if it has one, so write "./boids" or a Path for a folder.
            params: Values by key, for keys such as "speed.0" that cannot be keywords.
                A value that a keyframe or a recorded command would replace at once is refused.
            lease: Makes it temporary, and has it deleted after this many seconds without a word
                from this process. 0 makes it stay.
            start_step: The number of the first step.
            steps: The length of the scene, for `run_to_end` and `save_video`. It does no steps.
            inputs: By input, such as "agents", the path of a file, a list of points, or what
                `Simulation.write_agents`, `write_links`, `write_table` or `write_grid` would take.
                A reset keeps them all.
            columns: By field, the header of its column: {"x": "easting"}. Beside agents, name
                another input too, as in "food.x". A plain value is a model's parameter.
            at_moment: The rows to take from a trajectory: a time, "first", "last" or "all"; or
                with the time's column, {"frame": 12}.
            fit_points: Whether to scale points so that they fill the world.
            keyframes: Added to the scene's timeline.
            checked: For a model's folder, whether to look for mistakes such as an index out of
                bounds as it runs. It is slower, and `Status.mistake` has the first.
        """
        params = {**(params or {}), **more_params}
        if columns is not None and not isinstance(columns, Mapping):
            params["columns"], columns = columns, None
        reading = ReadingOptions(columns, at_moment, fit_points)
        keyframes = list(keyframes)
        source = scenes.locate(source, self.models)
        if scenes.is_checkpoint(source):
            fixed = (preset, seed, start_step, steps, inputs, camera, keyframes or None)
            if reading or any(it is not None for it in fixed):
                raise InvalidInputError(
                    f"{os.fspath(source)} fixes its own scene: "
                    "only parameters, a name and a lease can be given with it"
                )
            return self._load(as_path(source), name, lease, params)

        setup = self._set_up(source, params, preset, inputs, reading)
        scene = setup.scene
        for key, number in {"seed": seed, "start_step": start_step, "steps": steps}.items():
            if number is not None:
                setattr(scene, key, whole_number(key, number))
        scene.keyframes.extend(map(encode_keyframe, keyframes))
        if camera is not None:
            scene.camera.CopyFrom(camera)
            refuse_replaced_camera(scene)

        simulation, warnings = self._start(setup, name, lease, checked=checked)
        for warning in warnings:
            warn(warning)
        simulation._film_size = size_of_png(source)
        return simulation

    def experiment(
        self,
        source: PathLike,
        params: Mapping[str, Value] | None = None,
        *,
        steps: int,
        warmup: int = 0,
        every: int | None = None,
        until: str | None = None,
        replicates: int = 1,
        common_random_numbers: bool = False,
        preset: str | None = None,
        inputs: "Mapping[str, InputValue] | None" = None,
        columns: "Mapping[str, str] | None" = None,
        at_moment: Moment | None = None,
        fit_points: bool = False,
        **more_params: Value,
    ) -> Experiment:
        """Prepares runs of one scene: `experiment("vicsek", steps=500).run({"noise": [1, 2]})`.

        The source and its inputs are read and checked now, once for all calls of `run`. Arguments
        that are not listed are as for `create`.

        Args:
            source: A model's name or folder, or a scene.
            steps: The steps that are measured.
            warmup: Steps to do before those.
            every: Steps between samples of the stats. A run's last step is always sampled, and by
                default no other.
            until: Ends a run at the first step where it holds, such as "order > 0.9".
            replicates: How many times each row is run, each time with another seed.
            common_random_numbers: Whether all rows get the same seeds, so that they differ by their
                values and less by chance. Otherwise a row's seeds depend on its values.
        """
        source = scenes.locate(source, self.models)
        if scenes.is_checkpoint(source):
            raise InvalidInputError(
                "a checkpoint has its seed, so an experiment cannot start there"
            )
        params = {**(params or {}), **more_params}
        if "seed" in more_params:
            raise InvalidInputError("give the seed to the experiment's `run`")
        warmup, steps = whole_number("warmup", warmup), whole_number("steps", steps)
        every = 0 if every is None else whole_number("every", every, 1)
        seeding = Seeding(
            whole_number("replicates", replicates, 1, MOST_RUNS), common_random_numbers
        )
        reading = ReadingOptions(columns, at_moment, fit_points)
        setup = self._set_up(source, params, preset, inputs, reading)

        until = condition(until)
        stats = check_ensemble(self._link, setup, until)
        model = find_model(self._link, setup.scene)
        for warning in self._try_experiment(setup):
            warn(warning)
        setup.files = {it.input: it.file.loaded() for it in setup.uploads(model)}
        setup.tables = {}
        ensemble = Ensemble(setup, model, warmup, steps, every, until)
        return Experiment(self._connection, ensemble, stats, seeding)

    def attach(self, name: str) -> Simulation:
        """Returns a simulation that is on the server already, whoever created it.

        If its creator goes away and the server would only keep it, this client takes over, for as
        long as it is referred to. The client does not delete it.
        """
        model, claim = self._model_of(name), None
        if not self._connection.watch_only:
            claim = self._connection.leases.share(name, LEASE_SECONDS)
            self._link.persist(lambda: self._connection.leases.renew(name))
        return Simulation(self._connection, name, model, claim=claim)

    def delete(self, name: str) -> None:
        """Removes a simulation from the server."""
        self._connection.delete(name)

    def close(self) -> None:
        """Deletes the temporary simulations, disconnects, and stops a private server."""
        self._connection.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Client of {self._connection.address}>"

    def _model_of(self, simulation: str) -> model_pb2.Model:
        request = api.GetModelRequest(simulation=simulation)
        return self._link.call(request, api.GetModelResponse).model

    def _describe(self, scene: scene_pb2.Scene) -> model_pb2.Model:
        if scene.HasField("source"):
            return find_model(self._link, scene)
        if scene.model not in self._models:
            # An unknown name is left to CreateSimulation, which gives the scene's line.
            with contextlib.suppress(NotFoundError):
                self._models[scene.model] = self.model(scene.model)
        return self._models.get(scene.model, model_pb2.Model())

    def _parse_scene(self, file: InputFile) -> scene_pb2.Scene:
        return self._link.persist(lambda: scenes.parse_scene(self._connection.transport, file))

    def _set_up(
        self,
        source: str | Path,
        params: Mapping[str, Value],
        preset: str | None,
        inputs: Mapping[str, object] | None,
        reading: ReadingOptions,
    ) -> Setup:
        """Reads a source, and lays the user's choices over it."""
        setup = scenes.read_source(source, self._parse_scene)
        scene = setup.scene
        if scene.incomplete:
            warn(f"{os.fspath(source)} cannot give the state that it shows: {scene.incomplete}")
        setup.override(params)
        if preset is not None:
            scene.preset = preset
            scene.origins.pop("preset", None)
        model = self._describe(scene) if inputs or scene.inputs else model_pb2.Model()
        for key, value in (inputs or {}).items():
            setup.override_input(model, key, value)
        reading.lay_over(setup.table_inputs(), model, scene.reading)
        return setup

    def _try_experiment(self, setup: Setup) -> list[str]:
        """Returns the warnings. Values that clash pass, because its rows may replace some."""
        try:
            trial, warnings = self._start(setup)
        except (InvalidInputError, LimitError):
            only_values = scene_pb2.Scene(preset=setup.scene.preset, params=setup.scene.params)
            only_values.MergeFrom(scenes.only_model(setup.scene))
            try:
                self._start(Setup(only_values))[0].delete()
            except (InvalidInputError, LimitError):
                return []
            raise
        with trial:
            return warnings

    def _start(
        self, setup: Setup, name: str = "", lease: float | None = None, *, checked: bool = False
    ) -> tuple[Simulation, list[str]]:
        """Returns a new simulation with its files read, and the warnings about those."""
        for file in setup.files.values():
            file.open().close()
        seconds, keep = _lease_terms(name, lease)
        scene = setup.scene
        if setup.overrides and {*scene.params} - {*setup.overrides}:
            scene = setup.scene_for(self._describe(scene))
        kinds = kind_names(self._describe(scene)) if scene.inputs else []
        request = api.CreateSimulationRequest(
            name=name,
            scene=scene,
            overrides=values.encode_all(setup.overrides),
            lease_seconds=seconds,
            keep_after_lease=keep,
            checked=checked,
            agents_follow=any(it in scene.inputs for it in kinds),
        )
        # The twin of a temporary simulation goes by itself. Any other would be in the way.
        call = self._link.call if seconds and not name else self._link.call_once
        created = call(request, api.CreateSimulationResponse)
        name = created.simulation.name
        with self._adopting(name, seconds) as held:
            model = self._model_of(name) if scene.HasField("source") else self._describe(scene)
            warnings = list(created.warnings)
            for upload in setup.uploads(model):
                send = functools.partial(upload.send, self._connection.transport, name)
                warnings += self._link.persist(send).warnings
            return Simulation(self._connection, name, model, created=True, claim=held), warnings

    def _load(
        self, path: Path, name: str, lease: float | None, params: dict[str, Value]
    ) -> Simulation:
        seconds, keep = _lease_terms(name, lease)
        self._link.check()
        with open_regular(path) as file:
            requests = (
                api.LoadSimulationRequest(
                    name=name,
                    lease_seconds=seconds,
                    keep_after_lease=keep,
                    file_name=label(path),
                    folder=api_path(path.parent),
                    data=data,
                )
                for data in chunks(file)
            )
            name = self._connection.transport.upload(
                requests, api.LoadSimulationResponse
            ).simulation.name
        with self._adopting(name, seconds) as held:
            simulation = Simulation(
                self._connection, name, self._model_of(name), created=True, claim=held
            )
            if params:
                simulation.set(params)
            return simulation

    @contextlib.contextmanager
    def _adopting(self, name: str, lease: float) -> Iterator[Claim | None]:
        """Holds the lease of a new simulation, and deletes it unless the block completes it."""
        self._connection.leases.forget(name)
        self._connection.stepper.forget(name)
        try:
            yield self._connection.leases.hold(name, lease) if lease else None
        except BaseException:
            with contextlib.suppress(ThrongError):
                self._connection.leases.discard(name)
            raise


def _lease_terms(name: str, lease: float | None) -> tuple[float, bool]:
    """Returns a lease's seconds, and whether the simulation is kept when they run out."""
    if lease is not None:
        return lease, False
    return (0, False) if name else (LEASE_SECONDS, True)
