"""SciPy's LU, for systems on which iterating fails. The C library's own are under the GPL."""

from typing import Any

from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from . import _core, _scipy
from ._devices import CPU, context_on
from ._errors import SolveError, message_of
from ._library import Kind, common_type

# With an exact inverse, an iteration is a step of refinement. A system that needs more is singular.
_MOST_STEPS = 100


class Factors:
    """The factors precondition gmres, which then refines x and judges it as it does any other."""

    def __init__(self, matrix: _core.Matrix, tolerance: float | None, threads: int) -> None:
        matrix = matrix.convert("csr", context_on(CPU, threads), common_type(matrix.type, "f64"))
        options = {"solver": "gmres", "method": "none", "max_iterations": _MOST_STEPS}
        self._handle = _core.Solver(
            matrix, None, None, None, True, False, options | {"tolerance": tolerance}
        )
        try:
            self._lu = splu(Kind(_scipy.library, csc_array, "csc", None, CPU).give(matrix))
        except RuntimeError as failure:
            raise SolveError(f"the matrix is singular: SciPy's lu says: {failure}") from None

    def _substitute(self, r: _core.Array, z: _core.Array) -> None:
        found = self._lu.solve(_scipy.library.copy_of(r, CPU))
        _scipy.library.lend(context_on(CPU), found, r.type).copy_to(z)

    def solve(self, b: _core.Array, x: _core.Array) -> tuple[dict[str, Any], str]:
        fields, failure = self._handle.solve(b, None, x, self._substitute, None)
        direct = {"solver": "lu", "preconditioner": "none", "method": "colamd", "iterations": 0}
        return fields | direct, f"refining lu's x failed: {message_of(failure)}" if failure else ""
