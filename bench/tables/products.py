"""One column, beside cuSPARSE's or MKL's best. Set-up is counted in the peer's products."""

from typing import Any

from machine import Machine, Race, Row
from peers import best_product

import spreorder as spr


def time_plan(plan: spr.Plan, x: Any, expected: Any, machine: Machine, cold: bool = False) -> float:
    y = machine.arrays.full_like(expected, float("nan"))
    seconds = machine.product_seconds(lambda: plan.multiply(x, out=y), cold)
    machine.check(y, expected)
    return seconds


def measure(given: Any, machine: Machine) -> Row:
    a, storage = machine.sparse(given), machine.options.storage
    x, y = machine.operands(a)
    peer, name = best_product(a, x, y, machine)
    cold_peer, _ = best_product(a, x, y, machine, cold=True)
    set_up = machine.wall_seconds(lambda: spr.plan(a, storage=storage))
    plan, ordering = spr.plan(a, storage=storage), spr.reorder(a)
    reordered = spr.plan(ordering.permute(a), storage=storage)
    permuted = ordering.permute(x, "columns"), ordering.permute(y, "rows")
    ours = time_plan(plan, x, y, machine)
    row: Row = {
        "Drop-in": Race(ours, peer),
        "Permuted": Race(time_plan(reordered, *permuted, machine), peer),
        "Cold": Race(time_plan(plan, x, y, machine, cold=True), cold_peer),
        "Set-up": f"{set_up / peer:.0f}",
        "Peer": name,
        "Plan": repr(plan).partition("ordered by ")[2][:-1],
    }
    if not machine.is_gpu:
        saved = machine.product_seconds(lambda: a @ x) - ours
        row["Repaid over SciPy"] = f"{set_up / saved:.0f}" if saved > 0 else "never"
    return row
