"""An optimisation loop: finds the noise at which a Vicsek flock is as ordered as you ask.

The search is golden-section, but `cost` is an ordinary function that any optimiser can take. Every
trial uses the same seeds, so its cost is reproducible, and trials differ only by their noise.
"""

import argparse
import functools
import math
from collections.abc import Callable

import throng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--order", type=float, default=0.6, help="the order to aim for, from 0 to 1")
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
arguments = parser.parse_args()
seeds, steps, tolerance = (range(1), 200, 0.3) if arguments.quick else (range(3), 1000, 0.05)


def minimise(cost: Callable[[float], float], low: float, high: float) -> float:
    """Narrows the interval round the least cost. Each round needs only one new trial."""
    share = (math.sqrt(5) - 1) / 2
    left, right = high - share * (high - low), low + share * (high - low)
    while high - low > tolerance:
        if cost(left) < cost(right):
            high, right, left = right, left, right - share * (right - low)
        else:
            low, left, right = left, right, left + share * (high - left)
    return min(left, right, key=cost)


with throng.local() as client:
    flock = client.create("vicsek", agents=100, width=5, height=5)

    @functools.cache
    def cost(noise: float) -> float:
        flock.params.noise = noise
        orders = []
        for seed in seeds:
            flock.reset(seed)
            flock.step(steps)
            orders.append(float(flock.stats_array(steps, every=10)["order"].mean()))
        order = sum(orders) / len(orders)
        print(f"noise {noise:.3f} gives order {order:.3f}")
        return abs(order - float(arguments.order))

    print(f"best noise: {minimise(cost, 0, 2 * math.pi):.3f}")
