"""With a spinning process on each core: our default threads, beside our own single thread."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter
from typing import Any

from machine import Machine, Race, Row, Work, cores

import spreorder as spr

METHODS = "rcm", "gray", "cluster", "nd", "kway"
ITERATIONS = 100
ROUNDS, ROUND_SECONDS = 3, 0.1  # a mean over many time slices, as a median would hide the losses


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


def race(work: Callable[[int], object]) -> Race:
    rounds = [[mean_seconds(lambda n=n: work(n)) for n in (0, 1)] for _ in range(ROUNDS)]  # type: ignore[misc]
    return Race(*(sum(each) / ROUNDS for each in zip(*rounds, strict=True)))


def measure(a: Any, machine: Machine) -> Row:
    plans, (x, _) = [spr.plan(a, threads=n) for n in (0, 1)], machine.operands(a)

    def solve(threads: int) -> None:
        with suppress(spr.SolveError):
            spr.solve(a, x, solver="bicgstab", max_iterations=ITERATIONS, threads=threads)

    with other_programs():
        row: Row = {"Product": race(lambda n: plans[n] @ x)}
        row["Planning"] = race(lambda n: spr.plan(a, threads=n))
        if a.shape[0] == a.shape[1]:
            for method in METHODS:
                row[method] = race(lambda n, name=method: spr.reorder(a, name, threads=n))  # type: ignore[misc]
            row["Solve"] = race(solve)
    return row
