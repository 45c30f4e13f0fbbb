"""The fastest product that another library has."""

from typing import Any

from machine import Machine

from . import cusparse, mkl


def best_product(a: Any, x: Any, y: Any, machine: Machine, cold: bool = False) -> tuple[float, str]:
    """Its seconds and its name. The peer's result is left in y."""
    found = []
    for name, product in (cusparse if machine.is_gpu else mkl).products(a, x, y):
        y.fill(0)  # SpMVOp reads y even when beta is 0
        found.append((machine.product_seconds(product, cold), name))
        machine.check(y, a @ x)
    if not machine.is_gpu:
        found.append((machine.product_seconds(lambda: a @ x, cold), "SciPy"))
        y[...] = a @ x
    return min(found)
