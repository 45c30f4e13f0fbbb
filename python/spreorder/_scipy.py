"""NumPy's arrays and SciPy's matrices. CuPy's follow the same rules, and build on these."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import sparse

from . import _core
from ._devices import CPU
from ._errors import DTYPE_NAMES, WrongTypeError
from ._library import Dense, Kind, Library, Sparse


class SciPy(Library):
    dtypes = {name: np.dtype(dtype) for name, dtype in DTYPE_NAMES.items()}
    types = {dtype: name for name, dtype in dtypes.items()}
    sparse: Any = sparse

    def device_of(self, x: Dense) -> int:
        return CPU

    def borrow(self, context: _core.Context, x: Dense, type: str) -> _core.Array | None:
        return _core.borrow(context, x, x.ctypes.data, type, x.shape, x.strides, 1)

    def packed(self, x: Dense, type: str) -> Dense:
        return x.astype(self.dtypes[type], order="C")

    def empty(self, shape: tuple[int, ...], type: str, device: int) -> Dense:
        return np.empty(shape, self.dtypes[type])

    def adopt(self, vector: _core.Array, device: int, type: str) -> Dense:
        if device != CPU or type != vector.type:
            return super().adopt(vector, device, type)
        memory = {"shape": vector.shape[:1], "typestr": self.dtypes[type].str, "version": 3}
        memory["data"] = vector.address, False
        return np.asarray(SimpleNamespace(owner=vector, __array_interface__=memory))

    def type_of_other(self, x: Dense) -> str | None:
        if x.dtype.kind in "biu":
            fits = np.can_cast(x.dtype, np.int64) or x.size == 0 or int(x.max()) < 1 << 63
            return "i64" if fits else "f64"
        return self.types.get(x.dtype.newbyteorder("="))

    def dense(self, x: object, name: str) -> Dense:
        if type(x) is np.ndarray:
            return x
        if isinstance(x, np.ma.MaskedArray):
            raise WrongTypeError(f"{name} is a masked array; fill it first")
        return np.asarray(super().dense(x, name))

    def is_sparse(self, a: object) -> bool:
        return bool(self.sparse.issparse(a))

    def parts_of(self, a: Sparse) -> tuple[str, Dense, Dense, Dense]:
        if a.format == "coo":
            return "coo", a.row, a.col, a.data
        if a.format not in ("csr", "csc"):
            a = a.tocsr()
        # The arrays may have room to spare after the last entry.
        used = max(int(a.indptr[-1]), 0) if len(a.indptr) else 0
        return a.format, a.indptr, a.indices[:used], a.data[:used]

    def build(self, like: Kind, shape: tuple[int, int], parts: list[Dense]) -> Sparse:
        outer, inner, values = parts
        values = values if like.dtype is None else values.astype(like.dtype, copy=False)
        is_matrix = issubclass(like.cls, self.sparse.spmatrix)
        make = getattr(self.sparse, f"{like.layout}_{'matrix' if is_matrix else 'array'}")
        given = (values, (outer, inner)) if like.layout == "coo" else (values, inner, outer)
        return make(given, shape=shape)


library = SciPy()


def type_named(dtype: Any, name: str) -> str:
    """C's name for anything that numpy.dtype takes, or for a dtype of PyTorch."""
    if dtype is None:
        return "auto"
    try:
        return library.types[np.dtype(dtype)]
    except (TypeError, KeyError):
        for type, known in DTYPE_NAMES.items():
            if str(dtype) == f"torch.{known}":
                return type
    raise WrongTypeError(f"{name} cannot be {dtype!r}")
