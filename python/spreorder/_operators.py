"""Products over a list of edges as PyTorch operators, with all their derivatives.

An operator takes only tensors, numbers and strings, so that a traced or exported program is whole.
Its dense operands are matrices, and its values have a row for each edge and a column for each head.
A product, its transpose and the sampled product are the three derivatives of one trilinear form,
so each is differentiated by the others.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.function import _SingleLevelFunction

from ._adjacency import adjacency_of
from ._errors import ArgumentError
from ._torch import forward_derivatives, is_plain, split_dual

Dims = tuple[int | None, ...]  # the axis of each input that vmap goes over
Gradients = tuple[Tensor | None, ...]


class Edges(NamedTuple):
    """The first arguments of every operator. `rows` and `cols` are before the transposition."""

    pairs: Tensor
    rows: int
    cols: int
    method: str
    transposed: bool

    @property
    def targets(self) -> int:
        return self.cols if self.transposed else self.rows

    @property
    def sources(self) -> int:
        return self.rows if self.transposed else self.cols

    def reversed(self) -> "Edges":
        return Edges(self.pairs, self.rows, self.cols, self.method, not self.transposed)

    def multiply(
        self, values: Tensor | None, x: Tensor, winners: Tensor | None = None, reduce: str = "sum"
    ) -> Tensor:
        """With no values, the edges have ones."""
        y: Tensor = _product(*self, values, x, winners, reduce)
        return y

    def sample(
        self, left: Tensor, right: Tensor, winners: Tensor | None, heads: int, dtype: torch.dtype
    ) -> Tensor:
        values: Tensor = _sample(*self, left, right, winners, heads, dtype)
        return values

    def softmax(self, scores: Tensor) -> Tensor:
        weights: Tensor = _softmax(*self, scores)
        return weights


_SHARED = len(Edges._fields)
_NO_GRADIENTS = (None,) * _SHARED


def _run(call: str, edges: Edges, *tensors: Tensor | None, more: Any = ()) -> None:
    adjacency = adjacency_of(edges.pairs, edges.rows, edges.cols, edges.method)
    adjacency.run(call, edges.transposed, *tensors, more=more)


def _save(ctx: Any, inputs: tuple[Any, ...], *tensors: Tensor | None, needs: Any = None) -> None:
    """`needs` says which of the tensors a backward pass will use."""
    pairs, *ctx.settings = inputs[:_SHARED]
    kept = (
        tensors
        if needs is None
        else (t if n else None for t, n in zip(tensors, needs, strict=True))
    )
    ctx.save_for_backward(pairs, *kept)
    ctx.save_for_forward(pairs, *tensors)


def _saved(ctx: Any, primals: bool = False) -> tuple[Any, ...]:
    """The edges, and then the tensors. A jvp is given their tangents apart, and wants `primals`."""
    pairs, *tensors = ctx.saved_tensors
    if primals:
        tensors = [each if each is None else split_dual(each).primal for each in tensors]
    return Edges(pairs, *ctx.settings), *tensors


class _Operator(_SingleLevelFunction):
    """Each has a `name`, the `schema` of its arguments, and `empty` and `fill` for its result."""

    @classmethod
    def batched(cls, call: Any, size: int, dims: Dims, inputs: Any) -> tuple[Tensor, int]:
        def item(i: int) -> list[Any]:
            pairs = zip(inputs, dims, strict=True)
            return [each if dim is None else each.select(dim, i) for each, dim in pairs]

        return torch.stack([call(*item(i)) for i in range(size)]), 0


class _Product(_Operator):
    name, schema = "spmm", "Tensor? values, Tensor x, Tensor? winners, str reduce"

    @staticmethod
    def empty(edges: Edges, values: Tensor | None, x: Tensor, *others: Any) -> Tensor:
        return x.new_empty((edges.targets, x.shape[1]))

    @staticmethod
    def fill(y: Tensor, edges: Edges, values: Any, x: Tensor, winners: Any, reduce: str) -> None:
        _run("multiply", edges, values, x, winners, y, more=(reduce,))

    @classmethod
    def batched(cls, call: Any, size: int, dims: Dims, inputs: Any) -> tuple[Tensor, int]:
        *edges, values, x, winners, reduce = inputs
        if winners is not None or dims[0] is not None or dims[_SHARED] is not None:
            return super().batched(call, size, dims, inputs)
        heads = 1 if values is None else values.shape[1]  # a batch is only more columns of each
        x = x.movedim(dims[_SHARED + 1], 1)
        x = x.unflatten(2, (heads, x.shape[2] // heads)).transpose(1, 2)
        y = call(*edges, values, x.flatten(1), None, reduce)
        return y.unflatten(1, x.shape[1:]).transpose(1, 2).flatten(2), 1

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        values, x, winners, ctx.reduce = inputs[_SHARED:]
        picks = ctx.reduce in ("max", "min")
        needs_x = picks or (values is not None and ctx.needs_input_grad[_SHARED])
        _save(ctx, inputs, values, x, winners, output if picks else None, needs=(1, needs_x, 1, 1))

    @staticmethod
    def as_sum(reduce: str, edges: Edges, values: Any, x: Any, winners: Any, y: Any) -> Any:
        """Nearby, the product is a sum over some `winners`. Returns them, and its divisor."""
        if reduce == "sum":
            return winners, None
        if reduce == "mean":
            ones = edges.pairs.new_ones((edges.sources, 1), dtype=torch.float32)
            return None, edges.multiply(None, ones).clamp(min=1)
        values = values if values is None else values.detach()
        winners = _find_winners(*edges, values, x.detach(), y.detach())
        ties = edges.multiply(None, torch.ones_like(x), winners)
        return winners, ties + (y == 0)  # PyG's result starts as zeros, which tie too

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        edges, values, x, *others = _saved(ctx)
        winners, divisor = _Product.as_sum(ctx.reduce, edges, values, x, *others)
        grad = grad if divisor is None else (grad / divisor).to(grad.dtype)
        of_values = of_x = None
        if ctx.needs_input_grad[_SHARED]:
            of_values = edges.sample(grad, x, winners, values.shape[1], values.dtype)
        if ctx.needs_input_grad[_SHARED + 1]:
            of_x = edges.reversed().multiply(
                values if values is None else values.conj(), grad, winners
            )
        return *_NO_GRADIENTS, of_values, of_x, None, None

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        of_values, of_x = tangents[_SHARED : _SHARED + 2]
        with forward_derivatives():
            edges, values, x, *others = _saved(ctx, primals=True)
            winners, divisor = _Product.as_sum(ctx.reduce, edges, values, x, *others)
            found: Tensor = edges.multiply(values, of_x, winners)
            if of_values is not None:
                found = found + edges.multiply(of_values, x, winners)
            return found if divisor is None else (found / divisor).to(found.dtype)


class _Sample(_Operator):
    """Each edge's left[target] . conj(right[source]), for each head."""

    name = "sample"
    schema = "Tensor left, Tensor right, Tensor? winners, SymInt heads, ScalarType dtype"

    @staticmethod
    def empty(
        edges: Edges, left: Tensor, right: Any, winners: Any, heads: int, dtype: Any
    ) -> Tensor:
        return left.new_empty((edges.pairs.shape[1], heads), dtype=dtype)

    @staticmethod
    def fill(values: Tensor, edges: Edges, left: Any, right: Any, winners: Any, *_: Any) -> None:
        _run("sample", edges, left, right, winners, values)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        *tensors, ctx.heads, ctx.dtype = inputs[_SHARED:]
        _save(ctx, inputs, *tensors)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        edges, left, right, winners = _saved(ctx)
        of_left = of_right = None
        if ctx.needs_input_grad[_SHARED]:
            of_left = edges.multiply(grad, right, winners)
        if ctx.needs_input_grad[_SHARED + 1]:
            of_right = edges.reversed().multiply(grad.conj(), left, winners)
        return *_NO_GRADIENTS, of_left, of_right, None, None, None

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        of_left, of_right = tangents[_SHARED : _SHARED + 2]
        with forward_derivatives():
            edges, left, right, winners = _saved(ctx, primals=True)
            first = edges.sample(of_left, right, winners, ctx.heads, ctx.dtype)
            found: Tensor = first + edges.sample(left, of_right, winners, ctx.heads, ctx.dtype)
            return found


