"""The fastest product that another library has."""

from itertools import chain
from typing import Any

from machine import Machine

from . import aocl, cusparse, mkl


def best_product(a: Any, x: Any, y: Any, machine: Machine, cold: bool = False) -> tuple[float, str]:
    """Its seconds and its name. The peer's result is left in y."""
    found = []
    peers = (cusparse,) if machine.is_gpu else (aocl, mkl)
    for name, product in chain.from_iterable(peer.products(a, x, y) for peer in peers):
        y.fill(0)  # SpMVOp reads y even when beta is 0
        found.append((machine.product_seconds(product, cold), name))
        machine.check(y, a @ x)
    if not machine.is_gpu:
        found.append((machine.product_seconds(lambda: a @ x, cold), "SciPy"))
        y[...] = a @ x
    return min(found)
