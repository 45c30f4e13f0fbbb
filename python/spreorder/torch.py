"""Sparse products with gradients, as a PyTorch module.

``plan(adjacency) @ X`` has derivatives for X and for the adjacency's values. Memory stays linear in
the entries, and the product works under ``torch.compile`` and ``torch.func``.
"""

import operator
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch._dynamo import mark_static_address
from torch._dynamo.variables import builtin, torch_function
from torch.nn.modules import module as hooks

from ._adjacency import adjacency_of
from ._entries import pairs_of, refuse_costly_gradient, values_at
from ._errors import ArgumentError, WrongTypeError
from ._library import INTEGERS, take, whole
from ._operators import Edges
from ._torch import library

__all__ = ["Plan", "plan"]

_PRODUCTS = (torch.matmul, torch.mm, torch.spmm, Tensor.matmul, Tensor.__matmul__)
_REDUCTIONS = "sum", "mean", "max", "min"
_CALLS_TO_REPAY = 30  # an ordering takes about ten products of 64 columns, and saves up to a third

# For P @ X the compiler swaps the operands and calls the reflected method. Its table of those lacks
# this one, so the line would look like X @ P.
for _module in (builtin, torch_function):  # its home depends on the version
    vars(_module).get("BUILTIN_TO_TENSOR_RFN_MAP", {})[operator.matmul] = Tensor.__rmatmul__


def _dense(x: object, name: str) -> Tensor:
    if not isinstance(x, Tensor) or x.layout != torch.strided:
        raise WrongTypeError(f"{name} must be a dense tensor")
    return x


def _result_type(first: Tensor, second: Tensor | None) -> torch.dtype:
    """That of PyTorch's dense product, or where that would refuse, one that holds both."""
    dtype = first.dtype if second is None else torch.promote_types(first.dtype, second.dtype)
    if not (dtype.is_floating_point or dtype.is_complex):
        return torch.float64
    is_cast = dtype.is_floating_point and dtype != torch.float64 and _autocasts(first)
    return torch.get_autocast_dtype(first.device.type) if is_cast else dtype


def _autocasts(x: Tensor) -> bool:
    return (x.is_cuda or x.is_cpu) and torch.is_autocast_enabled(x.device.type)


