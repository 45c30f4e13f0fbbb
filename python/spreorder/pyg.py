"""PyG's layers, with their messages passed by our products.

Each is a subclass of PyG's layer, with its arguments, parameters and results. It keeps the plan of
an edge_index for as long as that is unchanged, and layers that get the same one share it.
"""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric import nn as theirs
from torch_geometric import utils

from ._adjacency import VOLATILE, Cache
from ._errors import ArgumentError, UnsupportedError, WrongTypeError
from ._operators import Edges

__all__ = ["GATConv", "GCNConv", "GINConv", "SAGEConv"]

Features = Tensor | tuple[Tensor, Tensor | None]  # of all nodes, or of the sources and the targets
Size = tuple[int | None, int | None] | None

_REDUCTIONS = {"add": "sum", "sum": "sum", "mean": "mean", "max": "max", "min": "min"}
_STEPS = "propagate", "message", "aggregate", "update", "edge_update"  # which ours never take


@dataclass
class _Graph:
    """An edge_index that nobody else writes, or else one that each product must check."""

    pairs: Tensor
    method: str
    norms: dict[Any, Tensor] = field(default_factory=dict)  # GCN's, for edges with no weights


_graphs = Cache[_Graph]()


def _graph_of(edge_index: Tensor, loops: int) -> _Graph:
    """If there are `loops`, they replace the edge_index's own, and follow its other edges."""
    if not isinstance(edge_index, Tensor) or edge_index.layout != torch.strided:
        raise UnsupportedError("a sparse adj_t is not supported; give an edge_index")
    if edge_index.dtype not in (torch.int32, torch.int64):
        raise WrongTypeError(f"edge_index must be of int32 or int64, not {edge_index.dtype}")
    if edge_index.ndim != 2 or len(edge_index) != 2:
        raise ArgumentError(f"edge_index has shape {tuple(edge_index.shape)}, not (2, edges)")
    given = edge_index.as_tensor() if hasattr(edge_index, "as_tensor") else edge_index

    def with_loops() -> Tensor:
        nodes = torch.arange(loops, dtype=given.dtype, device=given.device)
        return torch.cat([given[:, torch.ne(*given.unbind())], nodes.expand(2, -1)], 1)

    if (
        torch.compiler.is_compiling()
        or torch._C._is_tracing()
        or torch._C._are_functorch_transforms_active()
    ):
        return _Graph(with_loops() if loops else given, VOLATILE)
    return _graphs.get(
        given, loops, lambda: _Graph(with_loops() if loops else given.clone(), "none"), checks=True
    )


def _sum_type(dtype: torch.dtype) -> torch.dtype:
    return torch.promote_types(dtype, torch.float32)


class _Layer(theirs.MessagePassing):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if (
            not isinstance(self.aggr, str)
            or self.aggr not in _REDUCTIONS
            or options.get("aggr_kwargs")
        ):
            name = "aggr_kwargs" if options.get("aggr_kwargs") else f"aggr={self.aggr!r}"
            raise UnsupportedError(f"{name} is not supported; use sum, mean, max or min")
        if "node_dim" in options and options["node_dim"] != -2:
            raise UnsupportedError(f"node_dim={options['node_dim']} is not supported")
        for subclass in type(self).__mro__[: type(self).__mro__.index(_Layer)]:
            if step := next((each for each in _STEPS[1:] if each in vars(subclass)), None):
                raise UnsupportedError(f"a subclass's own {step} is not supported")

    def _refuse_what_needs_messages(self) -> None:
        if self.explain:
            raise UnsupportedError("explain is not supported; use PyG's own layer for that")
        for step in _STEPS:
            for when in ("forward_pre", "forward"):
                if getattr(self, f"_{step}_{when}_hooks", None):
                    raise UnsupportedError(f"register_{step}_{when}_hook is not supported")

    def _edges(self, graph: _Graph, size: tuple[int, int]) -> Edges:
        self._refuse_what_needs_messages()
        is_forwards = self.flow == "source_to_target"
        if not is_forwards and size[0] != size[1]:
            raise UnsupportedError(f"flow={self.flow!r} is not supported on a bipartite graph")
        return Edges(graph.pairs, size[0], size[1], graph.method, is_forwards)

    def _size(self, x: tuple[Any, Any], edge_index: Any, size: Size) -> tuple[int, int]:
        """The nodes that each row of the edge_index counts."""
        declared = size or getattr(edge_index, "sparse_size", lambda: (None, None))()
        found: list[Any] = list(declared)
        for side, features in enumerate(x):
            if features is not None:
                found[side] = features.shape[self.node_dim]
                if declared[side] not in (None, found[side]):
                    raise ArgumentError(
                        f"x has {found[side]} nodes, but size says {declared[side]}"
                    )
        return found[0], found[0] if found[1] is None else found[1]

    def _pass_messages(self, edges: Edges, weights: Tensor | None, x: Tensor) -> Tensor:
        """x is [..., nodes, features]. Half precision stays as it is beside f32 weights."""
        if x.ndim < 2 or not x.is_floating_point():
            raise WrongTypeError("x must be floating-point, with a row for each node")
        if weights is not None and weights.dtype != x.dtype:
            x = x.double() if weights.dtype == torch.float64 else x
            weights = weights.to(_sum_type(x.dtype))
        if x.ndim == 2:
            return edges.multiply(weights, x, None, _REDUCTIONS[self.aggr])
        x = x.movedim(-2, 0)
        y = edges.multiply(weights, x.flatten(1), None, _REDUCTIONS[self.aggr])
        return torch.unflatten(y, 1, x.shape[1:]).movedim(0, -2).contiguous()

    def _gather(self, x: tuple[Any, Any], edge_index: Tensor, size: Size) -> Tensor:
        edges = self._edges(_graph_of(edge_index, 0), self._size(x, edge_index, size))
        return self._pass_messages(edges, None, x[0])


