"""The sparse product and the sampled product as PyTorch operators, with all their derivatives.

An operator takes only tensors, numbers and strings, so that a traced or exported program is whole.
The C plans are a cache, which lasts as long as the memory of the pairs.
"""

import enum
import weakref
from typing import Any

import torch
from torch import Tensor
from torch._C import _functorch

from . import _core
from ._devices import context_on
from ._errors import ArgumentError, WrongTypeError
from ._forks import Locked
from ._library import INTEGERS
from ._plan import ADJOINT, PLAIN, create_plan, multiply
from ._torch import forward_derivatives, library, split_dual

Dims = tuple[int | None, ...]  # the axis of each input that vmap goes over


class Change(enum.IntEnum):
    """How values that a C plan already holds can have changed."""

    ALWAYS = 0  # as a parameter's do in training
    COUNTED = 1  # they are a plan's own, so their version tells
    UNSEEN = 2  # they are a model's, which may have written to their `data`


class Pattern(Locked):
    """A list of pairs, and a C plan for each type that its values have had."""

    def __init__(self, pairs: Tensor, rows: int, cols: int, method: str) -> None:
        super().__init__()
        self.context = context_on(library.device_of(pairs))
        self.method = method
        ends = [library.lend_now(self.context, each, "i64") for each in pairs.long().contiguous()]
        self.assembly = _core.Assembly(self.context, rows, cols, *ends)
        self.plans: dict[str, _core.Plan] = {}
        self.contents: dict[str, tuple[Tensor, int]] = {}  # each plan's values, and their version

    def _holds(self, type: str, values: Tensor | None, change: int) -> bool:
        if type not in self.contents or change == Change.ALWAYS:
            return False
        held, version = self.contents[type]
        if values is None or version == _ONES:
            return values is None and version == _ONES
        if change == Change.COUNTED:
            return held.is_set_to(values) and version == values._version
        if values.is_cuda and torch.cuda.is_current_stream_capturing():
            return True
        return version == _COPIED and held.dtype == values.dtype and torch.equal(held, values)

    def plan_with(
        self, type: str, pairs: Tensor, values: Tensor | None, change: int, **first: Any
    ) -> _core.Plan:
        """`first` has the options of a plan that must be made."""
        if values is not None and change == Change.COUNTED and values.is_inference():
            change = Change.UNSEEN
        if self._holds(type, values, change):
            return self.plans[type]
        self.contents.pop(type, None)
        given = pairs.new_ones(pairs.shape[1]) if values is None else values
        lent = library.lend_now(self.context, given, type)
        if type in self.plans:
            self.plans[type].assemble(self.assembly, lent)
        else:
            matrix = self.assembly.assemble(lent)
            self.plans[type] = create_plan(matrix, self.context, method=self.method, **first)
        if values is None:
            self.contents[type] = pairs.new_empty(0), _ONES
        elif change == Change.COUNTED:
            self.contents[type] = values.detach(), values._version
        elif change == Change.UNSEEN:
            self.contents[type] = values.detach().clone(), _COPIED
        return self.plans[type]


_ONES, _COPIED = -1, -2  # in place of a version
_patterns: dict[tuple[Any, ...], Pattern] = {}


def pattern_of(pairs: Tensor, rows: int, cols: int, method: str) -> Pattern:
    memory = pairs.untyped_storage()
    key = id(memory), pairs.data_ptr(), pairs.shape[1], rows, cols, method
    if key not in _patterns:
        _patterns.setdefault(key, Pattern(pairs, rows, cols, method))
        weakref.finalize(memory, _patterns.pop, key, None)
    return _patterns[key]


def _floating_type(pairs: Tensor, x: Tensor, *others: Tensor | None) -> str:
    for tensor in (x, *others):
        if tensor is not None and tensor.device != pairs.device:
            raise ArgumentError(
                f"an operand is on {tensor.device}, but the matrix is on {pairs.device}"
            )
    type = library.type_of(x, "X")
    if type in INTEGERS or x.ndim != 2:
        raise WrongTypeError(
            f"X must be a floating-point matrix, not {tuple(x.shape)} of {x.dtype}"
        )
    return type


@torch.library.custom_op("spreorder::spmm", mutates_args=())
def _spmm(
    pairs: Tensor,
    values: Tensor | None,
    x: Tensor,
    rows: int,
    adjoint: bool,
    method: str,
    change: int,
) -> Tensor:
    """A x, or A^H x, which has `rows` rows. With no values, A has ones."""
    type = _floating_type(pairs, x, values)
    shape = (x.shape[0], rows) if adjoint else (rows, x.shape[0])
    pattern = pattern_of(pairs, *shape, method)
    y = x.new_empty((rows, x.shape[1]))
    first = {"operation": "adjoint" if adjoint else "plain", "columns": max(x.shape[1], 1)}
    with pattern.lock:
        plan = pattern.plan_with(type, pairs, values, change, **first)
        multiply(plan, pattern.context, library, ADJOINT if adjoint else PLAIN, x, y, type)
    return y


