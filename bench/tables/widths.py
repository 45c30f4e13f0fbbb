"""Several columns, in the caller's order, beside cuSPARSE's or MKL's best."""

from typing import Any

from machine import Machine, Race, Row
from peers import best_product

import spreorder as spr
from tables.products import time_plan


def measure(given: Any, machine: Machine) -> Row:
    a = machine.sparse(given)
    row: Row = {}
    for columns in machine.options.columns:
        x, y = machine.operands(a, columns)
        peer, _ = best_product(a, x, y, machine)
        plan = spr.plan(a, columns=columns, storage=machine.options.storage)
        row[f"{columns} columns"] = Race(time_plan(plan, x, y, machine), peer)
    return row
