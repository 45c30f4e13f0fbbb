"""As petsc, for CG with GAMG to 1e-8. Give it positive definite matrices only."""

from typing import Any

from machine import Machine, Row

from tables import petsc


def measure(a: Any, machine: Machine) -> Row:
    return petsc.measure(a, machine, "-gamg")
