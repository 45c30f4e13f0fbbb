"""Sparse times sparse by the C calls, beside cuSPARSE's or MKL's best. Both results are sorted."""

from functools import partial
from typing import Any

import numpy as np
from machine import Machine, Race, Row, Share
from peers import cusparse_matmul, mkl
from scipy import sparse

import spreorder as spr
from spreorder._library import take

AGGREGATE_ROWS = 16
MOST_TERMS = 2e9  # more seldom fit, and no peer takes them


def cases_of(a: Any) -> dict[str, tuple[Any, Any]]:
    """P is a smoothed aggregation, whose aggregates are stretches of a clustered order."""
    if a.shape[0] != a.shape[1]:
        return {"A A^T": (a, a.T.tocsr())}
    groups = spr.reorder(a, "cluster").new_of_old // AGGREGATE_ROWS
    p = spr.matmul(
        a, sparse.csr_array((np.ones(len(groups), a.dtype), (range(len(groups)), groups)))
    )
    cases = {"A A": (a, a), "A P": (a, p)}
    if count_terms(a, p) <= MOST_TERMS:
        cases["P^T (A P)"] = p.T.tocsr(), spr.matmul(a, p)
    return cases


def count_terms(a: Any, b: Any) -> int:
    return int(np.diff(b.indptr)[a.indices].sum(dtype="i8"))


def measure_one(a: Any, b: Any, machine: Machine) -> Row:
    left, right = take(a)[0], take(b)[0]
    c, x = spr.matmul(a, b), machine.operands(b)[0]
    machine.check(c @ x, a @ (b @ x))
    entries = c.nnz
    del c
    multiply = partial(spr._core.matmul, left, right)
    ours = machine.wall_seconds(partial(multiply, None))
    again = machine.wall_seconds(partial(multiply, multiply(None)))
    row: Row = {"Entries": f"{entries / 1e6:.1f}M"}
    peer = (cusparse_matmul if machine.is_gpu else mkl).time_matmul(a, b, entries, machine)
    for name, seconds in ("Product", ours), ("Refill", again):
        row[name] = Race(seconds, peer[name]) if name in peer else f"{1e3 * seconds:.1f} ms"
    row["From Python"] = Share(1e6 * machine.wall_seconds(lambda: spr.matmul(a, b)), 1e6 * ours)
    return row


def measure(given: Any, machine: Machine) -> list[Row]:
    return [
        {"Case": name, **measure_one(machine.sparse(a), machine.sparse(b), machine)}
        for name, (a, b) in cases_of(given).items()
        if count_terms(a, b) <= MOST_TERMS
    ]
