#!/usr/bin/env python3
"""Prints the GPU tables of docs/performance.md. Needs a build with CUDA, and SciPy for `steps`."""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chart import bar_chart
from common import Record, mean_ratio, print_table, records, run, seconds, versus

# name: (what to generate, the ordering to use)
Cases = dict[str, tuple[str, str]]
SUITE: Cases = {
    "box27": ("box27 --scramble", "rcm"),
    "star5": ("star5 --scramble", "rcm"),
    "rgg2d": ("rgg2d", "rcm"),
    "fem3": ("fem3", "rcm"),
    "rmat21": ("rmat", "degree"),
}
OTHERS: Cases = {
    "box27, natural order": ("box27", "none"),
    "star5, natural order": ("star5", "none"),
    "Laplacian on 800^2": ("laplacian", "none"),
    "rmat21 as a pattern": ("rmat --type pattern", "degree"),
}
PRODUCT_HEADER = [
    "Matrix", "cuSPARSE as given", "cuSPARSE reordered", "Sliced ELL", "Warp a row", "Tuned",
    "Tuned, original order", "Plan / CSR bytes", "Share of bandwidth",
]  # fmt: skip
TIMES = ["cusparse_given", "cusparse_reordered", "sell", "warp", "tuned", "tuned_original"]
CHARTED = {
    "cuSPARSE, as given": "cusparse_given",
    "cuSPARSE, reordered": "cusparse_reordered",
    "cuSPARSE sliced ELL": "sell",
    "spreorder": "tuned",
}


def generate(folder: Path, cases: Cases) -> dict[str, Path]:
    files = {name: folder / f"{name}.npz" for name in cases}
    missing = [name for name in cases if not files[name].exists()]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: run("spreorder", "generate", *cases[n][0].split(), "-o", files[n]), missing))
    return files


def product_row(name: str, result: Record) -> list[str]:
    moved = result["plan_bytes"] + result["vector_bytes"]
    return [
        name,
        *(f"{1e6 * result[key]:.1f}" if key in result else "-" for key in TIMES),
        f"{result['plan_bytes'] / result['csr_bytes']:.2f}",
        f"{moved / result['tuned'] / result['read_bandwidth']:.0%}",
    ]


def print_products(title: str, results: dict[str, list[Record]]) -> None:
    for index, precision in enumerate(["f64", "f32"]):
        chosen = {name: pair[index] for name, pair in results.items()}
        gains = [[r[key] / r["tuned"] for r in chosen.values() if key in r] for key in TIMES[:4]]
        means = ["Tuned is faster by", *(mean_ratio(g) if g else "-" for g in gains), "", "", "", ""]
        rows = [product_row(name, result) for name, result in chosen.items()]
        print_table(f"{title}, {precision}, microseconds:", PRODUCT_HEADER, [*rows, means])
    print_table("Encodings:", ["Matrix", "Chosen"], [[n, pair[0]["encoding"]] for n, pair in results.items()])
    print(f"\nA plain read ran at {max(p[0]['read_bandwidth'] for p in results.values()) / 1e12:.2f} TB/s.")


def products(title: str, folder: Path, cases: Cases) -> dict[str, list[Record]]:
    results = {}
    for name, file in generate(folder, cases).items():
        method = cases[name][1]
        sliced_ell = [] if method == "degree" else ["sell"]
        results[name] = records("bench_gpu_products", file, method, *sliced_ell)
    print_products(title, results)
    return results


def variants(folder: Path) -> None:
    results = {n: records("bench_gpu_variants", f, SUITE[n][1]) for n, f in generate(folder, SUITE).items()}
    rows = []
    for same in zip(*(found[:-1] for found in results.values())):
        cells = [f"{1e6 * r['tuned']:.0f} / {1e6 * r['cusparse']:.0f}" for r in same]
        rows.append([same[0]["type"], *cells, mean_ratio(r["cusparse"] / r["tuned"] for r in same)])
    for key, label in [("create", "Making a plan"), ("update", "Updating its values")]:
        rows.append([label, *(f"{1e6 * found[-1][key]:.0f}" for found in results.values()), ""])
    print_table("Microseconds, ours / cuSPARSE's:", ["", *results, "Faster by"], rows)


