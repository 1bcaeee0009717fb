"""Finished runs, kept in SQLite so that no kill can leave half of one."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from throng.errors import InvalidInputError, ThrongError
from throng.sweeps.design import Run, digest
from throng.sweeps.tasks import Outcome

_VERSION = 1
# An exclusive lock keeps a second sweep out, and lets WAL work on a network file system. A power
# cut may then cost the last few runs, which are done again, but cannot damage the file.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS runs (key BLOB PRIMARY KEY, facts TEXT NOT NULL, samples BLOB NOT NULL);
COMMIT;
"""


class Journal:
    """A run is filed under all that it depends on, so a changed plan reuses just what it can."""

    def __init__(self, path: Path | None) -> None:
        """Without a path, the journal is in memory."""
        self._path = path
        with self._explained():
            self._database = sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)
            try:
                [(version,)] = self._database.execute("PRAGMA user_version")
                if version > _VERSION:
                    raise InvalidInputError(f"{path} is from a newer release of Throng")
                self._database.executescript(f"{_OPEN} PRAGMA user_version = {_VERSION};")
            except BaseException:
                self._database.close()
                raise

    def close(self) -> None:
        self._database.close()

    def clear(self) -> None:
        with self._explained():
            self._database.execute("DELETE FROM runs")

    def add(self, fingerprint: str, run: Run, outcome: Outcome) -> None:
        facts = [outcome.params, outcome.samples.dtype.descr, outcome.device, outcome.hash]
        row = (_key(fingerprint, run), json.dumps(facts), outcome.samples.tobytes())
        with self._explained():
            self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", row)

    def find(self, fingerprint: str, run: Run) -> Outcome | None:
        query = "SELECT facts, samples FROM runs WHERE key = ?"
        with self._explained():
            row = self._database.execute(query, [_key(fingerprint, run)]).fetchone()
        if row is None:
            return None
        params, columns, device, state_hash = json.loads(row[0])
        params = {key: tuple(it) if isinstance(it, list) else it for key, it in params.items()}
        samples = np.frombuffer(row[1], [(name, dtype) for name, dtype in columns])
        return Outcome(params, samples, device, state_hash)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            # Python 3.10 gives no codes. Only SQLITE_NOTADB and SQLITE_CORRUPT have no subclass.
            if str(error) == "database is locked":
                raise ThrongError(f"another sweep is using {self._path}") from None
            if type(error) is sqlite3.DatabaseError:
                raise InvalidInputError(
                    f"{self._path} is damaged, or is not a sweep's journal; move it away"
                ) from None
            raise ThrongError(f"cannot write {self._path}: {error}") from None


def _key(fingerprint: str, run: Run) -> bytes:
    return digest(fingerprint, run.seed, run.values)
