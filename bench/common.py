"""What the benchmark drivers share: running programs, clocks, and Markdown tables."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

BUILT = Path(__file__).resolve().parent.parent / "build" / "bin"


def run(program: str, *arguments: object) -> str:
    """Runs one of our programs, from the PATH or else from build/bin."""
    path = shutil.which(program) or str(BUILT / program)
    return subprocess.run(
        [path, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    return statistics.median(timed(work)[1] for _ in range(repeats))


def mean_ratio(ratios: Iterable[float]) -> str:
    return f"**{statistics.geometric_mean(ratios):.2f}x**"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
