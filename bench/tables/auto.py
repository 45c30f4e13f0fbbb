"""A product under the ordering that auto chooses, beside one under the best of the others."""

from typing import Any

from machine import Machine, Race, Row

import spreorder as spr
from tables.products import time_plan

METHODS = ("none", "rcm", "degree", "cluster", "boba", "gray")


def measure(given: Any, machine: Machine) -> Row:
    a = machine.sparse(given)
    x, _ = machine.operands(a)
    y = a @ x
    ours = time_plan(spr.plan(a), x, y, machine)
    best, name = min((time_plan(spr.plan(a, method=each), x, y, machine), each) for each in METHODS)
    return {"Drop-in": Race(ours, best), "The best": name}
