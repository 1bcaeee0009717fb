"""CSV files that are safe to open in a spreadsheet."""

import csv
import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from throng.files import PathLike, as_path, drafting


def write_csv(path: PathLike, rows: Iterable[dict[str, Any]], like: Path | None = None) -> None:
    with (
        drafting(as_path(path), like) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        for index, row in enumerate(rows):
            if index == 0:
                writer.writerow(map(_cell, row))
            writer.writerow(map(_cell, row.values()))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _as_text(value)
    return json.dumps(value) if isinstance(value, bool | tuple) else value


@functools.lru_cache(maxsize=1024)
def _as_text(text: str) -> str:
    """Keeps a spreadsheet from taking text for a formula, even where it splits cells elsewhere."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", text.replace("\r", " "))
