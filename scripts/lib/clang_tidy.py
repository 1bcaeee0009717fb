"""Runs clang-tidy in parallel, skipping what has passed before with the same inputs.

A pass is remembered under ~/.cache by a digest of the tool, its configuration, the compile command
and every file that the compiler reads. The checkout's path is left out, so all checkouts share it.

Nearly all of the time goes to the libraries' headers, so it checks the unity build's units.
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
CONFIGURATION = ROOT / ".clang-tidy"
# For a program that CMake does not build.
PLAIN_COMMAND = ["g++", "-std=c++20"]


@dataclass(frozen=True)
class Unit:
    """A source file, and the compiler's command for it without the input and the output."""

    source: Path
    directory: Path
    command: list[str]


def load_units(build: Path) -> list[Unit]:
    """Returns the build's translation units, but for generated messages."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if not entry["file"].endswith(".pb.cc"):
            command = words[: words.index("-o")]
            units.append(Unit(Path(entry["file"]), Path(entry["directory"]), command))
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
    contents = path.read_bytes() if path.exists() else b"missing"
    return hashlib.sha256(contents.replace(bytes(ROOT), b"")).hexdigest()


@functools.cache
def tool_version() -> str:
    # The later lines name the processor.
    return subprocess.check_output([CLANG_TIDY, "--version"], text=True).splitlines()[0]


def digest_unit(unit: Unit, inputs: list[Path]) -> str:
    files = [Path(__file__).resolve(), CONFIGURATION, *inputs]
    facts = [tool_version(), *unit.command, *(f"{file} {digest_file(file)}" for file in files)]
    return hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()


def check(unit: Unit, stamp: Path) -> bool:
    """Prints any findings, and returns whether the unit is clean."""
    tool = [CLANG_TIDY, "--quiet", f"--config-file={CONFIGURATION}", str(unit.source)]
    # The flags are GCC's, and compiler warnings are GCC's job.
    command = [*tool, "--", *unit.command[1:], "-w"]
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
    parser.add_argument(
        "files", type=Path, nargs="+", help="each stands for the units that read it"
    )
    arguments = parser.parse_args()

    files = {file.resolve() for file in arguments.files}
    units = load_units(arguments.build.resolve())
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        inputs = list(pool.map(list_inputs, units))
        for source in files.difference(*inputs):
            if source.suffix == ".cpp":
                units.append(Unit(source, ROOT, PLAIN_COMMAND))
                inputs.append(list_inputs(units[-1]))
        stamps = [
            (unit, CACHE / digest_unit(unit, read))
            for unit, read in zip(units, inputs, strict=True)
            if not files.isdisjoint(read)
        ]
        checks = [pool.submit(check, unit, stamp) for unit, stamp in stamps if not stamp.exists()]
        clean = [each.result() for each in checks]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
