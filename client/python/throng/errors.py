"""Exceptions. One that comes from a server has the server's message as its text."""

import sys
import warnings

if sys.version_info < (3, 11):
    # It makes tracebacks show an exception's notes.
    import exceptiongroup  # noqa: F401


class ThrongError(Exception):
    """The base of every error of Throng's. Trouble with a file is an OSError instead."""


class InvalidInputError(ThrongError, ValueError):
    """A value, a name or the contents of a file were refused. Nothing has changed."""


class MisreadError(InvalidInputError):
    """A table was refused that another reading would read. `advice` is a ReadingAdvice's bytes."""

    advice = b""


class NotFoundError(ThrongError, LookupError):
    """The server has no such model, simulation or agent."""


class AlreadyExistsError(ThrongError):
    """Another simulation has the name."""


class LimitError(ThrongError):
    """A size is past the limits of the server or its device."""


class SimulationFailedError(ThrongError):
    """The simulation is in no state for the call: say a step went wrong, and it needs a reset."""


class AbortedError(ThrongError):
    """Another call, such as a pause or a reset, cut this one short."""


class AccessError(ThrongError):
    """The token is missing, wrong or watch-only; or the server takes no models from clients."""


class UnavailableError(ThrongError, ConnectionError):
    """The server cannot be started or reached, or has gone away."""


class VersionError(ThrongError):
    """The server is of another release, which cannot do this. The text says what to upgrade."""


class ThrongWarning(UserWarning):
    """The call worked, but its result may not be what was meant."""


def add_note(error: BaseException, note: str) -> None:
    """BaseException.add_note, which Python 3.10 lacks."""
    vars(error).setdefault("__notes__", []).append(note)


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "throng":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ThrongWarning, stacklevel=level)