def _finish(y: Tensor, weights: Tensor | None, bias: Tensor | None) -> Tensor:
    """PyG's result has a type that holds the weights too, as a sum with the bias mostly has."""
    dtype = y.dtype if weights is None else torch.promote_types(y.dtype, weights.dtype)
    y = y if bias is None else y + bias
    return y.to(torch.promote_types(y.dtype, dtype))


def _normalised(
    edges: Edges, weights: Tensor | None, dtype: torch.dtype, has_loops: bool = False
) -> Tensor:
    """D^-1/2 A D^-1/2, where D has the weight that reaches each node."""
    ones = edges.pairs.new_ones((edges.sources, 1), dtype=_sum_type(dtype))
    degrees = edges.multiply(weights if weights is None else weights.to(ones.dtype), ones)
    scales = degrees.rsqrt()
    if not has_loops:  # of weight 1, so nothing may reach a node
        scales = scales.nan_to_num(torch.nan, 0)
    norms = edges.sample(scales, scales, None, 1, ones.dtype)
    return (norms if weights is None else norms * weights).to(dtype)


class GCNConv(_Layer, theirs.GCNConv):  # type: ignore[misc]
    """torch_geometric.nn.GCNConv. As there, `cached` keeps the first graph for good."""

    def _weighted(self, x: Tensor, edge_index: Tensor, weights: Tensor | None) -> tuple[Edges, Any]:
        size = self._size((x, x), edge_index, None)
        if self._cached_edge_index is not None:
            pairs, weights = self._cached_edge_index
            return self._edges(_Graph(pairs, "auto"), size), weights[:, None]
        graph = _graph_of(edge_index, size[0] if self.add_self_loops else 0)
        edges = self._edges(graph, size)
        if weights is not None:
            if weights.numel() != edge_index.shape[1]:
                raise ArgumentError(
                    f"edge_weight has shape {tuple(weights.shape)}, "
                    f"but there are {edge_index.shape[1]} edges"
                )
            weights = weights.reshape(-1, 1)
            weights = weights if weights.is_floating_point() else weights.to(x.dtype)
            if self.add_self_loops:
                loop = 2.0 if self.improved else 1.0
                weights = utils.add_remaining_self_loops(edge_index, weights, loop, size[0])[1]
        if not self.normalize:
            return edges, weights
        if weights is not None:
            weights = _normalised(edges, weights, weights.dtype)
        elif (weights := graph.norms.get((self.flow, size, x.dtype))) is None:
            weights = _normalised(edges, None, x.dtype, self.add_self_loops)
            if (
                graph.method != VOLATILE and not weights.is_inference()
            ):  # which no training may save
                graph.norms[self.flow, size, x.dtype] = weights
        if not self.cached:
            return edges, weights
        self._cached_edge_index: Any = graph.pairs.clone(), weights[:, 0]
        return self._weighted(x, edge_index, None)

    def forward(self, x: Tensor, edge_index: Tensor, edge_weight: Tensor | None = None) -> Tensor:
        """As PyG's."""
        if not isinstance(x, Tensor):
            raise ArgumentError("GCNConv takes no pair of features; SAGEConv and GATConv do")
        edges, weights = self._weighted(x, edge_index, edge_weight)
        return _finish(self._pass_messages(edges, weights, self.lin(x)), weights, self.bias)