def spmm(folder: Path) -> None:
    results = {n: records("bench_gpu_spmm", f, SUITE[n][1]) for n, f in generate(folder, SUITE).items()}
    rows = [
        [
            f"{same[0]['type']}, {same[0]['columns']} by {same[0]['storage']}",
            *(f"{1e3 * r['tuned']:.2f} / {1e3 * r['cusparse']:.2f}" for r in same),
            mean_ratio(r["cusparse"] / r["tuned"] for r in same),
        ]
        for same in zip(*results.values())
    ]
    print_table("SpMM in milliseconds, ours / cuSPARSE's:", ["Columns", *results, "Faster by"], rows)
    for r in records("bench_gpu_spmm"):
        print(f"CSC case, by {r['storage']}: {1e6 * r['tuned']:.1f} / {1e6 * r['cusparse']:.1f} microseconds")


def solves() -> None:
    rows = []
    for r in records("bench_gpu_solve"):
        total = r.get("prepare", 0) + r["solve"]
        each = ["", "", "", ""]
        if "iterations" in r:
            ours, peer = r["solve"] / r["iterations"], r["peer"] / r["peer_iterations"]
            each = [f"{r['iterations']} / {r['peer_iterations']}", f"{1e6 * ours:.1f} / {1e6 * peer:.1f}", f"{peer / ours:.2f}x", f"{1e3 * r['prepare']:.1f}"]
        rows.append([r["type"], *each, f"{1e3 * total:.2f} / {1e3 * r['peer']:.1f}", f"{r['peer'] / total:.2f}x"])
    header = ["System", "Iterations", "Microseconds each", "Faster by", "Our set-up, ms", "Total, ms", "Faster by"]
    print_table("Solves, ours / the peer's:", header, rows)


def scipy_rcm_seconds(file: Path) -> float:
    from scipy.sparse import csgraph, load_npz

    matrix = load_npz(file)
    return seconds(lambda: csgraph.reverse_cuthill_mckee(matrix, symmetric_mode=True), repeats=1)


def repaid(result: Record, key: str) -> str:
    gain = result["product_peer"] - result["product"]
    return f"{result[key] / gain:.0f}" if gain > 0 else "never"


def steps(folder: Path) -> None:
    results = {
        name: records("bench_gpu_steps", file)[0] | {"rcm_peer": scipy_rcm_seconds(file)}
        for name, file in generate(folder, SUITE).items()
    }
    keys = ["rcm", "permute", "assemble", "transpose", "upload"]
    rows = [[name, *(versus(r[k], r[k + "_peer"]) for k in keys)] for name, r in results.items()]
    rows.append(["Faster by", *(mean_ratio(r[k + "_peer"] / r[k] for r in results.values()) for k in keys)])
    print_table("Milliseconds, ours / the peer's:", ["Matrix", "RCM", "Permute", "COO to CSR", "CSR to CSC", "Upload"], rows)
    print_table(
        "RCM + permute + plan:",
        ["Matrix", "ms", "Products to repay it", "As a process's first call", "Peak memory / CSR"],
        [
            [name, f"{1e3 * r['prepare']:.1f}", repaid(r, "prepare"), repaid(r, "prepare_first"), f"{r['peak_over_csr']:.2f}"]
            for name, r in results.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["products", "others", "variants", "spmm", "solve", "steps", "huge"])
    parser.add_argument("--chart", type=Path, help="an SVG file for the products of the suite")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the generated matrices")
    arguments = parser.parse_args()
    devices = json.loads(run("spreorder", "devices", "--json"))
    if not devices["gpus"]:
        parser.exit(1, f"no GPU: {devices['no_gpu_because']}\n")
    card = devices["gpus"][0]["name"]
    print(f"{card}, {devices['cpu']['threads']} host threads")
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        if "products" in arguments.tables:
            results = products("The suite", folder, SUITE)
            if arguments.chart:
                bars = {name: [pair[0].get(key) for key in CHARTED.values()] for name, pair in results.items()}
                arguments.chart.write_text(bar_chart(f"One product in f64 on an {card}", list(CHARTED), bars))
        if "others" in arguments.tables:
            products("Apart from the suite", folder, OTHERS)
        if "variants" in arguments.tables:
            variants(folder)
        if "spmm" in arguments.tables:
            spmm(folder)
        if "steps" in arguments.tables:
            steps(folder)
    if "solve" in arguments.tables:
        solves()
    if "huge" in arguments.tables:
        print_table("Over 2^31 entries:", ["", "Seconds, or count"], [[k, str(v)] for k, v in records("bench_gpu_huge")[0].items()])


if __name__ == "__main__":
    main()