class Plan(nn.Module):
    """A sparse matrix whose products have gradients. Make one with `plan`.

    Its values are its own parameter or buffer, `values`, unless they are one of the model that it
    is part of. It then reads whatever that model has under their name.
    """

    values: Tensor | None

    def __init__(self, pairs: Tensor, shape: tuple[int, int], method: str, is_sparse: bool) -> None:
        super().__init__()
        self.shape = shape
        # The pairs are no buffer: they are not state, and DistributedDataParallel would share them.
        self._pairs = pairs
        self._method = method
        self._is_sparse = is_sparse  # it was made from a sparse tensor
        self._transposed = False
        self._owner: tuple[nn.Module, str] | None = None
        self._source: weakref.ref[Tensor] | None = None  # by which an owner is recognised
        self._buffers["values"] = None

    @property
    def device(self) -> torch.device:
        """Where the products run."""
        return self._pairs.device

    def _register(self, values: Tensor | None) -> None:
        del self.values
        if isinstance(values, nn.Parameter):
            self.register_parameter("values", values)
        else:  # a result of other tensors is no state
            self.register_buffer("values", values, persistent=values is None or values.is_leaf)

    def _hold(self, source: Tensor) -> "Plan":
        refuse_costly_gradient(source)
        values = self._values_in(source)
        if self._owner and getattr(*self._owner) is source:
            return self
        is_copy = not (source.requires_grad or isinstance(source, nn.Parameter))
        if is_copy:
            with torch.inference_mode(False):
                values = values.clone(memory_format=torch.contiguous_format)
            library.wait(library.device_of(values))  # any stream may read them from now on
        self._owner, self._source = None, weakref.ref(source)
        self._register(values if is_copy else source)
        return self

    def _values_in(self, source: Tensor, most_dims: int = 1) -> Tensor:
        if not isinstance(source, Tensor):
            raise WrongTypeError("the values must be a tensor")
        if source.layout != torch.strided:
            source = values_at(source, self._pairs, may_reorder=self._is_sparse)
        fits = source.ndim <= most_dims and source.shape[:1] == self._pairs.shape[1:]
        if not fits or source.device != self.device:
            raise ArgumentError(
                f"the values have shape {tuple(source.shape)} on {source.device}, but the matrix "
                f"has {self._pairs.shape[1]} entries on {self.device}"
            )
        return source

    def _edges(self) -> Edges:
        rows, cols = self.shape[::-1] if self._transposed else self.shape
        return Edges(self._pairs, rows, cols, self._method, self._transposed)

    def multiply(self, x: Tensor, values: Tensor | None = None, reduce: str = "sum") -> Tensor:
        """Returns A x, where x is [N], [N, F] or [..., N, F] as for torch.matmul.

        Args:
            x: The dense operand. With heads it is [N, H, F].
            values: Replace A's for this product alone, as attention weights would. They are [E], or
                [E, H] with heads.
            reduce: What a row makes of its terms: "sum", "mean", "max" or "min". A row with none
                gets 0.
        """
        x, cols = _dense(x, "X"), self.shape[1]
        if reduce not in _REDUCTIONS:
            raise ArgumentError(f"there is no reduce={reduce!r}; choose from sum, mean, max, min")
        if values is not None:
            values = self._values_in(values, most_dims=2)
        elif (own := getattr(*self._owner) if self._owner else self.values) is not None:
            values = self._values_in(own)
        if values is not None and values.ndim == 2:
            axis, wanted = 0, f"({cols}, {values.shape[1]}, F)"
            fits = x.ndim == 3 and x.shape[:2] == (cols, values.shape[1])
        else:
            axis, wanted = max(x.ndim - 2, 0), f"({cols},) or (..., {cols}, k)"
            fits = x.ndim > 0 and x.shape[axis] == cols
        if not fits:
            raise ArgumentError(f"X has shape {tuple(x.shape)}, but must have shape {wanted}")
        dtype = _result_type(x, values)
        if values is not None:
            is_read_as_it_is = values.dtype == torch.float32 and dtype.itemsize == 2
            values = values if is_read_as_it_is else values.to(dtype)
            values = values if values.ndim == 2 else values[:, None]
        if x.ndim == 2:
            return self._edges().multiply(values, x.to(dtype), None, reduce)
        x = x.to(dtype).movedim(axis, 0)
        y = self._edges().multiply(values, x.unsqueeze(-1).flatten(1), None, reduce)
        return y.view(self.shape[0], *x.shape[1:]).movedim(0, axis).contiguous()

    def sample(self, left: Tensor, right: Tensor) -> Tensor:
        """Returns each entry's left[row] . right[column], with no conjugate.

        They are [M, F] and [N, F], which gives [E], or [M, H, F] and [N, H, F], which gives [E, H].
        """
        left, right = _dense(left, "L"), _dense(right, "R")
        rest = left.shape[1:]
        if (
            left.ndim not in (2, 3)
            or len(left) != self.shape[0]
            or right.shape != (self.shape[1], *rest)
        ):
            raise ArgumentError(
                f"L and R have shapes {tuple(left.shape)} and {tuple(right.shape)}, but must have "
                f"({self.shape[0]}, F) and ({self.shape[1]}, F), with any heads before F"
            )
        dtype = _result_type(left, right)
        left, right = left.to(dtype).flatten(1), right.to(dtype).flatten(1).conj()
        values = self._edges().sample(left, right, None, rest[0] if len(rest) == 2 else 1, dtype)
        return values if len(rest) == 2 else values[:, 0]

    def softmax(self, scores: Tensor) -> Tensor:
        """Returns the softmax of `scores`, which are [E] or [E, H], over each row's entries."""
        scores = self._values_in(_dense(scores, "the scores"), most_dims=2)
        if not scores.is_floating_point():
            raise WrongTypeError(f"the scores must be real floating-point, not {scores.dtype}")
        if scores.is_cuda and _autocasts(scores):  # as for torch.softmax
            scores = scores.to(torch.promote_types(scores.dtype, torch.float32))
        return self._edges().softmax(scores.unsqueeze(-1).flatten(1)).view(scores.shape)

    def forward(self, x: Tensor, values: Tensor | None = None, reduce: str = "sum") -> Tensor:
        """The same as `multiply`."""
        return self.multiply(x, values, reduce)

    def __matmul__(self, x: Tensor) -> Tensor:
        return self.multiply(x)

    def __rmatmul__(self, x: Tensor) -> Tensor:
        if _dense(x, "X").ndim == 0 or x.shape[-1] != self.shape[0]:
            raise ArgumentError(
                f"X has shape {tuple(x.shape)}, but must have shape (..., {self.shape[0]})"
            )
        return self.T.multiply(x) if x.ndim == 1 else self.T.multiply(x.mT).mT.contiguous()

    @classmethod
    def __torch_function__(
        cls, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        """torch.matmul(P, X) and X @ P come here, and so does P @ X under torch.compile."""
        if kwargs or not (func in _PRODUCTS or func is Tensor.__rmatmul__):
            return NotImplemented
        first, second = args[::-1] if func is Tensor.__rmatmul__ else args
        return first.multiply(second) if isinstance(first, Plan) else second.__rmatmul__(first)

    def update(self, values: Tensor) -> None:
        """Takes new values: a vector in the entries' order, or a sparse tensor of this pattern.

        A backward pass that is still to come keeps the old ones, and so does an earlier `T`.
        """
        if not isinstance(values, Tensor):
            raise WrongTypeError("the values must be a tensor")
        self._hold(values)

    @property
    def T(self) -> "Plan":
        """The transpose, which shares this plan's memory."""
        view = Plan(self._pairs, (self.shape[1], self.shape[0]), self._method, self._is_sparse)
        view._transposed = not self._transposed
        view._owner = self._owner
        view._source = None if torch.compiler.is_compiling() else self._source
        view._parameters, view._buffers = {**self._parameters}, {**self._buffers}
        return view

    def extra_repr(self) -> str:
        """The shape and the entries, for a model's printout."""
        return f"{self.shape[0]} x {self.shape[1]}, {self._pairs.shape[1]} entries"

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "Plan":
        # Only the device comes from `fn`: `type` would cast the pairs, and `to_empty` lose them.
        self._pairs = self._pairs.to(fn(self._pairs.new_empty(0)).device)
        mark_static_address(self._pairs, guard=False)
        super()._apply(fn, recurse)  # type: ignore[no-untyped-call]
        return self

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *others: Any) -> None:
        """A checkpoint may be of a plan that had no values of its own, or that got them later."""
        given = state.get(f"{prefix}values")
        if given is None:
            return
        if self.values is None or not self.values.is_leaf or self.values.layout != given.layout:
            if not self._owner:
                self._hold(given.detach().to(self.device))
        else:
            super()._load_from_state_dict(state, prefix, *others)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_source": None}  # type: ignore[no-untyped-call]


