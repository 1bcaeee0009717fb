"""No file or folder of the server, the clients or the Python package depends on itself.

A header and its source count as one file. Every import counts, even one inside a function or under
TYPE_CHECKING: Python may tolerate the cycle, but a reader still cannot take one end first.
"""

import ast
import graphlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A file and one that it uses, both without their endings.
Use = tuple[Path, Path]


def includes(root: Path, folder: str) -> Iterator[Use]:
    for file in sorted((root / folder).rglob("*")):
        if file.suffix in {".h", ".cpp"}:
            for header in re.findall(r'^#include "(.+)\.h"', file.read_text("utf-8"), re.MULTILINE):
                yield file.relative_to(root).with_suffix(""), Path(header)


def imports(root: Path, package: str) -> Iterator[Use]:
    def module(dotted: str) -> Path | None:
        path = Path(*dotted.split("."))
        candidates = (path, path / "__init__")
        return next((it for it in candidates if (root / f"{it}.py").is_file()), None)

    for file in sorted((root / package).rglob("*.py")):
        user = file.relative_to(root).with_suffix("")
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                used = [module(alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                source = str(node.module)
                used = [module(f"{source}.{alias.name}") or module(source) for alias in node.names]
            else:
                continue
            yield from ((user, it) for it in used if it)


def between_folders(uses: Iterable[Use]) -> Iterator[Use]:
    # An __init__.py gathers the public names, so it stands above its folder and the subfolders.
    return ((user.parent, used.parent) for user, used in uses if user.name != "__init__")


def find_cycle(uses: Iterable[Use]) -> str | None:
    """Returns one as "a -> b -> a", where a uses b."""
    users = defaultdict(list)
    for user, used in uses:
        if user != used:
            users[used].append(user)
    try:
        graphlib.TopologicalSorter(users).prepare()
    except graphlib.CycleError as error:
        return " -> ".join(path.as_posix() for path in error.args[1])
    return None


@pytest.mark.parametrize("between", ["files", "folders"])
@pytest.mark.parametrize("part", ["server", "client", "python"])
def test_there_is_no_cycle(part, between):
    found = imports(ROOT / "client/python", "throng") if part == "python" else includes(ROOT, part)
    uses = list(between_folders(found) if between == "folders" else found)
    assert uses
    if cycle := find_cycle(uses):
        pytest.fail(f"a cycle of {between}: {cycle}")


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_cycle_through_a_source_and_its_header_is_found(tmp_path):
    write(tmp_path, {"x/a.cpp": '#include "x/b.h"', "x/b.h": '#include "x/a.h"'})
    assert find_cycle(includes(tmp_path, "x")) in {"x/a -> x/b -> x/a", "x/b -> x/a -> x/b"}


def test_folders_can_form_a_cycle_that_their_files_do_not(tmp_path):
    write(tmp_path, {"x/a.h": '#include "x/y/b.h"', "x/y/c.h": '#include "x/d.h"'})
    uses = list(includes(tmp_path, "x"))
    assert find_cycle(uses) is None
    assert find_cycle(between_folders(uses)) in {"x -> x/y -> x", "x/y -> x -> x/y"}


def test_imports_that_python_puts_off_count_too(tmp_path):
    modules = {
        "p/a.py": "def f():\n    from p import b",
        "p/b.py": "if TYPE_CHECKING:\n    from p.c import C",
        "p/c.py": "import p.a",
    }
    write(tmp_path, modules)
    cycle = find_cycle(imports(tmp_path, "p"))
    assert cycle
    assert all(use in cycle for use in ["p/a -> p/b", "p/b -> p/c", "p/c -> p/a"])
