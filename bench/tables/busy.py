"""With a spinning process on each core: our default threads, beside our own single thread."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import Any

from machine import Machine, Race, Row, Work, cores

import spreorder as spr

METHODS = "rcm", "gray", "cluster", "nd", "kway"
ITERATIONS = 100
ROUNDS, ROUND_SECONDS = 4, 0.1  # a mean over many time slices, as a median would hide the losses


@contextmanager
def other_programs() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(cores()):
            spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            stack.enter_context(spinner)
            stack.callback(spinner.kill)
        yield


def mean_seconds(work: Work) -> float:
    start, calls = perf_counter(), 0
    while (spent := perf_counter() - start) < ROUND_SECONDS:
        work()
        calls += 1
    return spent / calls


def race(work: Work) -> Race:
    from threadpoolctl import threadpool_limits

    work()
    ours = alone = 0.0
    for _ in range(ROUNDS):
        ours += mean_seconds(work) / ROUNDS
        with threadpool_limits(1, "openmp"):
            alone += mean_seconds(work) / ROUNDS
    return Race(ours, alone)


def measure(a: Any, machine: Machine) -> Row:
    plan, (x, _) = spr.plan(a), machine.operands(a)

    def solve() -> None:
        with suppress(spr.SolveError):
            spr.solve(a, x, solver="bicgstab", max_iterations=ITERATIONS)

    works: dict[str, Work] = {"Product": lambda: plan @ x, "Planning": lambda: spr.plan(a)}
    if a.shape[0] == a.shape[1]:
        works |= {method: partial(spr.reorder, a, method) for method in METHODS}
        works["Solve"] = solve
    with other_programs():
        return {name: race(work) for name, work in works.items()}
