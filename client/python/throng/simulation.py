"""A handle on one simulation."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy.typing as npt
from google.protobuf.message import Message

from throng import (
    graphs,
    grids_and_tables,
    histograms,
    optional,
    pictures,
    rows,
    saving,
    scenes,
    stats_feed,
    trajectories,
)
from throng.arrays import Array
from throng.columns import NamedColumns, agent_types, renamed
from throng.connection import Connection
from throng.errors import AbortedError, InvalidInputError, warn
from throng.files import PathLike, as_path, path_ending_in
from throng.film import FilmOptions
from throng.graphs import Edges
from throng.histograms import Histogram
from throng.leases import Claim
from throng.measurement import Measurement, Rows
from throng.model_folder import read_model
from throng.model_parts import choose_kind, choose_links, kinds_of
from throng.names import stat_column
from throng.parameters import Parameters
from throng.picture_options import PictureOptions
from throng.pictures import Picture, Size, make_view
from throng.reading_options import Moment, ReadingOptions, checked_columns
from throng.renderer import Renderer
from throng.status import Profile, Status, decode_profile, decode_status, explain_divergence
from throng.stepping import ENDLESS, Course, condition
from throng.transport import Response
from throng.v1 import model_pb2, network_pb2, scene_pb2, simulation_pb2
from throng.v1 import service_pb2 as api
from throng.v1.camera_pb2 import Camera
from throng.v1.view_pb2 import ImageFormat
from throng.values import Value, decode_stats, encode_all, whole_number
from throng.video import Video

if TYPE_CHECKING:
    import networkx
    import pandas
    from typing_extensions import Self

    from throng.notebook import View


class Simulation:
    """A simulation on a server, from `Client.create` or `Client.attach`.

    A method that changes it returns the step at which it did. Where `steps` may be left out, it is
    what remains of the scene or recording. A `with` block deletes a simulation that was created,
    but not one that was attached to.

    `until` is a condition on a stat, such as "order > 0.9". It ends a call at the first step where
    it holds, which may be the present one. `steps` is then the most to do, and may be left out.

    `kind` names a kind of agent, and `links` a set of links. Either may be left out if the model
    has only one.

    The methods that draw share these:

    - `size` is (width, height), by default about a million pixels, and `camera` is by default the
      scene's.
    - `shutter` gathers light over that many steps, up to the one that is shown. By default it is
      the look parameter `shutter`. Drawing changes nothing, since those steps are done on a copy.
    - `transparent` leaves out the ground, and gives each pixel an opacity.
    - `bits` is 8 or 16 for each channel.
    - `dpi` gives a PNG or an SVG its size on paper.
    """

    # Makes `simulation.noise = 1`, for `simulation.params.noise = 1`, an error.
    __slots__ = (
        "__weakref__",
        "_claim",
        "_connection",
        "_created",
        "_film_size",
        "_link",
        "_model",
        "_name",
        "_renderer",
        "_transport",
    )

    def __init__(
        self,
        connection: Connection,
        name: str,
        model: model_pb2.Model,
        *,
        created: bool = False,
        claim: Claim | None = None,
    ) -> None:
        self._connection = connection
        self._link = connection.link
        self._transport = connection.transport
        self._renderer = Renderer(connection, name, claim)
        self._name = name
        self._model = model
        self._created = created
        self._claim = claim
        self._film_size: Size | None = None

    @property
    def name(self) -> str:
        """Its name on the server, which the viewer and the command line take too."""
        return self._name

    @property
    def model(self) -> model_pb2.Model:
        """The description of its model: parameters, kinds, links, stats, grids and more."""
        return self._model

    @property
    def params(self) -> Parameters:
        """Its parameters, to read and assign: `simulation.params.noise = 1.5`."""
        return Parameters(self)

    def status(self, *, stats: bool = False, hash: bool = False) -> Status:
        """Returns its step, state, parameters and more, all from one moment."""
        return decode_status(self._get(stats=stats, hash=hash), self._model)

    def hash(self) -> str:
        """Returns 16 hexadecimal digits that cover all of its state."""
        return self._get(hash=True).hash

    def delete(self) -> None:
        """Removes it from the server."""
        self._connection.delete(self._name)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        if self._created:
            self._connection.leases.discard(self._name)

    def __repr__(self) -> str:
        return f"<Simulation {self._name!r} of {self._model.name} on {self._connection.address}>"

    # Changing it

    def set(
        self,
        params: Mapping[str, Value] | None = None,
        /,
        *,
        preset: str = "",
        reset: bool = False,
        **more_params: Value,
    ) -> int:
        """Sets parameters, all or none: `set(noise=1)` or `set({"speed.0": 2})`.

        With `preset`, every parameter first takes its value in that. Some parameters only take
        effect at a reset, which `reset` does in the same call.
        """
        values = encode_all({**(params or {}), **more_params})
        change = scene_pb2.ParameterChange(preset=preset, params=values, reset=reset)
        request = api.SetParametersRequest(name=self._name, change=change)
        return self._change(request, api.SetParametersResponse).simulation.step

    def mutate(self, seed: int | None = None) -> int:
        """Draws new values for the parameters that the model lets vary. A seed fixes them."""
        request = api.MutateRequest(name=self._name, seed=_seed(seed))
        return self._link.call_once(request, api.MutateResponse).simulation.step

    def reset(self, seed: int | None = None) -> int:
        """Returns to the first step with the present parameters, and a new seed if given."""
        request = api.ResetRequest(name=self._name, seed=_seed(seed))
        return self._change(request, api.ResetResponse).simulation.step

    def use_tool(self, tool: str, x: float, y: float, *, steps: int | None = None) -> int:
        """Holds a tool at a point of the world, for the next `steps` or until `release_tool`."""
        held = 0 if steps is None else whole_number("steps", steps, 1, 2**32 - 1)
        return self._point(scene_pb2.Pointer(tool=tool, x=x, y=y, steps=held))

    def release_tool(self) -> int:
        """Lets go of the tool. A press acts on at least one step."""
        return self._point(scene_pb2.Pointer())

    def reload(self, folder: PathLike, *, checked: bool = False, reset: bool = False) -> int:
        """Replaces its model by a folder's, and keeps its state if that still fits.

        If the new model is refused, the old one runs on. `checked` is as in `Client.create`.
        """
        source = read_model(as_path(folder))
        request = api.ReloadModelRequest(
            name=self._name, source=source, checked=checked, reset=reset
        )
        response = self._change(request, api.ReloadModelResponse)
        self._model = response.model
        for warning in response.warnings:
            warn(warning)
        if response.restart_reason and not reset:
            warn(f"the simulation started again: {response.restart_reason}")
        return response.simulation.step

    # Advancing it

    def step(self, steps: int | None = None, *, until: str | None = None) -> int:
        """Does some steps and returns the step reached. Ctrl-C cancels, and keeps those done.

        Without `steps` it does one, or as many as it takes for `until` to hold.
        """
        if steps is None:
            steps = 1 if until is None else ENDLESS
        return self._step(whole_number("steps", steps), condition(until)).step

    def run_to_end(self) -> Status:
        """Does the remaining steps of a scene or recording, and warns if a replay has diverged."""
        status = decode_status(self._step(self._steps_left(), stats=True, hash=True), self._model)
        if status.replay and status.replay.HasField("diverged_step"):
            warn(explain_divergence(status.replay, status.device))
        return status

    def play(self, rate: float | None = None) -> int:
        """Lets it advance until paused, at `rate` steps a second. 0 is flat out."""
        request = api.PlayRequest(name=self._name, rate=rate)
        step = self._change(request, api.PlayResponse).simulation.step
        self._connection.leases.note_playing(self._name, True)
        return step

    def pause(self) -> int:
        """Stops it. Any client's `step` in progress raises AbortedError."""
        request = api.PauseRequest(name=self._name)
        self._connection.leases.note_playing(self._name, False)
        step = self._change(request, api.PauseResponse).simulation.step
        # A renewal may have seen it playing meanwhile.
        self._connection.leases.note_playing(self._name, False)
        return step

    def profile(self, steps: int, *, size: Size | None = None) -> Profile:
        """Does some steps and times each pass. With a size, it also times one picture."""
        view = None if size is None else make_view(size, None)
        request = api.ProfileRequest(name=self._name, steps=whole_number("steps", steps), view=view)
        self._connection.stepper.forget(self._name)
        return decode_profile(self._link.call_once(request, api.ProfileResponse))

    # Stats

    def stats(self) -> dict[str, float]:
        """Returns the present stats. One that cannot be computed is NaN."""
        return decode_stats(self._get(stats=True).stats, self._model)

    def iter_stats(
        self, steps: int | None = None, every: int = 1, *, until: str | None = None
    ) -> Iterator[dict[str, float]]:
        """Steps it, and yields "step" and the stats: now, after each `every` steps, and at the end.

        It stands still between rows, so the loop may change it or stop, reproducibly.
        """
        course = self._course(steps, every, until)
        return (
            self._row(it) for it in self._connection.stepper.walk(self._name, course, stats=True)
        )

    def stats_array(
        self, steps: int | None = None, every: int = 1, *, until: str | None = None
    ) -> Array:
        """Steps it at full speed, and returns the rows of `iter_stats` as a structured array.

        If anything cuts it short, Ctrl-C included, the exception's `partial` has the rows so far.
        """
        return self._measure(self._course(steps, every, until), lambda table: table)

    def stats_frame(
        self, steps: int | None = None, every: int = 1, *, until: str | None = None
    ) -> "pandas.DataFrame":
        """Like `stats_array`, but returns a pandas frame that is indexed by step."""
        optional.require("pandas", "stats_frame")
        import pandas

        def frame(table: Array) -> pandas.DataFrame:
            return pandas.DataFrame(table).astype({"step": "int64"}).set_index("step")

        return self._measure(self._course(steps, every, until), frame)

    def follow_stats(self, every: int | None = None) -> Iterator[dict[str, float]]:
        """Yields rows without end while something else, such as `play`, advances it.

        There are up to ten a second. With `every`, there is one for each `every` steps, and the
        simulation waits for a reader that falls far behind.
        """
        every = 0 if every is None else whole_number("every", every, 1)
        for row in stats_feed.follow(self._link, self._name, every):
            yield self._row(row)

    def histogram(self, name: str, stats: "NamedColumns | None" = None) -> Histogram:
        """Returns the counts and edges of a stat that is a histogram.

        It is the present one, or the one in `stats`: a row of `iter_stats`, or all the rows of
        `stats_frame` or `stats_array`.
        """
        return histograms.gather(self._model, name, self.stats() if stats is None else stats)

    # Agents

    def read_agents(self, kind: str | None = None) -> Array:
        """Returns a structured array in id order, with the fields "id", "x", "y" and so on."""
        name = choose_kind(self._model, kind).name
        return self._link.persist(lambda: rows.read_agents(self._transport, self._name, name)).rows

    def write_agents(
        self,
        agents: NamedColumns,
        kind: str | None = None,
        *,
        columns: Mapping[str, str] | None = None,
    ) -> int:
        """Replaces all agents of a kind by a structured array, a dict of arrays or a pandas frame.

        A column that is left out takes the model's starting value, and ids then count from 0.
        A reset undoes this. It keeps agents that were given to `write_input` or `Client.create`.
        `columns` names the column of each field that has another name: {"x": "easting"}.
        """
        chosen, table = choose_kind(self._model, kind), renamed(agents, checked_columns(columns))
        return self._link.persist(
            lambda: rows.write_agents(self._transport, self._name, chosen, table)
        ).simulation.step

    def trajectory(
        self,
        steps: int | None = None,
        every: int = 1,
        *,
        kind: str | None = None,
        until: str | None = None,
    ) -> "pandas.DataFrame":
        """Steps it, and returns its agents: now, after each `every` steps, and at the end.

        There is a row for each of those steps and each agent that is alive at it. The columns are
        "step", and those of `read_agents`. If the model has several kinds and none is named, all
        are there: the column "kind" tells them apart, and a field that a kind lacks is missing.

        If anything cuts it short, Ctrl-C included, the exception's `partial` has the steps so far.
        """
        optional.require("pandas", "trajectory")
        kinds = kinds_of(self._model) if kind is None else [choose_kind(self._model, kind)]
        course = self._course(steps, every, until)
        return trajectories.record(self._connection.stepper, self._name, kinds, course)

    def agent(self, id: int, kind: str | None = None) -> dict[str, Any]:
        """Returns the columns of the agent with this id."""
        number, chosen = whole_number("id", id, most=2**32 - 1), choose_kind(self._model, kind)
        return self._agent(api.GetAgentRequest(name=self._name, id=number, kind=chosen.name))

    def agent_at(
        self,
        x: float,
        y: float,
        *,
        size: Size | None = None,
        camera: Camera | None = None,
        kind: str | None = None,
    ) -> dict[str, Any]:
        """Returns the agent nearest to a pixel of the picture with this size and camera.

        If the model has several kinds and none is named, it is of any, and "kind" says which.
        """
        view, name = make_view(size, camera), kind and choose_kind(self._model, kind).name
        return self._agent(api.GetAgentRequest(name=self._name, view=view, x=x, y=y, kind=name))

    # Links

    def read_links(self, links: str | None = None) -> Array:
        """Returns a structured array of "source", "target" and the links' values, in that order.

        An undirected link comes once, with the lower id as its source.
        """
        name = choose_links(self._model, links).name
        return self._link.persist(lambda: rows.read_links(self._transport, self._name, name)).rows

    def write_links(
        self, edges: Edges, links: str | None = None, *, columns: Mapping[str, str] | None = None
    ) -> int:
        """Replaces a set of links by a table like that of `read_links`, pairs of ids, or a graph.

        The graph is one of NetworkX, with nodes as in `graph`. Only its edges count. A reset and
        `columns` act as they do for `write_agents`.
        """
        chosen = choose_links(self._model, links)
        table = renamed(graphs.edge_table(chosen, edges), checked_columns(columns))
        response = self._link.persist(
            lambda: rows.write_links(self._transport, self._name, chosen, table)
        )
        for warning in response.warnings:
            warn(warning)
        return response.simulation.step

    def graph(self, links: str | None = None) -> "networkx.Graph":
        """Returns a set of links as a Graph or DiGraph of NetworkX, with columns as attributes.

        Every agent that could have such a link is a node, and is called by its id. For links
        between two kinds, nodes are pairs such as ("wolves", 3).
        """
        optional.require("networkx", "graph")
        chosen = choose_links(self._model, links)

        def read() -> "networkx.Graph":
            edges, agents = rows.read_links(self._transport, self._name, chosen.name), {}
            for kind in dict.fromkeys([chosen.source, chosen.target]):
                step, agents[kind] = rows.read_agents(self._transport, self._name, kind)
                if step != edges.step:
                    raise AbortedError(
                        "the simulation moved on while it was being read; pause it first"
                    )
            return graphs.make_graph(chosen, agents, edges.rows)

        return self._link.persist(read)

    # Grids, tables and inputs

    def read_grid(self, grid: str) -> Array:
        """Returns a grid, indexed by [y, x] or [z, y, x], and then by channel if it has several."""
        return self._link.persist(
            lambda: grids_and_tables.read_grid(self._transport, self._name, self._model, grid)
        )

    def write_grid(self, grid: str, texels: npt.ArrayLike) -> int:
        """Replaces a grid by an array of the shape that `read_grid` gives, or by one number."""
        return self._link.persist(
            lambda: grids_and_tables.write_grid(
                self._transport, self._name, self._model, grid, texels
            )
        )

    def read_table(self, table: str) -> Array:
        """Returns a table, indexed by entry, and then by component if it holds vectors."""
        return self._link.persist(
            lambda: grids_and_tables.read_table(self._transport, self._name, table)
        )

    def write_table(self, table: str, entries: npt.ArrayLike) -> int:
        """Replaces a table by an array of the shape that `read_table` gives, or by one number."""
        return self._link.persist(
            lambda: grids_and_tables.write_table(self._transport, self._name, table, entries)
        )

    def write_input(
        self,
        name: str,
        path: scenes.InputValue,
        *,
        columns: Mapping[str, str] | None = None,
        at_moment: Moment | None = None,
        fit_points: bool = False,
    ) -> int:
        """Reads a file or a table into a kind such as "agents", a set of links, or another input.

        The keywords are those of `Client.create`. A reset keeps what is given here.
        """
        is_path = isinstance(path, str | os.PathLike)
        if not is_path and not scenes.takes_as_table(self._model, name, path):
            raise InvalidInputError(
                f"the input {name!r} takes the path of a file, or a table with named columns"
            )
        setup = scenes.Setup(scene_pb2.Scene())
        setup.set_input(self._model, name, path)
        ReadingOptions(columns, at_moment, fit_points).lay_over(
            setup.table_inputs(), self._model, setup.scene.reading
        )
        [upload] = setup.uploads(self._model)
        self._connection.stepper.forget(self._name)
        response = self._link.persist(lambda: upload.send(self._transport, self._name))
        for warning in response.warnings:
            warn(warning)
        return response.simulation.step

    # Networks

    def network(self, threshold: float | None = None) -> network_pb2.Network:
        """Returns the graph that joins its food, with `measures`, `nodes`, `links` and `warnings`.

        A texel counts as network where the field is above `threshold`; by default the model's.
        """
        request = api.MeasureNetworkRequest(name=self._name, threshold=threshold)

        def read() -> network_pb2.Network:
            network = network_pb2.Network()
            with self._transport.download(request, api.MeasureNetworkResponse) as stream:
                for piece in stream:
                    network.MergeFrom(piece.network)
            return network

        return self._link.persist(read)

    def save_network(self, path: PathLike, threshold: float | None = None) -> None:
        """Writes the graph of `network` as .graphml or .svg."""
        saving.save_network(self._link, self._name, path, threshold)

    # Pictures

    def picture(
        self,
        size: Size | None = None,
        camera: Camera | None = None,
        *,
        shutter: int | None = None,
        transparent: bool = False,
        bits: int = 8,
        dpi: float | None = None,
    ) -> Picture:
        """Draws it into a PNG in memory."""
        options = PictureOptions(shutter, transparent, bits, dpi)
        return self._renderer.render(self._drawing(size, camera, pictures.PNG, options))

    def view(
        self, *, height: int = 480, camera: Camera | None = None, controls: bool = True
    ) -> "View":
        """Shows it live in a notebook, as a cell's last line or through `display`.

        The view keeps a temporary simulation until its output is cleared, or its `close` is called.
        It needs the extra [notebook].

        Args:
            height: In the page's pixels. The view is as wide as the cell.
            camera: Where it starts. By default the scene's camera.
            controls: Whether the parameters, plots and buttons show beside the picture.
        """
        optional.require("anywidget", "view")
        from throng.notebook import View

        height = whole_number("height", height, 100, 4000)
        return View(self, self.model.name, self._link, height, camera, controls)

    def pixels(
        self,
        size: Size | None = None,
        camera: Camera | None = None,
        *,
        shutter: int | None = None,
        transparent: bool = False,
        bits: int = 8,
    ) -> Array:
        """Draws it into an array of uint8 or uint16, indexed by [y, x, channel].

        The channels are red, green and blue in sRGB. If it is `transparent`, a fourth has the
        opacity, by which the colours are not multiplied.
        """
        options = PictureOptions(shutter, transparent, bits)
        raw = self._renderer.render(self._drawing(size, camera, pictures.RGBA, options))
        return pictures.as_array(raw)[..., : 4 if transparent else 3].copy()

    def save_picture(
        self,
        path: PathLike,
        size: Size | None = None,
        camera: Camera | None = None,
        *,
        quality: int | None = None,
        shutter: int | None = None,
        transparent: bool = False,
        bits: int = 8,
        dpi: float | None = None,
    ) -> None:
        """Writes a .png, which carries its scene; a .webp; or an .svg of the agents' paths.

        A WebP is lossless unless it is given a `quality`. A PNG may have up to 16,384 pixels a
        side, and goes to the file as it arrives.
        """
        target = path_ending_in(path, *pictures.FORMATS)
        options = PictureOptions(shutter, transparent, bits, dpi)
        options.refuse_for(target)
        view, kind = make_view(size, camera, quality), pictures.FORMATS[target.suffix.lower()]
        request = pictures.make_request(self._name, view, kind, options, target.parent)
        saving.save_picture(self._link, request, target)

    def frames(
        self,
        steps: int | None = None,
        every: int = 1,
        *,
        until: str | None = None,
        skip: int = 0,
        size: Size | None = None,
        camera: Camera | None = None,
        shutter: int | None = None,
        transparent: bool = False,
        bits: int = 8,
        dpi: float | None = None,
    ) -> Iterator[Picture]:
        """Steps it, and yields a picture: now, after each `every` steps, and at the end.

        With `skip`, the pictures begin after that many of the steps.
        """
        options = PictureOptions(shutter, transparent, bits, dpi)
        request = self._drawing(size, camera, pictures.PNG, options)
        return self._renderer.frames(self._course(steps, every, until, skip), request)

    def save_video(
        self,
        path: PathLike,
        steps: int | None = None,
        every: int = 1,
        *,
        until: str | None = None,
        skip: int = 0,
        size: Size | None = None,
        camera: Camera | None = None,
        fps: float = 30,
        quality: int | None = 90,
        loop: bool = False,
        shutter: int | None = None,
        transparent: bool = False,
        bits: int | None = None,
        dpi: float | None = None,
        progress: bool | None = None,
    ) -> Video:
        """Films the pictures of `frames`, as `throng run --video` does.

        If anything cuts it short, Ctrl-C included, the frames so far are kept as NAME.partial.EXT,
        and the exception's `partial` is their Video. An earlier film at `path` stays.

        Args:
            path: A .webp, or files like "frame%05d.png". With ffmpeg, also an .mp4, a .gif, a .webm
                or a .mov in ProRes.
            size: If the simulation was created from a PNG, the default is that picture's.
            quality: That of a WebP. None is lossless.
            loop: Whether the film's end fades into its start. The two overlap by a third of the
                frames, and at most by 60, so it is shorter by as many. A WebP then needs Pillow.
            bits: 16 is for PNGs and for a .mov, whose default it is.
            progress: Whether to show a bar. By default, on a terminal and in Jupyter.
        """
        target = as_path(path)
        if bits is None and target.suffix.lower() == ".mov":
            bits = 16
        options = FilmOptions(shutter, transparent, bits, dpi, fps, quality, loop)
        view = make_view(self._film_size if size is None else size, camera, quality)
        course = self._course(steps, every, until, skip)
        return self._renderer.film(target, course, view, options, progress)

    # Files that `Client.create` opens

    def save(self, path: PathLike) -> None:
        """Writes a checkpoint of the present state to a .throng file."""
        saving.save_simulation(self._link, self._name, path)

    @contextlib.contextmanager
    def checkpointing(self, path: PathLike) -> Iterator[None]:
        """Writes a checkpoint as its `with` block ends. A bad path is refused as the block begins.

        If an exception, Ctrl-C, SIGTERM or SIGHUP cuts it short, the file is NAME.partial.throng.
        """
        with saving.checkpointing(self._link, self._name, path):
            yield

    def save_recording(self, path: PathLike) -> None:
        """Writes a .throng file with an earlier start and every command since, to be replayed."""
        saving.save_simulation(self._link, self._name, path, recording=True)

    def save_scene(
        self, path: PathLike, *, history: bool = False, camera: Camera | None = None
    ) -> None:
        """Writes a .toml scene that starts with the present parameters.

        With `history`, it starts as the simulation did, and its commands lead to the present state.
        """
        saving.save_scene(self._link, self._name, path, camera, history=history)

    def _change(self, request: Message, response: type[Response]) -> Response:
        self._connection.stepper.forget(self._name)
        return self._link.call(request, response)

    def _measure(self, course: Course, convert: Callable[[Array], Rows]) -> Rows:
        self._step(0, course.until)
        measurement = Measurement(self._connection.stepper, self._name, self._model, course)
        return measurement.collect(convert)

    def _get(self, *, stats: bool = False, hash: bool = False) -> simulation_pb2.Simulation:
        request = api.GetSimulationRequest(name=self._name, include_stats=stats, include_hash=hash)
        return self._link.call(request, api.GetSimulationResponse).simulation

    def _step(
        self, steps: int, until: str = "", *, stats: bool = False, hash: bool = False
    ) -> simulation_pb2.Simulation:
        return self._connection.stepper.step(
            self._name, steps, until, stats=stats, hash=hash
        ).simulation

    def _course(self, steps: int | None, every: int, until: str | None, skip: int = 0) -> Course:
        most = self._steps_left(until) if steps is None else whole_number("steps", steps)
        if (skip := whole_number("skip", skip)) > most:
            raise InvalidInputError(f"skip is {skip}, but the run has only {most} steps")
        return Course(most, whole_number("every", every, 1), condition(until), skip)

    def _drawing(
        self, size: Size | None, camera: Camera | None, kind: ImageFormat, options: PictureOptions
    ) -> api.RenderImageRequest:
        return pictures.make_request(self._name, make_view(size, camera), kind, options)

    def _steps_left(self, until: str | None = None) -> int:
        if (now := self._get()).HasField("steps_left"):
            return now.steps_left
        if until is None:
            raise InvalidInputError("this simulation's scene has no length, so give the steps")
        return ENDLESS

    def _point(self, pointer: scene_pb2.Pointer) -> int:
        request = api.UseToolRequest(name=self._name, pointer=pointer)
        return self._change(request, api.UseToolResponse).simulation.step

    def _row(self, at: simulation_pb2.Simulation | simulation_pb2.StatsRow) -> dict[str, Any]:
        stats = decode_stats(at.stats, self._model)
        return {"step": at.step, **{stat_column(key): it for key, it in stats.items()}}

    def _agent(self, request: api.GetAgentRequest) -> dict[str, Any]:
        agent = self._link.call(request, api.GetAgentResponse)
        types = agent_types(choose_kind(self._model, agent.kind or None))
        values = {"id": agent.id, **agent.values}
        found = {key: it.type(values[key]).item() for key, it in types.items() if key in values}
        if request.kind or len(self._model.kinds) <= 1:
            return found
        return {"kind": agent.kind} | {
            "field.kind" if k == "kind" else k: it for k, it in found.items()
        }


def _seed(seed: int | None) -> int | None:
    return None if seed is None else whole_number("seed", seed)
