"""Finished runs, kept in SQLite so that no kill can leave half of one."""

import contextlib
import dataclasses
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from throng.errors import InvalidInputError, ThrongError
from throng.sweeps.basis import Basis
from throng.sweeps.records import Record

_VERSION = 1
# An exclusive lock keeps a second sweep out, and lets WAL work on a network file system. A power
# cut may then cost the last few runs, which are done again, but cannot damage the file.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS runs (key BLOB PRIMARY KEY, facts TEXT NOT NULL, samples BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pictures (key BLOB PRIMARY KEY, png BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS basis (json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS failures (run INTEGER PRIMARY KEY, reason TEXT NOT NULL);
COMMIT;
"""
_FIND = "SELECT facts, samples, (SELECT png FROM pictures WHERE key = ?) FROM runs WHERE key = ?"


class Key(NamedTuple):
    """What a run is filed under, and its picture if it wants one."""

    run: bytes
    picture: bytes | None = None


class Journal:
    def __init__(self, path: Path | None) -> None:
        """Without a path, the journal is a temporary file."""
        self._path = path or "the temporary journal"
        with self._explained():
            self._database = sqlite3.connect(path or "", timeout=0)
            try:
                [(version,)] = self._database.execute("PRAGMA user_version")
                if version > _VERSION:
                    raise InvalidInputError(f"{path} is from a newer release of Throng")
                self._database.executescript(f"{_OPEN} PRAGMA user_version = {_VERSION};")
            except BaseException:
                self._database.close()
                raise

    def __len__(self) -> int:
        """Counts its runs, of whatever plan."""
        with self._explained():
            return int(self._database.execute("SELECT count(*) FROM runs").fetchone()[0])

    def close(self) -> None:
        self._database.close()

    def clear(self) -> None:
        with self._explained(), self._database as database:
            database.execute("DELETE FROM runs")
            database.execute("DELETE FROM pictures")

    def add(self, records: Iterable[tuple[Key, Record]]) -> None:
        """Adds them all in one transaction."""
        with self._explained(), self._database as database:
            for key, (facts, samples, picture) in records:
                row = (key.run, facts, samples)
                database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", row)
                if picture:
                    entry = (key.picture, picture)
                    database.execute("INSERT OR REPLACE INTO pictures VALUES (?, ?)", entry)

    def has(self, key: Key) -> bool:
        """Whether the run is there, with its picture if it wants one."""
        record = self.find(key)
        return record is not None and bool(record.picture or not key.picture)

    def find(self, key: Key) -> Record | None:
        """Its picture is empty unless the key has one, and that is there too."""
        with self._explained():
            row = self._database.execute(_FIND, (key.picture, key.run)).fetchone()
        return Record(row[0], row[1], row[2] or b"") if row else None

    def replace_basis(self, basis: Basis) -> Basis | None:
        """Returns that of the sweep before. The first release kept none."""
        with self._explained(), self._database as database:
            row = database.execute("SELECT json FROM basis").fetchone()
            database.execute("DELETE FROM basis")
            database.execute(
                "INSERT INTO basis VALUES (?)", [json.dumps(dataclasses.asdict(basis))]
            )
        return Basis(**json.loads(row[0])) if row else None

    def replace_failures(self, reasons: Mapping[int, str]) -> None:
        """Takes those of a whole sweep, by the number of the run."""
        with self._explained(), self._database as database:
            database.execute("DELETE FROM failures")
            database.executemany("INSERT INTO failures VALUES (?, ?)", reasons.items())

    def failures(self) -> dict[int, str]:
        with self._explained():
            return dict(self._database.execute("SELECT run, reason FROM failures"))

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
