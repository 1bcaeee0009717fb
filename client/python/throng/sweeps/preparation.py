"""Checks a plan against its model, so that a mistake shows before the first run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throng import optional, scenes, values
from throng.ensembles import Ensemble
from throng.errors import InvalidInputError, NotFoundError, warn
from throng.files import label
from throng.model_parts import counted_inputs, input_names
from throng.names import bare_name, select_stats, unknown_name
from throng.paths import path_from_scene
from throng.scenes import Setup
from throng.sweeps import tasks
from throng.sweeps.catalogue import Catalogue, setup_of
from throng.sweeps.contact_sheet import ContactSheet
from throng.sweeps.design import Design, extremes
from throng.sweeps.job import Job, identify_engine
from throng.sweeps.plan import Plan, input_of, listed_points, refusal, varied
from throng.sweeps.servers import Servers
from throng.sweeps.summary import MET_STEP
from throng.uploads import InputFile
from throng.v1 import model_pb2


@dataclass(frozen=True)
class Prepared:
    job: Job
    design: Design
    catalogue: Catalogue
    sheet: ContactSheet | None


def prepare(plan: Plan, servers: Servers) -> Prepared:
    if plan.confidence:
        optional.require("scipy", "a confidence interval")
    setup = _read_setup(plan, servers)
    values.overlay(setup.scene.params, plan.params)
    try:
        model, stats = servers.call(tasks.describe, setup.scene)
    except NotFoundError as error:
        raise refusal(plan.origins, "model", str(error)) from None
    try:
        select_stats(plan.plot or (), [*stats, *[MET_STEP] * bool(plan.until)])
    except InvalidInputError as error:
        raise refusal(plan.origins, "plot", str(error)) from None
    places = varied(plan)
    for name in counted_inputs(model):
        if name in places and (name in setup.files or f"inputs.{name}" in places):
            raise refusal(plan.origins, places[name], f"the file of {name} sets {name}")

    whole = {it.name for it in model.parameters if it.type == model_pb2.Parameter.TYPE_INT}
    settings = list(_settings_to_try(plan, whole))
    files = _load_inputs(plan, model, [it for it in settings if input_of(it[1])])
    trial = (setup.scene, model, [it for it in settings if not input_of(it[1])], plan.until)
    if refused := servers.call(tasks.find_wrong_value, trial):
        raise refusal(plan.origins, *refused)
    design = Design(plan, whole)
    _try_start(plan, design, setup, files, servers)
    # Only now, because the server would not give the plan's line for a mistake in an override.
    setup.overrides = dict(plan.params)
    every = plan.every or plan.steps or 1
    sheet = ContactSheet(plan, design) if plan.contact_sheet else None
    if sheet:
        worlds = [setup_of(setup, it, files).scene for it in sheet.extreme_points()]
        sheet.shape_tiles(servers.call(tasks.measure_worlds, worlds))
    view, pictured = (sheet.view, sheet.points) if sheet else (None, set())
    ensemble = Ensemble(setup, model, plan.warmup, plan.steps, every, plan.until or "", view)
    job = Job(ensemble, servers.call(identify_engine, setup.scene.model))
    return Prepared(job, design, Catalogue(job, files, pictured), sheet)


def _read_setup(plan: Plan, servers: Servers) -> Setup:
    key, source = ("model", plan.model) if plan.scene is None else ("scene", plan.scene)
    assert source is not None
    # `read_plan` has placed every path, but only the server can say whether a bare name is one.
    bare = isinstance(source, str) and scenes.is_bare_name(source)
    folder = Path(plan.origins.get("", "") if bare else "").parent
    source = scenes.locate(source, lambda: servers.call(tasks.list_models, None), folder)
    if scenes.is_checkpoint(source):
        raise refusal(plan.origins, key, "a checkpoint has its seed, so a sweep cannot start there")
    setup = scenes.read_source(source, lambda file: servers.call(tasks.parse_scene, file.loaded()))
    setup.files = {name: file.loaded() for name, file in setup.files.items()}
    scene = setup.scene
    if any(it.HasField("restart") or it.parameters.reset for it in scene.commands):
        raise refusal(plan.origins, key, "a sweep cannot start from a scene that has a reset")
    if scene.incomplete:
        warn(f"{source} cannot give the state that it shows: {scene.incomplete}")
    if plan.preset is not None:
        scene.preset = plan.preset
    for name in ["preset"] * (plan.preset is not None) + [f"params.{it}" for it in plan.params]:
        scene.origins.pop(name, None)
        if name in plan.origins:
            scene.origins[name] = label(plan.origins[name])
    return setup


def _try_start(
    plan: Plan, design: Design, setup: Setup, files: Mapping[str, InputFile], servers: Servers
) -> None:
    """Finds what would spoil every run, such as a bad file of the scene.

    Anything that starts clears what the runs share. Some of them may still fail on their own.
    """
    ends = [run.values for run in design.runs({0, len(design) - plan.replicates})]
    setups = [setup_of(setup, point, files) for point in [*filter(None, ends), {}]]
    for it in setups:
        it.overrides = {}
    index, warnings = servers.call(tasks.start_any, setups)
    for warning in warnings:
        warn(warning)
    places = {key: f"params.{key}" for key in plan.params}
    places |= {key: place for key, place in varied(plan).items() if not input_of(key)}
    if refused := servers.call(tasks.find_overwritten, (setups[index].scene, places)):
        raise refusal(plan.origins, *refused)


def _load_inputs(
    plan: Plan, model: model_pb2.Model, settings: list[tuple[str, str, Any]]
) -> dict[str, InputFile]:
    """Returns the varied files, by their paths as the plan spells them."""
    keys = [f"inputs.{name}" for name in input_names(model)]
    folder = Path(plan.origins.get("", "")).parent
    files = {}
    for place, key, path in settings:
        if key not in keys:
            raise refusal(plan.origins, place, unknown_name("input", key, keys))
        if not isinstance(path, str):
            raise refusal(plan.origins, place, f"{key} takes the paths of files, not {path!r:.80}")
        try:
            files[path] = InputFile.at(path_from_scene(folder, path)).loaded()
        except OSError as error:
            raise refusal(plan.origins, place, f"cannot read {path}: {error.strerror}") from None
    return files


def _settings_to_try(plan: Plan, whole: set[str]) -> Iterator[tuple[str, str, Any]]:
    for table, axes in (("grid", plan.grid), ("random", plan.random)):
        for key, axis in axes.items():
            for value in extremes(axis, whole=bare_name(key) in whole):
                yield f"{table}.{key}", key, value
    places: dict[str, dict[Any, str]] = {}
    for index, point in enumerate(listed_points(plan)):
        for key, value in point.items():
            places.setdefault(key, {}).setdefault(value, f"points.{index}.{key}")
    for key, place_of in places.items():
        for value in extremes(place_of, whole=False):
            yield place_of[value], key, value
