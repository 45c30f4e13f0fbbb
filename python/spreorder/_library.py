"""What spreorder needs of an array library, and how its arrays and matrices reach C."""

import operator
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from . import _core
from ._devices import CPU, context_on, device_named, name_of
from ._errors import DTYPE_NAMES, ArgumentError, WrongTypeError

# A matrix or an array of SciPy, NumPy, CuPy or PyTorch. Naming their types would import them.
Sparse = Any
Dense = Any

INTEGERS = ("i32", "i64")
LEGACY_STREAM = 1  # how C names the stream that the libraries call 0
_MANY_THREADS = 1 << 20  # more than the library takes, and few enough for C's int


def whole(value: Any, name: str, least: int = 0) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongTypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number < 1 << 62:
        raise ArgumentError(f"{name} cannot be {number}")
    return number


def common_type(*types: str | None) -> str:
    """The floating-point type that holds all. Integers take the others', or else f64."""
    floating = [each for each in types if each and each not in INTEGERS] or ["f64"]
    width = "f64" if any(each.endswith("64") for each in floating) else "f32"
    return "c" + width if any(each.startswith("c") for each in floating) else width


def is_narrow(dtype: Any) -> bool:
    """Whether float32 holds every value of a dtype of integers."""
    return bool(dtype.itemsize <= 2)


def result_type(first: str, first_is_narrow: bool, second: str, second_is_narrow: bool) -> str:
    """As SciPy's, but floating. Only narrow integers leave single precision as it is."""
    operands = (first, first_is_narrow), (second, second_is_narrow)
    return common_type(*(None if narrow else common_type(type) for type, narrow in operands))


class Library(ABC):
    types: dict[Any, str]  # C's name for each dtype that it takes as it is
    dtypes: dict[str, Any]

    @abstractmethod
    def device_of(self, x: Dense) -> int: ...

    @abstractmethod
    def borrow(self, context: _core.Context, x: Dense, type: str) -> _core.Array | None:
        """None if x's strides have no equal in C."""

    @abstractmethod
    def packed(self, x: Dense, type: str) -> Dense:
        """A new array, stored by row."""

    @abstractmethod
    def empty(self, shape: tuple[int, ...], type: str, device: int) -> Dense: ...

    @abstractmethod
    def type_of_other(self, x: Dense) -> str | None:
        """The type that holds values whose dtype is not among `types`, if one does."""

    @abstractmethod
    def is_sparse(self, a: object) -> bool: ...

    @abstractmethod
    def parts_of(self, a: Sparse) -> tuple[str, Dense, Dense, Dense]:
        """The layout, the offsets (or a COO's rows), the other indices, and the values."""

    @abstractmethod
    def build(self, like: "Kind", shape: tuple[int, int], parts: list[Dense]) -> Sparse: ...

    def dense(self, x: object, name: str) -> Dense:
        """Refuses what is not an ordinary array."""
        if self.is_sparse(x):
            raise WrongTypeError(f"{name} must be dense, not a {type(x).__name__}")
        return x

    def refuse_gradient(self, x: Dense | Sparse, name: str) -> None:  # noqa: B027
        """Fails if a result without x's gradient would mislead."""

    def is_transformed(self, x: Dense) -> bool:
        """Whether x carries a derivative or a batch that only the library's own calls see."""
        return False

    def apply_linear(self, plan: Any, x: Dense) -> Dense:
        """plan @ x, for such an x."""
        raise NotImplementedError

    def mark_written(self, x: Dense) -> None:  # noqa: B027
        """Tells the library that C has written into x."""

    def stream(self, device: int) -> int:
        """The caller's current one."""
        return 0

    def wait(self, device: int) -> None:  # noqa: B027 - NumPy queues nothing
        """Waits for the current stream, before a call that runs on the context's own."""

    def on_legacy_stream(self, device: int) -> AbstractContextManager[object]:
        return nullcontext()

    def type_of(self, x: Dense, name: str, exactly: bool = False) -> str:
        found = self.types.get(x.dtype) or self.type_of_other(x)
        if exactly and found == "f64" and str(x.dtype).endswith(("uint64", "u8")):
            raise ArgumentError(
                f"{name} holds {x.max()}, which int64 cannot; cast it to float64 to round it"
            )
        if not found:
            raise WrongTypeError(
                f"{name} has dtype {x.dtype}; use float32, float64, complex64, complex128 "
                "or integers"
            )
        return found

    def lend(self, context: _core.Context, x: Dense, type: str) -> _core.Array:
        """x itself where its dtype and strides allow, and else a copy."""
        lent = self.types.get(x.dtype) == type and self.borrow(context, x, type)
        lent = lent or self.borrow(context, self.packed(x, type), type)
        assert lent
        return lent

    def lend_now(self, context: _core.Context, x: Dense, type: str) -> _core.Array:
        """The same for a call that is not queued on the caller's stream."""
        lent = self.lend(context, x, type)
        self.wait(context.device)
        return lent

    def copy_of(
        self, array: _core.Array, device: int, shape: tuple[int, ...] = (), type: str = ""
    ) -> Dense:
        """A new array of this library: a vector, unless a shape is given."""
        result = self.empty(shape or array.shape[:1], type or array.type, device)
        array.copy_to(self.lend_now(context_on(device), result, type or array.type))
        return result

    def adopt(self, vector: _core.Array, device: int, type: str) -> Dense:
        """The same for a vector that nothing else will use, which need then not be copied."""
        return self.copy_of(vector, device, type=type)


