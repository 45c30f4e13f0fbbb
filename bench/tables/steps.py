"""Reading and writing Matrix Market, RCM and permuting, beside SciPy on the CPU."""

import tempfile
from pathlib import Path
from typing import Any

import scipy.io
from machine import Machine, Race, Row, Work
from scipy.sparse import csgraph

import spreorder as spr


def measure(given: Any, machine: Machine) -> Row:
    def race(ours: Work, peer: Work) -> Race:
        return Race(machine.wall_seconds(ours), machine.wall_seconds(peer))

    row: Row = {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "a.mtx"
        by_column = given.tocsc().tocoo()  # as the collections have it
        row["Write"] = race(
            lambda: spr.write(file, given, symmetry="general"),
            lambda: scipy.io.mmwrite(file, by_column, symmetry="general"),
        )
        machine.check(spr.read(file), given)
        row["Read"] = race(lambda: spr.read(file), lambda: scipy.io.mmread(file).tocsr())
    if given.shape[0] == given.shape[1]:
        a, order = machine.sparse(given), csgraph.reverse_cuthill_mckee(given)
        ours = spr.reorder(a, "rcm")
        row["RCM"] = race(
            lambda: spr.reorder(a, "rcm"), lambda: csgraph.reverse_cuthill_mckee(given)
        )
        row["Permute"] = race(
            lambda: ours.permute(a), lambda: given[order][:, order].sort_indices()
        )
    return row
