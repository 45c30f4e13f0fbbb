"""Sparse products with gradients, as a PyTorch module.

``plan(adjacency) @ X`` has derivatives for X and for the adjacency's values. Memory stays linear in
the entries, and the product works under ``torch.compile`` and ``torch.func``.
"""

import weakref
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.modules import module as hooks

from ._entries import pairs_of, refuse_costly_gradient, values_at
from ._errors import ArgumentError, WrongTypeError
from ._library import INTEGERS, take, whole
from ._operators import pattern_of, product
from ._torch import library

__all__ = ["Plan", "plan"]

_PRODUCTS = (torch.matmul, torch.mm, torch.spmm, Tensor.matmul, Tensor.__matmul__)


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

    def _values_in(self, source: Tensor) -> Tensor:
        if not isinstance(source, Tensor):
            raise WrongTypeError("the values must be a tensor")
        if source.layout != torch.strided:
            source = values_at(source, self._pairs, may_reorder=self._is_sparse)
        if source.shape != self._pairs.shape[1:] or source.device != self.device:
            raise ArgumentError(
                f"the values have shape {tuple(source.shape)} on {source.device}, but the matrix "
                f"has {self._pairs.shape[1]} entries on {self.device}"
            )
        return source

    def multiply(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        """Returns A x. `values` replace A's for this product alone, as attention weights would."""
        if not isinstance(x, Tensor) or x.layout != torch.strided:
            raise WrongTypeError("X must be a dense tensor")
        rows, cols = self.shape
        if x.ndim not in (1, 2) or x.shape[0] != cols:
            raise ArgumentError(
                f"X has shape {tuple(x.shape)}, but must have shape ({cols},) or ({cols}, k)"
            )
        may_repeat = values is None
        if values is None:
            values = getattr(*self._owner) if self._owner else self.values
            may_repeat = values is None or not values.requires_grad
        dtype = x.dtype
        if values is not None:
            values = self._values_in(values)
            dtype = torch.promote_types(dtype, values.dtype)
        dtype = dtype if dtype.is_floating_point or dtype.is_complex else torch.float64
        # Half precision, as under autocast, is computed in single.
        wide = torch.promote_types(dtype, torch.float32)
        block = (x if x.ndim == 2 else x[:, None]).to(wide)
        if values is not None and not may_repeat:
            values = values.to(wide)
        settings = rows, self._transposed, self._method, may_repeat
        if self._transposed:
            y = product(self._pairs, values, block.conj(), *settings).conj()
        else:
            y = product(self._pairs, values, block, *settings)
        result: Tensor = (y if x.ndim == 2 else y[:, 0]).to(dtype)
        return result

    def forward(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        """The same as `multiply`."""
        return self.multiply(x, values)

    def __matmul__(self, x: Tensor) -> Tensor:
        return self.multiply(x)

    @classmethod
    def __torch_function__(
        cls, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        """torch.matmul(P, X) comes here, and so does P @ X under torch.compile."""
        if func not in _PRODUCTS or kwargs:
            return NotImplemented
        first, second = args
        if isinstance(first, Plan):
            return first.multiply(second)
        # PyTorch 2.11's compiler swaps the operands of P @ X. Where the shapes would allow X @ P
        # too, declining makes it run the line uncompiled.
        if torch.compiler.is_compiling() and first.shape[-1] != second.shape[0]:
            return second.multiply(first)
        return NotImplemented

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
    is_inside = not pairs.numel() or 0 <= int(pairs.min()) <= int(pairs.max()) < max(shape)
    is_narrow = is_inside and max(shape) <= torch.iinfo(torch.int32).max
    with torch.inference_mode(False):
        pairs = library.packed(pairs, "i32" if is_narrow else "i64")
    pattern_of(pairs, *shape, method)  # names a pair that is outside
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
    """
    if not isinstance(adjacency, Tensor):
        raise WrongTypeError(f"adjacency must be a tensor, not a {type(adjacency).__name__}")
    if adjacency.layout != torch.strided:
        if edge_weight is not None or size is not None:
            raise ArgumentError("edge_weight and size go with an edge_index, not a sparse tensor")
        take(adjacency)  # checks its offsets, which the pairs below no longer show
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
