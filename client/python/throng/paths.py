"""Paths as the API takes them, and as scenes come to hold them.

They have "/" between their parts, "$USER" for the name of the user's own folder, and U+FFFD
with two hexadecimal digits for each byte that is not UTF-8.
"""

import os
import re
import sys
from pathlib import Path

from throng.errors import InvalidInputError

_USER = "$USER"


def api_path(path: Path) -> str:
    """Resolves links among the folders, because ".." would not lead back over them."""
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    parts = whole.as_posix().split("/")
    for depth, folder in enumerate([*reversed(whole.parents), whole]):
        if _is_users_folder(folder):
            parts[depth - len(whole.parts)] = _USER
    text = os.fsencode("/".join(parts)).decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff\ufffd]", _escape, text)


def path_from_scene(folder: Path, text: str) -> Path:
    """Returns the file that a scene in `folder` means. The scene may have been made on Windows."""
    if os.path.exists(_within_reach(folder, text)):  # noqa: PTH110, as Path.exists may raise.
        return folder / text
    data = re.sub(b"\xef\xbf\xbd([0-9A-Fa-f]{2})", _unescape, text.encode())
    parts = re.split(r"[/\\]", data.decode(sys.getfilesystemencoding(), "surrogateescape"))
    return _within_reach(folder, "/".join(_user_name() if it == _USER else it for it in parts))


def _within_reach(folder: Path, text: str) -> Path:
    """Windows sends the user's credentials to any machine that a path names."""
    path = folder / text
    # A letter, even that of a share, is a drive that the user has set up.
    if path.drive != folder.drive and path.drive[1:] != ":":
        raise InvalidInputError(
            f"the scene names {text}, which is on another machine; "
            "copy it, or give its share a drive letter"
        )
    return path


def _is_users_folder(folder: Path) -> bool:
    """The home, one that the system gave out such as /scratch/ada, or the Windows home under WSL.

    A project's folder of that name is none: for a colleague, "$USER" would there mean another file.
    """
    if not folder.name or folder.name != _user_name() or not folder.exists():
        return False
    allotted = folder.stat().st_uid != 0 and folder.parent.stat().st_uid == 0
    return allotted or folder == Path.home().resolve() or folder.parent.name == "Users"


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
