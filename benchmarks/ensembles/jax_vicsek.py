"""An ensemble of Vicsek flocks in JAX, as a peer for Throng's.

Usage: python jax_vicsek.py simple|plain|tuned < JOB

JOB is a JSON object with the model's "params", the "steps", and for each run one of "noises". It
prints each run's last "order", and the "seconds" that all took once compiled. `simple` is `jit` and
`vmap`, with a masked sum over the neighbours. `plain` has a product of matrices in its place, which
is faster. `tuned` also gives each core its share of the runs, and takes them a few at a time so
that they stay in its cache. benchmarks/ensembles/run runs it with a Python that has jax.
"""

import functools
import json
import math
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

RUNS_IN_CACHE = 10

State = tuple[jax.Array, jax.Array, jax.Array]
Run = Callable[[jax.Array, jax.Array], jax.Array]


def last_order(
    form: str, params: dict[str, Any], steps: int, key: jax.Array, noise: jax.Array
) -> jax.Array:
    """One run, by the rule of shaders/models/vicsek/rules.glsl."""
    agents, width, height, speed = (params[it] for it in ("agents", "width", "height", "speed"))

    def squared_gaps(along: jax.Array, length: float) -> jax.Array:
        gaps = along[:, None] - along
        return (gaps - length * jnp.round(gaps / length)) ** 2

    def step(state: State, key: jax.Array) -> tuple[State, None]:
        x, y, heading = state
        near = squared_gaps(x, width) + squared_gaps(y, height) < params["radius"] ** 2
        unit = jnp.stack([jnp.cos(heading), jnp.sin(heading)])
        if form == "simple":
            total = jnp.stack([jnp.where(near, part, 0).sum(axis=1) for part in unit])
        else:
            total = unit @ near.astype(unit.dtype)
        turn = noise * (jax.random.uniform(key, (agents,)) - 0.5)
        x, y = (x + speed * unit[0]) % width, (y + speed * unit[1]) % height
        return (x, y, jnp.arctan2(total[1], total[0]) + turn), None

    start_key, steps_key = jax.random.split(key)
    x, y, turns = jax.random.uniform(start_key, (3, agents))
    start = (width * x, height * y, math.tau * turns)
    (_, _, heading), _ = jax.lax.scan(step, start, jax.random.split(steps_key, steps))
    return jnp.hypot(jnp.cos(heading).mean(), jnp.sin(heading).mean())


def tuned(run: Run, runs: int) -> Run:
    # Each core becomes a device, and all devices must have equal shares.
    cores = len(os.sched_getaffinity(0))
    devices = max(it for it in range(1, cores + 1) if runs % it == 0)
    jax.config.update("jax_num_cpu_devices", devices)

    def share(keys: jax.Array, noises: jax.Array) -> jax.Array:
        return jax.lax.map(lambda it: run(*it), (keys, noises), batch_size=RUNS_IN_CACHE)

    mesh, split = jax.sharding.Mesh(jax.devices(), "runs"), jax.P("runs")
    sharded: Run = jax.shard_map(share, mesh=mesh, in_specs=split, out_specs=split)
    return sharded


def main() -> None:
    if sys.argv[1:] not in (["simple"], ["plain"], ["tuned"]):
        sys.exit(__doc__)
    jax.config.update("jax_platforms", "cpu")
    job = json.load(sys.stdin)
    form, runs = sys.argv[1], len(job["noises"])
    run = functools.partial(last_order, form, job["params"], job["steps"])
    ensemble = jax.jit(tuned(run, runs) if form == "tuned" else jax.vmap(run))
    arguments = jax.random.split(jax.random.key(0), runs), jnp.array(job["noises"], jnp.float32)
    ensemble(*arguments).block_until_ready()
    start = time.perf_counter()
    order = ensemble(*arguments).tolist()
    print(json.dumps({"seconds": time.perf_counter() - start, "order": order}))


if __name__ == "__main__":
    main()
