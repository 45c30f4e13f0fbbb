"""PyTorch's tensors. This is imported when the first of them arrives."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch._compile import _disable_dynamo
from torch.autograd import forward_ad

from . import _core
from ._devices import CPU, name_of
from ._errors import DTYPE_NAMES, ArgumentError
from ._library import LEGACY_STREAM, Dense, Kind, Library, Sparse

_PROXY_MODE = torch._C._TorchDispatchModeKey.PROXY  # of make_fx and torch.export


def forward_derivatives() -> AbstractContextManager[Any]:
    """For a custom jvp. PyTorch turns them off there, which would lose those of an outer jvp."""
    return forward_ad._set_fwd_grad_enabled(True)


def split_dual(x: Dense) -> Any:
    """x's `primal` and `tangent`. A compiled graph enters the one level without telling Python."""
    return forward_ad.unpack_dual(x, level=0)  # type: ignore[no-untyped-call]


def is_plain(inputs: tuple[Any, ...]) -> bool:
    """Whether nothing but backward derivatives would watch an operator on these."""
    if (
        torch._C._len_torch_dispatch_stack()
        or torch._C._len_torch_function_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
        or forward_ad._current_level >= 0
    ):
        return False
    return all(
        type(each) in (torch.Tensor, torch.nn.Parameter)
        and torch._C._has_storage(each)
        and not each.is_meta
        for each in inputs
        if isinstance(each, torch.Tensor)
    )


@_disable_dynamo  # whose stand-in for x has none
def _has_tangent(x: Dense) -> bool:
    return split_dual(x).tangent is not None


class _Linear(torch.autograd.Function):
    """The product of a plan that has no gradient of its own, under PyTorch's transforms."""

    @staticmethod
    def forward(plan: Any, x: Dense) -> Dense:
        return plan.multiply(x.detach())

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, Dense], output: Dense) -> None:
        ctx.plan, ctx.is_complex = inputs[0], inputs[1].is_complex()

    @staticmethod
    def backward(ctx: Any, grad: Dense) -> tuple[None, Dense]:
        found = library.apply_linear(ctx.plan.H, grad)
        return None, found if ctx.is_complex else found.real

    @staticmethod
    def jvp(ctx: Any, _: None, tangent: Dense) -> Dense:
        with forward_derivatives():
            return library.apply_linear(ctx.plan, tangent)

    @staticmethod
    def vmap(info: Any, dims: tuple[None, int], plan: Any, x: Dense) -> tuple[Dense, int]:
        x = x.movedim(dims[1], -1)
        y = library.apply_linear(plan, x.flatten(1))
        return y.unflatten(1, x.shape[1:]), x.ndim - 1


class PyTorch(Library):
    dtypes = {name: getattr(torch, dtype) for name, dtype in DTYPE_NAMES.items()}
    types = {dtype: name for name, dtype in dtypes.items()}

    def device_of(self, x: Dense) -> int:
        if not (x.is_cuda or x.is_cpu):
            raise ArgumentError(f"a tensor is on {x.device}; use cpu or cuda")
        return int(x.get_device())

    def borrow(self, context: _core.Context, x: Dense, type: str) -> _core.Array | None:
        if x.is_conj() or x.is_neg():
            return None
        return _core.borrow(context, x, x.data_ptr(), type, x.shape, x.stride(), x.itemsize)

    def packed(self, x: Dense, type: str) -> Dense:
        return torch.empty(x.shape, dtype=self.dtypes[type], device=x.device).copy_(x.detach())

    def empty(self, shape: tuple[int, ...], type: str, device: int) -> Dense:
        return torch.empty(shape, dtype=self.dtypes[type], device=_DEVICES[device])

    def type_of_other(self, x: Dense) -> str | None:
        return "i64" if x.dtype in (torch.bool, torch.uint8, torch.int8, torch.int16) else None

    def dense(self, x: object, name: str) -> Dense:
        tensor = super().dense(x, name)
        self.refuse_gradient(tensor, name)
        if (
            torch._C._is_tracing()
            or torch._C._get_dispatch_mode(_PROXY_MODE)
            or self.is_transformed(tensor)
        ):
            raise ArgumentError(
                f"{name} is being traced or transformed, which would miss this call; "
                "use spreorder.torch.plan"
            )
        return tensor

    def is_transformed(self, x: Dense) -> bool:
        return torch._C._are_functorch_transforms_active() or (
            forward_ad._current_level >= 0 and _has_tangent(x)
        )

    @_disable_dynamo  # which would inline `forward`, and drop a tangent
    def apply_linear(self, plan: Any, x: Dense) -> Dense:
        return _Linear.apply(plan, x)  # type: ignore[no-untyped-call]

    def mark_written(self, x: Dense) -> None:
        torch.autograd.graph.increment_version(x)

    def refuse_gradient(self, x: Dense | Sparse, name: str) -> None:
        if x.requires_grad and torch.is_grad_enabled():
            raise ArgumentError(
                f"{name} requires a gradient, which would be lost here; "
                "use spreorder.torch.plan, or detach it"
            )

    def is_sparse(self, a: object) -> bool:
        return isinstance(a, torch.Tensor) and a.layout != torch.strided

    def parts_of(self, a: Sparse) -> tuple[str, Dense, Dense, Dense]:
        a = a.detach()
        if a.layout == torch.sparse_csr:
            return "csr", a.crow_indices(), a.col_indices(), a.values()
        if a.layout == torch.sparse_csc:
            return "csc", a.ccol_indices(), a.row_indices(), a.values()
        a = a if a.layout == torch.sparse_coo else a.to_sparse()
        if a.sparse_dim() != 2:
            raise ArgumentError("A must be sparse in both of its dimensions")
        return "coo", a._indices()[0], a._indices()[1], a._values()

    def build(self, like: Kind, shape: tuple[int, int], parts: list[Dense]) -> Sparse:
        outer, inner, values = parts[0].long(), parts[1].long(), parts[2].to(like.dtype)
        if like.layout == "coo":
            pairs = torch.stack([outer, inner])
            return torch.sparse_coo_tensor(
                pairs, values, shape, is_coalesced=True, check_invariants=False
            )
        make = torch.sparse_csr_tensor if like.layout == "csr" else torch.sparse_csc_tensor
        return make(outer, inner, values, shape, check_invariants=False)

    def stream(self, device: int) -> int:
        # The public torch.cuda.current_stream takes longer than a small product.
        return 0 if device == CPU else torch._C._cuda_getCurrentRawStream(device) or LEGACY_STREAM

    def wait(self, device: int) -> None:
        if self.stream(device) > LEGACY_STREAM:
            torch.cuda.current_stream(device).synchronize()

    def on_legacy_stream(self, device: int) -> AbstractContextManager[Any]:
        return (
            nullcontext() if device == CPU else torch.cuda.stream(torch.cuda.default_stream(device))
        )


class _Devices(dict[int, torch.device]):
    def __missing__(self, device: int) -> torch.device:
        return self.setdefault(device, torch.device(name_of(device)))


_DEVICES = _Devices()
library = PyTorch()