@torch.library.custom_op("spreorder::sample", mutates_args=())
def _sample(pairs: Tensor, left: Tensor, right: Tensor, method: str) -> Tensor:
    """The entries of left right^H at the pairs. `method` is for the products of its gradient."""
    type = _floating_type(pairs, left, right)
    values = left.new_empty(pairs.shape[1])
    context, index = context_on(library.device_of(pairs)), library.types[pairs.dtype]
    rows, cols = (library.lend(context, each, index) for each in pairs)
    dense = [library.lend(context, each, type) for each in (left, right, values)]
    _core.sample(rows, cols, dense[0], dense[1], dense[2], library.stream(context.device))
    if left.is_cuda:
        pairs.record_stream(torch.cuda.current_stream(left.device))
    return values


@_spmm.register_fake
def _(pairs: Tensor, values: Tensor | None, x: Tensor, rows: int, *settings: Any) -> Tensor:
    return x.new_empty((rows, x.shape[1]))


@_sample.register_fake
def _(pairs: Tensor, left: Tensor, right: Tensor, method: str) -> Tensor:
    return left.new_empty(pairs.shape[1])


def _one_by_one(call: Any, info: Any, dims: Dims, *inputs: Any) -> tuple[Tensor, int]:
    def item(i: int) -> list[Any]:
        pairs = zip(inputs, dims, strict=True)
        return [each if dim is None else each.select(dim, i) for each, dim in pairs]

    return torch.stack([call(*item(i)) for i in range(info.batch_size)]), 0


def _batched_product(info: Any, dims: Dims, *inputs: Any) -> tuple[Tensor, int]:
    pairs, values, x, *settings = inputs
    if dims[1] is not None:
        return _one_by_one(product, info, dims, *inputs)
    x = x.movedim(dims[2], 1)  # a batch of x is only more columns
    return product(pairs, values, x.flatten(1), *settings).unflatten(1, x.shape[1:]), 1


def _batched_sample(info: Any, dims: Dims, *inputs: Any) -> tuple[Tensor, int]:
    return _one_by_one(sample, info, dims, *inputs)


def _primals(ctx: Any) -> list[Any]:
    """What was saved for a jvp, without the tangents that it is given apart."""
    return [each if each is None else split_dual(each).primal for each in ctx.saved_tensors]


class _Product(torch.autograd.Function):
    vmap = staticmethod(_batched_product)

    @staticmethod
    def forward(*inputs: Any) -> Any:
        return _spmm(*inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        pairs, values, x, ctx.rows, ctx.adjoint, ctx.method, ctx.change = inputs
        ctx.cols = x.shape[0]
        ctx.save_for_backward(pairs, values, x if ctx.needs_input_grad[1] else None)
        ctx.save_for_forward(pairs, values, x)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        pairs, values, x = ctx.saved_tensors
        of_values = of_x = None
        if ctx.needs_input_grad[1]:
            left, right = (x, grad) if ctx.adjoint else (grad, x)
            of_values = sample(pairs, left, right, ctx.method)
        if ctx.needs_input_grad[2]:
            of_x = product(pairs, values, grad, ctx.cols, not ctx.adjoint, ctx.method, ctx.change)
        return None, of_values, of_x, None, None, None, None

    @staticmethod
    def jvp(ctx: Any, _: None, of_values: Tensor | None, of_x: Tensor, *others: None) -> Tensor:
        with forward_derivatives():
            pairs, values, x = _primals(ctx)
            settings = ctx.rows, ctx.adjoint, ctx.method
            found: Tensor = product(pairs, values, of_x, *settings, ctx.change)
            if of_values is not None:
                found = found + product(pairs, of_values, x, *settings, Change.ALWAYS)
            return found


class _Sample(torch.autograd.Function):
    vmap = staticmethod(_batched_sample)

    @staticmethod
    def forward(*inputs: Any) -> Any:
        return _sample(*inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        *tensors, ctx.method = inputs
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        pairs, left, right = ctx.saved_tensors
        of_left = product(pairs, grad, right, left.shape[0], False, ctx.method, Change.ALWAYS)
        of_right = product(pairs, grad, left, right.shape[0], True, ctx.method, Change.ALWAYS)
        return None, of_left, of_right, None

    @staticmethod
    def jvp(ctx: Any, _: None, of_left: Tensor, of_right: Tensor, method: None) -> Tensor:
        with forward_derivatives():
            pairs, left, right = _primals(ctx)
            first = sample(pairs, of_left, right, ctx.method)
            return first + sample(pairs, left, of_right, ctx.method)


_spmm.register_vmap(_batched_product)
_sample.register_vmap(_batched_sample)
_spmm.register_autograd(_Product.backward, setup_context=_Product.setup_context)
_sample.register_autograd(_Sample.backward, setup_context=_Sample.setup_context)

_DIFFERENTIATING = (_functorch.TransformType.Grad, _functorch.TransformType.Jvp)


def _is_transforming(*inputs: Any) -> bool:
    """An operator's own autograd serves only plain backward passes, and gives zeros for a jvp."""
    if transforms := _functorch.get_interpreter_stack():
        return any(each.key() in _DIFFERENTIATING for each in transforms)
    tensors = (each for each in inputs[1:3] if each is not None)
    return any(split_dual(each).tangent is not None for each in tensors)


def _call(function: Any, operator: Any, inputs: tuple[Any, ...]) -> Tensor:
    result: Tensor = (function.apply if _is_transforming(*inputs) else operator)(*inputs)
    return result


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def product(*inputs: Any) -> Tensor:
    """Takes the arguments of the operator spmm."""
    return _call(_Product, _spmm, inputs)


def sample(*inputs: Any) -> Tensor:
    return _call(_Sample, _sample, inputs)
