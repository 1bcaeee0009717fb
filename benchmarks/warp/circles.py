"""Circles in NVIDIA Warp, as a peer for Throng's. Prints the mean milliseconds per step.

Usage: python circles.py THRONG BENCHMARK cpu|gpu

It starts from the positions that the program THRONG gives for that benchmark of `circles`. It first
checks one step against Throng's, agent by agent, and fails if they differ. benchmarks/targets runs
it with a Python that has warp-lang.
"""

import csv
import math
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib
import warp as wp

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False, "fast_math": True, "optimization_level": 3})

# How far float arithmetic can get a distance wrong, as a share of it.
ROUNDING = 1e-6


# The rule of shaders/models/circles/rules.glsl. Threads take the particles in the order of their
# cells and store them in that order, so that the next step finds neighbours together in memory.
@wp.kernel
def move(
    grid: wp.uint64,
    radius: float,
    strength: float,
    positions: wp.array[wp.vec3],
    moved: wp.array[wp.vec3],
    neighbours: wp.array[int],
    origins: wp.array[int],
) -> None:
    slot = wp.tid()
    origin = wp.hash_grid_point_id(grid, slot)
    position = positions[origin]
    frequency = -2.0 * 3.141 / radius
    total = wp.vec3()
    seen = wp.int32(0)
    for other in wp.hash_grid_query(grid, position, radius):
        offset = positions[other] - position
        squared = wp.length_sq(offset)
        if squared < radius * radius and squared > 0.0:
            distance = wp.sqrt(squared)
            total += offset * (wp.sin(frequency * distance) / distance)
            seen += 1
    moved[slot] = position + total * (strength / float(wp.max(seen, 1)))
    neighbours[slot] = seen
    origins[slot] = origin


@dataclass
class Particle:
    position: list[float]
    neighbours: int


class Swarm:
    def __init__(self, start: list[Particle], params: dict[str, float]) -> None:
        self.radius, self.strength = params["radius"], params["strength"]
        # Cells of one radius, and enough of them that no two parts of the cube share one.
        side = math.ceil(params["width"] / self.radius) + 2
        self.grid = wp.HashGrid(side, side, side)
        self.positions = wp.array([it.position for it in start], dtype=wp.vec3)
        self.moved = wp.empty_like(self.positions)
        self.neighbours = wp.empty(len(start), dtype=int)
        self.origins = wp.empty(len(start), dtype=int)

    def step(self) -> None:
        self.grid.build(self.positions, self.radius)
        wp.launch(
            move,
            dim=len(self.positions),
            inputs=[self.grid.id, self.radius, self.strength, self.positions],
            outputs=[self.moved, self.neighbours, self.origins],
        )
        self.positions, self.moved = self.moved, self.positions

    def particles(self) -> list[Particle]:
        """In the order that they had before the latest step."""
        order = self.origins.numpy().argsort()
        columns = (it.numpy()[order].tolist() for it in (self.positions, self.neighbours))
        return list(map(Particle, *columns))


class Throng:
    """Runs a copy of `circles` whose neighbour counts have a column in files of agents."""

    def __init__(self, program: str, device: str, folder: Path) -> None:
        self.program, self.device, self.model = program, device, folder / "copy"
        self.call("new", self.model, "--from=circles")
        manifest = self.model / "model.toml"
        manifest.write_text(manifest.read_text().replace('role = "display", ', ""))
        self.manifest: dict[str, Any] = tomllib.loads(manifest.read_text())

    def call(self, *arguments: str | Path) -> None:
        command = [self.program, *arguments, "--device", self.device]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def particles(self, params: dict[str, float], steps: int) -> list[Particle]:
        table = self.model.with_name("agents.csv")
        settings = (f"--set={key}={value}" for key, value in params.items())
        self.call("run", self.model, f"--steps={steps}", f"--agents-out={table}", *settings)
        with table.open() as rows:
            return [
                Particle([float(row[axis]) for axis in "xyz"], int(row["neighbours"]))
                for row in csv.DictReader(rows)
            ]


def check(start: list[Particle], ours: list[Particle], params: dict[str, float]) -> None:
    """A pair within rounding of the radius may count or not. All else must agree."""

    def after_a_step(reach: float) -> list[Particle]:
        swarm = Swarm(start, params | {"radius": reach * params["radius"]})
        swarm.step()
        return swarm.particles()

    tolerance = 0.002 * params["strength"]
    bounds = after_a_step(1 - ROUNDING), after_a_step(1 + ROUNDING)
    for index, (our, least, most) in enumerate(zip(ours, *bounds, strict=True)):
        counted = least.neighbours <= our.neighbours <= most.neighbours
        in_doubt = least.neighbours < most.neighbours
        if not (counted and (in_doubt or math.dist(our.position, least.position) <= tolerance)):
            sys.exit(f"Agent {index} is {our} in Throng, but from {least} to {most} in Warp")


def milliseconds_per_step(swarm: Swarm, steps: int) -> float:
    wp.synchronize_device()
    began = time.perf_counter()
    for _ in range(steps):
        swarm.step()
    wp.synchronize_device()
    return 1000 * (time.perf_counter() - began) / steps


def main() -> None:
    if len(sys.argv) != 4 or sys.argv[3] not in ("cpu", "gpu"):
        sys.exit(__doc__)
    program, name, device = sys.argv[1:]
    wp.set_device("cuda" if device == "gpu" else "cpu")
    with tempfile.TemporaryDirectory() as folder:
        throng = Throng(program, device, Path(folder))
        benchmark = throng.manifest["benchmarks"][name]
        start, stepped = (throng.particles(benchmark["params"], steps) for steps in (0, 1))
    defaults = {key: it["default"] for key, it in throng.manifest["parameters"].items()}
    params = defaults | benchmark["params"]
    # This also compiles the kernel, so that the time leaves that out.
    check(start, stepped, params)
    print(f"{milliseconds_per_step(Swarm(start, params), benchmark['steps']):.4g}")


if __name__ == "__main__":
    main()
