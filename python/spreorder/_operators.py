"""The sparse product and the sampled product as PyTorch operators, with all their derivatives.

An operator takes only tensors, numbers and strings, so that a traced or exported program is whole.
The C plans are a cache, which lasts as long as the memory of the pairs.
"""

import weakref
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.function import _SingleLevelFunction

from . import _core
from ._devices import context_on
from ._errors import ArgumentError, WrongTypeError
from ._forks import Locked
from ._library import INTEGERS
from ._plan import ADJOINT, PLAIN, create_plan, multiply
from ._torch import forward_derivatives, library, split_dual

Dims = tuple[int | None, ...]  # the axis of each input that vmap goes over


class Pattern(Locked):
    """A list of pairs, and a C plan for each type that its values have had."""

    def __init__(self, pairs: Tensor, rows: int, cols: int, method: str) -> None:
        super().__init__()
        self.context = context_on(library.device_of(pairs))
        self.method = method
        ends = [library.lend_now(self.context, each, "i64") for each in pairs.long().contiguous()]
        self.assembly = _core.Assembly(self.context, rows, cols, *ends)
        self.plans: dict[str, _core.Plan] = {}
        self.contents: dict[str, Tensor | None] = {}  # a copy of each plan's values; None for ones

    def _holds(self, type: str, values: Tensor | None) -> bool:
        """Compares, since a write through `data` leaves a tensor's version as it was."""
        if type not in self.contents:
            return False
        held = self.contents[type]
        if values is None or held is None:
            return values is held
        if values.is_cuda and torch.cuda.is_current_stream_capturing():
            return True
        return held.dtype == values.dtype and torch.equal(held, values)

    def plan_with(
        self, type: str, pairs: Tensor, values: Tensor | None, may_repeat: bool, **first: Any
    ) -> _core.Plan:
        """`first` has the options of a plan that must be made."""
        if may_repeat and self._holds(type, values):
            return self.plans[type]
        self.contents.pop(type, None)
        given = pairs.new_ones(pairs.shape[1]) if values is None else values
        lent = library.lend_now(self.context, given, type)
        if type in self.plans:
            self.plans[type].assemble(self.assembly, lent)
        else:
            matrix = self.assembly.assemble(lent)
            self.plans[type] = create_plan(matrix, self.context, method=self.method, **first)
        if may_repeat:
            self.contents[type] = None if values is None else values.detach().clone()
        return self.plans[type]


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


def _multiply(
    pairs: Tensor,
    values: Tensor | None,
    x: Tensor,
    rows: int,
    adjoint: bool,
    method: str,
    may_repeat: bool,
) -> Tensor:
    """A x, or A^H x, which has `rows` rows. With no values, A has ones.

    `may_repeat` says that the last product may have had the same values.
    """
    type = _floating_type(pairs, x, values)
    shape = (x.shape[0], rows) if adjoint else (rows, x.shape[0])
    pattern = pattern_of(pairs, *shape, method)
    y = x.new_empty((rows, x.shape[1]))
    first = {"operation": "adjoint" if adjoint else "plain", "columns": max(x.shape[1], 1)}
    with pattern.lock:
        plan = pattern.plan_with(type, pairs, values, may_repeat, **first)
        multiply(plan, pattern.context, library, ADJOINT if adjoint else PLAIN, x, y, type)
    return y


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


def _below_autograd(operator: Any, inputs: tuple[Any, ...]) -> Tensor:
    """A function's forward turns derivatives off, which would lose those of outer transforms."""
    with torch.enable_grad(), forward_derivatives(), torch._C._AutoDispatchBelowAutograd():
        result: Tensor = operator(*inputs)
    return result


def _primals(ctx: Any) -> list[Any]:
    """What was saved for a jvp, without the tangents that it is given apart."""
    return [each if each is None else split_dual(each).primal for each in ctx.saved_tensors]


class _Product(_SingleLevelFunction):
    compute, batched = staticmethod(_multiply), staticmethod(_batched_product)

    @staticmethod
    def fake(pairs: Tensor, values: Tensor | None, x: Tensor, rows: int, *settings: Any) -> Tensor:
        return x.new_empty((rows, x.shape[1]))

    @staticmethod
    def forward(*inputs: Any) -> Tensor:
        return _below_autograd(product, inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        pairs, values, x, ctx.rows, ctx.adjoint, ctx.method, ctx.may_repeat = inputs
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
            of_x = product(
                pairs, values, grad, ctx.cols, not ctx.adjoint, ctx.method, ctx.may_repeat
            )
        return None, of_values, of_x, None, None, None, None

    @staticmethod
    def jvp(ctx: Any, _: None, of_values: Tensor | None, of_x: Tensor, *others: None) -> Tensor:
        with forward_derivatives():
            pairs, values, x = _primals(ctx)
            settings = ctx.rows, ctx.adjoint, ctx.method
            found: Tensor = product(pairs, values, of_x, *settings, ctx.may_repeat)
            if of_values is not None:
                found = found + product(pairs, of_values, x, *settings, False)
            return found


class _Sample(_SingleLevelFunction):
    compute, batched = staticmethod(_sample), staticmethod(_batched_sample)

    @staticmethod
    def fake(pairs: Tensor, left: Tensor, right: Tensor, method: str) -> Tensor:
        return left.new_empty(pairs.shape[1])

    @staticmethod
    def forward(*inputs: Any) -> Tensor:
        return _below_autograd(sample, inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        *tensors, ctx.method = inputs
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        pairs, left, right = ctx.saved_tensors
        of_left = product(pairs, grad, right, left.shape[0], False, ctx.method, False)
        of_right = product(pairs, grad, left, right.shape[0], True, ctx.method, False)
        return None, of_left, of_right, None

    @staticmethod
    def jvp(ctx: Any, _: None, of_left: Tensor, of_right: Tensor, method: None) -> Tensor:
        with forward_derivatives():
            pairs, left, right = _primals(ctx)
            first = sample(pairs, of_left, right, ctx.method)
            found: Tensor = first + sample(pairs, left, of_right, ctx.method)
            return found


_OPERATORS = torch.library.Library("spreorder", "DEF")  # type: ignore[no-untyped-call]


def _define(name: str, function: Any) -> Any:
    """An operator that is differentiated as PyTorch's own are. A `custom_op` has a zero jvp."""

    def differentiate(*inputs: Any) -> Any:
        with enable_single_level_autograd_function():
            return function.apply(*inputs)

    full_name = f"spreorder::{name}"
    schema = torch.library.infer_schema(function.compute, mutates_args=())
    torch.library.define(full_name, schema, lib=_OPERATORS, tags=torch.Tag.pt2_compliant_tag)
    torch.library.register_kernel(full_name, None, function.compute, lib=_OPERATORS)
    torch.library.register_fake(full_name, function.fake, lib=_OPERATORS)
    torch.library.register_vmap(full_name, function.batched, lib=_OPERATORS)
    torch.library.impl(full_name, "Autograd", differentiate, lib=_OPERATORS)
    return getattr(torch.ops.spreorder, name).default


product, sample = _define("spmm", _Product), _define("sample", _Sample)
