"""The exceptions, and the C library's messages in Python's terms."""

import errno
import os
import re
from contextvars import ContextVar
from typing import Any

import numpy as np


class Error(Exception):
    """The base of every exception that spreorder raises."""


class ArgumentError(Error, ValueError):
    """A wrong shape, device, option or value, or a malformed matrix or file."""


class WrongTypeError(ArgumentError, TypeError):
    """An object or a dtype that the function does not take."""


class FileError(Error, OSError):
    """The system could not read or write a file."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file or folder."""


class ForbiddenFileError(FileError, PermissionError):
    """The file may not be read or written."""


class FolderError(FileError, IsADirectoryError):
    """The path names a folder."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU is out of memory."""


class DeviceError(Error, RuntimeError):
    """There is no such GPU, or it failed."""


class UnsupportedError(Error, NotImplementedError):
    """The request is valid, but this build or this file format cannot meet it."""


class SolveError(Error, np.linalg.LinAlgError):
    """The matrix is singular or not positive definite, or the solver broke down."""


class ConvergenceError(SolveError):
    """The iterations ran out. ``x`` and ``report`` hold the last of them, where there is one."""

    x: Any = None
    report: Any = None


class Note(UserWarning):
    """A result stands, but rests on an assumption or deserves doubt."""


_BY_STATUS: dict[int, type[Error]] = {
    **dict.fromkeys((1, 2, 3, 4, 5), ArgumentError),
    6: FileError,
    **dict.fromkeys((7, 8), OutOfMemoryError),
    **dict.fromkeys((9, 10), DeviceError),
    **dict.fromkeys((11, 12), UnsupportedError),
    **dict.fromkeys((15, 16, 17), SolveError),
    18: ConvergenceError,
}

_BY_ERRNO: dict[int, type[FileError]] = {
    errno.ENOENT: MissingFileError,
    errno.EACCES: ForbiddenFileError,
    errno.EPERM: ForbiddenFileError,
    errno.EISDIR: FolderError,
}

#: The path that a message may name. It is the caller's text, and is not reworded.
path_in_use: ContextVar[str] = ContextVar("path_in_use", default="")

_WORDS = {
    "SPR_FORMAT_EDGE_LIST": '"edges"',
    "SPR_FORMAT_METIS": '"metis"',
    "SPR_COMPLEX_F32": '"complex64"',
    "SPR_FORMAT_TEXT": '"text"',
    "SPR_GENERAL": '"general"',
    "SPR_SYMMETRIC": '"symmetric"',
    "SPR_SKEW_SYMMETRIC": '"skew-symmetric"',
    "SPR_HERMITIAN": '"hermitian"',
    "SPR_HEADER_PRESENT": "True",
    "SPR_HEADER_ABSENT": "False",
    "SPR_I64": '"int64"',
    "SPR_F32": '"float32"',
    "SPR_F64": '"float64"',
    "SPR_COMPLEX_F64": '"complex128"',
    "type": "dtype",
}
_TYPES = {"i64": "int64", "f32": "float32", "f64": "float64"}
_TYPES |= {"cf32": "complex64", "cf64": "complex128"}
_ADVICE = {
    r"; for lu, install libsuitesparse-dev.*": "",
    r"this build has no (\w+); install \S+ and build again with SPREORDER_DIRECT": (
        r'the Python package has no \1; use solver="lu", or scipy.sparse.linalg.lsqr for least '
        "squares"
    ),
    r"this build has no LAPACK.*": 'the Python package has no tridiagonal; use solver="lu"',
    r"qr gives a least-squares solution": "scipy.sparse.linalg.lsqr gives a least-squares solution",
    r"; `index_base = 1` in spr_matrix_import_as.*": "",
    r"^x and y overlap": "x and out overlap",
    r"`compact`": "read_graph",
}


def _keyword(quoted: re.Match[str]) -> str:
    words = (_WORDS.get(word, word) for word in quoted[1].split(" = "))
    return "=".join(words).replace("{", "(").replace("}", ")")


def _reword(text: str) -> str:
    for pattern, advice in _ADVICE.items():
        text = re.sub(pattern, advice, text)
    text = re.sub(r"(?<= )(i64|c?f32|c?f64)(?=[ ,;]|$)", lambda name: _TYPES[name[0]], text)
    return re.sub(r"`([^`]+)`", _keyword, text)


def reword(message: bytes) -> str:
    text, path = message.decode(errors="backslashreplace"), path_in_use.get()
    path = f"{path}: " if path and text.startswith(f"{path}: ") else ""
    return path + _reword(text.removeprefix(path))


def error_for(status: int, message: bytes) -> Error:
    """The extension module calls this for each failure."""
    kind, text = _BY_STATUS.get(status, Error), reword(message)
    if kind is not FileError:
        return kind(text)
    # The library ends such a message with the system's own words.
    code = next((each for each in errno.errorcode if text.endswith(f": {os.strerror(each)}")), 0)
    error = _BY_ERRNO.get(code, FileError)(text)
    error.errno = code or None
    return error
