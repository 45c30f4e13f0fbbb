"""Sparse times sparse, and the multigrid that is built on it."""

import gc

import numpy as np
import pytest
from matrices import laplacian, messy, values
from scipy.sparse import linalg

import spreorder as spr


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtypes", [("f4", "f4", "f4"), ("c8", "f8", "c16"), ("f4", "i8", "f8")])
def test_the_product_is_in_the_library_of_a(home, format, dtypes):
    a, b = messy(format, dtypes[0]), messy("coo", dtypes[1], (37, 21), 90)
    c = spr.matmul(home.sparse(a), b)
    gc.collect()
    np.testing.assert_array_equal(home.numpy(c), (a @ b).toarray().astype(dtypes[2]), strict=True)
    again = spr.matmul(home.sparse(2 * a), home.sparse(b.astype(dtypes[2])), like=c)
    np.testing.assert_array_equal(home.numpy(again), 2 * home.numpy(c))


def test_results_share_nothing_and_can_be_changed():
    a = laplacian(9)
    c = spr.matmul(a, a)
    again = spr.matmul(a, a, like=c)
    assert c.has_canonical_format and not np.shares_memory(c.indices, again.indices)
    again.data[:] = 0
    again.eliminate_zeros()
    assert again.nnz == 0 and abs(c - a @ a).max() == 0
    assert spr.matmul(again, a).nnz == 0


def test_wrong_operands_are_named():
    a = messy()
    with pytest.raises(spr.ArgumentError, match="37 columns, but B has 50 rows"):
        spr.matmul(a, a)
    with pytest.raises(spr.WrongTypeError, match="B must be a sparse matrix"):
        spr.matmul(a, np.ones((37, 2)))
    with pytest.raises(spr.ArgumentError, match="has an entry that like lacks"):
        spr.matmul(laplacian(4), laplacian(4), like=laplacian(4))


def test_amg_takes_hints_from_any_library(home):
    a, b = laplacian(40, scramble=True), values(1600)
    for hints in {"near_null": home.dense(np.ones(1600))}, {"coordinates": values((1600, 2))}:
        x, report = spr.solve(home.sparse(a), home.dense(b), tolerance=1e-9, **hints)
        assert report.preconditioner == "amg" and report.iterations < 30
        np.testing.assert_allclose(a @ home.numpy(x), b, atol=1e-6)
    with pytest.raises(spr.ArgumentError, match="coordinates are 7 x 3"):
        spr.Solver(home.sparse(a), coordinates=np.ones((7, 3)))


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_a_cycle_serves_their_solvers(home, dtype):
    a, b = laplacian(60), values(3600, dtype)
    if home.name == "torch":
        with pytest.raises(spr.WrongTypeError, match="SciPy or CuPy"):
            spr.multigrid(home.sparse(a))
        return
    theirs = linalg if home.name == "scipy" else pytest.importorskip("cupyx.scipy.sparse.linalg")
    m = spr.multigrid(home.sparse(a))
    x, failure = theirs.cg(home.sparse(a.astype(dtype)), home.dense(b), M=m, maxiter=20)
    assert failure == 0
    np.testing.assert_allclose(a @ home.numpy(x), b, atol=1e-2)
    both = home.numpy(m @ home.dense(np.c_[b, 2 * b]))
    np.testing.assert_allclose(both, np.outer(home.numpy(m @ home.dense(b)), [1, 2]))
