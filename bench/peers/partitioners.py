"""METIS, and KaMinPar and Mt-KaHyPar where pip has installed them, with their default settings.

Each is loaded with a graph, and then gives the parts and its seconds for any number of parts.
"""

import ctypes
import ctypes.util
import importlib
import importlib.util
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from common import timed
from machine import cores

import spreorder as spr

IMBALANCE = 0.03  # METIS's default too
METIS_OK = 1

Partitioner = Callable[[int], tuple[Any, float]]


def metis(graph: Any) -> Partitioner:
    library = ctypes.CDLL(ctypes.util.find_library("metis") or "libmetis.so.5")
    arrays = [each.astype(np.int32) for each in (graph.indptr, graph.indices)]

    def cut(parts: int) -> tuple[Any, float]:
        found = np.empty(graph.shape[0], np.int32)
        size, one, count, edges = (ctypes.byref(ctypes.c_int(n)) for n in (len(found), 1, parts, 0))
        arguments = size, one, *(each.ctypes for each in arrays), *[None] * 3, count, *[None] * 3
        status, seconds = timed(
            lambda: library.METIS_PartGraphKway(*arguments, edges, found.ctypes)
        )
        if status != METIS_OK:
            raise SystemExit("METIS failed.")
        return found, seconds

    return cut


def through_file(graph: Any, load: Callable[[str], Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        spr.write(file := Path(folder) / "a.graph", graph, as_graph=True)
        return load(str(file))


def kaminpar(graph: Any) -> Partitioner:
    peer = importlib.import_module("kaminpar")
    loaded = through_file(graph, lambda file: peer.load_graph(file, peer.GraphFileFormat.METIS))
    instance = peer.KaMinPar(cores(), peer.default_context())
    return lambda parts: timed(lambda: instance.compute_partition(loaded, parts, IMBALANCE))


@cache
def _mtkahypar() -> tuple[Any, Any]:
    peer = importlib.import_module("mtkahypar")
    return peer, peer.initialize(cores(), False)


def mtkahypar(a: Any) -> Partitioner:
    """A rectangular matrix has a net for each column."""
    peer, library = _mtkahypar()
    is_graph = a.shape[0] == a.shape[1]

    def context_for(parts: int) -> Any:
        context = library.context_from_preset(peer.PresetType.DEFAULT)
        objective = peer.Objective.CUT if is_graph else peer.Objective.KM1
        context.set_partitioning_parameters(parts, IMBALANCE, objective)
        context.logging = False
        return context

    if is_graph:
        loaded = through_file(a, lambda file: library.graph_from_file(file, context_for(2)))
    else:
        columns = a.tocsc()
        nets = [net for net in np.split(columns.indices, columns.indptr[1:-1]) if len(net) > 1]
        loaded = library.create_hypergraph(context_for(2), a.shape[0], len(nets), nets)

    def cut(parts: int) -> tuple[Any, float]:
        found, seconds = timed(lambda: loaded.partition(context_for(parts)))
        return found.get_partition(), seconds

    return cut


def installed(a: Any, names: list[str]) -> dict[str, Partitioner]:
    """Those of the names that take the matrix, which if square is a graph with no loops."""
    known = {"METIS": metis, "KaMinPar": kaminpar, "Mt-KaHyPar": mtkahypar}
    return {
        name: load(a)
        for name, load in known.items()
        if name in names
        and (a.shape[0] == a.shape[1] or load is mtkahypar)
        and (load is metis or importlib.util.find_spec(load.__name__))
    }
