#!/usr/bin/env python3
"""Prints the table of direct solves in docs/performance.md, beside SciPy's spsolve."""

import json
import tempfile
from pathlib import Path

import numpy as np
import scipy
from common import print_table, run, seconds, versus
from scipy import sparse
from scipy.sparse.linalg import spsolve

SIDE = 317  # a grid of 100,489 points


def convection_diffusion() -> sparse.csr_matrix:
    line = sparse.diags([-1.4, 2.0, -0.6], [-1, 0, 1], shape=(SIDE, SIDE))
    return sparse.kronsum(line, line, format="csr")


def row(name: str, matrix: sparse.csr_matrix, folder: Path) -> list[str]:
    b = np.random.default_rng(1).uniform(-1, 1, matrix.shape[0])
    sparse.save_npz(folder / "a.npz", matrix, compressed=False)
    np.save(folder / "b.npy", b)
    ours = json.loads(run("spreorder", "solve", folder / "a.npz", folder / "b.npy", "--device", "cpu", "--repeat", 3, "--json"))
    by_column = matrix.tocsc()
    peer = seconds(lambda: spsolve(by_column, b))
    taken = ours["seconds"]["prepare"] + ours["seconds"]["solve"]
    return [name, f"{ours['solver']}, {ours['method']}", versus(taken, peer), f"{peer / taken:.2f}x", f"{ours['backward_error']:.0e}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        run("spreorder", "generate", "star5", "--size", SIDE, "-o", folder / "random.npz")
        systems = {"Convection and diffusion": convection_diffusion(), "Random values": sparse.load_npz(folder / "random.npz")}
        print_table(
            f"Milliseconds, ours / SciPy {scipy.__version__}'s:",
            ["5-point system", "Solver", "Time", "Faster by", "Backward error"],
            [row(name, matrix, folder) for name, matrix in systems.items()],
        )


if __name__ == "__main__":
    main()
