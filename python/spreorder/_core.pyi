from typing import Any

from ._errors import Failure

version: str

class Context:
    def __init__(self, device: int, threads: int, /) -> None: ...
    @property
    def device(self) -> int: ...
    def trim(self) -> None: ...

class Array:
    def __init__(self, context: Context, type: str, rows: int, cols: int, /) -> None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def type(self) -> str: ...
    def copy_to(self, to: Array, /) -> None: ...

class Matrix:
    def __init__(
        self,
        context: Context,
        layout: str,
        rows: int,
        cols: int,
        outer: Array,
        inner: Array,
        values: Array,
        /,
    ) -> None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def type(self) -> str: ...
    @property
    def nnz(self) -> int: ...
    def convert(self, layout: str, context: Context, type: str, /) -> Matrix: ...
    def parts(self) -> tuple[Array, Array, Array]: ...

class Adjacency:
    def __init__(
        self, context: Context, height: int, width: int, rows: Array, cols: Array, method: str, /
    ) -> None: ...
    def multiply(
        self,
        transposed: bool,
        stream: int,
        values: Array | None,
        x: Array,
        winners: Array | None,
        y: Array,
        reduce: str,
        /,
    ) -> None: ...
    def sample(
        self,
        transposed: bool,
        stream: int,
        left: Array,
        right: Array,
        winners: Array | None,
        values: Array,
        /,
    ) -> None: ...
    def softmax(self, transposed: bool, stream: int, scores: Array, weights: Array, /) -> None: ...
    def find_winners(
        self,
        transposed: bool,
        stream: int,
        values: Array | None,
        x: Array,
        y: Array,
        winners: Array,
        /,
    ) -> None: ...

class Plan:
    def __init__(self, matrix: Matrix, options: dict[str, Any], /) -> None: ...
    @property
    def method(self) -> str: ...
    @property
    def encoding(self) -> str: ...
    @property
    def nbytes(self) -> int: ...
    def multiply(self, operation: int, x: Array, y: Array, stream: int, /) -> None: ...
    def multiply_packed(self, operation: int, type: str, x: Any, y: Any, /) -> None: ...
    def matrix(self) -> Matrix: ...
    def update(self, matrix: Matrix, /) -> None: ...

def multiply_view(
    context: Context,
    by_column: bool,
    type: str,
    offsets: Any,
    indices: Any,
    values: Any,
    x: Any,
    y: Any,
    /,
) -> None: ...

class Ordering:
    def __init__(self, matrix: Matrix, method: str, options: dict[str, Any], /) -> None: ...
    def map(self, of_columns: bool, new_of_old: bool, /) -> Array: ...
    def groups(self, side: str, /) -> Array | None: ...
    def labels(self, side: str, /) -> Array | None: ...
    def scaling(self, side: str, /) -> Array | None: ...
    def tree(self) -> Array | None: ...
    def permute(self, matrix: Matrix, side: str, undo: bool, /) -> Matrix: ...

class Solver:
    def __init__(
        self,
        matrix: Matrix,
        inverse: Matrix | None,
        calls_back: bool,
        is_monitored: bool,
        options: dict[str, Any],
        /,
    ) -> None: ...
    def update(self, matrix: Matrix, /) -> None: ...
    def solve(
        self, b: Array, guess: Array | None, x: Array, precondition: object, monitor: object, /
    ) -> tuple[dict[str, Any], Failure | None]: ...

def borrow(
    context: Context,
    owner: object,
    address: int,
    type: str,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    unit: int,
    /,
) -> Array | None: ...
def import_ordering(rows: Array, cols: Array, /) -> Ordering: ...
def partition(
    matrix: Matrix,
    parts: int,
    vertex_weights: Array | None,
    options: dict[str, Any],
    of_metis: dict[str, Any],
    /,
) -> tuple[Array, Ordering, float, float, int, int]: ...
def methods() -> list[str]: ...
def analyze(matrix: Matrix, fill: bool, triangles: bool, /) -> dict[str, Any]: ...
def heatmap(matrix: Matrix, ordering: Ordering | None, rows: int, cols: int, /) -> Array: ...
def compare(matrix: Matrix, options: dict[str, Any], /) -> tuple[list[dict[str, Any]], str]: ...
def read(
    context: Context, path: bytes, type: str, options: dict[str, Any], /
) -> tuple[Matrix | Array, list[Failure], list[bytes] | None]: ...
def write(data: Matrix | Array, path: bytes, options: dict[str, Any], /) -> None: ...
