"""Orderings and partitions."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from . import _core
from ._devices import CPU, context_on
from ._errors import ArgumentError, Note
from ._library import Dense, Kind, Sparse, checked, library_of, take, take_graph, whole

Side = Literal["both", "rows", "columns"]


class Ordering:
    """A permutation of a matrix's rows, and one of its columns. Make one with `reorder`.

    Its arrays belong to the matrix's library and device. With ``p = old_of_new`` and
    ``q = column_old_of_new``, the permuted matrix is ``A[p][:, q]``.
    """

    def __init__(self, handle: _core.Ordering, kind: Kind) -> None:
        self._handle = handle
        self._kind = kind

    def _give(self, array: _core.Array | None) -> Dense | None:
        return array and self._kind.library.copy_of(array, self._kind.device)

    def _map(self, of_columns: bool, new_of_old: bool) -> Dense:
        found = self._handle.map(of_columns, new_of_old)
        return self._kind.library.copy_of(found, self._kind.device, type="i64")

    @cached_property
    def old_of_new(self) -> Dense:
        """The old position of the row that is now at each position."""
        return self._map(of_columns=False, new_of_old=False)

    @cached_property
    def new_of_old(self) -> Dense:
        """The new position of each old row."""
        return self._map(of_columns=False, new_of_old=True)

    @cached_property
    def column_old_of_new(self) -> Dense:
        """The old position of the column that is now at each position."""
        return self._map(of_columns=True, new_of_old=False)

    @cached_property
    def column_new_of_old(self) -> Dense:
        """The new position of each old column."""
        return self._map(of_columns=True, new_of_old=True)

    @cached_property
    def groups(self) -> Dense | None:
        """Where each colour, block, component, part or tree node starts, and last the row count."""
        return self._give(self._handle.groups("rows"))

    @cached_property
    def labels(self) -> Dense | None:
        """The group of each row, in the old order."""
        return self._give(self._handle.labels("rows"))

    @cached_property
    def tree(self) -> Dense | None:
        """For "nd": each group's parent in the separator tree, or -1 for the root."""
        return self._give(self._handle.tree())

    @cached_property
    def scaling(self) -> tuple[Dense, Dense] | None:
        """For "matching": the factors of the rows and of the columns, in the old order."""
        rows, cols = (self._give(self._handle.scaling(side)) for side in ("rows", "columns"))
        return None if rows is None else (rows, cols)

    def permute(self, a: Sparse | Dense, side: Side = "both") -> Sparse | Dense:
        """Returns a matrix with its rows and columns moved, or an array with its first axis moved.

        Where rows and columns move differently, an array needs `side`: "columns" for the x of a
        product, and "rows" for its y.
        """
        return self._apply(a, side, undo=False)

    def unpermute(self, a: Sparse | Dense, side: Side = "both") -> Sparse | Dense:
        """Undoes `permute`."""
        return self._apply(a, side, undo=True)

    def __reduce__(self) -> tuple[Any, ...]:
        maps = [self._map(of_columns, new_of_old=False) for of_columns in (False, True)]
        found = {name: getattr(self, name) for name in ("groups", "labels", "tree", "scaling")}
        return _restore, tuple(maps), found

    @cached_property
    def _sides_are_alike(self) -> bool:
        rows, cols = (self._map(of_columns, False) for of_columns in (False, True))
        return rows.shape == cols.shape and bool((rows == cols).all())

    def _apply(self, a: Sparse | Dense, side: Side, undo: bool) -> Sparse | Dense:
        library = library_of(a)
        if library.is_sparse(a):
            library.refuse_gradient(a, "A")
            matrix, kind, _ = take(a, exactly=True)
            return kind.give(self._handle.permute(matrix, side, undo))
        if side not in ("both", "rows", "columns"):
            raise ArgumentError(f"there is no side {side!r}; choose from both, rows, columns")
        if side == "both" and not self._sides_are_alike:
            raise ArgumentError('rows and columns move differently; give side="rows" or "columns"')
        places = self._handle.map(side == "columns", undo)
        a = a if hasattr(a, "ndim") else library.dense(a, "the array")
        if tuple(a.shape[:1]) != places.shape[:1]:
            raise ArgumentError(
                f"the array has shape {tuple(a.shape)}, but this moves {places.shape[0]} rows"
            )
        # The library's own indexing keeps any dtype, any further axes, and gradients.
        return a[library.copy_of(places, library.device_of(a), type="i64")]


