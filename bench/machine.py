"""The device under test: its arrays and its clocks."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from common import seconds
from scipy import sparse
from scipy.sparse import linalg

Work = Callable[[], object]

BATCHES, CALLS = 9, 20
LONG_SECONDS = 1e-3  # such a product is timed alone
SETTLING_SECONDS = 0.15  # in which the threads of the library before stop spinning
COLD_BYTES = 256 << 20  # more than any cache
HEAD_START_CYCLES = 6_000_000  # the GPU waits so long, while Python queues a batch
WAIT = 'extern "C" __global__ void wait(long long n) { for (n += clock64(); clock64() < n;) {} }'


@dataclass(frozen=True)
class Race:
    """Our seconds and the peer's."""

    ours: float
    peer: float

    @property
    def gain(self) -> float:
        return self.peer / self.ours

    def __str__(self) -> str:
        scale, unit = (1e3, "ms") if self.ours > LONG_SECONDS else (1e6, "us")
        return f"{scale * self.ours:.1f} / {scale * self.peer:.1f} {unit}"


@dataclass(frozen=True)
class Share:
    """A cost of ours and the peer's, of which less is better."""

    ours: float
    peer: float

    @property
    def ratio(self) -> float:
        return max(self.ours, 1) / max(self.peer, 1)

    def __str__(self) -> str:
        return f"{self.ratio:.2f}x"


Row = dict[str, Race | Share | str]


def cores() -> int:
    return len(os.sched_getaffinity(0))


class Machine:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.is_gpu = options.device == "cuda"
        self.arrays: Any = np
        self.sparse, self.linalg = sparse.csr_array, linalg
        self.name = f"{cores()} cores"
        if self.is_gpu:
            import cupy
            import cupyx.scipy.sparse.linalg

            self.arrays = cupy
            self.sparse, self.linalg = cupyx.scipy.sparse.csr_matrix, cupyx.scipy.sparse.linalg
            self.name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
            self._wait = cupy.RawKernel(WAIT, "wait")
        self._other_data = self.arrays.ones(COLD_BYTES // 8)

    def operands(self, a: Any, columns: int = 1) -> tuple[Any, Any]:
        """A random x, and a y of NaN."""
        width = (columns,) if columns > 1 else ()
        order = "F" if self.options.by_column else "C"
        x = self.arrays.random.default_rng(1).random((a.shape[1], *width), dtype=a.dtype)
        y = self.arrays.full((a.shape[0], *width), np.nan, a.dtype, order=order)
        return self.arrays.asarray(x - 0.5, order=order), y

    def check(self, found: Any, expected: Any) -> None:
        tolerance = np.sqrt(np.finfo(self.options.storage or self.options.dtype).eps)
        if not abs(found - expected).max() <= tolerance * abs(expected).max():
            raise SystemExit("A result differs from its peer's.")

    def wall_seconds(self, work: Work, calls: int = 1) -> float:
        """Of a call and the work that it queues, after a warm-up."""

        def finished() -> None:
            for _ in range(calls):
                work()
            if self.is_gpu:
                self.arrays.cuda.Device().synchronize()

        finished()
        return seconds(finished) / calls

    def product_seconds(self, product: Work, cold: bool = False) -> float:
        settled = time.perf_counter() + SETTLING_SECONDS
        self._time_batch(product, 1, cold)
        while not self.is_gpu and time.perf_counter() < settled:
            product()
        calls = 1 if cold or self._time_batch(product, 1, cold) > LONG_SECONDS else CALLS
        return statistics.median(self._time_batch(product, calls, cold) for _ in range(BATCHES))

    def _time_batch(self, product: Work, calls: int, cold: bool) -> float:
        if self.is_gpu:
            self._wait((1,), (1,), (np.int64(HEAD_START_CYCLES),))
        if cold:
            self._other_data.sum()
        if not self.is_gpu:
            return seconds(lambda: [product() for _ in range(calls)], repeats=1) / calls
        start, end = self.arrays.cuda.Event(), self.arrays.cuda.Event()
        start.record()
        for _ in range(calls):
            product()
        end.record()
        end.synchronize()
        return 1e-3 * float(self.arrays.cuda.get_elapsed_time(start, end)) / calls
