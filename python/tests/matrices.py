"""Values are small whole numbers, so that sums are exact in every dtype and order."""

import numpy as np
from scipy import sparse


def values(shape, dtype="f8", seed=0):
    real, imag = np.random.default_rng(seed).integers(-4, 5, (2, *np.atleast_1d(shape)))
    return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)


def messy(format="coo", dtype="f8", shape=(50, 37), count=400):
    """Unsorted, with repeats, in any of the three formats."""
    generator = np.random.default_rng(1)
    rows, cols = (generator.integers(side, size=count).astype("i4") for side in shape)
    data = values(count, dtype, seed=2)
    if format == "coo":
        return sparse.coo_array((data, (rows, cols)), shape=shape)
    outer, inner, lines = (rows, cols, shape[0]) if format == "csr" else (cols, rows, shape[1])
    order = np.argsort(outer, kind="stable")
    offsets = np.searchsorted(outer[order], np.arange(lines + 1)).astype("i4")
    return getattr(sparse, f"{format}_array")((data[order], inner[order], offsets), shape=shape)


def laplacian(side, scramble=False):
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    a = sparse.csr_array(sparse.kronsum(line, line, format="csr"))
    order = np.random.default_rng(3).permutation(side * side)
    return a[order][:, order].sorted_indices() if scramble else a
