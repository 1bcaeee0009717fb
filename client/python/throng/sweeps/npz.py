"""Writes rows as a NumPy archive of columns, without holding them all."""

import collections
import itertools
import json
import pickle
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from throng.arrays import Array

_ROWS_PER_BLOCK = 4096


def write_npz(file: IO[bytes], rows: Iterable[dict[str, Any]], folder: Path) -> None:
    """The rows wait in a temporary file in `folder`, in blocks of one column each."""
    offsets: dict[str, list[int]] = collections.defaultdict(list)
    rest = iter(rows)
    with tempfile.TemporaryFile(dir=folder) as spool:
        while block := _as_columns(itertools.islice(rest, _ROWS_PER_BLOCK)):
            for name, values in block.items():
                offsets[name].append(spool.tell())
                pickle.dump(values, spool)

        def blocks(name: str) -> Iterator[list[Any]]:
            for offset in offsets[name]:
                spool.seek(offset)
                yield pickle.load(spool)

        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in offsets:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    _write_column(entry, name, blocks)


def _as_columns(rows: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    columns = collections.defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return columns


def _write_column(
    entry: IO[bytes], name: str, blocks: Callable[[str], Iterator[list[Any]]]
) -> None:
    """Writes numbers or text, which NumPy loads without unpickling."""
    numeric = all(isinstance(it, int | float) for block in blocks(name) for it in block)

    def arrays() -> Iterator[Array]:
        return (_numbers(name, it) if numeric else _texts(it) for it in blocks(name))

    dtypes, lengths = zip(*((it.dtype, len(it)) for it in arrays()), strict=True)
    dtype = np.result_type(*set(dtypes))
    header = {"descr": dtype.str, "fortran_order": False, "shape": (sum(lengths),)}
    np.lib.format.write_array_header_1_0(entry, header)
    for values in arrays():
        entry.write(values.astype(dtype).tobytes())


def _numbers(name: str, values: list[Any]) -> Array:
    numbers = np.array(values, "<u8" if name == "step" else None)
    # On Windows, NumPy 1 takes 32 bits where they are enough.
    return numbers.astype("<i8") if numbers.dtype.kind == "i" else numbers


def _texts(values: list[Any]) -> Array:
    return np.array(
        ["" if it is None else it if isinstance(it, str) else json.dumps(it) for it in values]
    )
