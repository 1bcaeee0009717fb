"""CSV files that are safe to open in a spreadsheet."""

import csv
import functools
import io
import json
import re
from collections.abc import Iterable
from typing import Any, BinaryIO


def write_csv(file: BinaryIO, rows: Iterable[dict[str, Any]], delimiter: str) -> None:
    with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        for index, row in enumerate(rows):
            if index == 0:
                writer.writerow(_cell(it, delimiter) for it in row)
            writer.writerow(_cell(it, delimiter) for it in row.values())


def _cell(value: object, delimiter: str = ",") -> object:
    if isinstance(value, str):
        return _as_text(value, delimiter)
    return json.dumps(value) if isinstance(value, bool | tuple) else value


@functools.lru_cache(maxsize=1024)
def _as_text(text: str, delimiter: str) -> str:
    """Keeps a spreadsheet from taking text for a formula, even where it splits cells elsewhere."""
    breaks = ";\t\n" if delimiter == "," else ",;\t\n"
    return re.sub(rf"(^|[{breaks}])(?=[\s\"]*[=+\-@])", r"\1'", text.replace("\r", " "))