def _create(pairs: Tensor, shape: tuple[int, int], method: str, is_sparse: bool) -> Plan:
    with torch.inference_mode(False):  # an id that does not fit is outside either way
        pairs = library.packed(pairs.long().clamp(-(2**31), 2**31 - 1), "i32")
    mark_static_address(pairs, guard=False)  # or a compiled CUDA graph would pass on a copy
    adjacency_of(pairs, *shape, method)  # names a pair that is outside
    return Plan(pairs, shape, method, is_sparse)


def _link(plans: Iterable[nn.Module], tensors: Iterable[tuple[nn.Module, str, Any]]) -> None:
    """Has each plan whose values are among `tensors` read them from their module.

    A tensor that two modules merely share would come apart in `to` and in an assigning load.
    """
    sources = [(each, each._source()) for each in plans if isinstance(each, Plan) and each._source]
    for module, name, tensor in tensors if sources else ():
        for each, source in sources:
            if tensor is source is not None and not isinstance(module, Plan):
                each._owner, each._source = (module, name), None
                each._register(None)


def _link_submodule(parent: nn.Module, name: str, child: nn.Module | None) -> None:
    if child is not None and not torch.compiler.is_compiling():
        tensors = (
            (module, *named)
            for root in (parent, child)
            for module in root.modules()
            for named in (*module._parameters.items(), *module._buffers.items())
        )
        _link((*child.modules(), *parent._modules.values()), tensors)  # type: ignore[arg-type]


