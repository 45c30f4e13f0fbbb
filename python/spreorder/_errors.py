"""The exceptions, and the C library's messages in Python's terms."""

import errno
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


DTYPE_NAMES = {
    "i32": "int32",
    "i64": "int64",
    "f32": "float32",
    "f64": "float64",
    "cf32": "complex64",
    "cf64": "complex128",
}

_DATA, _UNSUPPORTED = 2, 12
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

#: An option that a message names: its field in C, the value to give it or "", and their place.
Advice = tuple[str, str, int, int]
#: C's spr_error: the status, the message, errno and the advice.
Failure = tuple[int, bytes, int, list[Advice]]

_KEYWORDS = {
    "type": "dtype",
    "kind": "solver",
    "compact": "read_graph",
    "y": "out",
    "fields": "source_field, target_field, weight_field",
}
_VALUES: dict[str, object] = {"yes": True, "no": False, "point": ".", "comma": ",", **DTYPE_NAMES}


def _keyword(option: str, value: str) -> str:
    if (option, value) == ("kind", "qr"):
        return "scipy.sparse.linalg.lsqr"
    keyword = _KEYWORDS.get(option, option)
    if option == "shape" and value:
        return f"shape=({value.replace(',', ', ')})"
    spelt = _VALUES.get(value, int(value) if value.isdigit() else value)
    return f"{keyword}={repr(spelt).replace(chr(39), chr(34))}" if value else keyword


def message_of(failure: Failure) -> str:
    """With a keyword in the place of each of C's options."""
    status, message, _, advice = failure
    for option, value, begin, end in reversed(advice):
        if (status, option) == (_UNSUPPORTED, "kind"):
            return (
                f'the Python package has no {value}; use solver="lu", or '
                "scipy.sparse.linalg.lsqr for least squares"
            )
        if (status, option) == (_DATA, "index_base"):  # no array library counts from 1
            message = message[: begin - len("; ")]
        else:
            message = message[:begin] + _keyword(option, value).encode() + message[end:]
    return message.decode(errors="backslashreplace")


def error_for(failure: Failure) -> Error:
    """The extension module calls this for each failure."""
    status, _, code, _ = failure
    error = _BY_ERRNO.get(code, _BY_STATUS.get(status, Error))(message_of(failure))
    if isinstance(error, FileError):
        error.errno = code or None
    return error
