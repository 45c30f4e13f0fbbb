"""Several columns of bf16 through spreorder.torch, beside cuSPARSE's best in bf16."""

from typing import Any

from machine import Machine, Race, Row
from peers import cusparse


def measure(given: Any, machine: Machine) -> Row:
    import torch

    import spreorder.torch

    if not machine.is_gpu:
        return {}

    def bits_of(tensor: Any) -> Any:  # CuPy has no bf16
        return machine.arrays.asarray(tensor.view(torch.float16))

    a = machine.sparse(given)
    values = torch.as_tensor(a.data, device="cuda").bfloat16()
    indices = (torch.as_tensor(each, device="cuda") for each in (a.indptr, a.indices))
    plan = spreorder.torch.plan(
        torch.sparse_csr_tensor(next(indices), next(indices), values, a.shape)
    )
    a.data = bits_of(values)
    row: Row = {}
    for columns in machine.options.columns:
        x = torch.rand(a.shape[1], columns, device="cuda").bfloat16() - 0.5
        y = plan @ x
        exact = plan.multiply(x.float(), values.float())
        if not (y - exact).abs().max() <= exact.abs().max() / 128:
            raise SystemExit("A result is not the rounded one of f32.")
        products = cusparse.products(a, bits_of(x), bits_of(y))
        peer = min(machine.product_seconds(product) for _, product in products)
        row[f"{columns} columns"] = Race(machine.product_seconds(lambda x=x: plan @ x), peer)  # type: ignore[misc]
    return row
