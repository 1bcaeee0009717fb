"""Finds Vicsek's transition from the Binder cumulants of flocks of three sizes.

The cumulant G = 1 - <order^4> / (3 <order^2>^2) is 2/3 in an ordered flock, and 1/3 in a disordered
one. The curves of different sizes cross near the transition. After Binder (1981), and Vicsek,
Czirók, Ben-Jacob, Cohen and Shochet (1995).
"""

import argparse

import numpy as np
import pandas
from matplotlib.figure import Figure

import throng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
quick = parser.parse_args().quick

DENSITY, REPLICATES = 2, 8
sides, steps = ([3, 4, 6], 1000) if quick else ([4, 8, 16], 2500)
noises = [1, 3.5, 2 * np.pi] if quick else [2, 2.5, 3, 3.25, 3.5, 3.75, 4, 4.25, 4.5, 5, 6]


def cumulant(order: pandas.Series) -> tuple[float, float]:
    """Returns G and its standard error, from the samples of one size and noise."""
    runs = order.to_numpy().reshape(REPLICATES, -1)
    moments = np.array([(runs**2).mean(axis=1), (runs**4).mean(axis=1)])
    second, fourth = moments.mean(axis=1)
    # A run's samples are correlated, but runs are not: the jackknife leaves out one at a time.
    seconds, fourths = (moments.sum(axis=1, keepdims=True) - moments) / (REPLICATES - 1)
    error = np.std(1 - fourths / (3 * seconds**2)) * np.sqrt(REPLICATES - 1)
    return 1 - fourth / (3 * second**2), error


points = [
    {"agents": DENSITY * side**2, "width": side, "height": side, "noise": noise}
    for side in sides
    for noise in noises
]
with throng.local() as client:
    flocks = client.experiment(
        "vicsek", speed=0.5, warmup=steps // 5, steps=steps, every=5, replicates=REPLICATES
    )
    samples = flocks.run(points, progress=None)

table = pandas.DataFrame(points)[["agents", "noise"]]
table[["G", "error"]] = [cumulant(order) for _, order in samples.groupby("row")["order"]]
table.to_csv("binder.csv", index=False)
print(table.pivot_table("G", index="noise", columns="agents").round(3))

figure = Figure(figsize=(6, 4), dpi=150, layout="constrained")
axes = figure.subplots()
for (agents, curve), style in zip(table.groupby("agents"), ("o-", "s-", "^-"), strict=True):
    axes.errorbar(noises, curve["G"], curve["error"], fmt=style, ms=4, label=f"{agents} agents")
for level, phase, place in ((2 / 3, "ordered: 2/3", 5), (1 / 3, "disordered: 1/3", 2)):
    axes.axhline(level, color="grey", linestyle=":")
    axes.text(place, level + 0.005, phase, color="dimgrey")
axes.set(xlabel="noise (radians)", ylabel="Binder cumulant G", ylim=(0.28, 0.7))
axes.legend(loc="center left", frameon=False)
figure.savefig("binder.png")
print("Wrote binder.csv and binder.png")
