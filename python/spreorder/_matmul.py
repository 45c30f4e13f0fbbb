"""Sparse times sparse."""

from dataclasses import replace

from . import _core
from ._devices import name_of
from ._library import Sparse, take


def matmul(
    a: Sparse, b: Sparse, *, like: Sparse | None = None, device: object = None, threads: int = 0
) -> Sparse:
    """Returns A B as a sorted CSR, in A's library and on its device.

    It has every entry that a term reaches, even one that cancels. Integers become float64.

    Args:
        a: A sparse matrix of SciPy, CuPy or PyTorch, in any format.
        b: Another, of any of those libraries and on any device.
        like: An earlier product of matrices with these patterns, which is then not found again.
        device: Where to multiply; by default a's own.
        threads: The CPU threads; by default OpenMP's, within a container's CPU quota.
    """
    left, kind, context = take(a, device, threads)
    place = name_of(context.device)
    right = left if b is a else take(b, place, threads, name="B")[0]
    pattern = None if like is None else take(like, place, threads, name="like")[0]
    try:
        product = _core.matmul(left, right, pattern)
        del left, right, pattern
        given = replace(kind, layout="csr", dtype=kind.library.dtypes[product.type])
        return given.give(product, is_spare=True)
    finally:
        context.trim()
