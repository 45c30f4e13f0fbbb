"""Plans: a matrix prepared for repeated products."""

import math
from typing import Any, ClassVar, cast

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from . import _core, _scipy
from ._devices import CPU, context_on, name_of
from ._errors import DTYPE_NAMES
from ._forks import Locked
from ._library import (
    Dense,
    Kind,
    Library,
    Sparse,
    check_out,
    checked,
    common_type,
    is_narrow,
    library_of,
    result_type,
    take,
    whole,
)

PLAIN, TRANSPOSE, ADJOINT = range(3)  # C's spr_operation


class _Products(Locked):
    """The C plan that a Plan and its transposes share."""

    def __init__(
        self, a: Sparse, device: object, threads: int, columns: int, options: dict[str, Any]
    ) -> None:
        super().__init__()
        matrix, self.kind, self.context = take(a, device, threads)
        self.shape, self.type = matrix.shape, common_type(matrix.type)
        self.is_narrow = is_narrow(self.kind.dtype)
        self.devices = self.context.device, self.kind.device
        self.settings = threads, columns, options
        matrix = matrix.convert("csr", self.context, self.type)
        self.plan = _core.Plan(matrix, {"columns": columns, **options})
        self.context.trim()  # planning's temporaries would be lost to the caller's own allocator

    def in_place(self, library: Library, operation: int, x: Dense, y: Dense, type: str) -> None:
        """Queues y = op(A) x on the caller's stream. Both are on the plan's device."""
        context = self.context
        direct = library.borrow(context, y, type)
        target = y if direct else library.empty(tuple(y.shape), type, context.device)
        lent = direct or library.lend(context, target, type)
        self.plan.multiply(
            operation, library.lend(context, x, type), lent, library.stream(context.device)
        )
        if not direct:
            y[...] = target

    def across_devices(
        self, library: Library, operation: int, x: Dense, y: Dense, type: str
    ) -> None:
        """For operands that stayed where the matrix came from."""
        home = context_on(self.kind.device)
        columns = x.shape[1] if x.ndim == 2 else 1
        there = [_core.Array(self.context, type, each.shape[0], columns) for each in (x, y)]
        library.lend_now(home, x, type).copy_to(there[0])
        self.plan.multiply(operation, there[0], there[1], 0)
        y[...] = library.copy_of(there[1], self.kind.device, tuple(y.shape))

    def update(self, a: Sparse) -> None:
        matrix, kind, _ = take(a, name_of(self.context.device), self.settings[0])
        with self.lock:
            self.plan.update(matrix)
            self.is_narrow = self.is_narrow and is_narrow(kind.dtype)


