"""Recovers a Vicsek flock's noise and radius from how its order grows.

The data are made here, from known values and with other seeds than the fit's. The optimiser is
SciPy's differential evolution, after Storn and Price (1997). It asks for the cost of a whole
generation at once, which Throng runs as one ensemble.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import differential_evolution

import throng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
replicates, generations = (16, 6) if parser.parse_args().quick else (128, 15)

TRUTH = {"noise": 2.0, "radius": 0.8}
BOUNDS = {"noise": (0.5, 4), "radius": (0.3, 1.5)}
STEPS, EVERY = 60, 3

with throng.local() as client:
    # With the same seeds for every candidate, the cost changes with the values and not by chance.
    flocks = client.experiment(
        "vicsek",
        {"agents": 100, "width": 5, "height": 5, "speed": 0.2},
        steps=STEPS,
        every=EVERY,
        replicates=replicates,
        common_random_numbers=True,
    )

    def curves(noise: ArrayLike, radius: ArrayLike, seed: int = 0) -> NDArray[np.float64]:
        """Returns the mean order over time, with a row for each pair of values."""
        order = flocks.run_array({"noise": noise, "radius": radius}, seed=seed)["order"]
        return np.asarray(order.reshape(-1, replicates, STEPS // EVERY).mean(axis=1))

    data = curves(TRUTH["noise"], TRUTH["radius"], seed=1)[0]
    tried = []

    def cost(candidates: NDArray[np.float64]) -> NDArray[np.float64]:
        tried.append(candidates.copy())
        return np.asarray(((curves(*candidates) - data) ** 2).mean(axis=1))

    best = differential_evolution(
        cost,
        list(BOUNDS.values()),
        popsize=8,
        maxiter=generations,
        vectorized=True,
        updating="deferred",
        polish=False,  # It would follow gradients, which a chaotic model does not have.
        seed=0,
    ).x
    fitted = curves(*best)[0]

for (name, truth), found in zip(TRUTH.items(), best, strict=True):
    print(f"{name}: found {found:.3f}, truly {truth}")

figure = Figure(figsize=(8, 3.4), dpi=150, layout="constrained")
search, growth = figure.subplots(1, 2)
generation = np.arange(len(tried)).repeat(tried[0].shape[1])
dots = search.scatter(*np.hstack(tried), c=generation, s=12, cmap="viridis_r")
search.plot(*TRUTH.values(), "r+", markersize=16, label="truth")
search.set(xlabel="noise (radians)", ylabel="radius", title="Values tried")
search.legend()
figure.colorbar(dots, label="generation")
steps = np.arange(EVERY, STEPS + 1, EVERY)
growth.plot(steps, data, "ko", markersize=4, label="data")
growth.plot(steps, fitted, label="best fit")
growth.set(xlabel="step", ylabel="mean order", title="Growth of order")
growth.legend()
figure.savefig("fit.png")
print("Wrote fit.png")
