"""kway beside other partitioners, at 3% imbalance. Cuts and volumes are ours over the peer's."""

from typing import Any

import numpy as np
from machine import Machine, Race, Row, Share
from peers import partitioners
from scipy import sparse

import spreorder as spr


def graph_of(a: Any) -> Any:
    """The pattern of A + A^T less its diagonal, or of A itself if that is rectangular."""
    pattern = sparse.csr_array((np.ones(a.nnz, "float32"), a.indices, a.indptr), a.shape)
    if a.shape[0] != a.shape[1]:
        return pattern
    upper = sparse.triu(pattern + pattern.T, 1)
    return sparse.csr_array(upper + upper.T)


def cost_of(graph: Any, parts: Any) -> int:
    """The edge cut, or the volume."""
    of_entries = np.repeat(parts := np.asarray(parts), np.diff(graph.indptr))
    if graph.shape[0] == graph.shape[1]:
        return int((of_entries < parts[graph.indices]).sum())
    touched = sparse.csr_array((graph.data, (graph.indices, of_entries)))
    return int(np.maximum(np.diff(touched.indptr) - 1, 0).sum())


def measure(given: Any, machine: Machine) -> list[Row]:
    a, graph, options = machine.sparse(given), graph_of(given), machine.options
    peers = partitioners.installed(graph, options.partitioners)

    def measure_one(count: int) -> Row:
        found = spr.partition(a, count, effort=options.effort)
        seconds = machine.wall_seconds(lambda: spr.partition(a, count, effort=options.effort))
        parts = found.parts.get() if machine.is_gpu else found.parts
        sizes, cost, mean = (
            np.bincount(parts, minlength=count),
            cost_of(graph, parts),
            len(parts) / count,
        )
        limit = max((1 + partitioners.IMBALANCE) * mean, np.ceil(mean))
        if cost != found.edge_cut + found.volume or not 0 < sizes.min() <= sizes.max() <= limit:
            raise SystemExit("Our parts are unbalanced, or not as reported.")
        row: Row = {
            "Parts": str(count),
            "Cut or volume": str(cost),
            "Time": f"{1e3 * seconds:.1f} ms",
        }
        for name, peer in peers.items():
            theirs, their_seconds = peer(count)
            row[f"Over {name}'s"] = Share(cost, cost_of(graph, theirs))
            row[name] = Race(seconds, their_seconds)
        return row

    return [measure_one(count) for count in options.parts if count <= given.shape[0]]
