"""A training step with spreorder.pyg's layers, beside PyG's with an edge_index or a CSR."""

import itertools
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from machine import Machine, Race, Row, Share

FEATURES, CLASSES, HEADS, STEPS = 128, 32, 4, 3
SUBGRAPH_EDGES, SUBGRAPHS = 170_000, 8

Graphs = Callable[[], tuple[int, Any]]  # gives each step its count of nodes, and its edges


def time_step(
    layers: Any, model: str, graphs: Graphs, nodes: int, machine: Machine, autocast: bool = False
) -> tuple[float, float]:
    """Its seconds, and on a GPU the bytes that it adds to the features and the graph."""
    import torch

    device = machine.options.device
    first, second = both = torch.nn.ModuleList(
        [layers.GCNConv(FEATURES, 64), layers.GCNConv(64, CLASSES)]
        if model == "GCN"
        else [layers.GATConv(FEATURES, 32, HEADS), layers.GATConv(32 * HEADS, 8, HEADS)]
    ).to(device)
    optimiser = torch.optim.Adam(both.parameters())
    x = torch.randn(nodes, FEATURES, device=device)
    labels = torch.randint(CLASSES, (nodes,), device=device)

    def step() -> None:
        count, edges = graphs()
        with torch.autocast(device, torch.bfloat16, enabled=autocast):
            scores = second(first(x[:count], edges).relu(), edges)
            loss = torch.nn.functional.cross_entropy(scores, labels[:count])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()

    if not machine.is_gpu:
        return machine.wall_seconds(step, STEPS), 0

    def held_by_others() -> int:  # such as our plans
        free, total = torch.cuda.mem_get_info()
        return total - free - torch.cuda.memory_reserved()

    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated() + held_by_others()
    seconds = machine.wall_seconds(step, STEPS)
    return seconds, torch.cuda.max_memory_allocated() + held_by_others() - before


def subgraphs_of(a: Any) -> Iterator[Any]:
    """Stretches of consecutive nodes, each with about SUBGRAPH_EDGES edges among them."""
    for first in range(0, a.shape[0] // 2, a.shape[0] // 2 // SUBGRAPHS + 1):
        count = SUBGRAPH_EDGES * a.shape[0] // a.nnz
        for _ in range(4):
            found = a[first : first + count, first : first + count]
            count = int(count * (SUBGRAPH_EDGES / max(found.nnz, 1)) ** 0.5)
        yield found


def measure(given: Any, machine: Machine) -> Row:
    import torch
    import torch_geometric

    import spreorder.pyg

    def edges_of(a: Any) -> Any:
        return (
            torch.stack([torch.tensor(each) for each in a.tocoo().coords[::-1]]).long().to(device)
        )

    def as_csr(count: int, edges: Any) -> tuple[int, Any]:
        with warnings.catch_warnings(action="ignore"):
            return count, torch_geometric.utils.to_torch_csr_tensor(edges.flip(0), size=count)

    def race(
        model: str, graphs: Graphs, csrs: Graphs, autocast: bool = False
    ) -> tuple[Race, Share]:
        ours = time_step(spreorder.pyg, model, graphs, nodes, machine, autocast)
        peers = [time_step(torch_geometric.nn, model, graphs, nodes, machine, autocast)]
        for casts in {False, autocast}:
            with suppress(RuntimeError):  # PyTorch's CSR may refuse mixed types
                peers.append(time_step(torch_geometric.nn, model, csrs, nodes, machine, casts))
        return Race(ours[0], min(peers)[0]), Share(ours[1], min(each[1] for each in peers))

    nodes, device = given.shape[0], machine.options.device
    if given.shape[1] != nodes:
        return {}
    whole = nodes, edges_of(given)
    csr = as_csr(*whole)
    row: Row = {"GCN": race("GCN", lambda: whole, lambda: csr)[0]}
    row["GCN in bf16"] = race("GCN", lambda: whole, lambda: csr, autocast=True)[0]
    whole = nodes, whole[1].clone()  # so that the memory of its plan counts
    spreorder.trim()
    row["GAT"], memory = race("GAT", lambda: whole, lambda: csr)
    if machine.is_gpu:
        row["Its memory"] = memory
    if given.nnz > 2 * SUBGRAPH_EDGES:
        parts = itertools.cycle([(each.shape[0], edges_of(each)) for each in subgraphs_of(given)])

        def new() -> tuple[int, Any]:
            count, edges = next(parts)
            return count, edges.clone()

        row["GCN, new subgraphs"] = race("GCN", new, lambda: as_csr(*new()))[0]
    return row
