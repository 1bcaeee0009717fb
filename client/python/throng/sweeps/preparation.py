"""Checks a plan against its model, so that a mistake shows before the first run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throng import scenes, values
from throng.errors import InvalidInputError, NotFoundError, warn
from throng.files import label
from throng.names import bare_name, select_stats
from throng.scenes import Setup
from throng.sweeps import design, tasks
from throng.sweeps.plan import Plan, refusal, varied
from throng.sweeps.servers import Servers, call
from throng.sweeps.tasks import Experiment
from throng.v1 import model_pb2


@dataclass(frozen=True)
class Prepared:
    experiment: Experiment
    model: model_pb2.Model
    runs: list[design.Run]


def prepare(plan: Plan, servers: Servers) -> Prepared:
    setup = _read_setup(plan, servers)
    values.overlay(setup.scene.params, plan.params)
    try:
        model, start, warnings = call(servers, tasks.describe, setup)
    except NotFoundError as error:
        raise refusal(plan.origins, "model", str(error)) from None
    for warning in warnings:
        warn(warning)
    try:
        select_stats(plan.plot or (), start.stats)
    except InvalidInputError as error:
        raise refusal(plan.origins, "plot", str(error)) from None
    if "agents" in setup.files and "agents" in (places := varied(plan)):
        raise refusal(plan.origins, places["agents"], "the scene's file of agents sets agents")

    whole = {it.name for it in model.parameters if it.type == model_pb2.Parameter.TYPE_INT}
    trial = (Setup(setup.scene), list(_settings_to_try(plan, whole)))
    if refused := call(servers, tasks.find_refused, trial):
        raise refusal(plan.origins, *refused)
    # Only now, because the server would not give the plan's line for a mistake in an override.
    setup.overrides = dict(plan.params)
    engine = call(servers, tasks.identify_engine, setup.scene.model)
    experiment = Experiment(setup, plan.warmup, plan.steps, plan.every or plan.steps or 1, engine)
    return Prepared(experiment, model, design.list_runs(plan, whole))


def _read_setup(plan: Plan, servers: Servers) -> Setup:
    key, source = ("model", plan.model) if plan.scene is None else ("scene", plan.scene)
    assert source is not None
    # `read_plan` has placed every path, but only the server can say whether a bare name is one.
    bare = isinstance(source, str) and scenes.is_bare_name(source)
    folder = Path(plan.origins.get("", "") if bare else "").parent
    source = scenes.locate(source, lambda: call(servers, tasks.list_models, None), folder)
    if scenes.is_checkpoint(source):
        raise refusal(plan.origins, key, "a checkpoint has its seed, so a sweep cannot start there")
    setup = scenes.read_source(source, lambda file: call(servers, tasks.parse_scene, file.loaded()))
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


def _settings_to_try(plan: Plan, whole: set[str]) -> Iterator[tuple[str, str, Any]]:
    for key, value in plan.params.items():
        yield f"params.{key}", key, value
    for table, axes in (("grid", plan.grid), ("random", plan.random)):
        for key, axis in axes.items():
            for value in design.extremes(axis, whole=bare_name(key) in whole):
                yield f"{table}.{key}", key, value
    places: dict[str, dict[Any, str]] = {}
    for index, point in enumerate(plan.points):
        for key, value in point.items():
            places.setdefault(key, {}).setdefault(value, f"points.{index}.{key}")
    for key, place_of in places.items():
        for value in design.extremes(place_of, whole=False):
            yield place_of[value], key, value
