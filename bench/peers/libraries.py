"""Loading and calling a peer's C library."""

import ctypes
import importlib.metadata
import os
from typing import Any


class Refused(Exception):
    """A function is missing, or returned a status other than 0."""


class Library:
    def __init__(self, path: object) -> None:
        self._library = ctypes.CDLL(str(path), os.RTLD_DEEPBIND)

    def __call__(self, function: str, *arguments: Any) -> None:
        if not hasattr(self._library, function) or getattr(self._library, function)(*arguments):
            raise Refused(function)


def installed(package: str, pattern: str) -> list[Library]:
    """The libraries that match `pattern`, in each copy of a package on Python's path."""
    copies = importlib.metadata.distributions(name=package)
    return [Library(f.locate()) for each in copies for f in each.files or [] if f.match(pattern)]
