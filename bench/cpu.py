#!/usr/bin/env python3
"""Prints the CPU tables of docs/performance.md, beside SciPy 1.12 or newer."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import scipy
import scipy.io
from common import Record, mean_ratio, print_table, records, run, seconds, versus
from scipy import sparse
from scipy.io import _fast_matrix_market
from scipy.sparse import csgraph

STEPS = {
    "read": "File to CSR",
    "write": "Write",
    "assemble": "Shuffled COO to CSR",
    "transpose": "CSR to CSC",
    "permute": "Permute and sort",
    "rcm": "RCM with symmetry check",
    "product": "Product",
}


def load(folder: Path, *command: object) -> sparse.csr_matrix:
    run("spreorder", *command, folder / "a.npz")
    return sparse.csr_matrix(sparse.load_npz(folder / "a.npz"))


def save(matrix: sparse.csr_matrix, file: Path) -> Path:
    """As the collections do: general, in column order, with 17 digits."""
    scipy.io.mmwrite(file, matrix.tocsc().tocoo(), symmetry="general", precision=17)
    return file


def make_suite(folder: Path, mesh: Path | None) -> dict[str, Path]:
    suite = {
        "box27, 64^3": load(folder, "generate", "box27", "--size", 64, "--scramble", "-o"),
        "R-MAT 18": load(folder, "generate", "rmat", "--size", 18, "-o"),
    }
    if mesh:
        graph = load(folder, "convert", mesh).astype(float)
        graph = graph + sparse.identity(graph.shape[0], format="csr")
        graph.data = np.random.default_rng(1).uniform(-1, 1, graph.nnz)
        suite[mesh.name.split(".")[0] + " + diagonal"] = graph
    return {name: save(matrix, folder / f"{i}.mtx") for i, (name, matrix) in enumerate(suite.items())}


def time_scipy(file: Path, output: Path, threads: int) -> Record:
    _fast_matrix_market.PARALLELISM = threads
    a = scipy.io.mmread(file).tocsr()
    coo = a.tocoo()
    mixed = np.random.default_rng(1).permutation(a.nnz)
    shuffled = sparse.coo_matrix((coo.data[mixed], (coo.row[mixed], coo.col[mixed])), a.shape)
    order = csgraph.reverse_cuthill_mckee(a)
    x = a.data[: a.shape[1]].copy()

    def write() -> float:
        output.unlink(missing_ok=True)
        return seconds(lambda: scipy.io.mmwrite(output, coo, symmetry="general"), repeats=1)

    return {
        "read": seconds(lambda: scipy.io.mmread(file).tocsr()),
        "write": sorted(write() for _ in range(3))[1],
        "assemble": seconds(shuffled.tocsr),
        "transpose": seconds(a.tocsc),
        "permute": seconds(lambda: a[order][:, order].sort_indices()),
        "rcm": seconds(lambda: csgraph.reverse_cuthill_mckee(a)),
        "product": seconds(lambda: a @ x, repeats=31),
    }


def peak_ratio(file: Path, output: Path, threads: int) -> str:
    result = records("bench_cpu_steps", file, threads, output, "memory")[0]
    return f"{result['peak_bytes'] / result['csr_bytes']:.2f}"


def compare(suite: dict[str, Path], output: Path, threads: int) -> None:
    pairs = [
        (records("bench_cpu_steps", file, threads, output)[0], time_scipy(file, output, threads))
        for file in suite.values()
    ]
    rows = [
        [title, *(versus(a[key], b[key]) for a, b in pairs), mean_ratio(b[key] / a[key] for a, b in pairs)]
        for key, title in STEPS.items()
    ]
    rows.append(["Our peak memory / CSR", *(peak_ratio(f, output, threads) for f in suite.values()), ""])
    print_table(f"{threads} threads, milliseconds, ours / SciPy's:", ["Step", *suite, "Faster by"], rows)


def scaling(folder: Path, threads: int) -> None:
    rows = []
    for side in (64, 138):
        matrix = load(folder, "generate", "box27", "--size", side, "--scramble", "-o")
        file, output = save(matrix, folder / "scaled.mtx"), folder / "out.mtx"
        ours = records("bench_cpu_steps", file, threads, output)[0]
        per_entry = [f"{1e9 * ours[key] / matrix.nnz:.1f}" for key in ("read", "rcm", "permute", "write")]
        rows.append([f"{matrix.nnz:,}", *per_entry, peak_ratio(file, output, threads)])
    header = ["Entries", "Read", "RCM", "Permute", "Write", "Peak memory / CSR"]
    print_table(f"box27 at two sizes, {threads} threads, nanoseconds an entry:", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[2])
    parser.add_argument("--mesh", type=Path, help="a graph to add to the suite, such as mdual")
    parser.add_argument("--scaling", action="store_true", help="also run at ten times the size")
    arguments = parser.parse_args()
    print(f"SciPy {scipy.__version__}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        suite = make_suite(folder, arguments.mesh)
        for threads in arguments.threads:
            compare(suite, folder / "out.mtx", threads)
        if arguments.scaling:
            scaling(folder, arguments.threads[0])


if __name__ == "__main__":
    main()
