"""Runs clang-tidy in parallel, skipping what has passed before with the same inputs.

A pass is remembered under ~/.cache by a digest of the tool, its configuration, the compile command
and every file that the compiler reads. The checkout's path is left out, so all checkouts share it.

Nearly all of the time goes to the libraries' headers, so files of one target are checked together.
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
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "throng" / "clang-tidy"
CLANG_TIDY = "clang-tidy-19"
BATCH_SIZE = 16
# For a program that CMake does not build.
PLAIN_COMMAND = ["g++", "-std=c++20"]


@dataclass(frozen=True)
class Unit:
    """A source file, and the compiler's command for it without the input and the output."""

    source: Path
    directory: Path
    command: list[str]


def without_precompiled_header(words: list[str]) -> list[str]:
    """Clang cannot read GCC's."""
    return [
        word for word in words if word != "-include" and not re.search("cmake_pch|-f?pch", word)
    ]


def load_units(build: Path) -> dict[Path, Unit]:
    """Returns the project's own translation units by their source."""
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        if not source.is_relative_to(build):
            command = without_precompiled_header(words[: words.index("-o")])
            units[source] = Unit(source, Path(entry["directory"]), command)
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


def private_names(source: Path) -> set[str]:
    """Roughly, the names in its unnamed namespace, which no other file of a batch may have."""
    text = source.read_text()
    hidden = "".join(re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.M | re.S))
    names = re.findall(r"^(?:class|struct|enum class|enum) (\w+)", hidden, re.M)
    names += re.findall(r"^(?!TEST|INSTANTIATE)\w[^(={\n]*?(\w+)(?:\(| =|\{)", hidden, re.M)
    names += re.findall(r"\b(main|LLVMFuzzerTestOneInput)\(", text)
    return set(names) - {"fs"}


def make_batches(units: list[Unit]) -> list[list[Unit]]:
    batches: list[tuple[list[Unit], set[str]]] = []
    for unit in sorted(units, key=lambda each: each.source):
        names = private_names(unit.source)
        for batch, taken in batches:
            if batch[0].command == unit.command and len(batch) < BATCH_SIZE and not names & taken:
                batch.append(unit)
                taken.update(names)
                break
        else:
            batches.append(([unit], names))
    return sorted((batch for batch, _ in batches), key=len, reverse=True)


def check(batch: list[Unit], stamps: dict[Path, Path]) -> bool:
    """Prints any findings, and returns whether the units are clean."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as together:
        together.writelines(f'#include "{unit.source}"\n' for unit in batch)
        together.flush()
        tool = [CLANG_TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", together.name]
        # The flags are GCC's, and compiler warnings are GCC's job.
        command = [*tool, "--", *batch[0].command[1:], "-w"]
        result = subprocess.run(
            command, cwd=batch[0].directory, capture_output=True, text=True, check=False
        )
    if len(batch) > 1 and "clang-diagnostic-error" in result.stdout:
        # Their names may clash after all.
        halves = [check(half, stamps) for half in (batch[::2], batch[1::2])]
        return all(halves)
    names = " ".join(os.path.relpath(unit.source, ROOT) for unit in batch)
    if result.returncode != 0:
        print(f"FAILED {names}\n{result.stdout}{result.stderr}", flush=True)
        return False
    print(f"ok {names}", flush=True)
    for unit in batch:
        stamps[unit.source].touch()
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

    def stamp_if_selected(unit: Unit) -> Path | None:
        if unit.source not in sources and not headers:
            return None
        inputs = list_inputs(unit)
        selected = unit.source in sources or not headers.isdisjoint(inputs)
        return CACHE / digest_unit(unit, inputs) if selected else None

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = zip(units, pool.map(stamp_if_selected, units.values()), strict=True)
        stamps = {source: stamp for source, stamp in found if stamp and not stamp.exists()}
        batches = make_batches([units[source] for source in stamps])
        clean = list(pool.map(functools.partial(check, stamps=stamps), batches))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
