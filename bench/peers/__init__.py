"""The fastest product that another library has."""

import time
from itertools import chain
from typing import Any

from machine import Machine

from . import aocl, cusparse, mkl

HOPELESS = 4  # times the best: SciPy is not timed again after such a first call


def best_product(a: Any, x: Any, y: Any, machine: Machine, cold: bool = False) -> tuple[float, str]:
    """Its seconds and its name. The result is left in y."""
    start = time.perf_counter()
    expected = a @ x
    plain_seconds = time.perf_counter() - start
    found = []
    peers = (cusparse,) if machine.is_gpu else (aocl, mkl)
    for name, product in chain.from_iterable(peer.products(a, x, y) for peer in peers):
        y.fill(0)  # SpMVOp reads y even when beta is 0
        found.append((machine.product_seconds(product, cold), name))
        machine.check(y, expected)
    if not machine.is_gpu and all(plain_seconds < HOPELESS * seconds for seconds, _ in found):
        found.append((machine.product_seconds(lambda: a @ x, cold), "SciPy"))
    y[...] = expected
    return min(found)
