"""Loading and calling a peer's C library."""

import ctypes
import importlib.metadata
import os
from typing import Any


class Refused(Exception):
    """A function is missing, or returned a status other than 0."""


class Library:
    def __init__(self, path: object, mode: int = os.RTLD_LOCAL) -> None:
        self._library = ctypes.CDLL(str(path), mode)

    def __call__(self, function: str, *arguments: Any) -> None:
        if not hasattr(self._library, function) or getattr(self._library, function)(*arguments):
            raise Refused(function)


def installed(package: str, pattern: str, mode: int = os.RTLD_LOCAL) -> list[Library]:
    """The libraries that match `pattern`, in each copy of a package on Python's path."""
    copies = importlib.metadata.distributions(name=package)
    files = (file for each in copies for file in each.files or [] if file.match(pattern))
    return [Library(file.locate(), mode) for file in files]
