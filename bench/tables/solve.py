"""Positive definite systems to a residual of 1e-8, beside SciPy's or CuPy's cg with Jacobi."""

from typing import Any

from machine import Machine, Race, Row

import spreorder as spr

TOLERANCE = 1e-8
MOST_ITERATIONS = 5000  # so that a hopeless system is left out quickly


def peer_seconds(a: Any, b: Any, machine: Machine) -> float:
    """The quicker of the two usual ways to write Jacobi."""
    index = machine.arrays.arange(len(b) + 1, dtype="int32")

    def solve(as_matrix: bool) -> None:
        inverse = 1 / a.diagonal()
        if as_matrix:
            jacobi = machine.sparse((inverse, index[:-1], index))
        else:
            jacobi = machine.linalg.LinearOperator(a.shape, lambda r: inverse * r, dtype=a.dtype)
        if machine.linalg.cg(a, b, rtol=TOLERANCE, M=jacobi)[1] != 0:
            raise SystemExit("The peer did not converge.")

    return min(
        machine.wall_seconds(lambda: solve(True)), machine.wall_seconds(lambda: solve(False))
    )


def measure(given: Any, machine: Machine) -> Row:
    if given.shape[0] != given.shape[1]:
        return {}
    a = machine.sparse(given)
    b, _ = machine.operands(a)
    try:
        spr.solve(a, b, solver="cg", tolerance=TOLERANCE, max_iterations=MOST_ITERATIONS)
    except spr.Error:
        return {}
    solver = spr.Solver(a, tolerance=TOLERANCE)
    x, report = solver.solve(b)
    if not machine.arrays.linalg.norm(b - a @ x) <= TOLERANCE * machine.arrays.linalg.norm(b):
        raise SystemExit("Our residual is over the tolerance.")
    total = machine.wall_seconds(lambda: spr.solve(a, b, tolerance=TOLERANCE))
    return {
        "With set-up": Race(total, peer_seconds(a, b, machine)),
        "A further solve": f"{1e3 * machine.wall_seconds(lambda: solver.solve(b)):.1f} ms",
        "Iterations": str(report.iterations),
        "Chosen": f"{report.solver}, {report.preconditioner}, {report.method}",
    }