class SAGEConv(_Layer, theirs.SAGEConv):  # type: ignore[misc]
    """torch_geometric.nn.SAGEConv."""

    def forward(self, x: Features, edge_index: Tensor, size: Size = None) -> Tensor:
        """As PyG's."""
        sources, targets = (x, x) if isinstance(x, Tensor) else x
        if self.project:
            sources = self.lin(sources).relu()
        y: Tensor = self.lin_l(self._gather((sources, targets), edge_index, size))
        if self.root_weight and targets is not None:
            y = y + self.lin_r(targets)
        return functional.normalize(y, dim=-1) if self.normalize else y


class GINConv(_Layer, theirs.GINConv):  # type: ignore[misc]
    """torch_geometric.nn.GINConv."""

    def forward(self, x: Features, edge_index: Tensor, size: Size = None) -> Tensor:
        """As PyG's."""
        sources, targets = (x, x) if isinstance(x, Tensor) else x
        sums = self._gather((sources, targets), edge_index, size)
        y: Tensor = self.nn(sums if targets is None else sums + (1 + self.eps) * targets)
        return y


class GATConv(_Layer, theirs.GATConv):  # type: ignore[misc]
    """torch_geometric.nn.GATConv."""

    def _projected(self, x: Features) -> tuple[Tensor, Tensor | None]:
        sources, targets = (x, x) if isinstance(x, Tensor) else x
        if sources.ndim != 2:
            raise ArgumentError(f"x has shape {tuple(sources.shape)}, not (nodes, features)")
        of_sources, of_targets = (
            (self.lin_src, self.lin_dst) if self.lin is None else (self.lin, self.lin)
        )
        projected = of_sources(sources)
        if targets is sources and of_targets is of_sources:
            return projected, projected
        return projected, None if targets is None else of_targets(targets)

    def _attend(self, features: Tensor, attention: Tensor) -> Tensor:
        return (torch.unflatten(features, -1, attention.shape[1:]) * attention).sum(-1)

    def _scores(self, edges: Edges, x: tuple[Tensor, Tensor | None]) -> Tensor:
        """The sum of a term from each end is the sampled product of (a, 1) and (1, b)."""
        other = self._attend(x[0], self.att_src)
        own = (
            other.new_zeros((edges.targets, self.heads))
            if x[1] is None
            else self._attend(x[1], self.att_dst)
        )
        left = torch.stack([own, torch.ones_like(own)], -1).flatten(1)
        right = torch.stack([torch.ones_like(other), other], -1).flatten(1)
        return edges.sample(left, right, None, self.heads, other.dtype)

    def _edge_scores(self, edge_index: Tensor, edge_attr: Tensor, loops: int) -> Tensor:
        if loops:
            others = utils.remove_self_loops(edge_index, edge_attr)
            edge_attr = utils.add_self_loops(*others, self.fill_value, loops)[1]
        return self._attend(
            self.lin_edge(edge_attr[:, None] if edge_attr.ndim == 1 else edge_attr), self.att_edge
        )

    def forward(
        self,
        x: Features,
        edge_index: Tensor,
        edge_attr: Tensor | None = None,
        size: Size = None,
        return_attention_weights: bool | None = None,
    ) -> Tensor | tuple[Tensor, tuple[Tensor, Tensor]]:
        """As PyG's."""
        projected = self._projected(x)
        nodes = self._size(projected, edge_index, size)
        loops = min(nodes) if self.add_self_loops else 0
        edges = self._edges(_graph_of(edge_index, loops), nodes)
        scores = self._scores(edges, projected)
        if edge_attr is not None and self.lin_edge is not None:
            scores = scores + self._edge_scores(edge_index, edge_attr, loops)
        weights = edges.softmax(functional.leaky_relu(scores, self.negative_slope))
        weights = functional.dropout(weights, self.dropout, self.training)
        y = self._pass_messages(edges, weights, projected[0])
        if not self.concat:
            y = torch.unflatten(y, 1, (self.heads, self.out_channels)).mean(1)
        targets = x if isinstance(x, Tensor) else x[1]
        if self.res is not None and targets is not None:
            y = y + self.res(targets)
        y = _finish(y, weights, self.bias)
        return (y, (edges.pairs.clone(), weights)) if return_attention_weights else y
