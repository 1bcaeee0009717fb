"""The examples `schelling` and `wolf_sheep` in NumPy, from the description of their rules.

They share no method with the engine: lots are drawn by shuffling and sorting.
"""

import numpy as np

MOVES = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


def is_content(params, cells, groups):
    """Cells are numbered row by row. The square must be no wider than a world that wraps."""
    homes = np.zeros((2, params["height"], params["width"]), int)
    y, x = np.divmod(cells, params["width"])
    homes[groups, y, x] = 1
    radius, mode = params["radius"], "wrap" if params["boundary"] == "wrap" else "constant"
    padded = np.pad(homes, [(0, 0), (radius, radius), (radius, radius)], mode)
    square = range(2 * radius + 1)
    alike = sum(padded[groups, y + down, x + across] for down in square for across in square) - 1
    return alike >= params["needs"]


def schelling(params, steps, rng):
    """Yields the stats after each step."""
    everywhere = np.arange(params["width"] * params["height"])
    cells = rng.permutation(everywhere)[: params["agents"]]
    groups = np.arange(params["agents"]) % 2
    content = is_content(params, cells, groups)
    for _ in range(steps):
        movers = rng.permutation(np.flatnonzero(~content))
        empty = rng.permutation(np.setdiff1d(everywhere, cells))
        cells[movers[: len(empty)]] = empty[: len(movers)]
        content = is_content(params, cells, groups)
        yield {"happy": content.mean()}


def one_for_each_cell(cells, rng):
    """Returns a random animal of each cell that has any."""
    order = rng.permutation(len(cells))
    return order[np.unique(cells[order], return_index=True)[1]]


class Herd:
    def __init__(self, params, count, gain, fertility, rng):
        self.size = np.array([params["width"], params["height"]])
        self.wraps = params["boundary"] == "wrap"
        self.gain, self.fertility, self.rng = gain, fertility, rng
        self.places = rng.integers(self.size, size=(count, 2))
        self.energy = rng.uniform(0, 2 * gain, count)

    def roam(self):
        """Returns their new cells."""
        places = self.places + self.rng.choice(MOVES, len(self.places))
        self.places = places % self.size if self.wraps else places.clip(0, self.size - 1)
        return self.places @ (1, self.size[0])

    def live(self, fed, caught):
        self.energy[fed] += self.gain
        self.energy -= 1
        alive = self.energy >= 0
        alive[caught] = False
        parents = self.rng.random(len(alive)) < self.fertility
        copies = alive * (1 + parents)
        self.places = self.places.repeat(copies, axis=0)
        self.energy = (self.energy / (1 + parents)).repeat(copies)


def wolf_sheep(params, steps, rng):
    """Yields the stats after each step. There is room for every birth."""
    sheep = Herd(params, params["sheep"], params["sheep_gain"], params["sheep_fertility"], rng)
    wolves = Herd(params, params["wolves"], params["wolf_gain"], params["wolf_fertility"], rng)
    area, regrowth = params["width"] * params["height"], params["regrowth"]
    bare = rng.integers(2, size=area) * rng.integers(1, regrowth + 1, area)
    for _ in range(steps):
        sheep_cells, wolf_cells = sheep.roam(), wolves.roam()
        chosen, hunters = (one_for_each_cell(it, rng) for it in (sheep_cells, wolf_cells))
        grazers = chosen[bare[sheep_cells[chosen]] == 0]
        caught = chosen[np.isin(sheep_cells[chosen], wolf_cells)]
        sheep.live(fed=grazers, caught=caught)
        wolves.live(fed=hunters[np.isin(wolf_cells[hunters], sheep_cells)], caught=[])
        bare[sheep_cells[grazers]] = regrowth
        bare = np.maximum(bare - 1, 0)
        yield {
            "sheep_count": len(sheep.energy),
            "wolf_count": len(wolves.energy),
            "sheep_mean_energy": sheep.energy.mean(),
            "wolf_mean_energy": wolves.energy.mean(),
        }
