#!/usr/bin/env python3
"""Times every matrix in a folder on the GPU against cuSPARSE, and prints Markdown tables.

docs/performance.md explains the columns. Needs a build with CUDA.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from common import Record, mean_ratio, print_table, records, run

NOT_MATRICES = {".md", ".tsv", ".py"}
PRECISIONS = {"f64": ("f64", "cf64"), "f32": ("f32", "cf32")}


def measure(what: str, files: Sequence[Path]) -> list[Record]:
    found = records("bench_gpu_table", what, *files)
    return [record | {"name": files[record["file"]].name.split(".")[0]} for record in found]


def micro(seconds: float) -> str:
    return f"{1e6 * seconds:.1f}"


def gains(results: Sequence[Record], ours: str, peer: str = "cusparse") -> list[float]:
    return [result[peer] / result[ours] for result in results]


def worst(ratios: Sequence[float]) -> str:
    return f"{min(ratios):.2f}x"


def products(files: Sequence[Path]) -> None:
    found = measure("products", files)
    times = ["cusparse", "drop_in", "permuted", "cusparse_cold", "cold"]
    header = ["Matrix", "cuSPARSE", "Drop-in", "Permuted", "cuSPARSE, cold", "Drop-in, cold"]
    header += ["Set-up", "Bytes an entry", "Ordering"]
    for precision, types in PRECISIONS.items():
        results = [result for result in found if result["type"] in types]
        set_ups = [
            [r[key] / r["cusparse"] for r in results] for key in ("set_up", "set_up_permuted")
        ]
        rows = [
            [
                result["name"],
                *(micro(result[key]) for key in times),
                f"{drop_in:.0f} / {permuted:.0f}",
                f"{result['plan_bytes'] / result['entries']:.1f}",
                " / ".join(dict.fromkeys([result["method"], result["method_permuted"]])),
            ]
            for result, drop_in, permuted in zip(results, *set_ups, strict=True)
        ]
        warm = [gains(results, "drop_in"), gains(results, "permuted")]
        cold = gains(results, "cold", "cusparse_cold")
        mean = " / ".join(f"{statistics.geometric_mean(each):.0f}" for each in set_ups)
        most = " / ".join(f"{max(each):.0f}" for each in set_ups)
        rows.append(["Mean", "", *map(mean_ratio, warm), "", mean_ratio(cold), mean, "", ""])
        rows.append(["Worst", "", *map(worst, warm), "", worst(cold), most, "", ""])
        print_table(f"Products in {precision}, microseconds:", header, rows)
    doubles = [[r["name"], r["encoding"]] for r in found if r["type"] in PRECISIONS["f64"]]
    print_table("Encodings of the drop-in plans in f64:", ["Matrix", "Encoding"], doubles)


def storage(files: Sequence[Path]) -> None:
    results = measure("storage", files)
    rows = [[r["name"], micro(r["cusparse"]), micro(r["drop_in"])] for r in results]
    ratios = gains(results, "drop_in")
    rows += [["Mean", "", mean_ratio(ratios)], ["Worst", "", worst(ratios)]]
    title = "Products in f64 with our values rounded to f32, microseconds:"
    print_table(title, ["Matrix", "cuSPARSE", "Drop-in"], rows)


def by_matrix(results: Sequence[Record], cell: Callable[[Record], str]) -> list[list[str]]:
    rows: dict[int, list[str]] = {}
    for result in results:
        rows.setdefault(result["file"], [result["name"]]).append(cell(result))
    return list(rows.values())


def spmm(files: Sequence[Path]) -> None:
    results = measure("spmm", files)
    rows = by_matrix(results, lambda r: f"{1e6 * r['drop_in']:.0f} / {1e6 * r['cusparse']:.0f}")
    cases = len(rows[0]) - 1
    ratios = [gains(results[case::cases], "drop_in") for case in range(cases)]
    rows += [["Mean", *map(mean_ratio, ratios)], ["Worst", *map(worst, ratios)]]
    header = [f"{r['type']}, {r['columns']} columns" for r in results[:cases]]
    print_table("Dense operands, microseconds, ours / cuSPARSE's:", ["Matrix", *header], rows)


def auto(files: Sequence[Path], methods: Sequence[str]) -> None:
    def cell(result: Record) -> str:
        best = min(methods, key=result.__getitem__)
        return f"{result['auto'] / result[best]:.2f} ({result['method']} / {best})"

    results = measure(",".join(methods), files)
    header = [f"{r['type']}, {r['order']}" for r in results if r["file"] == 0]
    title = "The time under auto over that under the best fixed method (its choice / the best):"
    print_table(title, ["Matrix", *header], by_matrix(results, cell))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--tables", nargs="+", choices=["products", "storage", "spmm", "auto"], default=["products"]
    )
    parser.add_argument(
        "--methods", default="none,rcm,degree,cluster,boba,gray", help="what auto is held against"
    )
    arguments = parser.parse_args()
    files = sorted(
        path
        for path in arguments.folder.glob("[!.]*")
        if path.is_file() and path.suffix not in NOT_MATRICES
    )
    if not files:
        parser.exit(1, f"no matrices in {arguments.folder}\n")
    devices = json.loads(run("spreorder", "devices", "--json"))
    if not devices["gpus"]:
        parser.exit(1, f"no GPU: {devices['no_gpu_because']}\n")
    print(devices["gpus"][0]["name"])
    tables: dict[str, Callable[[Sequence[Path]], None]] = {
        "products": products,
        "storage": storage,
        "spmm": spmm,
        "auto": lambda chosen: auto(chosen, arguments.methods.split(",")),
    }
    try:
        for table in arguments.tables:
            tables[table](files)
    except subprocess.CalledProcessError as failure:  # which has already said why
        parser.exit(failure.returncode)


if __name__ == "__main__":
    main()
