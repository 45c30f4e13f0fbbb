"""Definite systems to 1e-8 on the CPU, with set-up: beside pyamg, and PETSc's hypre or IC."""

from typing import Any

from common import seconds
from machine import Machine, Race, Row, cores

import spreorder as spr
from tables.petsc import run_on

TOLERANCE = 1e-8
PRECONDITIONERS = {"hypre": ["hypre"], "IC": ["bjacobi", "-sub_pc_type", "icc"]}


def measure(a: Any, machine: Machine) -> Row:
    import pyamg

    b, _ = machine.operands(a)
    report = spr.solve(a, b, tolerance=TOLERANCE)[1]
    ours = seconds(lambda: spr.solve(a, b, tolerance=TOLERANCE))
    common = "-gamg", "-alone", "-ksp_norm_type", "unpreconditioned", "-ksp_max_it", "100000"
    petsc, name = min(
        (run_on(a, cores(), *common, "-pc_type", *options), name)
        for name, options in PRECONDITIONERS.items()
    )
    pyamgs = min(
        seconds(lambda make=make: make(a).solve(b, tol=TOLERANCE, accel="cg", maxiter=999), 1)  # type: ignore[misc]
        for make in (pyamg.ruge_stuben_solver, pyamg.smoothed_aggregation_solver)
    )
    return {
        "PETSc": Race(ours, petsc),
        "With": name,
        "pyamg": Race(ours, pyamgs),
        "Chosen": f"{report.solver}, {report.preconditioner}: {report.iterations} iterations",
    }
