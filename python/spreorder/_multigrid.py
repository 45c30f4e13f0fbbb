"""A multigrid cycle for other libraries' solvers."""

from typing import Any

from . import _scipy
from ._errors import WrongTypeError
from ._library import Dense, Sparse, library_of
from ._plan import SciPyPlan
from ._solve import Solver


def multigrid(
    a: Sparse,
    *,
    coordinates: Dense | None = None,
    near_null: Dense | None = None,
    device: object = None,
    threads: int = 0,
) -> Any:
    """One cycle of "amg" for a matrix of SciPy or CuPy, as a LinearOperator of that library.

    Give it to their solvers as `M`. It is positive definite if A is. The arguments are `Solver`'s.
    """
    library = library_of(a)
    plans = SciPyPlan if library is _scipy.library else getattr(library, "plan_class", None)
    if not hasattr(plans, "_operator"):
        raise WrongTypeError("A must be a sparse matrix of SciPy or CuPy; use Solver.precondition")
    solver = Solver(
        a,
        preconditioner="amg",
        coordinates=coordinates,
        near_null=near_null,
        device=device,
        threads=threads,
    )
    dtype = a.dtype if a.dtype.kind in "fc" else library.dtypes["f64"]
    return plans._operator(a.shape, solver.precondition, dtype=dtype)  # type: ignore[union-attr]
