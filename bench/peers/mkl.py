"""MKL's inspector-executor, if `pip install mkl` has been run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import Structure, byref, c_double, c_float, c_int, c_void_p
from functools import cache, partial
from typing import Any

from machine import Machine, Work

from .libraries import Library, installed

PLAIN, GENERAL, BY_ROW, BY_COLUMN = 10, 20, 101, 102
MANY_CALLS = 100_000


class Description(Structure):
    _fields_ = (("type", c_int), ("mode", c_int), ("diagonal", c_int))


@cache
def libraries() -> list[Library]:
    os.environ["MKL_THREADING_LAYER"] = "GNU"  # so that it has our threads, and does not fight them
    return installed("mkl", "libmkl_rt.so.*")[:1]


def at(array: Any) -> c_void_p:
    return c_void_p(array.ctypes.data)


def prefix_of(a: Any) -> str:
    return "mkl_sparse_d" if a.dtype.itemsize == 8 else "mkl_sparse_s"


@contextmanager
def lent(mkl: Library, a: Any) -> Iterator[c_void_p]:
    offsets, columns, matrix = a.indptr.astype("int32"), a.indices.astype("int32"), c_void_p()
    arrays = map(at, (offsets, offsets[1:], columns, a.data))
    mkl(f"{prefix_of(a)}_create_csr", byref(matrix), 0, *a.shape, *arrays)
    yield matrix
    mkl("mkl_sparse_destroy", matrix)


def time_matmul(a: Any, b: Any, entries: int, machine: Machine) -> dict[str, float]:
    def multiply(mkl: Library, left: c_void_p, right: c_void_p) -> None:
        mkl("mkl_sparse_spmm", PLAIN, left, right, byref(product := c_void_p()))
        mkl("mkl_sparse_order", product)
        mkl("mkl_sparse_destroy", product)

    for mkl in libraries():
        with lent(mkl, a) as left, lent(mkl, b) as right:
            return {"Product": machine.wall_seconds(partial(multiply, mkl, left, right))}
    return {}


def products(a: Any, x: Any, y: Any) -> Iterator[tuple[str, Work]]:
    prefix, real, kind = (
        prefix_of(a),
        c_double if a.dtype.itemsize == 8 else c_float,
        Description(GENERAL),
    )
    for mkl in libraries():
        with lent(mkl, a) as matrix:
            operands: tuple[Any, ...]
            if x.ndim == 1:
                mkl("mkl_sparse_set_mv_hint", matrix, PLAIN, kind, MANY_CALLS)
                function, operands = f"{prefix}_mv", (at(x), real(0), at(y))
            else:
                layout = BY_ROW if x.flags.c_contiguous else BY_COLUMN
                x_step, y_step = (max(each.strides) // each.itemsize for each in (x, y))
                mkl("mkl_sparse_set_mm_hint", matrix, PLAIN, kind, layout, x.shape[1], MANY_CALLS)
                function = f"{prefix}_mm"
                operands = layout, at(x), x.shape[1], x_step, real(0), at(y), y_step
            mkl("mkl_sparse_optimize", matrix)
            yield "MKL", partial(mkl, function, PLAIN, real(1), matrix, kind, *operands)
