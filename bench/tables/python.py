"""P @ x beside A @ x of SciPy or CuPy, and of PyTorch at 64 columns, by the wall clock."""

import warnings
from typing import Any

from machine import CALLS, Machine, Race, Row, Work

import spreorder as spr

COLUMNS = 64


def race(ours: Work, peer: Work, machine: Machine) -> Race:
    machine.check(ours(), peer())
    return Race(machine.wall_seconds(ours, CALLS), machine.wall_seconds(peer, CALLS))


def with_torch(given: Any, machine: Machine) -> Row:
    import torch

    import spreorder.torch

    device = machine.options.device
    parts = (
        torch.tensor(each, device=device) for each in (given.indptr, given.indices, given.data)
    )
    with warnings.catch_warnings(action="ignore"):
        a = torch.sparse_csr_tensor(next(parts), next(parts), next(parts), given.shape)
    plan = spreorder.torch.plan(a)
    x, upstream = (torch.rand(n, COLUMNS, dtype=a.dtype, device=device) for n in a.shape[::-1])
    variable = x.clone().requires_grad_()

    def gradient(matrix: Any) -> Any:
        return torch.autograd.grad(matrix @ variable, variable, upstream)[0]

    return {
        "PyTorch": race(lambda: plan @ x, lambda: a @ x, machine),
        "With the backward pass": race(lambda: gradient(plan), lambda: gradient(a), machine),
    }


def measure(given: Any, machine: Machine) -> Row:
    a = machine.sparse(given)
    plan, (x, _) = spr.plan(a), machine.operands(a)
    own = race(lambda: plan @ x, lambda: a @ x, machine)
    return {"CuPy" if machine.is_gpu else "SciPy": own, **with_torch(given, machine)}
