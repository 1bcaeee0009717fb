"""Paths as the API takes them, and as scenes come to hold them.

They have "/" between their parts, "$USER" for the folder that bears the user's name, and U+FFFD
with two hexadecimal digits for each byte that is not UTF-8.
"""

import os
import re
from pathlib import Path

_USER = "$USER"


def api_path(path: Path) -> str:
    """Resolves links among the folders, because ".." would not lead back over them."""
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    parts = whole.as_posix().split("/")
    if (name := _user_name()) and name in parts:
        parts[parts.index(name)] = _USER
    text = os.fsencode("/".join(parts)).decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff\ufffd]", _escape, text)


def path_from_scene(folder: Path, text: str) -> Path:
    """Returns the file that a scene in `folder` means. The scene may have been made on Windows."""
    if os.path.exists(folder / text):  # noqa: PTH110, as Path.exists may raise.
        return folder / text
    data = re.sub(b"\xef\xbf\xbd([0-9A-F]{2})", _unescape, text.encode())
    parts = re.split(r"[/\\]", os.fsdecode(data))
    return folder / "/".join(_user_name() if part == _USER else part for part in parts)


def _user_name() -> str:
    """That of the home folder, which is what paths give away. Empty if there is none."""
    try:
        return Path.home().name
    except RuntimeError:
        return ""


def _escape(match: re.Match[str]) -> str:
    return "".join(f"\ufffd{byte:02X}" for byte in match[0].encode(errors="surrogateescape"))


def _unescape(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 16)])
