"""Finds the programs that the package runs."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

_ENDING = ".exe" if sys.platform == "win32" else ""


def own_folders() -> list[Path]:
    """Returns where the programs that came with this package may be."""
    package = Path(__file__).resolve().parent
    in_the_wheel = package.parent / "throng_programs/bin"
    in_the_checkout = package.parent.parent.parent / "build/release/bin"
    # A notebook's kernel often runs without its environment on PATH.
    in_the_environment = Path(sys.prefix, "bin")
    return [in_the_wheel, in_the_checkout, in_the_environment]


def find_program(name: str, first: Iterable[Path] = ()) -> Path | None:
    """Looks in `first`, then on PATH. On Windows `shutil.which` would try the current folder."""
    folders: list[Path | str] = [*first, *os.get_exec_path()]
    candidates = (Path(folder, name + _ENDING).absolute() for folder in folders)
    return next((it for it in candidates if os.access(it, os.X_OK) and it.is_file()), None)
