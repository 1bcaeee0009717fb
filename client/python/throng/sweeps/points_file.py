"""Reads a plan's points from a CSV file, which has a column for each parameter."""

import contextlib
import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from throng.errors import InvalidInputError
from throng.files import read_text

_MOST_BYTES = 64 << 20
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_NO_NAME = re.compile(rf"{_NUMBER.pattern}|true|false|\[.*", re.IGNORECASE)
# It may be a little over one, or a little over a thousand.
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def read_points(file: Path) -> Iterator[tuple[int, dict[str, object]]]:
    """Yields each point with the number of its line."""
    text = read_text(file, _MOST_BYTES, "a file of points")
    delimiter = next((it for it in "\t;" if it in text.strip().rpartition("\n")[2]), ",")
    rows = list(_rows(text, delimiter, file))
    top = _find_header(rows, file)
    if delimiter == "," and _is_one_column(text.split("\n")[rows[top][0] - 1 :]):
        delimiter = ";"
        rows[top:] = (it for it in _rows(text, delimiter, file) if it[0] >= rows[top][0])
    width = len(rows[top][1])
    keys = [it.removeprefix("#").strip().lower() for it in rows[top][1]]
    if len(set(keys)) < width:
        raise InvalidInputError(f"{file}:{rows[top][0]}: two columns have the same name")

    body = rows[top + 1 :]
    mark = _decimal_mark([cell for _, cells in body for cell in cells], delimiter)
    for line, cells in body:
        if len(cells) > width:
            raise InvalidInputError(
                f"{file}:{line}: the row has {len(cells)} cells, but the header has {width}"
            )
        named = zip(keys, cells + [""] * (width - len(cells)), strict=True)
        yield line, {key: _value(it, mark, f"{file}:{line}: {key}") for key, it in named if key}


def _find_header(rows: list[tuple[int, list[str]]], file: Path) -> int:
    """It is the first of the widest rows of names.

    Titles may stand above it, and pandas and R give their row names no heading.
    """
    widths = {
        index: len(cells)
        for index, (_, cells) in enumerate(rows[:-1])
        if all(cells[1:]) and not any(map(_NO_NAME.fullmatch, cells))
    }
    if not widths:
        raise InvalidInputError(f"{file} needs a header that names each column, and a row below it")
    return max(widths, key=widths.__getitem__)


def _is_one_column(lines: list[str]) -> bool:
    """Whether any comma, from the header on, is a decimal one. One column shows no semicolons."""
    header, *body = filter(None, map(str.strip, lines))
    return "," not in header and all(_NUMBER.fullmatch(it) and "." not in it for it in body)


def _rows(text: str, delimiter: str, file: Path) -> Iterator[tuple[int, list[str]]]:
    """Leaves out empty rows, and the empty cells at the end of a row."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InvalidInputError(f"{file}:{reader.line_num}: {error}") from None


def _decimal_mark(cells: list[str], delimiter: str) -> str | None:
    """Returns None if nothing shows it. Semicolons go with either."""
    plain = "".join(it for it in cells if _NUMBER.fullmatch(it) and not _AMBIGUOUS.fullmatch(it))
    return next((mark for mark in ",." if mark in plain), None if delimiter == ";" else ".")


def _value(cell: str, mark: str | None, place: str) -> object:
    """Returns what a plan file would have, so that the seeds are the same."""
    if not cell:
        raise InvalidInputError(f"{place} is empty")
    if _AMBIGUOUS.fullmatch(cell) and cell[-4] != mark:
        whole, fraction = cell[:-4], cell[-3:]
        raise InvalidInputError(
            f"{place} is {cell}, which can be read in two ways; write {whole}{fraction} or {cell}0"
        )
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    if cell.startswith("["):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(cell)
    return {"true": True, "false": False}.get(cell.lower(), cell)
