"""Reads a plan from TOML."""

import collections
import contextlib
import dataclasses
import re
import sys
from pathlib import Path
from typing import Any

from throng.errors import InvalidInputError
from throng.files import PathLike, as_path, read_text
from throng.names import unknown_name
from throng.scenes import is_bare_name
from throng.sweeps.plan import Plan, Range, refusal

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_MOST_BYTES = 1 << 20
_PLAN_KEYS = [field.name for field in dataclasses.fields(Plan) if field.name != "origins"]
_RANGE_KEYS = [field.name for field in dataclasses.fields(Range)]

# A word that may be a key, and the mark that `_lines` puts after it.
_WORD = re.compile(r"""(?<![\w-])(?!(?:true|false|inf|nan)\b)[A-Za-z_][\w-]*(?=["']?\s*[.=\]])""")
_MARK = re.compile(r"--line-(\d+)")


def read_plan(path: PathLike) -> Plan:
    """Reads a plan file. Its paths are relative to it, and its output is NAME-sweep.csv by default.

    Raises InvalidInputError with the line of a mistake.
    """
    file = as_path(path)
    text = read_text(file, _MOST_BYTES, "a plan")
    try:
        keys = tomllib.loads(text)
        origins = {"": str(file)} | {key: f"{file}:{line}" for key, line in _lines(text).items()}
        return _plan(keys, origins, file)
    except tomllib.TOMLDecodeError as error:
        raise InvalidInputError(_explain_syntax(str(error), text, file)) from None
    except RecursionError:
        raise InvalidInputError(f"{file}: its lists or tables are nested too deeply") from None
    except InvalidInputError:
        raise
    except ValueError as error:
        raise InvalidInputError(f"{file}: {error}") from None


def _explain_syntax(message: str, text: str, file: Path) -> str:
    """Quotes the line, which shows a character such as a no-break space."""
    if not (place := re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", message)):
        return f"{file}: {message}"
    line = text.split("\n")[int(place[2]) - 1]
    return f"{file}:{place[2]}: {place[1]} in {line[:80]!r}"


def _lines(text: str) -> dict[str, int]:
    """Returns the line of each key, such as "grid.noise" and "points.0.agents".

    tomllib gives no positions, so this parses a copy in which every key has its line in its name.
    """
    marked = "\n".join(
        _WORD.sub(rf"\g<0>--line-{number}", line) for number, line in enumerate(text.split("\n"), 1)
    )
    lines: dict[str, int] = {}
    entries: collections.Counter[str] = collections.Counter()

    def walk(value: object, path: str, line: int) -> None:
        lines.setdefault(path, line)
        if isinstance(value, dict):
            for key, item in value.items():
                mark = _MARK.search(key)
                name = f"{path}.{_MARK.sub('', key)}".removeprefix(".")
                walk(item, name, int(mark[1]) if mark else line)
        elif isinstance(value, list):
            # Each [[points]] is now a list of its own, so they are counted together.
            for table in (item for item in value if isinstance(item, dict)):
                entries[path] += 1
                walk(table, f"{path}.{entries[path] - 1}", line)

    with contextlib.suppress(tomllib.TOMLDecodeError):
        walk(tomllib.loads(marked), "", 0)
    return {key: line for key, line in lines.items() if line}


def _plan(keys: dict[str, Any], origins: dict[str, str], file: Path) -> Plan:
    for key in keys:
        if key not in _PLAN_KEYS:
            raise refusal(origins, key, unknown_name("key", key, _PLAN_KEYS))
    if "steps" not in keys:
        # A key that stands below a table's heading belongs to that table.
        stray = next((key for key in origins if key.endswith(".steps")), "")
        hint = ", above the first [table]" if stray else ""
        raise refusal(origins, stray, f"a plan needs steps, the number to measure{hint}")

    for name in ("params", "grid", "random"):
        if isinstance(keys.get(name), dict):
            keys[name] = _flattened(keys[name])
            for key, axis in keys[name].items():
                if isinstance(axis, dict) and name != "params":
                    keys[name][key] = _range(axis, f"{name}.{key}", origins)
    if isinstance(keys.get("points"), list):
        keys["points"] = [_flattened(it) if isinstance(it, dict) else it for it in keys["points"]]

    keys.setdefault("output", f"{file.stem}-sweep.csv")
    for name in ("model", "scene", "output", "points"):
        if isinstance(keys.get(name), str) and (name != "model" or not is_bare_name(keys[name])):
            keys[name] = file.parent / as_path(keys[name])
    return Plan(**keys, origins=origins)


def _flattened(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `speed.0 = 1` as a table named speed, and `inputs.food` likewise."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict) and value and _continues_key(key, value):
            flat |= {f"{key}.{index}": item for index, item in _flattened(value).items()}
        else:
            flat[key] = value
    return flat


def _continues_key(key: str, table: dict[str, Any]) -> bool:
    return all(map(str.isdigit, table)) or (key == "inputs" and "min" not in table)


def _range(table: dict[str, Any], place: str, origins: dict[str, str]) -> Range:
    for key in table:
        if key not in _RANGE_KEYS:
            raise refusal(origins, f"{place}.{key}", unknown_name("key", key, _RANGE_KEYS))
    if not table.keys() >= {"min", "max"}:
        raise refusal(origins, place, f"{place} needs a min and a max")
    return Range(**table)
