"""What a call had made when something cut it short."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from throng.endings import split_ending
from throng.errors import ThrongError, add_note
from throng.interruption import Terminated, undisturbed


def partial_path(path: Path) -> Path:
    """Returns NAME.partial.EXT for NAME.EXT. It lies with the drafts, beside a link's target."""
    target = path.resolve() if path.is_symlink() else path
    return target.with_name(f"{split_ending(target)[0]}.partial{split_ending(path)[1]}")


def attach(error: BaseException, made: object) -> None:
    """Makes `made` the exception's attribute `partial`."""
    vars(error)["partial"] = made


@contextlib.contextmanager
def offering_rows(so_far: Callable[[], object]) -> Iterator[None]:
    """Attaches the rows so far to any exception that ends the block."""
    try:
        yield
    except BaseException as error:
        attach(error, so_far())
        # They end with the process.
        if not isinstance(error, Terminated):
            add_note(error, "The rows so far are in this exception's attribute `partial`.")
        raise


@contextlib.contextmanager
def keeping(error: BaseException, what: str, path: Path) -> Iterator[None]:
    """Says under the error's traceback how the block fared, which never hides that error."""
    try:
        with undisturbed():
            yield
    except (OSError, ThrongError) as failure:
        add_note(error, f"{what} could not be kept: {failure}")
    except BaseException as interruption:
        add_note(interruption, f"{what} could not be kept: its writing was interrupted")
        raise
    else:
        add_note(error, f"{what} is kept as {path}")
