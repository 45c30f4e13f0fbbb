"""The C adjacency of a tensor of pairs. It lasts as long as that tensor's memory."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from . import _core
from ._devices import context_on
from ._errors import ArgumentError, WrongTypeError
from ._forks import Locked
from ._torch import library

# The method for pairs that may change in place. They get no ordering, and are compared at each use.
VOLATILE = "volatile"

_FEWEST_ORDERED_EDGES = 1 << 18  # fewer fit a cache in any order
_FEWEST_TRIMMED_EDGES = 1 << 22  # for fewer, mapping the temporaries anew would slow each step
_MOST_VIEWS = 8  # as of each layer's slice of one edge_index

_TYPES = {**library.types, torch.float16: "f16", torch.bfloat16: "bf16"}

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """What was made for a tensor, and for a few other views of its memory."""

    def __init__(self) -> None:
        self.by_memory: dict[int, dict[Hashable, tuple[Tensor | None, Value]]] = {}

    def get(self, tensor: Tensor, use: Hashable, make: Callable[[], Value], checks: bool) -> Value:
        """With `checks` it compares the contents, as a write through `data` leaves no sign."""
        memory = tensor.untyped_storage()
        views = self.by_memory.get(id(memory))
        if views is None:
            views = self.by_memory.setdefault(id(memory), {})
            weakref.finalize(memory, self.by_memory.pop, id(memory), None)
        key = tensor.data_ptr(), tensor.shape, tensor.dtype, use
        found = views.get(key)
        if found is None or (found[0] is not None and not _is_unchanged(tensor, found[0])):
            if tensor.is_cuda and torch.cuda.is_current_stream_capturing():
                raise ArgumentError("a CUDA graph cannot capture new edges; run them once before")
            with torch.inference_mode(False):
                found = views[key] = tensor.clone() if checks else None, make()
            for oldest in list(views)[:-_MOST_VIEWS]:
                views.pop(oldest, None)
        return found[1]


def _is_unchanged(tensor: Tensor, copy: Tensor) -> bool:
    if not (tensor.is_cuda and torch.cuda.is_current_stream_capturing()):
        return torch.equal(tensor, copy)
    torch._assert_async((tensor == copy).all(), "a CUDA graph's edge_index has changed")
    return True


class Adjacency(Locked):
    def __init__(self, pairs: Tensor, rows: int, cols: int, method: str) -> None:
        super().__init__()
        edges = pairs.shape[1]
        self.context = context_on(library.device_of(pairs))
        if method == VOLATILE or (method == "auto" and edges < _FEWEST_ORDERED_EDGES):
            method = "none"
        index = library.type_of(pairs, "edge_index")
        ends = [library.lend_now(self.context, each, index) for each in pairs.contiguous()]
        self.handle = _core.Adjacency(self.context, rows, cols, ends[0], ends[1], method)
        if edges >= _FEWEST_TRIMMED_EDGES:
            self.context.trim()

    def _lend(self, tensor: Tensor | None) -> _core.Array | None:
        if tensor is None:
            return None
        if tensor.dtype not in _TYPES:
            raise WrongTypeError(f"an operand has dtype {tensor.dtype}, which no product takes")
        packed = tensor.resolve_conj().resolve_neg().contiguous()
        return library.borrow(self.context, packed, _TYPES[tensor.dtype])

    def run(self, call: str, transposed: bool, *tensors: Tensor | None, more: Any = ()) -> None:
        """Queues a method of the C adjacency on the current stream."""
        lent = [self._lend(each) for each in tensors]
        stream = library.stream(self.context.device)
        with self.lock:
            getattr(self.handle, call)(transposed, stream, *lent, *more)


adjacencies = Cache[Adjacency]()


def adjacency_of(pairs: Tensor, rows: int, cols: int, method: str) -> Adjacency:
    use = rows, cols, method
    return adjacencies.get(pairs, use, lambda: Adjacency(pairs, *use), checks=method == VOLATILE)
