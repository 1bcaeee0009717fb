"""Writes rows in the format of a path's ending. Equal rows give equal bytes."""

import gzip
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from throng.arrays import Array
from throng.endings import refuse_other_formats, split_ending
from throng.files import PathLike, as_path, drafting
from throng.sweeps.spreadsheet import write_csv

TABLE_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz")


def write_table(path: PathLike, rows: Iterable[dict[str, Any]], like: Path | None = None) -> None:
    target = as_path(path)
    refuse_other_formats(target, "a table", TABLE_ENDINGS)
    ending = split_ending(target)[1].lower()
    delimiter = "\t" if ending in (".tsv", ".tsv.gz") else ","
    with drafting(target, like) as draft, draft.open("wb") as file:
        if ending == ".npz":
            _write_npz(file, rows)
        elif ending.endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                write_csv(cast(BinaryIO, packed), rows, delimiter)
        else:
            write_csv(file, rows, delimiter)


def _write_npz(file: BinaryIO, rows: Iterable[dict[str, Any]]) -> None:
    columns: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    # numpy.savez would take a column called "file" for its own argument.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in columns.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, _flat_array(name, values), allow_pickle=False)


def _flat_array(name: str, values: list[Any]) -> Array:
    """Returns numbers or text, which NumPy loads without unpickling."""
    if all(isinstance(it, int | float) for it in values):
        numbers = np.array(values, "<u8" if name == "step" else None)
        # On Windows, NumPy 1 takes 32 bits where they are enough.
        return numbers.astype("<i8") if numbers.dtype.kind == "i" else numbers
    return np.array(
        ["" if it is None else it if isinstance(it, str) else json.dumps(it) for it in values]
    )
