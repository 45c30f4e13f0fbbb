"""Plans: a matrix prepared for repeated products."""

import math
from typing import Any, ClassVar, cast

from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from . import _core, _scipy
from ._devices import context_on, name_of
from ._errors import DTYPE_NAMES, Error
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

# A C plan is tuned for a width of x. Rounding up to one of these bounds the plans that are kept,
# and makes a product's bits depend on its own width alone.
_WIDTHS = (1, 4, 16, 64, 256)


def width_for(columns: int) -> int:
    return 1 if columns <= 1 else next((each for each in _WIDTHS if each >= columns), _WIDTHS[-1])


def create_plan(
    matrix: _core.Matrix, context: _core.Context, key: tuple[str, str, int], options: dict[str, Any]
) -> _core.Plan:
    """`key` is the operation, the type and the width."""
    made = _core.Plan(
        matrix, dict(zip(("operation", "type", "columns"), key, strict=True), **options)
    )
    context.trim()  # planning's temporaries would be lost to the caller's own allocator
    return made


def multiply(
    plan: _core.Plan, context: _core.Context, library: Library, x: Dense, y: Dense, type: str
) -> None:
    """Queues y = A x on the caller's stream. Both are on the context's device."""
    direct = library.borrow(context, y, type)
    target = y if direct else library.empty(tuple(y.shape), type, context.device)
    lent = direct or library.lend(context, target, type)
    plan.multiply(library.lend(context, x, type), lent, library.stream(context.device))
    if not direct:
        y[...] = target


class _Products(Locked):
    """A matrix, and the C plans that its products have needed so far."""

    def __init__(self, a: Sparse, device: object, threads: int, options: dict[str, Any]) -> None:
        super().__init__()
        matrix, self.kind, self.context = take(a, device, threads)
        self.type = common_type(matrix.type)
        self.is_narrow = is_narrow(self.kind.dtype)
        self.matrix = matrix.convert("csr", self.context, self.type)
        self.devices = self.context.device, self.kind.device
        self.threads = threads
        self.options = options
        self.plans: dict[tuple[str, str, int], _core.Plan] = {}
        self.ahead: list[_core.Plan] = []  # of `matrix`, while an update is unfinished

    def catch_up(self) -> None:
        for plan in self.ahead:
            plan.update(self.matrix)
        self.ahead.clear()

    def plan_for(self, operation: str, type: str, columns: int) -> _core.Plan:
        if self.ahead:
            self.catch_up()
        key = operation, type, width_for(columns)
        found = self.plans.get(key)
        if not found:
            options = self.options if type == self.type else self.options | {"storage": None}
            found = self.plans[key] = create_plan(self.matrix, self.context, key, options)
        return found

    def across_devices(
        self, plan: _core.Plan, library: Library, x: Dense, y: Dense, type: str
    ) -> None:
        """For operands that stayed where the matrix came from."""
        home = context_on(self.kind.device)
        columns = x.shape[1] if x.ndim == 2 else 1
        there = [_core.Array(self.context, type, each.shape[0], columns) for each in (x, y)]
        library.lend_now(home, x, type).copy_to(there[0])
        plan.multiply(there[0], there[1], 0)
        y[...] = library.copy_of(there[1], self.kind.device, tuple(y.shape))

    def update(self, a: Sparse) -> None:
        matrix, kind, _ = take(a, name_of(self.context.device), self.threads)
        matrix = matrix.convert("csr", self.context, self.type)
        with self.lock:
            for plan in self.plans.values():
                self.ahead.append(plan)
                try:
                    plan.update(matrix)
                except Error:
                    self.ahead.pop()  # a failure leaves the values as they were
                    self.catch_up()
                    raise
            self.matrix, self.is_narrow = matrix, self.is_narrow and is_narrow(kind.dtype)
            self.ahead.clear()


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
        self.shape = products.matrix.shape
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
        operation = (
            "plain" if not self._transposed else "adjoint" if self._conjugated else "transpose"
        )
        with products.lock:
            plan = products.plan_for(operation, type, shape[1] if x.ndim == 2 else 1)
            if device == products.devices[0]:
                multiply(plan, products.context, library, x, y, type)
            else:
                products.across_devices(plan, library, x, y, type)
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
        """The transpose. It is planned at its first product."""
        return self._view(conjugates=False)

    @property
    def H(self) -> "Plan":
        """The conjugate transpose."""
        return self._view(conjugates=True)

    @property
    def device(self) -> str:
        """Where the products run: "cpu" or "cuda:N"."""
        return name_of(self._products.context.device)

    def __repr__(self) -> str:
        with self._products.lock:
            first = next(iter(self._products.plans.values()))
        return (
            f"<plan of {self.shape[0]} x {self.shape[1]} {DTYPE_NAMES[self._products.type]} on "
            f"{self.device}, ordered by {first.method}: {first.encoding}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the matrix, which is planned again."""
        products = self._products
        kind = products.kind
        cls = csr_array if kind.library is _scipy.library else kind.cls
        with products.lock:
            a = Kind(kind.library, cls, "csr", self.dtype, kind.device).give(products.matrix)
            columns = next(iter(products.plans))[2]
        view = {name: vars(self)[name] for name in ("shape", "_transposed", "_conjugated")}
        settings = self.device, products.threads, columns, products.options
        return _restore, (view, a, *settings, products.is_narrow)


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


def _create(a: Sparse, device: object, threads: int, columns: int, options: dict[str, Any]) -> Plan:
    products = _Products(a, device, threads, options)
    products.plan_for("plain", products.type, columns)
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
        threads: The CPU threads; by default OpenMP's.

    Returns:
        A plan, which is also a LinearOperator of SciPy or CuPy if `a` came from there.
    """
    library_of(a).refuse_gradient(a, "A")
    options = {"method": method, "calls": calls, "storage": _scipy.type_named(storage, "storage")}
    return _create(a, device, threads, whole(columns, "columns", least=1), options)
