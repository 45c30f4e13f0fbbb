"""SciPy's compressed arrays, with our products. Nothing is kept beside their own three arrays."""

from typing import Any

import numpy as np
from scipy import sparse

from . import _core
from ._devices import CPU, context_on
from ._errors import ArgumentError
from ._library import Dense
from ._scipy import library

_FEWEST_TERMS = 1 << 18  # fewer repay no second thread, and SciPy's loop checks no index


def _product(a: Any, x: Dense) -> Dense | None:
    """None where SciPy's own serves."""
    if a.data.size * (x.shape[1] if x.ndim == 2 else 1) < _FEWEST_TERMS or a.ndim != 2:
        return None
    dtype = np.result_type(a.dtype, x.dtype)
    if dtype.kind not in "fc" or dtype not in library.types:
        return None
    used = max(int(a.indptr[-1]), 0)  # the arrays may have room to spare
    if len(a.data) < used:
        raise ArgumentError(f"the matrix has {used} entries, but {len(a.data)} values")
    index = np.int32 if a.indptr.dtype == a.indices.dtype == np.int32 else np.int64
    y = np.empty((a.shape[0], *x.shape[1:]), dtype)
    _core.multiply_view(
        context_on(CPU),
        a.format == "csc",
        library.types[dtype],
        _packed(a.indptr, index),
        _packed(a.indices[:used], index),
        _packed(a.data[:used], dtype),
        _packed(x, dtype),
        y,
    )
    return y


def _packed(x: Dense, dtype: Any) -> Dense:
    flags = x.flags
    is_ready = x.dtype == dtype and flags.c_contiguous and flags.aligned
    return x if is_ready else np.array(x, dtype, order="C")


class _Products:
    """SciPy routes each dense product through these, and transposes by the last two."""

    def _matmul_vector(self: Any, x: Dense) -> Dense:
        y = _product(self, x)
        return super()._matmul_vector(x) if y is None else y  # type: ignore[misc]

    def _matmul_multivector(self: Any, x: Dense) -> Dense:
        y = _product(self, x)
        return super()._matmul_multivector(x) if y is None else y  # type: ignore[misc]

    @property
    def _csr_container(self) -> type:
        return csr_array

    @property
    def _csc_container(self) -> type:
        return csc_array


class csr_array(_Products, sparse.csr_array):  # type: ignore[misc]
    """A scipy.sparse.csr_array whose products with dense arrays are ours, on all cores.

    They read its arrays as they are at each call, so there is no set-up, and it may be changed in
    place. For many products with one vector, `plan` is quicker still.
    """

    __module__ = "spreorder"  # which pickles record


class csc_array(_Products, sparse.csc_array):  # type: ignore[misc]
    """The same for scipy.sparse.csc_array. It is what `csr_array.T` gives."""

    __module__ = "spreorder"
