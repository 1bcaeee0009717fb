"""Measures how well slime-mould agents and adaptive tubes find paths: see docs/validation.md.

It prints a line for each run and a verdict for each trial, and fails if a target is missed.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import throng
from throng import Simulation
from throng.v1.network_pb2 import NetworkMeasures


@dataclass(frozen=True)
class Recipe:
    preset: str
    steps: int


@dataclass(frozen=True)
class Contender:
    maze: Recipe
    layout: Recipe
    healing_steps: int
    longest_route: float
    """As a multiple of the shortest."""
    mazes_needed: float
    """The share of mazes that it must solve."""


CONTENDERS = {
    "network": Contender(Recipe("maze", 300), Recipe("light", 200), 60, 1.05, 19 / 20),
    "physarum": Contender(Recipe("maze", 1200), Recipe("network", 2000), 600, 1.15, 17 / 20),
}
# The real mould's, from Tero and others (2010).
MOULD_LENGTH, MOULD_PATH, MOULD_TOLERANCE = 1.75, 0.85, 0.86
LAYOUTS_NEEDED = 9 / 10
# A lone route may have this much beside it, as a share of the shortest.
MOST_STRAY = 0.05

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", choices=CONTENDERS, help="only this one")
parser.add_argument("--mazes", type=int, default=20, metavar="N")
parser.add_argument("--layouts", type=int, default=10, metavar="N")
parser.add_argument("--controls", type=int, default=2, metavar="N", help="of each, without food")
parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="keep a PNG and an SVG of each")
arguments = parser.parse_args()


def runs(
    client: throng.Client, model: str, trial: str, recipe: Recipe, count: int, **params: float
) -> Iterator[tuple[Simulation, NetworkMeasures]]:
    for seed in range(1, count + 1):
        with client.create(model, params, preset=recipe.preset, seed=seed) as simulation:
            simulation.step(recipe.steps)
            network = simulation.network().measures
            print(f"{model} {trial} {seed}: {summary(network)}", flush=True)
            if arguments.pictures:
                stem = arguments.pictures / f"{model}-{trial}-{seed}"
                simulation.save_picture(stem.with_suffix(".png"), (480, 480))
                simulation.save_network(stem.with_suffix(".svg"))
            yield simulation, network


def summary(network: NetworkMeasures) -> str:
    if not network.joined:
        return f"joins only {network.food_joined} of {network.food}"
    return (
        f"length {network.length_ratio:.3f}, mean path {network.path_ratio:.3f}, "
        f"tolerance {network.tolerance:.3f}, loops {network.loops}, "
        f"stray {network.stray_length / network.tree_length:.3f}"
    )


def verdict(text: str, *, met: bool) -> bool:
    print(f"{'MET' if met else 'MISSED'}: {text}\n", flush=True)
    return met


def is_one_route(network: NetworkMeasures) -> bool:
    tidy = network.stray_length <= MOST_STRAY * network.tree_length
    return network.joined and network.loops == 0 and tidy


def try_mazes(client: throng.Client, model: str, contender: Contender) -> bool:
    mazes = runs(client, model, "maze", contender.maze, arguments.mazes)
    lone_routes = [it.length_ratio for _, it in mazes if is_one_route(it)]
    solved = sum(ratio <= contender.longest_route for ratio in lone_routes)
    return verdict(
        f"{model} leaves one route in {len(lone_routes)} of {arguments.mazes} mazes, "
        f"and in {solved} it is at most {contender.longest_route} times the shortest",
        met=solved >= contender.mazes_needed * arguments.mazes,
    )


def heals(simulation: Simulation, steps: int) -> bool:
    """Cuts every link of the food source with the most room around it, and waits."""
    network = simulation.network()
    links = [
        [it for it in network.links if source in (it.source, it.target)]
        for source in range(network.measures.food)
    ]
    for link in max(links, key=lambda own: min(it.length for it in own)):
        course = np.array(link.course, np.float32).reshape(-1, 2)
        along = np.cumsum([0, *np.hypot(*np.diff(course, axis=0).T)])
        x, y = (float(np.interp(along[-1] / 2, along, axis)) for axis in course.T)
        simulation.use_tool("erase", x, y, steps=1)
        simulation.step(1)
    cut = simulation.network().measures
    simulation.step(steps)
    healed = simulation.network().measures
    print(f"  cut: {summary(cut)}; {steps} steps later: {summary(healed)}", flush=True)
    return not cut.joined and healed.joined and healed.food == network.measures.food


def try_layouts(client: throng.Client, model: str, contender: Contender) -> bool:
    figures, healed = [], 0
    for simulation, it in runs(client, model, "layout", contender.layout, arguments.layouts):
        if it.joined:
            figures.append((it.length_ratio, it.path_ratio, it.tolerance))
            healed += heals(simulation, contender.healing_steps)
    if not figures:
        return verdict(f"{model} joins no layout", met=False)
    length, path, tolerance = map(statistics.fmean, zip(*figures, strict=True))
    return verdict(
        f"{model} joins {len(figures)} of {arguments.layouts} layouts, with length {length:.3f}, "
        f"mean path {path:.3f} and tolerance {tolerance:.3f}; {healed} heal",
        met=len(figures) >= LAYOUTS_NEEDED * arguments.layouts
        and length <= MOULD_LENGTH
        and path <= MOULD_PATH
        and tolerance >= MOULD_TOLERANCE,
    )


def try_without_food(client: throng.Client, model: str, contender: Contender) -> bool:
    count = arguments.controls
    mazes = runs(client, model, "bare-maze", contender.maze, count, food_strength=0)
    solved = sum(is_one_route(it) for _, it in mazes)
    layouts = runs(client, model, "bare-layout", contender.layout, count, food_strength=0)
    joined = sum(it.joined for _, it in layouts)
    return verdict(
        f"with food_strength=0, {model} leaves one route in {solved} of {count} mazes, "
        f"and joins {joined} of {count} layouts",
        met=solved == joined == 0,
    )


if arguments.pictures:
    arguments.pictures.mkdir(parents=True, exist_ok=True)
TRIALS = {
    try_layouts: arguments.layouts,
    try_mazes: arguments.mazes,
    try_without_food: arguments.controls,
}
with throng.local() as server:
    results = [
        trial(server, name, CONTENDERS[name])
        for name in ([arguments.model] if arguments.model else CONTENDERS)
        for trial, count in TRIALS.items()
        if count > 0
    ]
sys.exit(0 if all(results) else 1)
