"""The entries of PyTorch's sparse tensors, in the order that they are stored."""

from typing import Any

import torch
from torch import Tensor

from ._errors import ArgumentError
from ._torch import library


def pairs_of(a: Tensor) -> Tensor:
    """The row and the column of each stored entry."""
    if a.ndim != 2 or a.sparse_dim() != 2:
        raise ArgumentError(
            f"the matrix has shape {tuple(a.shape)}, but needs two sparse dimensions"
        )
    layout, outer, inner, _ = library.parts_of(_by_entries(a.detach()))
    if layout != "coo":
        # Unchecked offsets could make PyTorch write out of bounds, but not searchsorted.
        places = torch.arange(len(inner), device=inner.device, dtype=outer.dtype)
        outer = torch.searchsorted(outer, places, right=True) - 1
    return torch.stack([outer, inner.long()][:: -1 if layout == "csc" else 1])


def _by_entries(a: Tensor) -> Tensor:
    return a.to_sparse().coalesce() if a.layout in (torch.sparse_bsr, torch.sparse_bsc) else a


def refuse_costly_gradient(a: Tensor) -> None:
    """PyTorch has no gradient for most layouts, and a dense one for building a CSR from values."""
    waiting: list[Any] = [a.grad_fn] if a.layout != torch.strided else []
    seen = set()
    is_costly = a.requires_grad and a.layout not in (
        torch.strided,
        torch.sparse_coo,
        torch.sparse_csr,
    )
    while waiting and not is_costly:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            is_costly = node.name().startswith("SparseCompressedTensorBackward")
            waiting.extend(each for each, _ in node.next_functions)
    if is_costly:
        raise ArgumentError(
            "PyTorch cannot pass a sparse gradient to this tensor; plan its detach() and call "
            "multiply(X, values), or give an edge_index with its weights"
        )


def values_at(a: Tensor, pairs: Tensor, may_reorder: bool) -> Tensor:
    """a's values, with their gradient, for each of `pairs`. Repeats may go to the first of them."""
    if a.layout == torch.sparse_coo and a.requires_grad:
        a = a.coalesce()  # PyTorch differentiates no other COO's values
    a = _by_entries(a)
    values = a._values() if a.layout == torch.sparse_coo and not a.requires_grad else a.values()
    own = pairs_of(a)
    if own.shape == pairs.shape and bool((own == pairs).all()):
        return values
    if may_reorder:
        width = a.shape[1]
        places, firsts = (pairs[0].long() * width + pairs[1]).sort(stable=True)
        given = own[0] * width + own[1]
        if torch.equal(torch.unique(places), torch.unique(given)):
            targets = firsts[torch.searchsorted(places, given)]
            return values.new_zeros(pairs.shape[1]).index_add(0, targets, values)
    raise ArgumentError("the matrix has its entries in other places; it needs a new plan")
