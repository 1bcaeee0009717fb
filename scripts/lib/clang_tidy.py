"""Runs clang-tidy in parallel, skipping what has passed before with the same inputs.

A pass is remembered under ~/.cache by a digest of the tool, its configuration, the compile command
and every file that the compiler reads. The checkout's path is left out, so all checkouts share it.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "throng" / "clang-tidy"
CLANG_TIDY = "clang-tidy-19"
# For a program that CMake does not build.
PLAIN_COMMAND = ["g++", "-std=c++20"]


@dataclass(frozen=True)
class Unit:
    """A source file, and the compiler's command for it without the input and the output."""

    source: Path
    directory: Path
    command: list[str]


def load_units(build: Path) -> dict[Path, Unit]:
    """Returns the project's own translation units by their source."""
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        if not source.is_relative_to(build):
            units[source] = Unit(source, Path(entry["directory"]), words[: words.index("-o")])
    return units


def list_inputs(unit: Unit) -> list[Path]:
    """Returns the source and all that it includes. Headers that are missing are listed too."""
    command = [*unit.command, "-M", "-MG", "-MT", "unit", str(unit.source)]
    rule = subprocess.check_output(command, cwd=unit.directory, text=True)
    # In a make rule, a backslash escapes a space or continues the line.
    words = re.findall(r"(?:\\ |[^\s\\])+", rule.removeprefix("unit:"))
    return [unit.directory / word.replace("\\ ", " ") for word in words]


@functools.cache
def digest_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else "missing"


@functools.cache
def tool_version() -> str:
    # The later lines name the processor.
    return subprocess.check_output([CLANG_TIDY, "--version"], text=True).splitlines()[0]


def digest_unit(unit: Unit, inputs: list[Path]) -> str:
    configurations = [folder / ".clang-tidy" for folder in unit.source.parents]
    files = [Path(__file__).resolve(), *filter(Path.exists, configurations), *inputs]
    facts = [tool_version(), *unit.command, *(f"{file} {digest_file(file)}" for file in files)]
    return hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()


def check(unit: Unit, inputs: list[Path]) -> bool:
    """Prints any findings, and returns whether the unit is clean."""
    stamp = CACHE / digest_unit(unit, inputs)
    if stamp.exists():
        return True
    # The flags are GCC's, and compiler warnings are GCC's job.
    command = [CLANG_TIDY, "--quiet", str(unit.source), "--", *unit.command[1:], "-w"]
    result = subprocess.run(
        command, cwd=unit.directory, capture_output=True, text=True, check=False
    )
    name = os.path.relpath(unit.source, ROOT)
    if result.returncode != 0:
        print(f"FAILED {name}\n{result.stdout}{result.stderr}", flush=True)
        return False
    print(f"ok {name}", flush=True)
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+", help="a header stands for its includers")
    arguments = parser.parse_args()

    files = {file.resolve() for file in arguments.files}
    sources = {file for file in files if file.suffix == ".cpp"}
    headers = files - sources
    units = {source: Unit(source, ROOT, PLAIN_COMMAND) for source in sources}
    units |= load_units(arguments.build.resolve())

    def check_if_selected(unit: Unit) -> bool:
        if unit.source not in sources and not headers:
            return True
        inputs = list_inputs(unit)
        selected = unit.source in sources or not headers.isdisjoint(inputs)
        return check(unit, inputs) if selected else True

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(check_if_selected, units.values()))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