class _Softmax(_Operator):
    name, schema = "softmax", "Tensor scores"

    @staticmethod
    def empty(edges: Edges, scores: Tensor) -> Tensor:
        return scores.new_empty(scores.shape)

    @staticmethod
    def fill(weights: Tensor, edges: Edges, scores: Tensor) -> None:
        _run("softmax", edges, scores, weights)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        _save(ctx, inputs, output)

    @staticmethod
    def times_jacobian(edges: Edges, weights: Tensor, change: Tensor) -> Tensor:
        """That is symmetric, so it serves both directions."""
        weighted, heads = weights * change, weights.shape[1]
        ones = weights.new_ones((edges.sources, heads))
        sums = edges.sample(edges.multiply(weighted, ones), ones, None, heads, weights.dtype)
        return torch.addcmul(weighted, weights, sums, value=-1)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        edges, weights = _saved(ctx)
        return *_NO_GRADIENTS, _Softmax.times_jacobian(edges, weights, grad)

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        with forward_derivatives():
            edges, weights = _saved(ctx, primals=True)
            return _Softmax.times_jacobian(edges, weights, tangents[_SHARED])


class _Winners(_Operator):
    """A bit for each term of a maximum or minimum that equals it."""

    name, schema = "winners", "Tensor? values, Tensor x, Tensor y"

    @staticmethod
    def empty(edges: Edges, values: Any, x: Tensor, y: Tensor) -> Tensor:
        return x.new_empty((edges.pairs.shape[1], (x.shape[1] + 31) // 32), dtype=torch.int32)

    @staticmethod
    def fill(winners: Tensor, edges: Edges, *tensors: Any) -> None:
        _run("find_winners", edges, *tensors, winners)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.mark_non_differentiable(output)


_OPERATORS = torch.library.Library("spreorder", "DEF")  # type: ignore[no-untyped-call]


def _define(function: Any) -> Any:
    """An operator that is differentiated as PyTorch's own are. A `custom_op` has a zero jvp."""
    name = f"spreorder::{function.name}"
    shared = "Tensor pairs, SymInt rows, SymInt cols, str method, bool transposed"
    schema = f"({shared}, {function.schema}) -> Tensor"
    torch.library.define(name, schema, lib=_OPERATORS, tags=torch.Tag.pt2_compliant_tag)
    operator = getattr(torch.ops.spreorder, function.name).default

    def empty(*inputs: Any) -> Any:
        home = inputs[0].device
        for each in inputs[_SHARED:]:
            if isinstance(each, Tensor) and each.device != home:
                raise ArgumentError(f"an operand is on {each.device}, but the matrix is on {home}")
        return function.empty(Edges(*inputs[:_SHARED]), *inputs[_SHARED:])

    def compute(*inputs: Any) -> Any:
        function.fill(result := empty(*inputs), Edges(*inputs[:_SHARED]), *inputs[_SHARED:])
        return result

    def batched(info: Any, dims: Dims, *inputs: Any) -> Any:
        return function.batched(operator, info.batch_size, dims, inputs)

    def forward(*inputs: Any) -> Any:
        """A function's forward turns derivatives off, which would lose an outer transform's."""
        with torch.enable_grad(), forward_derivatives(), torch._C._AutoDispatchBelowAutograd():
            return operator(*inputs)

    def differentiate(*inputs: Any) -> Any:
        with enable_single_level_autograd_function():
            return function.apply(*inputs)

    def call(*inputs: Any) -> Any:
        """Two passes through the dispatcher take longer than a small graph's product."""
        if torch.compiler.is_compiling() or not is_plain(inputs):
            return operator(*inputs)
        if torch.is_grad_enabled() and torch._C._any_requires_grad(*inputs):
            return direct.apply(*inputs)
        return compute(*inputs)

    function.forward = staticmethod(forward)
    direct: Any = type(function.__name__, (function,), {"forward": staticmethod(compute)})
    torch.library.register_kernel(name, None, compute, lib=_OPERATORS)
    torch.library.register_fake(name, empty, lib=_OPERATORS)
    torch.library.register_vmap(name, batched, lib=_OPERATORS)
    torch.library.impl(name, "Autograd", differentiate, lib=_OPERATORS)
    return call


_product, _sample, _softmax, _find_winners = map(_define, (_Product, _Sample, _Softmax, _Winners))
