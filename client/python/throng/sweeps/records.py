"""A run's outcome as the cells of a row in SQLite."""

import functools
import json
from typing import Any, NamedTuple

import numpy as np

from throng.ensembles import Outcome


class Record(NamedTuple):
    facts: str
    samples: bytes
    picture: bytes

    @classmethod
    def of(cls, outcome: Outcome) -> "Record":
        columns = _columns(outcome.samples.dtype)
        facts = [outcome.params, columns, outcome.device, outcome.hash, outcome.until_met]
        return cls(json.dumps(facts), outcome.samples.tobytes(), outcome.picture)

    def outcome(self) -> Outcome:
        params, columns, device, state_hash, *until_met = json.loads(self.facts)
        params = {key: tuple(it) if isinstance(it, list) else it for key, it in params.items()}
        samples = np.frombuffer(self.samples, [(name, dtype) for name, dtype in columns])
        return Outcome(params, samples, device, state_hash, any(until_met), self.picture)


@functools.lru_cache(maxsize=1)
def _columns(dtype: np.dtype[Any]) -> object:
    """NumPy takes longer over this than the rest of a record takes."""
    return dtype.descr
