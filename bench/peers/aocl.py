"""AOCL-Sparse's inspector-executor, if `pip install aoclda` has been run."""

import time
from collections.abc import Iterator
from ctypes import byref, c_double, c_float, c_void_p
from functools import cache, partial
from typing import Any

from machine import Work

from .libraries import Library, installed
from .mkl import MANY_CALLS, at

PLAIN, BY_ROW, BY_COLUMN = 111, 0, 1
SPINNING_SECONDS = 0.25  # its OpenMP's threads, which are not ours, hold the cores so long


@cache
def libraries() -> list[Library]:
    installed("aoclda", "_aoclda*.so")  # which alone knows where the libraries' own needs are
    return installed("aoclda", "libaoclsparse*.so*")[:1]


def products(a: Any, x: Any, y: Any) -> Iterator[tuple[str, Work]]:
    letter, real = ("d", c_double) if a.dtype.itemsize == 8 else ("s", c_float)
    arrays = a.indptr.astype("int32"), a.indices.astype("int32"), a.data.copy()
    for aocl in libraries():
        matrix, kind = c_void_p(), c_void_p()
        aocl(f"aoclsparse_create_{letter}csr", byref(matrix), 0, *a.shape, a.nnz, *map(at, arrays))
        aocl("aoclsparse_create_mat_descr", byref(kind))
        aocl(
            f"aoclsparse_set_{'mv' if x.ndim == 1 else 'mm'}_hint", matrix, PLAIN, kind, MANY_CALLS
        )
        aocl("aoclsparse_optimize", matrix)
        operands: tuple[Any, ...]
        if x.ndim == 1:
            function, operands = "mv", (byref(real(1)), matrix, kind, at(x), byref(real(0)), at(y))
        else:
            layout = BY_ROW if x.flags.c_contiguous else BY_COLUMN
            x_step, y_step = (max(each.strides) // each.itemsize for each in (x, y))
            function = "csrmm"
            operands = (
                real(1),
                matrix,
                kind,
                layout,
                at(x),
                x.shape[1],
                x_step,
                real(0),
                at(y),
                y_step,
            )
        yield "AOCL", partial(aocl, f"aoclsparse_{letter}{function}", PLAIN, *operands)
        aocl("aoclsparse_destroy", byref(matrix))
        time.sleep(SPINNING_SECONDS)
