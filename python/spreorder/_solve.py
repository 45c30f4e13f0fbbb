"""Solving A x = b."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _core
from ._devices import context_on, name_of
from ._errors import ArgumentError, ConvergenceError, Note, SolveError, WrongTypeError, message_of
from ._factors import Factors
from ._forks import Locked
from ._library import (
    Dense,
    Sparse,
    check_out,
    checked,
    common_type,
    is_narrow,
    library_of,
    result_type,
    take,
)
from ._plan import Plan


@dataclass(frozen=True)
class Report:
    """How a solve went. With several right-hand sides, each number is that of the worst."""

    solver: str
    preconditioner: str
    method: str  #: The ordering.
    iterations: int
    relative_residual: float  #: `|b - A x| / |b|`, recomputed in double precision.
    backward_error: float  #: The relative change to A and b that would make x exact.
    converged: bool
    account: str  #: What was chosen, and what failed.
    note: str  #: Why x deserves doubt, or empty. It is also a `Note` warning.


class Solver(Locked):
    """A prepared system, for any number of right-hand sides and of new values.

    Args:
        a: A square sparse matrix of SciPy, CuPy or PyTorch. It is copied.
        solver: "auto", "cg", "minres", "bicgstab", "gmres", or "lu", which is SciPy's. "auto"
            iterates, and factorises if that fails, unless you give `max_iterations` or a
            preconditioner of your own.
        preconditioner: "auto", "none", "jacobi", "block-jacobi", "fsai" or "amg"; a sparse matrix
            M, to be applied as M r; or a LinearOperator or any function that returns M r. The
            vector r belongs to a's library and device.
        coordinates: For "amg" on elasticity: the nodes' places, with a row for each node.
        near_null: Or else the vectors that A takes to nearly zero, as columns.
        tolerance: The relative residual to reach. By default, x's error is held small as well.
        max_iterations: For each right-hand side; by default, by the size.
        monitor: Called as monitor(column, iteration, relative_residual). Raise to stop the solve.
        restart: The vectors in gmres's basis; by default 30.
        method: The ordering, from `methods()`.
        device: Where to iterate; by default a's own. Right-hand sides may be on either.
        threads: The CPU threads; by default OpenMP's, within a container's CPU quota.
    """

    def __init__(
        self,
        a: Sparse,
        *,
        solver: str = "auto",
        preconditioner: str | Sparse | Callable[[Dense], Dense] = "auto",
        coordinates: Dense | None = None,
        near_null: Dense | None = None,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        monitor: Callable[[int, int, float], object] | None = None,
        restart: int | None = None,
        method: str | None = None,
        device: object = None,
        threads: int = 0,
    ) -> None:
        super().__init__()
        matrix, self._kind, self._context = take(a, device, threads)
        self._matrix, self._tolerance = matrix, tolerance
        self._shape, self._threads, self._monitor = matrix.shape, threads, monitor
        self._busy_in = 0  # the process that is in a call, if any
        options = {
            "solver": solver,
            "tolerance": tolerance,
            "max_iterations": max_iterations,
            "restart": restart,
            "method": method,
        }
        inverse = None
        self._apply: Callable[[Dense], Dense] | None = None
        if preconditioner is None or isinstance(preconditioner, str):
            options["preconditioner"] = preconditioner or "none"
        elif library_of(preconditioner).is_sparse(preconditioner):
            inverse = self._take(preconditioner)
        elif isinstance(preconditioner, Plan):
            self._apply = preconditioner.multiply
        elif callable(preconditioner):
            self._apply = preconditioner
        else:
            raise WrongTypeError(
                "preconditioner must be a name, a sparse matrix or a function, "
                f"not a {type(preconditioner).__name__}"
            )
        has_own = inverse is not None or self._apply is not None
        self._may_factorise = solver == "auto" and max_iterations is None and not has_own
        self._handle: _core.Solver | None = None
        self._factors: Factors | None = None
        self._account = ""  # of the iterations that failed
        hints = self._lend(coordinates, "coordinates"), self._lend(near_null, "near_null")
        if solver == "lu":
            if has_own or any(hints) or preconditioner not in ("auto", "none", None):
                raise ArgumentError("only an iterative solver takes a preconditioner")
            self._factors = Factors(matrix, tolerance, threads)
        else:
            self._handle = _core.Solver(
                matrix, inverse, *hints, self._apply is not None, monitor is not None, options
            )
        self._context.trim()

    def _take(self, a: Sparse) -> _core.Matrix:
        return take(a, name_of(self._context.device), self._threads)[0]

    def _lend(self, hint: Dense | None, name: str) -> _core.Array | None:
        if hint is None:
            return None
        library = library_of(hint)
        array = library.dense(hint, name)
        if array.ndim not in (1, 2):
            raise ArgumentError(f"{name} has shape {tuple(array.shape)}, not (rows, columns)")
        context = context_on(library.device_of(array), self._threads)
        return library.lend_now(context, array, library.type_of(array, name))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self.lock:
            if self._busy_in == os.getpid():
                raise ArgumentError(
                    "a solver cannot be used from its own preconditioner or monitor"
                )
            try:
                self._busy_in = os.getpid()
                yield
            finally:
                self._busy_in = 0

    def _precondition(self, r: _core.Array, z: _core.Array) -> None:
        """Works on copies, which the caller's function may keep or change."""
        assert self._apply is not None
        home = self._kind.device
        with self._kind.library.on_legacy_stream(home):
            found = self._apply(self._kind.library.copy_of(r, home))
            name = "the preconditioner's result"
            library, found, device = checked(found, name, r.shape[0], (home, self._context.device))
            library.lend_now(context_on(device), found, library.type_of(found, name)).copy_to(z)

    def update(self, a: Sparse) -> None:
        """Takes the values of a matrix with the same pattern. After a failure the old ones stay."""
        with self._turn():
            matrix, factors = self._take(a), None
            if self._handle:
                self._handle.update(matrix)
            elif matrix.shape == self._shape and matrix.type == self._matrix.type:
                factors = Factors(matrix, self._tolerance, self._threads)
            else:
                raise ArgumentError("the new matrix has another shape or dtype")
            self._matrix, self._factors = matrix, factors

    def precondition(self, r: Dense) -> Dense:
        """Returns M r for the preconditioner that the solver now has, in the matrix's precision."""
        library, r, device = checked(
            r, "r", self._shape[0], (self._context.device, self._kind.device)
        )
        type = common_type(self._matrix.type)
        if not self._handle or self._apply:
            raise ArgumentError("this solver has no preconditioner of ours")
        if library.type_of(r, "r").startswith("c") and not type.startswith("c"):
            return self.precondition(r.real) + 1j * self.precondition(r.imag)
        z = library.empty(tuple(r.shape[::-1]), type, device)  # with a row for each column
        context = context_on(device, self._threads)
        with self._turn():
            for given, result in zip(r.T, z, strict=True) if r.ndim == 2 else [(r, z)]:
                result[...] = given
                there = lent = library.lend_now(context, result, type)
                if device != self._context.device:
                    lent.copy_to(there := _core.Array(self._context, type, len(result), 1))
                self._handle.precondition(there, there)
                if there is not lent:
                    there.copy_to(lent)
        return z.T if r.ndim == 2 else z

    def _find_x(
        self, b: _core.Array, guess: _core.Array | None, x: _core.Array
    ) -> tuple[dict[str, Any], str]:
        """The report's fields, and why x is not right, if it is not."""
        factors = self._factors
        if not factors:
            assert self._handle
            try:
                fields, last = self._handle.solve(b, guess, x, self._precondition, self._monitor)
                failure = message_of(last) if last else ""
                if not (failure and self._may_factorise):
                    return fields, failure
                self._account = f"{fields['account']} Iterating failed ({failure})."
            except SolveError as error:
                if not self._may_factorise:
                    raise
                self._account = f"Iterating failed ({error})."
            factors = Factors(self._matrix, self._tolerance, self._threads)
        fields, failure = factors.solve(b, x)
        self._factors = factors if not failure else self._factors
        return fields | {"account": self._account}, failure

    def solve(
        self, b: Dense, guess: Dense | None = None, *, out: Dense | None = None
    ) -> tuple[Dense, Report]:
        """Returns x, as an array of b's library on b's device, and a report.

        b is a vector or has several columns. The iteration starts from `guess`, or else from zero.
        `out` receives x, and may be b or the guess.

        Raises:
            ConvergenceError: The iterations ran out. It holds the last x and its report.
            SolveError: The matrix does not suit the solver.
        """
        devices = self._context.device, self._kind.device
        library, b, device = checked(b, "b", self._shape[0], devices)
        type = result_type(self._matrix.type, False, library.type_of(b, "b"), is_narrow(b.dtype))
        shape = (self._shape[1], *b.shape[1:])
        if out is not None:
            check_out(out, library, shape, type, device)
        start = None
        if guess is not None:
            its, guess, place = checked(guess, "guess", self._shape[1], devices)
            start = its.lend_now(
                context_on(place, self._threads), guess, its.type_of(guess, "guess")
            )
        context = context_on(device, self._threads)
        x = library.empty(shape, type, device)
        lent = [library.lend_now(context, each, type) for each in (b, x)]
        with self._turn():
            fields, failure = self._find_x(lent[0], start, lent[1])
        report = Report(**fields)
        if failure:
            error = ConvergenceError(failure)
            error.x, error.report = x, report
            raise error
        if report.note:
            warnings.warn(report.note, Note, stacklevel=2)
        if out is not None:
            out[...] = x
        return (x if out is None else out), report


def solve(a: Sparse, b: Dense, guess: Dense | None = None, **options: Any) -> tuple[Dense, Report]:
    """Solves A x = b once, and returns x and a report. The options are those of `Solver`."""
    return Solver(a, **options).solve(b, guess)
