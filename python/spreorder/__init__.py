"""Quicker sparse products and solves for SciPy, CuPy and PyTorch.

``P = spreorder.plan(A)`` prepares a matrix once, and ``P @ x`` then replaces ``A @ x``.
For gradients, import ``spreorder.torch``.
"""

from . import _core
from ._arrays import csc_array, csr_array
from ._config import show_config
from ._devices import trim
from ._errors import (
    ArgumentError,
    ConvergenceError,
    DeviceError,
    Error,
    FileError,
    Note,
    OutOfMemoryError,
    SolveError,
    UnsupportedError,
    WrongTypeError,
)
from ._files import read, read_graph, write
from ._matmul import matmul
from ._multigrid import multigrid
from ._ordering import Ordering, Partition, methods, partition, reorder
from ._plan import Plan, plan
from ._reports import Comparison, Picture, Trial, compare, info, spy
from ._solve import Report, Solver, solve

__version__ = _core.version
__all__ = [
    "ArgumentError",
    "Comparison",
    "ConvergenceError",
    "DeviceError",
    "Error",
    "FileError",
    "Note",
    "Ordering",
    "OutOfMemoryError",
    "Partition",
    "Picture",
    "Plan",
    "Report",
    "SolveError",
    "Solver",
    "Trial",
    "UnsupportedError",
    "WrongTypeError",
    "compare",
    "csc_array",
    "csr_array",
    "info",
    "matmul",
    "methods",
    "multigrid",
    "partition",
    "plan",
    "read",
    "read_graph",
    "reorder",
    "show_config",
    "solve",
    "spy",
    "trim",
    "write",
]