class Plan:
    """A sparse matrix prepared for products in your own order. Make one with `plan`.

    It holds a copy of the matrix. Threads may share it, and their products take turns.
    """

    __array_ufunc__ = None  # so that x @ P comes here
    shape: tuple[int, int]
    dtype: Any

    def __init__(self, products: _Products) -> None:
        self._products = products
        self._transposed = self._conjugated = False
        self.shape = products.shape
        self.dtype = products.kind.library.dtypes[products.type]

    def multiply(self, x: Dense, out: Dense | None = None) -> Dense:
        """Returns A x, as an array of x's library on x's device.

        x is a vector or has several columns. On a GPU the product is queued on that library's
        current stream. `out` must have the result's shape and dtype, and must not overlap x.
        """
        products = self._products
        if out is None and (library := library_of(x)).is_transformed(x):
            return library.apply_linear(self, x)
        library, x, device = checked(x, "x", self.shape[1], products.devices)
        type = products.type
        if library.types.get(x.dtype) != type:
            given = library.type_of(x, "x")
            type = result_type(type, products.is_narrow, given, is_narrow(x.dtype))
        shape = (self.shape[0], *x.shape[1:])
        if out is None:
            y = library.empty(shape, type, device)
        else:
            check_out(y := out, library, shape, type, device)
            library.mark_written(y)
        conjugates_around = self._conjugated and not self._transposed
        if conjugates_around:
            x = x.conj()
        operation = PLAIN if not self._transposed else ADJOINT if self._conjugated else TRANSPOSE
        with products.lock:
            if device == products.devices[0]:
                products.in_place(library, operation, x, y, type)
            else:
                products.across_devices(library, operation, x, y, type)
        if conjugates_around:
            y.imag[...] *= -1
        return y

    def __matmul__(self, x: Dense) -> Dense:
        return self.multiply(x)

    def __rmatmul__(self, x: Dense) -> Dense:
        x = x if library_of(x).is_transformed(x) else library_of(x).dense(x, "x")
        return self.T.multiply(x.T).T if x.ndim == 2 else self.T.multiply(x)

    def update(self, a: Sparse) -> None:
        """Takes the values of a matrix with the same pattern, and keeps the ordering.

        `a` is the matrix as it was planned, even when this is its `T` or `H`, which change with it.
        After a failure the old values stay.
        """
        self._products.update(a)

    def _view(self, conjugates: bool) -> "Plan":
        view = object.__new__(type(self))
        view.__dict__ = dict(vars(self))
        view.shape = self.shape[1], self.shape[0]
        view._transposed = not self._transposed
        view._conjugated ^= conjugates and self._products.type.startswith("c")
        return view

    @property
    def T(self) -> "Plan":
        """The transpose, which shares this plan's ordering and memory."""
        return self._view(conjugates=False)

    @property
    def H(self) -> "Plan":
        """The conjugate transpose."""
        return self._view(conjugates=True)

    @property
    def device(self) -> str:
        """Where the products run: "cpu" or "cuda:N"."""
        return name_of(self._products.context.device)

    @property
    def nbytes(self) -> int:
        """The memory that the plan and its transposes now hold."""
        with self._products.lock:
            return self._products.plan.nbytes

    def __repr__(self) -> str:
        with self._products.lock:
            method, encoding = self._products.plan.method, self._products.plan.encoding
        return (
            f"<plan of {self.shape[0]} x {self.shape[1]} {DTYPE_NAMES[self._products.type]} on "
            f"{self.device}, ordered by {method}: {encoding}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the matrix, which is planned again."""
        products = self._products
        kind = products.kind
        cls = csr_array if kind.library is _scipy.library else kind.cls
        with products.lock:
            matrix = products.plan.matrix().convert("csr", products.context, products.type)
        a = Kind(kind.library, cls, "csr", self.dtype, kind.device).give(matrix)
        view = {name: vars(self)[name] for name in ("shape", "_transposed", "_conjugated")}
        return _restore, (view, a, self.device, *products.settings, products.is_narrow)


class OperatorPlan(Plan):
    """What makes a plan a LinearOperator, in SciPy or in CuPy."""

    _operator: ClassVar[Any]

    def __init__(self, products: _Products) -> None:
        super().__init__(products)
        self._operator.__init__(self, dtype=self.dtype, shape=self.shape)

    def __matmul__(self, x: Dense) -> Dense:
        return self._operator.dot(self, x) if isinstance(x, self._operator) else self.multiply(x)

    def _matvec(self, x: Dense) -> Dense:
        """SciPy's vectors are a batch along the last axis, or else one column."""
        rows, cols = self.shape
        if x.ndim == 1 or x.shape == (cols, 1):
            return self.multiply(x)
        vectors = x.reshape(math.prod(x.shape[:-1]), cols)
        return self.multiply(vectors.T).T.reshape(*x.shape[:-1], rows)

    def _rmatvec(self, x: Dense) -> Dense:
        return OperatorPlan._matvec(cast(OperatorPlan, self.H), x)

    def _matmat(self, x: Dense) -> Dense:
        return self.multiply(x)

    def _rmatmat(self, x: Dense) -> Dense:
        return self.H.multiply(x)

    def _transpose(self) -> Plan:
        return self.T

    def _adjoint(self) -> Plan:
        return self.H


class SciPyPlan(OperatorPlan, LinearOperator):  # type: ignore[misc]
    """A plan that scipy.sparse.linalg takes."""

    _operator = LinearOperator

    def multiply(self, x: Dense, out: Dense | None = None) -> Dense:
        """A plain array on the CPU skips the general checks, which outlast a small product."""
        products, (rows, cols) = self._products, self.shape
        if (
            type(x) is np.ndarray
            and 0 < x.ndim < 3
            and len(x) == cols
            and x.dtype is self.dtype
            and x.flags.carray
            and products.devices[0] == CPU
            and not self._conjugated
        ):
            shape = (rows,) if x.ndim == 1 else (rows, x.shape[1])
            y = np.empty(shape, self.dtype) if out is None else out
            if out is None or (
                type(y) is np.ndarray and y.shape == shape and y.dtype is x.dtype and y.flags.carray
            ):
                with products.lock:
                    operation = TRANSPOSE if self._transposed else PLAIN
                    products.plan.multiply_packed(operation, products.type, x, y)
                return y
        return super().multiply(x, out)


def _create(a: Sparse, device: object, threads: int, columns: int, options: dict[str, Any]) -> Plan:
    products = _Products(a, device, threads, columns, options)
    library = products.kind.library
    cls: type[Plan] = (
        SciPyPlan if library is _scipy.library else getattr(library, "plan_class", Plan)
    )
    return cls(products)


def _restore(
    view: dict[str, Any],
    a: Sparse,
    device: str,
    threads: int,
    columns: int,
    options: dict[str, Any],
    is_narrow: bool = False,
) -> Plan:
    """Pickle's own state would go to LinearOperator, which expects its own fields there."""
    restored = _create(a, device, threads, columns, options)
    restored._products.is_narrow = is_narrow
    vars(restored).update(view)
    return restored


def plan(
    a: Sparse,
    *,
    device: object = None,
    columns: int = 1,
    method: str = "auto",
    calls: int | None = None,
    storage: Any = None,
    threads: int = 0,
) -> Plan:
    """Prepares a sparse matrix of SciPy, CuPy or PyTorch for repeated products.

    Args:
        a: Any format. Entries may be unsorted, and repeats are summed. Integers become float64.
        device: "cpu", "cuda" or "cuda:N"; by default a's own. Operands may be on either.
        columns: The width of x to prepare for now. Others are prepared when they first come.
        method: The ordering, from `methods()`.
        calls: The products to expect, if they are few. The plan then prepares less.
        storage: "float32" rounds a float64 matrix's values for speed. The arithmetic stays float64.
        threads: The CPU threads; by default OpenMP's, within a container's CPU quota.

    Returns:
        A plan, which is also a LinearOperator of SciPy or CuPy if `a` came from there.
    """
    library_of(a).refuse_gradient(a, "A")
    options = {"method": method, "calls": calls, "storage": _scipy.type_named(storage, "storage")}
    return _create(a, device, threads, whole(columns, "columns", least=1), options)
