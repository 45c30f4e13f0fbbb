#!/usr/bin/env python3
"""Times spreorder beside its peers on your matrices, and prints Markdown tables.

It needs the Python package, and CuPy for a GPU. docs/performance.md has the method.
"""

import argparse
import importlib
import sys
import warnings
from pathlib import Path
from typing import Any

from common import mean_ratio, print_table
from machine import Machine, Race, Row, Share
from scipy import sparse

import spreorder as spr

PARTITIONERS = ["METIS", "KaMinPar", "Mt-KaHyPar"]
TABLES = {
    path.stem: importlib.import_module(f"tables.{path.stem}")
    for path in sorted(Path(__file__).with_name("tables").glob("[a-z]*.py"))
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="tables:\n" + "\n".join(f"  {name}: {t.__doc__}" for name, t in TABLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, help="matrix files, or folders of them")
    add("--tables", nargs="+", choices=TABLES, default=["products"], metavar="TABLE")
    add("--device", choices=["cpu", "cuda"], default="cuda", help="default: cuda")
    add("--dtype", choices=["float64", "float32"], default="float64", help="default: float64")
    add("--storage", choices=["float32"], help="round our values; the peer keeps its own")
    add("--columns", nargs="+", type=int, default=[4, 16, 64], help="of x, for widths and halves")
    add("--by-column", action="store_true", help="store x and y by column, for widths")
    add("--parts", nargs="+", type=int, default=[2, 64, 264, 1024], help="for partition")
    add("--effort", choices=["quick", "normal", "high"], default="normal", help="for partition")
    add(
        "--partitioners", nargs="*", default=PARTITIONERS, choices=PARTITIONERS, help="default: all"
    )
    add("--ranks", type=int, default=1, help="for petsc and gamg")
    return parser.parse_args()


def read(path: Path, dtype: str) -> Any:
    """None for a file that holds no real sparse matrix."""
    try:
        a = spr.read(path, dtype=dtype)
    except spr.Error as error:
        print(f"Skipped {error}", file=sys.stderr)
        return None
    return a if sparse.issparse(a) and a.nnz > 0 else None


def summary_of(cells: list[object]) -> tuple[str, str]:
    """The mean and the worst."""
    if gains := [cell.gain for cell in cells if isinstance(cell, Race)]:
        return mean_ratio(gains) + " as fast", f"{min(gains):.2f}x"
    if ratios := [cell.ratio for cell in cells if isinstance(cell, Share)]:
        return mean_ratio(ratios), f"{max(ratios):.2f}x"
    return "", ""


def print_rows(title: str, rows: list[Row]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [[str(row.get(key, "-")) for key in columns] for row in rows]
    summaries = [summary_of([row.get(key) for row in rows]) for key in columns[1:]]
    lines += map(list, zip(("Mean", "At worst"), *summaries, strict=True))
    print_table(title, columns, lines)


def main() -> None:
    options = parse_arguments()
    machine = Machine(options)
    warnings.simplefilter("ignore", spr.Note)
    found: dict[str, list[Row]] = {table: [] for table in options.tables}
    for path in options.paths:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            if (a := read(file, options.dtype)) is None:
                continue
            for table, rows in found.items():
                made = TABLES[table].measure(a, machine)
                several = made if isinstance(made, list) else [made]
                rows += ({"Matrix": file.name, **row} for row in several if row)
    if not any(found.values()):
        sys.exit("There is no matrix that these tables take.")
    print(f"{machine.name}, {options.dtype}. A pair of times is ours / the peer's.")
    for table, rows in found.items():
        print_rows(str(TABLES[table].__doc__), rows)


if __name__ == "__main__":
    main()
