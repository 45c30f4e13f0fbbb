"""cuSPARSE's sparse products: each algorithm of SpGEMM, and of SpGEMMreuse for new values."""

from contextlib import ExitStack, suppress
from ctypes import byref, c_float, c_int64, c_size_t, c_void_p
from functools import partial
from typing import Any

from machine import Machine, Work

from .cusparse import INDEX_32, PLAIN, Product, at, libraries
from .libraries import Library, Refused

ALGORITHMS, REUSING_ALGORITHMS = (3, 4, 5), (1, 2)
CHUNK_FRACTION = 0.2  # of the terms at a time, for algorithm 5


class Matmul(Product):
    def __init__(self, call: Library, handle: c_void_p, stack: ExitStack, a: Any, b: Any) -> None:
        import cupy

        super().__init__(call, handle, stack, a)
        self.cupy, self.dtype = cupy, a.dtype
        self.arrays = [cupy.empty(a.shape[0] + 1, "i4")]
        shape = map(c_int64, (a.shape[0], b.shape[1], 0))
        kinds = INDEX_32, INDEX_32, 0, self.type
        self.c = self.describe("Csr", "SpMat", *shape, at(self.arrays[0]), None, None, *kinds)
        self.b, self.state = Product(call, handle, stack, b).a, c_void_p()
        call("cusparseSpGEMM_createDescr", byref(self.state))
        stack.callback(call, "cusparseSpGEMM_destroyDescr", self.state)

    def buffer(self, size: c_size_t) -> c_void_p:
        self.arrays.append(self.cupy.empty(size.value + 1, "u1"))
        return at(self.arrays[-1])

    def with_buffers(self, name: str, operands: tuple[Any, ...], count: int = 1) -> None:
        """Calls it for the sizes, and then with buffers of those."""
        sizes = [c_size_t() for _ in range(count)]
        self.call(name, *operands, *(each for size in sizes for each in (byref(size), None)))
        given = (each for size in sizes for each in (byref(size), self.buffer(size)))
        self.call(name, *operands, *given)

    def make_room(self, entries: int) -> None:
        sizes = [c_int64() for _ in range(3)]
        self.call("cusparseSpMatGetSize", self.c, *map(byref, sizes))
        if sizes[2].value != entries:
            raise Refused("it found another count of entries")
        self.arrays += [self.cupy.empty(entries, "i4"), self.cupy.zeros(entries, self.dtype)]
        self.call("cusparseCsrSetPointers", self.c, at(self.arrays[0]), *map(at, self.arrays[-2:]))

    def operands(self, algorithm: int) -> tuple[Any, ...]:
        scaled = self.one, self.a, self.b, self.zero, self.c
        return self.handle, PLAIN, PLAIN, *scaled, self.type, algorithm, self.state

    def multiply(self, algorithm: int, entries: int) -> None:
        operands = self.operands(algorithm)
        self.with_buffers("cusparseSpGEMM_workEstimation", operands)
        if algorithm == ALGORITHMS[0]:
            self.with_buffers("cusparseSpGEMM_compute", operands)
        else:
            own, needed = c_size_t(), c_size_t()
            estimate = partial(self.call, "cusparseSpGEMM_estimateMemory", *operands)
            estimate(c_float(CHUNK_FRACTION), byref(own), None, None)
            estimate(c_float(CHUNK_FRACTION), byref(own), self.buffer(own), byref(needed))
            self.call("cusparseSpGEMM_compute", *operands, byref(needed), self.buffer(needed))
        self.make_room(entries)
        self.call("cusparseSpGEMM_copy", *operands)

    def prepare_refill(self, algorithm: int, entries: int) -> Work:
        operands = self.handle, PLAIN, PLAIN, self.a, self.b, self.c, algorithm, self.state
        self.with_buffers("cusparseSpGEMMreuse_workEstimation", operands)
        self.with_buffers("cusparseSpGEMMreuse_nnz", operands, 3)
        self.make_room(entries)
        self.with_buffers("cusparseSpGEMMreuse_copy", operands)
        return partial(self.call, "cusparseSpGEMMreuse_compute", *self.operands(algorithm))


def time_matmul(a: Any, b: Any, entries: int, machine: Machine) -> dict[str, float]:
    """The seconds of a "Product" and of a "Refill", where some algorithm has the memory."""

    def multiply(library: Library, handle: c_void_p, algorithm: int) -> None:
        with ExitStack() as stack:
            Matmul(library, handle, stack, a, b).multiply(algorithm, entries)

    found: dict[str, list[float]] = {"Product": [], "Refill": []}
    for library, handle, _ in libraries():
        for algorithm in ALGORITHMS:
            with suppress(Refused, MemoryError):
                work = partial(multiply, library, handle, algorithm)
                found["Product"].append(machine.wall_seconds(work))
        for algorithm in REUSING_ALGORITHMS:
            with suppress(Refused, MemoryError), ExitStack() as stack:
                made = Matmul(library, handle, stack, a, b)
                found["Refill"].append(
                    machine.wall_seconds(made.prepare_refill(algorithm, entries))
                )
                del made
    machine.arrays.get_default_memory_pool().free_all_blocks()
    return {name: min(seconds) for name, seconds in found.items() if seconds}
