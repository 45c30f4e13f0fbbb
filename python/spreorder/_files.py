"""Reading and writing matrix files."""

import os
import warnings
from typing import IO, Any

from scipy.sparse import csr_array

from . import _core, _scipy
from ._devices import CPU, context_on
from ._errors import ArgumentError, Note, WrongTypeError, message_of
from ._library import Dense, Kind, Sparse, library_of, take

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Source = Path | IO[bytes] | IO[str]


def _encoded(path: Path) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise WrongTypeError(f"{path!r} is not a path")
    name = os.fsencode(path)
    if b"\0" in name:
        raise ArgumentError(f"the path {path!r} holds a null byte")
    return name


def _name_and_content(source: Source) -> tuple[bytes, bytes | None]:
    if not hasattr(source, "read"):
        return _encoded(source), None
    name, content = getattr(source, "name", ""), source.read()
    return (
        _encoded(name if name and not isinstance(name, int) else "the open file"),
        content.encode(errors="surrogateescape") if isinstance(content, str) else bytes(content),
    )


def _read(source: Source, dtype: Any, options: dict[str, Any]) -> tuple[Any, list[bytes] | None]:
    type = _scipy.type_named(dtype, "dtype")
    name, content = _name_and_content(source)
    found, notes, names = _core.read(context_on(CPU), name, content, type, options)
    for note in notes:
        warnings.warn(f"{os.fsdecode(name)}: {message_of(note)}", Note, stacklevel=3)
    if isinstance(found, _core.Matrix):
        return Kind(_scipy.library, csr_array, "csr", None, CPU).give(found), names
    rows, cols = found.shape
    return _scipy.library.copy_of(found, CPU, (rows,) if cols == 1 else (rows, cols)), names


def read(path: Source, *, dtype: Any = None, **options: Any) -> Sparse | Dense:
    """Reads a matrix file of any format that spreorder knows, compressed or not.

    An ambiguous file is refused, with the options that settle it.

    Args:
        path: The file's path, or an open file, which is read from its position to its end.
        dtype: Of the values; by default the file's, or float64 ones for a pattern.
        options: format, symmetry, member and max_dimension. For an edge list also index_base,
            shape, symmetrize, count_repeats, header, decimal_mark, source_field, target_field and
            weight_field. They are the fields of C's spr_read_options.

    Returns:
        A scipy.sparse.csr_array, or a NumPy array for a dense file. One column comes as a vector.
    """
    if "compact" in options:
        raise ArgumentError("use read_graph to number the ids that occur")
    return _read(path, dtype, options)[0]


def read_graph(path: Source, *, dtype: Any = None, **options: Any) -> tuple[Sparse, list[str]]:
    """Reads an edge list whose vertices have names, or ids with gaps. The arguments are `read`'s.

    Returns:
        A scipy.sparse.csr_array, and what the file calls each of its rows.
    """
    a, names = _read(path, dtype, options | {"compact": True})
    return a, [name.decode(errors="surrogateescape") for name in names or []]


def write(path: Path, a: Sparse | Dense, **options: Any) -> None:
    """Writes a sparse matrix or a dense array. The path's ending picks format and compression.

    A failure leaves an older file whole.

    Args:
        path: The file.
        a: Of SciPy, NumPy, CuPy or PyTorch.
        options: format, symmetry, comments, index_base, as_graph, wide_indices, mat_7_3 and
            bare_rows. They are the fields of C's spr_write_options.
    """
    library = library_of(a)
    data: _core.Matrix | _core.Array
    if library.is_sparse(a):
        data = take(a, exactly=True)[0]
    else:
        a = library.dense(a, "the array")
        if a.ndim not in (1, 2):
            raise ArgumentError(
                f"the array has shape {tuple(a.shape)}; it needs one or two dimensions"
            )
        type = library.type_of(a, "the array", exactly=True)
        data = library.lend_now(context_on(library.device_of(a)), a, type)
    _core.write(data, _encoded(path), options)