_MODULES = {"torch": "._torch", "cupy": "._cupy", "cupyx": "._cupy"}
_by_type: dict[type, Library] = {}


def library_of(x: object) -> Library:
    """NumPy's for anything that is neither CuPy's nor PyTorch's, such as a list."""
    found = _by_type.get(type(x))
    if not found:
        homes = (base.__module__.partition(".")[0] for base in type(x).__mro__)
        module = next((_MODULES[home] for home in homes if home in _MODULES), "._scipy")
        found = _by_type[type(x)] = import_module(module, __package__).library
    return found


def checked(
    x: object, name: str, rows: int, devices: tuple[int, ...]
) -> tuple[Library, Dense, int]:
    """A vector or a block of columns, with its library and its device."""
    library = library_of(x)
    array = library.dense(x, name)
    if array.ndim not in (1, 2) or array.shape[0] != rows:
        raise ArgumentError(
            f"{name} has shape {tuple(array.shape)}, but must have shape ({rows},) or ({rows}, k)"
        )
    device = library.device_of(array)
    if device not in devices:
        raise ArgumentError(
            f"{name} is on {name_of(device)}, but the matrix is on {name_of(devices[0])}"
        )
    return library, array, device


def check_out(out: Dense, library: Library, shape: tuple[int, ...], type: str, device: int) -> None:
    if library_of(out) is not library or library.dense(out, "out") is not out:
        raise WrongTypeError(
            f"out must be an array of the operand's library, not a {out.__class__.__name__}"
        )
    found = tuple(out.shape), library.types.get(out.dtype), library.device_of(out)
    if found != (shape, type, device):
        raise ArgumentError(
            f"out is {found[0]} of {out.dtype} on {name_of(found[2])}, but the result is "
            f"{shape} of {DTYPE_NAMES[type]} on {name_of(device)}"
        )
    if not getattr(getattr(out, "flags", None), "writeable", True):
        raise ArgumentError("out is read-only")


@dataclass(frozen=True)
class Kind:
    """What a caller's matrix was, so that results can be the same."""

    library: Library
    cls: type
    layout: str
    dtype: Any
    device: int

    def give(self, matrix: _core.Matrix, is_spare: bool = False) -> Sparse:
        """`is_spare` says that no other matrix shares its arrays."""
        type = "f64" if matrix.type == "pattern" else "auto"
        parts = matrix.convert(self.layout, context_on(self.device), type).parts()
        export = self.library.adopt if is_spare else self.library.copy_of
        types = parts[0].type, parts[0].type, parts[2].type
        arrays = [export(part, self.device, type=t) for part, t in zip(parts, types, strict=True)]
        return self.library.build(self, matrix.shape, arrays)


