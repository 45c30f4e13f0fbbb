import os
from pathlib import Path

import numpy as np
import pytest
from matrices import laplacian, messy, values
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.linalg import spsolve

import spreorder as spr

A = laplacian(15, scramble=True)
X = values(225)


@pytest.mark.parametrize("solver", ["auto", "cg", "minres", "bicgstab", "gmres", "lu"])
def test_each_solver(home, solver):
    x, report = spr.solve(home.sparse(A), home.dense(A @ X), solver=solver)
    assert_allclose(home.numpy(x), X, atol=1e-7)
    assert report.converged and report.relative_residual < 1e-10
    assert solver in ("auto", report.solver)


def test_a_loop_with_new_values_a_guess_and_out(home):
    solver, x = spr.Solver(home.sparse(A)), home.dense(np.zeros((225, 2), complex))
    expected = values((225, 2), "c16")
    b = home.dense(A @ expected)
    assert solver.solve(b, out=x)[0] is x
    assert solver.solve(b, x)[1].iterations == 0
    solver.update(home.sparse(2 * A))
    solver.solve(b, x, out=x)
    assert_allclose(home.numpy(x), expected / 2, atol=1e-7)


def test_preconditioners_of_every_kind(home):
    inverse = home.sparse(sparse.csr_array(np.linalg.inv(A.toarray())))
    kept = []

    def function(r):
        kept.append(r)
        return spr.plan(inverse) @ r

    for given in (inverse, spr.plan(inverse), function):
        x, report = spr.solve(home.sparse(A), home.dense(A @ X), preconditioner=given)
        assert (report.preconditioner, report.iterations) == ("own", 1)
        assert_allclose(home.numpy(x), X, atol=1e-7)
    assert all(np.isfinite(home.numpy(r)).all() for r in kept)


def test_the_monitor_sees_each_iteration(home):
    seen = []
    _, report = spr.solve(home.sparse(A), home.dense(X), monitor=lambda *step: seen.append(step))
    assert [step[:2] for step in seen] == [(0, i + 1) for i in range(report.iterations)]


def test_a_callbacks_exception_passes_through_and_spoils_nothing(home):
    calls, b = [], home.dense(A @ X)

    def flaky(r):
        calls.append(1)
        return {3: lambda: 1 / 0, 5: lambda: r[1:], 7: lambda: solver.solve(b)}.get(
            len(calls), lambda: r
        )()

    solver, out = spr.Solver(home.sparse(A), preconditioner=flaky), home.dense(np.ones(225))
    for kind, words in (
        (ZeroDivisionError, "zero"),
        (ValueError, "the preconditioner's result has shape"),
        (ValueError, "its own preconditioner"),
    ):
        with pytest.raises(kind, match=words):
            solver.solve(b, out=out)
    assert_array_equal(home.numpy(out), 1)
    assert_allclose(home.numpy(solver.solve(b)[0]), X, atol=1e-7)
    with pytest.raises(KeyError):
        spr.solve(home.sparse(A), b, monitor=lambda *_: {}[0])


def test_running_out_gives_the_last_x():
    with pytest.raises(spr.ConvergenceError, match="after 3 iterations") as caught:
        spr.solve(A, A @ X, max_iterations=3)
    report = caught.value.report
    residual = np.linalg.norm(A @ (X - caught.value.x)) / np.linalg.norm(A @ X)
    assert not report.converged and report.relative_residual == pytest.approx(residual)


def test_auto_factorises_where_iterating_fails(home):
    n = 600
    shift = sparse.csr_array((values(n) % 3 + 1, (np.arange(n), np.roll(np.arange(n), 7))))
    shift = shift + sparse.diags([0.25], [n // 2], (n, n))
    shift, expected = sparse.csr_array(shift), values(n)
    solver = spr.Solver(home.sparse(shift), restart=2)
    for factor in (1, 2):
        solver.update(home.sparse(factor * shift))
        x, report = solver.solve(home.dense(shift @ expected))
        assert (report.solver, report.converged) == ("lu", True)
        assert "Iterating failed" in report.account
        assert_allclose(home.numpy(x), expected / factor, atol=1e-9)


@pytest.mark.filterwarnings("ignore::spreorder.Note")
def test_single_precision_is_accurate_beside_a_factorisation(home):
    beam = sparse.diags([1, -4, 6, -4, 1], [-2, -1, 0, 1, 2], (400, 400), dtype="f4")
    a = sparse.csr_array(sparse.block_diag([beam] * 30))
    b = a @ (values(12000, "f4") + 9)
    x = home.numpy(spr.solve(home.sparse(a), home.dense(b))[0])
    assert x.dtype == np.float32
    assert_allclose(x, spsolve(a.astype("f8"), b.astype("f8")), atol=0.05)


@pytest.mark.parametrize(
    "name", ["bayer10.mtx.gz", "bips98_606.mtx.gz", "cavity14.tar.gz", "plskz362.mtx"]
)
@pytest.mark.filterwarnings("ignore::spreorder.Note")
def test_real_matrices(name):
    if not os.environ.get("SPREORDER_MATRICES"):
        pytest.skip("SPREORDER_MATRICES is not set")
    a = spr.read(Path(os.environ["SPREORDER_MATRICES"]) / name)
    x, _ = spr.solve(a, a @ np.ones(a.shape[0]))
    assert_allclose(x, 1, atol=1e-4)


def test_an_isolated_vertex_leaves_a_system_consistent():
    a = sparse.block_diag([A, [[0.0]]], format="csr")
    with pytest.warns(spr.Note, match="singular"):
        x, _ = spr.solve(a, np.append(A @ X, 0))
    assert_allclose(x[:-1], X, atol=1e-7)


def test_what_cannot_be_solved_is_named():
    with pytest.raises(spr.UnsupportedError, match='solver="lu"'):
        spr.solve(A, X, solver="cholesky")
    with pytest.raises(spr.SolveError, match="singular"):
        spr.solve(sparse.csr_array(np.ones((3, 3))), np.arange(3.0))
    with pytest.raises(spr.Error, match="lsqr"):
        spr.solve(messy(), values(50))
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"):
        spr.solve(-A + 3 * sparse.identity(225), X, solver="cg")
