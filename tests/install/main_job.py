"""What a user of the wheel does first. It leaves A.mtx.gz in the current folder."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import sparse

import spreorder as spr

spr.show_config()
line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(300, 300))
grid = sparse.csr_array(sparse.kronsum(line, line))
for name in ("A.npz", "A.mtx.bz2", "A.mtx.xz", "A.mtx.zst", "A.mat", "A.mtx.gz"):
    spr.write(name, grid, mat_7_3=name == "A.mat")
    A = spr.read(name)
    assert (grid != A).nnz == 0

x = np.arange(90_000.0)
for method in ("rcm", "nd", "metis-nd", "amd", "colamd"):
    ordering = spr.reorder(A, method)
    assert_allclose(ordering.unpermute(ordering.permute(A) @ ordering.permute(x)), A @ x)
assert set(spr.partition(A, 8).parts) == set(range(8))
assert_allclose(spr.plan(A) @ x, A @ x)
assert_allclose(spr.solve(A, A @ x)[0], x, atol=1e-2)
print("It reads, reorders, partitions, multiplies and solves.")