def _link_tensor(module: nn.Module, name: str, tensor: Tensor | None) -> None:
    if not torch.compiler.is_compiling():
        _link(module.children(), [(module, name, tensor)])


hooks.register_module_module_registration_hook(_link_submodule)
hooks.register_module_parameter_registration_hook(_link_tensor)
hooks.register_module_buffer_registration_hook(_link_tensor)


def _restore(
    pairs: Tensor, shape: tuple[int, int], method: str, source: Tensor, transposed: bool
) -> Plan:
    """Models that were saved in format version 2 name this function."""
    made = _create(pairs, shape, method, is_sparse=True)._hold(source)
    return made.T if transposed else made


def plan(
    adjacency: Tensor,
    edge_weight: Tensor | None = None,
    *,
    size: int | tuple[int, int] | None = None,
    method: str = "auto",
    calls: int | None = None,
) -> Plan:
    """Prepares a sparse matrix, or a graph, for products with gradients.

    Values that require a gradient, or that are a parameter or buffer of the plan's model, are read
    again at each product. Any others are copied now.

    Args:
        adjacency: A sparse tensor, or PyG's edge_index of shape (2, edges). With the latter, row i
            of ``P @ X`` sums the rows of X over the edges that point to i. Edges may repeat.
        edge_weight: With edge_index, a weight for each edge; by default 1.
        size: With edge_index, the number of nodes, or the numbers of sources and of targets. By
            default, an EdgeIndex's own, or else one more than the largest id.
        method: The ordering, from `spreorder.methods()`.
        calls: The products to expect, if they are few. "auto" then looks for no ordering.
    """
    if calls is not None and whole(calls, "calls", least=1) < _CALLS_TO_REPAY and method == "auto":
        method = "none"
    if not isinstance(adjacency, Tensor):
        raise WrongTypeError(f"adjacency must be a tensor, not a {type(adjacency).__name__}")
    if adjacency.layout != torch.strided:
        if edge_weight is not None or size is not None:
            raise ArgumentError("edge_weight and size go with an edge_index, not a sparse tensor")
        # This checks its offsets, which the pairs no longer show.
        take(adjacency.detach().float() if adjacency.dtype.itemsize == 2 else adjacency)
        pairs = pairs_of(adjacency)
        rows, cols = adjacency.shape
        return _create(pairs, (rows, cols), method, is_sparse=True)._hold(adjacency)
    if (
        adjacency.ndim != 2
        or len(adjacency) != 2
        or library.types.get(adjacency.dtype) not in INTEGERS
    ):
        raise ArgumentError(
            f"edge_index must be integers of shape (2, edges), not {tuple(adjacency.shape)} of "
            f"{adjacency.dtype}"
        )
    pairs = torch.stack([adjacency[1], adjacency[0]]).as_subclass(Tensor)
    if size is None:
        least = int(pairs.max()) + 1 if pairs.numel() else 0
        declared = getattr(adjacency, "sparse_size", lambda: (None, None))()  # PyG's EdgeIndex
        least = max(least, *(each or 0 for each in declared))
        size = declared[0] or least, declared[1] or least
    sources, targets = size if isinstance(size, tuple | list) else (size, size)
    made = _create(pairs, (whole(targets, "size"), whole(sources, "size")), method, is_sparse=False)
    if edge_weight is not None:
        made.update(edge_weight)
    return made
