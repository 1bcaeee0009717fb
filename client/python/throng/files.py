"""Users' files: read in chunks, and replaced only once their successors are whole."""

import contextlib
import errno
import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

from throng.errors import InvalidInputError
from throng.upload_pace import piece_sizes

PathLike: TypeAlias = str | os.PathLike[str]

# ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION: how Windows says that a file is open elsewhere.
_IN_USE = (5, 32)
_PAUSES_WHILE_IN_USE = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 1)


def as_path(path: PathLike) -> Path:
    # Path.expanduser would also expand "./~", and would raise for a name such as "~draft".
    return Path(os.path.expanduser(path))  # noqa: PTH111


def path_ending_in(path: PathLike, *suffixes: str) -> Path:
    if (checked := as_path(path)).suffix.lower() not in suffixes:
        raise InvalidInputError(f"{checked} must end in {' or '.join(suffixes)}")
    return checked


def label(path: PathLike) -> str:
    """Returns a path as the API can carry it. Each byte that is not UTF-8 becomes "?"."""
    return os.fsencode(path).decode(errors="surrogateescape").encode(errors="replace").decode()


def open_regular(path: Path) -> BinaryIO:
    """Opens a file for reading. A scene may name any path, and a device or pipe may never end."""
    _require_regular(path)
    return path.open("rb")


def decode_text(data: bytes, name: PathLike) -> str:
    """Takes UTF-8, and ends its lines with \\n. Files that the server reads are sent as bytes."""
    # Zeros are valid UTF-8, so binary data or UTF-16 without a mark could pass for it.
    if b"\0" not in data:
        with contextlib.suppress(UnicodeDecodeError):
            return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    raise InvalidInputError(f"{label(name)}: this is not a text file in UTF-8; save it as UTF-8")


def read_text(path: Path, most_bytes: int, what: str) -> str:
    with open_regular(path) as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise InvalidInputError(f"{path} is over {most_bytes >> 20} MiB, the limit for {what}")
    return decode_text(data, path)


def chunks(file: BinaryIO) -> Iterator[bytes]:
    """Yields a file's contents. An empty file has one chunk, to carry the rest of its request."""
    sizes = piece_sizes()
    yield file.read(next(sizes))
    while chunk := file.read(next(sizes)):
        yield chunk


@contextlib.contextmanager
def drafting(path: Path, like: Path | None = None) -> Iterator[Path]:
    """Yields an empty file that takes the place of `path` if the block ends well."""
    draft = new_draft(path, like)
    try:
        with blaming(path, draft):
            yield draft
        publish(draft, path, like)
    finally:
        draft.unlink(missing_ok=True)


def publish(draft: Path, path: Path, like: Path | None = None) -> None:
    """Puts a whole file in the place of `path`, with the permissions of `like`, or else its own."""
    # A symbolic link stays, and the file behind it is replaced.
    target = path.resolve()
    with blaming(path, draft):
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if (mode := _permissions(like, target)) is not None:
            draft.chmod(mode)
        try:
            _replace(draft, target)
        except OSError as error:
            # A numbered frame's draft is not beside the file that its link leads to.
            if error.errno != errno.EXDEV:
                raise
            write_file(path, [draft.read_bytes()], like)
            draft.unlink()


@contextlib.contextmanager
def blaming(path: Path, draft: Path) -> Iterator[None]:
    """Makes errors name the user's file, and not its draft."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename, error.filename2 = str(path), None
        raise


def write_file(path: Path, pieces: Iterable[bytes], like: Path | None = None) -> None:
    """Writes a file all or not at all. It is opened before the first piece is asked for."""
    with drafting(path, like) as draft, draft.open("wb") as file:
        file.writelines(pieces)


def check_writable(path: Path) -> None:
    """Raises the error that writing the file would, so that it comes before a long run."""
    new_draft(path).unlink()


def new_draft(path: Path, like: Path | None = None) -> Path:
    """Makes an empty file under a hidden name, for `publish`."""
    target = path.resolve()
    # The draft's own name is valid, so this would otherwise come out only at the end.
    if sys.platform == "win32" and re.search(r'[<>:"|?*]', path.name):
        raise OSError(errno.EINVAL, 'Windows allows none of <>:"|?* in a name', str(path))
    with contextlib.suppress(FileNotFoundError):
        _require_regular(path)
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    # It lies beside the target because a rename is atomic only within one file system.
    draft = target.with_name(f".throng-{secrets.token_hex(4)}.part")
    # A private file's successor is private while it is being written too.
    mode = _permissions(like, target)
    try:
        draft.touch(0o666 if mode is None else mode | 0o600, exist_ok=False)
    except OSError as error:
        error.filename = str(path)
        raise
    return draft


def _require_regular(path: Path) -> None:
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))


def _replace(draft: Path, target: Path) -> None:
    """Windows renames no file that is open, and virus scanners open each new one for a moment."""
    for pause in _PAUSES_WHILE_IN_USE:
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    raise PermissionError(errno.EACCES, "Open in another program, or protected", str(draft))


def _permissions(*paths: Path | None) -> int | None:
    """Returns those of the first that is a file."""
    return next((stat.S_IMODE(it.stat().st_mode) for it in paths if it and it.is_file()), None)