def _restore(rows: Dense, cols: Dense) -> Ordering:
    library = library_of(rows)
    kind = Kind(library, type(rows), "csr", None, library.device_of(rows))
    maps = [library.lend_now(context_on(kind.device), each, "i64") for each in (rows, cols)]
    return Ordering(_core.import_ordering(*maps), kind)


def methods() -> list[str]:
    """The names of the orderings that this build has."""
    return _core.methods()


def reorder(
    a: Sparse | Dense,
    method: str = "auto",
    *,
    device: object = None,
    size: int | None = None,
    **options: Any,
) -> Ordering:
    """Finds an ordering of a sparse matrix.

    Args:
        a: A sparse matrix of SciPy, CuPy or PyTorch, or an edge_index of shape (2, edges). The
            renumbered edges are ``new_of_old[edge_index]``.
        method: One of `methods()`. "auto" suits products.
        device: Where to find it, if the method runs there; by default a's own.
        size: With an edge_index, the number of nodes; by default one more than the largest id.
        options: The fields of C's spr_reorder_options, such as side, seed and block_size; and
            calls, the products that "auto" is to expect.
    """
    matrix, kind, _ = take_graph(a, size, device)
    return Ordering(_core.Ordering(matrix, str(method), options), kind)


@dataclass(frozen=True)
class Partition:
    """Balanced parts of a matrix's rows."""

    parts: Dense  #: The part of each row, from 0.
    ordering: Ordering  #: Puts each part's rows and columns together.
    edge_cut: float  #: Of a square matrix: the weight of the edges between parts.
    imbalance: float  #: The heaviest part over the mean.
    volume: int = 0  #: Of a rectangular one: the parts that each column touches, less one, summed.


def partition(
    a: Sparse | Dense,
    parts: int,
    *,
    partitioner: Literal["auto", "kway", "metis"] = "auto",
    vertex_weights: Dense | None = None,
    edge_weights: bool | Dense = False,
    device: object = None,
    size: int | None = None,
    **options: Any,
) -> Partition:
    """Cuts a matrix's rows into balanced parts, with few edges or columns between them.

    Args:
        a: A sparse matrix of SciPy, CuPy or PyTorch, or an edge_index of shape (2, edges).
        parts: How many, unless a bound on their size needs more.
        partitioner: "kway" is ours, and the default unless a `metis_` option is given.
        vertex_weights: Whole numbers, a row a vertex. Each column is balanced.
        edge_weights: True weighs each edge by its entries' magnitude, instead of 1. An edge_index
            takes an array, with a weight for each edge.
        device: Where kway runs; by default a's own.
        size: With an edge_index, the number of nodes; by default one more than the largest id.
        options: effort, imbalance, seed, most_rows, most_entries and most_columns, as in C's
            spr_partition_options; or seed and the `metis_` fields of spr_reorder_options.
    """
    of_edges = edge_weights if getattr(edge_weights, "ndim", 0) else None
    if of_edges is None and edge_weights and not library_of(a).is_sparse(a):
        raise ArgumentError("with an edge_index, edge_weights must be an array")
    matrix, kind, _ = take_graph(a, size, device, of_edges)
    weights = None
    if vertex_weights is not None:
        library, array, device = checked(
            vertex_weights, "vertex_weights", matrix.shape[0], (kind.device, CPU)
        )
        type = library.type_of(array, "vertex_weights")
        weights = library.lend_now(context_on(device), array, type)
    is_for_metis = any(name.startswith("metis_") for name in options)
    own = {"partitioner": partitioner, "edge_weights": of_edges is not None or bool(edge_weights)}
    of_metis, own = (options, own) if is_for_metis else ({}, own | options)
    part_of, ordering, cut, imbalance, volume, empty = _core.partition(
        matrix, whole(parts, "parts"), weights, own, of_metis
    )
    if empty:
        warnings.warn(f"{empty} of the {parts} parts are empty", Note, stacklevel=2)
    found = kind.library.copy_of(part_of, kind.device)
    return Partition(found, Ordering(ordering, kind), cut, imbalance, volume)
