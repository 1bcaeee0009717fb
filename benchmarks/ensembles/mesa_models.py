"""The examples `schelling` and `wolf_sheep` in Mesa, as peers for Throng's.

Usage: python mesa_models.py < JOB

They are the usual sequential models, in which agents take whole turns in a random order, so that
several wolves can eat in one cell. Both worlds have walls. They use `mesa.space`, since
`mesa.discrete_space` takes longer here.

JOB is a JSON object with the "model", its "params", the "steps", the "runs", and the "processes" to
share them among. It prints the "seconds" that all took, and the "stats" by name, run and step. Only
the last step has stats, unless the job says "every_step". benchmarks/ensembles/run runs it with a
Python that has mesa.
"""

import functools
import json
import multiprocessing
import sys
import time
from types import SimpleNamespace

from mesa import Agent, Model
from mesa.space import MultiGrid, SingleGrid

MOVES = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]

Stats = dict[str, float]


class Resident(Agent):
    def __init__(self, model: "Schelling", group: int) -> None:
        super().__init__(model)
        self.group = group

    def is_content(self) -> bool:
        params, group = self.model.params, self.group
        around = self.model.grid.iter_neighbors(self.pos, moore=True, radius=params.radius)
        return bool([other.group for other in around].count(group) >= params.needs)

    def step(self) -> None:
        if not self.is_content():
            self.model.grid.move_to_empty(self)


class Schelling(Model):
    def __init__(self, params: SimpleNamespace, seed: int) -> None:
        super().__init__(seed=seed)
        self.params = params
        self.grid = SingleGrid(params.width, params.height, torus=False)
        cells = self.random.sample(range(params.width * params.height), params.agents)
        for number, cell in enumerate(cells):
            self.grid.place_agent(Resident(self, number % 2), divmod(cell, params.height))

    def step(self) -> None:
        self.agents.shuffle_do("step")

    def stats(self) -> Stats:
        return {"happy": sum(it.is_content() for it in self.agents) / len(self.agents)}


class Animal(Agent):
    def __init__(self, model: "WolfSheep", cell: tuple[int, int], energy: float) -> None:
        super().__init__(model)
        self.energy = energy
        model.grid.place_agent(self, cell)

    def step(self, gain: float, fertility: float) -> None:
        grid, random = self.model.grid, self.random
        (x, y), (across, down) = self.pos, random.choice(MOVES)
        x = x + across if 0 <= x + across < grid.width else x
        y = y + down if 0 <= y + down < grid.height else y
        grid.move_agent(self, (x, y))
        self.energy += gain - 1 if self.eat() else -1
        if self.energy < 0:
            self.die()
        elif random.random() < fertility:
            self.energy /= 2
            type(self)(self.model, self.pos, self.energy)

    def eat(self) -> bool:
        raise NotImplementedError

    def die(self) -> None:
        self.model.grid.remove_agent(self)
        self.remove()


class Sheep(Animal):
    def eat(self) -> bool:
        model = self.model
        if model.steps < model.ripe[self.pos]:
            return False
        model.ripe[self.pos] = model.steps + model.params.regrowth
        return True


class Wolf(Animal):
    def eat(self) -> bool:
        x, y = self.pos
        flock = [it for it in self.model.grid[x][y] if isinstance(it, Sheep)]
        if flock:
            self.random.choice(flock).die()
        return bool(flock)


class WolfSheep(Model):
    """The grass is an array of dates, which costs less than an agent or an event for each cell."""

    def __init__(self, params: SimpleNamespace, seed: int) -> None:
        super().__init__(seed=seed)
        self.params = params
        size = params.width, params.height
        self.grid = MultiGrid(*size, torus=False)
        waits = self.rng.integers(1, params.regrowth + 1, size)
        self.ripe = 1 + waits * self.rng.integers(2, size=size)
        self.populate(Sheep, params.sheep, params.sheep_gain)
        self.populate(Wolf, params.wolves, params.wolf_gain)

    def populate(self, kind: type[Animal], count: int, gain: float) -> None:
        for _ in range(count):
            cell = self.random.randrange(self.grid.width), self.random.randrange(self.grid.height)
            kind(self, cell, self.random.uniform(0, 2 * gain))

    def step(self) -> None:
        params = self.params
        self.agents_by_type[Sheep].shuffle_do("step", params.sheep_gain, params.sheep_fertility)
        self.agents_by_type[Wolf].shuffle_do("step", params.wolf_gain, params.wolf_fertility)

    def stats(self) -> Stats:
        kinds = self.agents_by_type
        return {"sheep_count": len(kinds[Sheep]), "wolf_count": len(kinds[Wolf])}


MODELS: dict[str, type[Schelling | WolfSheep]] = {"schelling": Schelling, "wolf_sheep": WolfSheep}


def run(job: SimpleNamespace, seed: int) -> list[Stats]:
    model = MODELS[job.model](job.params, seed)
    stats = []
    for _ in range(job.steps):
        model.step()
        if job.every_step or model.steps == job.steps:
            stats.append(model.stats())
    return stats


def main() -> None:
    job = json.load(sys.stdin, object_hook=lambda it: SimpleNamespace(**it))
    # Mesa keeps every model alive, which would slow the garbage collector from run to run.
    with multiprocessing.get_context("fork").Pool(job.processes, maxtasksperchild=1) as pool:
        start = time.perf_counter()
        runs = pool.map(functools.partial(run, job), range(job.runs), chunksize=1)
        seconds = time.perf_counter() - start
    stats = {name: [[row[name] for row in rows] for rows in runs] for name in runs[0][0]}
    print(json.dumps({"seconds": seconds, "stats": stats}))


if __name__ == "__main__":
    main()
