"""Finds the programs that the package runs."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

_ENDING = ".exe" if sys.platform == "win32" else ""


def find_program(name: str, first: Iterable[Path] = ()) -> Path | None:
    """Looks in `first`, then on PATH. On Windows `shutil.which` would try the current folder."""
    folders: list[Path | str] = [*first, *os.get_exec_path()]
    candidates = (Path(folder, name + _ENDING).absolute() for folder in folders)
    return next((it for it in candidates if os.access(it, os.X_OK) and it.is_file()), None)
