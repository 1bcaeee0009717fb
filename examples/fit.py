"""Recovers a Vicsek flock's noise and radius from how it loses its order, after an aligned start.

The data are one run, made here from known values and with another seed than the fit's. The
optimiser is SciPy's differential evolution, after Storn and Price (1997). It asks for the cost of a
whole generation at once, and Throng steps those runs together.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import differential_evolution

import throng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
side, generations = (25, 10) if parser.parse_args().quick else (60, 20)

TRUTH = {"noise": 3.5, "radius": 0.5}
BOUNDS = {"noise": (1, 6), "radius": (0.1, 1.2)}
DENSITY, STEPS = 4, 15

with throng.local() as client:
    flocks = client.experiment(
        "vicsek",
        {"width": side, "height": side, "speed": 0.5},
        inputs={"agents": {"heading": np.zeros(DENSITY * side**2)}},
        steps=STEPS,
        every=1,
        common_random_numbers=True,  # So that the cost changes with the values, and not by chance.
    )

    def curves(noise: ArrayLike, radius: ArrayLike, seed: int = 0) -> NDArray[np.float64]:
        """Returns the order over time, with a row for each pair of values."""
        results = flocks.run_array({"noise": noise, "radius": radius}, seed=seed)
        return results["order"].reshape(-1, STEPS)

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
        polish=False,  # It would follow gradients, and the cost is rough at small scales.
        seed=0,
    ).x
    fitted = curves(*best)[0]

for (name, truth), found in zip(TRUTH.items(), best, strict=True):
    print(f"{name}: found {found:.3f}, truly {truth}")

figure = Figure(figsize=(8, 3.4), dpi=150, layout="constrained")
decay, search = figure.subplots(1, 2)
steps = np.arange(1, STEPS + 1)
decay.plot(steps, fitted, label="best fit")
decay.plot(steps, data, "ko", markersize=4, label="data")
decay.set(xlabel="step", ylabel="order", title="Loss of order", xticks=steps[::2])
decay.legend(frameon=False)
generation = np.arange(len(tried)).repeat(tried[0].shape[1])
dots = search.scatter(*np.hstack(tried), c=generation, s=12, cmap="viridis_r")
search.axvline(TRUTH["noise"], color="grey", linestyle=":")
search.axhline(TRUTH["radius"], color="grey", linestyle=":")
search.set(xlabel="noise (radians)", ylabel="radius", title="Values tried, and the truth (dotted)")
figure.colorbar(dots, label="generation", ticks=range(0, len(tried), 5))
figure.savefig("fit.png")
print("Wrote fit.png")
