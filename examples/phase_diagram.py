"""Vicsek's phase diagram: order against noise, for flocks of three sizes at one density.

After Vicsek, Czirók, Ben-Jacob, Cohen and Shochet (1995). The larger the flock, the
sharper the transition. phase_diagram.toml is the plan; `throng-sweep phase_diagram.toml` runs it
too. Interrupt either, and it resumes when run again.
"""

import argparse
import dataclasses
from pathlib import Path

import throng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
parser.add_argument("--scheduler", help="the address of a Dask scheduler")
arguments = parser.parse_args()

plan = throng.read_plan(Path(__file__).with_suffix(".toml"))
plan = dataclasses.replace(plan, output="phase_diagram.csv")
if arguments.quick:
    plan = dataclasses.replace(
        plan,
        grid={"noise": [0.5, 3, 6]},
        points=plan.points[:2],
        replicates=2,
        warmup=200,
        steps=100,
    )

summary = throng.sweep(plan, scheduler=arguments.scheduler).summary()
print(summary.pivot_table("order_mean", index="noise", columns="agents").round(3))
print("Wrote phase_diagram.csv, phase_diagram.summary.csv and phase_diagram.plot.png")
