"""A sweep's own copy of its finished runs, which no later change to the journal disturbs."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator

from throng.ensembles import Outcome
from throng.errors import ThrongError
from throng.sweeps.design import Design, Run
from throng.sweeps.records import Record


class FinishedRuns:
    """They are kept in a temporary file, which goes when nothing refers to them."""

    def __init__(self, design: Design, records: Iterable[tuple[int, Record]]) -> None:
        """Takes each record with the index of its run."""
        self._design = design
        # SQLite makes the file only once its cache is full.
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        try:
            with self._database as database:
                database.execute("CREATE TABLE runs (run INTEGER PRIMARY KEY, facts, samples, png)")
                rows = ((index, *record) for index, record in records)
                database.executemany("INSERT INTO runs VALUES (?, ?, ?, ?)", rows)
        except sqlite3.Error as error:
            raise ThrongError(f"cannot keep the results in a temporary file: {error}") from None
        [(self._count,)] = self._database.execute("SELECT count(*) FROM runs")

    def __len__(self) -> int:
        return int(self._count)

    def __iter__(self) -> Iterator[tuple[Run, Outcome]]:
        """Yields them in the plan's order."""
        indices = (
            index for (index,) in self._database.execute("SELECT run FROM runs ORDER BY run")
        )
        for run, (_, record) in zip(self._design.runs(indices), self._records(), strict=True):
            yield run, record.outcome()

    def __reduce__(self) -> tuple[object, ...]:
        return FinishedRuns, (self._design, list(self._records()))

    def _records(self) -> Iterator[tuple[int, Record]]:
        for index, *cells in self._database.execute("SELECT * FROM runs ORDER BY run"):
            yield index, Record(*cells)
