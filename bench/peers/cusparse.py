"""Each CSR algorithm, preprocessed, of the toolkit's cuSPARSE and of PyPI's nvidia-cusparse."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from ctypes import byref, c_double, c_float, c_int, c_int64, c_size_t, c_void_p
from functools import cache, partial
from typing import Any

from machine import Work

from .libraries import Library, Refused, installed

PLAIN, INDEX_32, BY_COLUMN, BY_ROW = 0, 2, 1, 2
TYPES = {8: (1, 1), 4: (0, 0), 2: (14, 0)}  # of values and sums, by size; 2 bytes stand for bf16
VECTOR_ALGORITHMS = [("SpMV", 2), ("SpMV", 3), ("SpMVOp", 1), ("SpMVOp", 2)]
MATRIX_ALGORITHMS = [("SpMM", 0), ("SpMM", 4), ("SpMM", 6), ("SpMM", 12)]


@cache
def libraries() -> list[tuple[Library, c_void_p, str]]:
    """With handles and versions. The toolkit's loads first, or another would take its name."""
    found = {}
    # Deep binding keeps the later ones from calling into the first.
    for library in [
        Library("libcusparse.so.12"),
        *installed("nvidia-cusparse", "libcusparse.so.*", os.RTLD_DEEPBIND),
    ]:
        handle, version = c_void_p(), c_int()
        library("cusparseCreate", byref(handle))
        library("cusparseGetVersion", handle, byref(version))
        found[version.value] = library, handle, f"cuSPARSE {version.value}"
    return list(found.values())


def at(array: Any) -> c_void_p:
    return c_void_p(array.data.ptr)


class Product:
    """One algorithm, with the descriptors and the workspace that last as long as `stack`."""

    def __init__(self, call: Library, handle: c_void_p, stack: ExitStack, a: Any) -> None:
        self.call, self.handle, self.stack = call, handle, stack
        self.type, self.sum_type = TYPES[a.dtype.itemsize]
        real = c_double if a.dtype.itemsize == 8 else c_float
        self.one, self.zero = byref(real(1)), byref(real(0))
        arrays = map(at, (a.indptr, a.indices, a.data))
        sizes = map(c_int64, (*a.shape, a.nnz))
        self.a = self.describe("Csr", "SpMat", *sizes, *arrays, INDEX_32, INDEX_32, 0, self.type)

    def describe(self, maker: str, kind: str, *arguments: Any) -> c_void_p:
        made = c_void_p()
        self.call(f"cusparseCreate{maker}", byref(made), *arguments)
        self.stack.callback(self.call, f"cusparseDestroy{kind}", made)
        return made

    def dense(self, x: Any) -> c_void_p:
        if x.ndim == 1:
            return self.describe("DnVec", "DnVec", c_int64(len(x)), at(x), self.type)
        sizes = map(c_int64, (*x.shape, max(x.strides) // x.itemsize))
        layout = BY_ROW if x.flags.c_contiguous else BY_COLUMN
        return self.describe("DnMat", "DnMat", *sizes, at(x), self.type, layout)

    def prepare(self, family: str, algorithm: int, x: c_void_p, y: c_void_p) -> Work:
        import cupy

        name, size = f"cusparse{family}", c_size_t()
        operands: tuple[Any, ...] = {
            "SpMV": (PLAIN, self.one, self.a, x, self.zero, y),
            "SpMM": (PLAIN, PLAIN, self.one, self.a, x, self.zero, y),
            "SpMVOp": (PLAIN, self.a, x, y, y),
        }[family] + (self.sum_type, algorithm)
        self.call(f"{name}_bufferSize", self.handle, *operands, byref(size))
        self.workspace = cupy.empty(size.value + 1, "u1")
        operands += (at(self.workspace),)
        if family != "SpMVOp":
            with suppress(Refused):  # some algorithms have nothing to preprocess
                self.call(f"{name}_preprocess", self.handle, *operands)
            return partial(self.call, name, self.handle, *operands)
        analysis, plan = c_void_p(), c_void_p()
        self.call(f"{name}_createDescr", self.handle, byref(analysis), *operands)
        self.stack.callback(self.call, f"{name}_destroyDescr", analysis)
        self.call(f"{name}_createPlan", self.handle, analysis, byref(plan), None, c_size_t(0))
        self.stack.callback(self.call, f"{name}_destroyPlan", plan)
        return partial(self.call, name, self.handle, plan, self.one, self.zero, x, y, y)


def products(a: Any, x: Any, y: Any) -> Iterator[tuple[str, Work]]:
    for library, handle, version in libraries():
        for family, algorithm in VECTOR_ALGORITHMS if x.ndim == 1 else MATRIX_ALGORITHMS:
            with ExitStack() as stack, suppress(Refused):
                made = Product(library, handle, stack, a)
                product = made.prepare(family, algorithm, made.dense(x), made.dense(y))
                product()
                yield f"{version} {family}", product
