"""Failures and warnings, in the words of the command."""

import sys
import warnings


class Error(Exception):
    """Any failure that a user can cause."""


class FileError(Error, OSError):
    """A file that is missing, broken or past a limit, or that cannot be written."""


class UsageError(Error, ValueError):
    """An option or argument that makes no sense."""


class DeviceError(Error, RuntimeError):
    """A device that is absent, has failed or is out of memory."""


class RenderWarning(UserWarning):
    """A problem that does not stop the work."""


def warn(message: str) -> None:
    """At the line of the user's code that called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, RenderWarning, stacklevel=level)


for _kind in (Error, FileError, UsageError, DeviceError, RenderWarning):
    _kind.__module__ = "twinlight"