def take(
    a: Sparse, device: object = None, threads: int = 0, exactly: bool = False, name: str = "A"
) -> tuple[_core.Matrix, Kind, _core.Context]:
    """A checked and sorted copy of a caller's matrix, as a CSR on `device`, or else on its own.

    Unless `exactly` is set, integers past int64 are rounded.
    """
    library = library_of(a)
    if not library.is_sparse(a):
        raise WrongTypeError(
            f"{name} must be a sparse matrix of SciPy, CuPy or PyTorch, not a {type(a).__name__}"
        )
    if len(a.shape) != 2:
        raise ArgumentError(f"{name} has shape {tuple(a.shape)}, but must have two dimensions")
    return _take_parts(a, a.shape, library.parts_of(a), device, threads, exactly)


def take_graph(
    a: Sparse | Dense, size: int | None, device: object, weights: Dense | None = None
) -> tuple[_core.Matrix, Kind, _core.Context]:
    """The same for a sparse matrix or an edge_index, whose repeated edges add their weights."""
    library = library_of(a)
    if library.is_sparse(a) or len(getattr(a, "shape", ())) != 2 or len(a) != 2:
        if library.is_sparse(a) and (size is not None or weights is not None):
            raise ArgumentError("size and an array of edge_weights go with an edge_index")
        return take(a, device)
    if library.type_of(a, "edge_index") not in INTEGERS:
        raise WrongTypeError(f"A must be sparse, or an edge_index of integers, not of {a.dtype}")
    if size is None:
        declared = getattr(a, "sparse_size", lambda: ())()  # PyG's EdgeIndex
        size = max([int(a.max()) + 1 if a.shape[1] else 0, *filter(None, declared)])
    if weights is not None:
        weights = checked(weights, "edge_weights", a.shape[1], (library.device_of(a),))[1]
    parts = "coo", a[1], a[0], a[0] if weights is None else weights
    return _take_parts(a, (whole(size, "size"),) * 2, parts, device)


def _take_parts(
    a: Sparse | Dense,
    shape: tuple[int, int],
    parts: tuple[str, Dense, Dense, Dense],
    device: object,
    threads: int = 0,
    exactly: bool = False,
) -> tuple[_core.Matrix, Kind, _core.Context]:
    library = library_of(a)
    layout, outer, inner, values = parts
    if any(part.ndim != 1 for part in (outer, inner, values)):
        raise ArgumentError("A's indices and values must each be a vector")
    kind = Kind(library, type(a), layout, values.dtype, library.device_of(values))
    if any(library.device_of(part) != kind.device for part in (outer, inner)):
        raise ArgumentError("A's indices and values are on different devices")
    indices = {library.type_of(part, "A's index array") for part in (outer, inner)}
    if not indices <= set(INTEGERS):
        raise WrongTypeError("A's indices must be integers")
    value = library.type_of(values, "A", exactly)
    threads = min(whole(threads, "threads"), _MANY_THREADS)
    source = context_on(kind.device, threads)
    target = source if device is None else context_on(device_named(device), threads)
    lent = [
        _lend_packed(library, source, part, type)
        for part, type in (
            (outer, max(indices)),
            (inner, max(indices)),
            (values, "i64" if value in INTEGERS else value),
        )
    ]
    library.wait(kind.device)
    matrix = _core.Matrix(target if kind.device == CPU else source, layout, *shape, *lent)
    return matrix.convert("csr", target, "auto"), kind, target


def _lend_packed(library: Library, context: _core.Context, x: Dense, type: str) -> _core.Array:
    is_packed = x.is_contiguous() if hasattr(x, "is_contiguous") else x.flags.c_contiguous
    return library.lend(context, x if is_packed else library.packed(x, type), type)
