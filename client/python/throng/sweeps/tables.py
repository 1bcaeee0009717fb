"""Writes rows in the format of a path's ending. Equal rows give equal bytes."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, cast

from throng.endings import refuse_other_formats, split_ending
from throng.files import PathLike, as_path, drafting
from throng.sweeps.npz import write_npz
from throng.sweeps.spreadsheet import write_csv

TABLE_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz")


def write_table(path: PathLike, rows: Iterable[dict[str, Any]], like: Path | None = None) -> None:
    target = as_path(path)
    refuse_other_formats(target, "a table", TABLE_ENDINGS)
    ending = split_ending(target)[1].lower()
    delimiter = "\t" if ending in (".tsv", ".tsv.gz") else ","
    with drafting(target, like) as draft, draft.open("wb") as file:
        if ending == ".npz":
            write_npz(file, rows, draft.parent)
        elif ending.endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                write_csv(cast(BinaryIO, packed), rows, delimiter)
        else:
            write_csv(file, rows, delimiter)
