#!/usr/bin/env python3
"""Writes seeded matrices of kinds that applications have, for bench/run.py. Needs SciPy."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree

Array = NDArray[Any]
Random = np.random.Generator


def undirected(ends: Array, others: Array, vertices: int) -> sp.csr_array:
    edges = sp.csr_array((np.ones(len(ends)), (ends, others)), shape=(vertices, vertices))
    return edges + edges.T


def mesh(random: Random, points: int, dimensions: int, unknowns: int = 1) -> sp.csr_array:
    """Linear elements on random points, numbered at random."""
    cells = Delaunay(random.random((points, dimensions))).simplices
    edges = cells[:, list(combinations(range(dimensions + 1), 2))].reshape(-1, 2)
    graph = undirected(edges[:, 0], edges[:, 1], points) + sp.eye_array(points)
    return sp.kron(graph, np.ones((unknowns, unknowns)), format="csr")


def saddle_point(random: Random, points: int) -> sp.csr_array:
    """Stokes flow in the plane: quadratic velocities, linear pressures, and an empty corner."""
    cells = Delaunay(random.random((points, 2))).simplices.astype(np.int64)
    ends = np.sort(cells[:, [[0, 1], [1, 2], [0, 2]]], axis=2)
    edge = np.unique(ends[..., 0] * points + ends[..., 1], return_inverse=True)[1]
    nodes = np.hstack([cells, points + edge.reshape(-1, 3)]).ravel()
    incidence = sp.csr_array((np.ones(len(nodes)), (np.arange(len(nodes)) // 6, nodes)))
    velocity = sp.csr_array(incidence.T @ incidence)
    divergence = velocity[:points]
    return sp.block_array(
        [
            [velocity, None, divergence.T],
            [None, velocity, divergence.T],
            [divergence, divergence, None],
        ]
    )


def neighbours(random: Random, points: int, dimensions: int, count: int) -> sp.csr_array:
    at = random.random((points, dimensions))
    nearest = KDTree(at).query(at, k=count + 1, workers=4)[1][:, 1:]
    return undirected(np.repeat(np.arange(points), count), nearest.ravel(), points)


def roads(random: Random, side: int, district: int) -> sp.csr_array:
    """A grid with gaps, numbered district by district but at random within one."""
    grid = np.arange(side * side).reshape(side, side)
    ends = np.r_[grid[:, :-1].ravel(), grid[:-1].ravel()]
    others = np.r_[grid[:, 1:].ravel(), grid[1:].ravel()]
    kept = random.random(len(ends)) < 0.62
    north, east = np.divmod(grid.ravel(), side)
    order = np.lexsort((random.random(grid.size), east // district, north // district))
    number = np.argsort(order)
    return undirected(number[ends[kept]], number[others[kept]], grid.size)


def power_law(random: Random, vertices: int, edges: int, power: float) -> sp.csr_array:
    """Both ends of an edge are n u^power for a uniform u, so power 1 is a uniform random graph."""
    drawn = (vertices * random.random((2, edges)) ** power).astype(np.int64)
    ends, others = random.permutation(vertices)[drawn]
    return undirected(ends, others, vertices)


def communities(random: Random, vertices: int, edges: int) -> sp.csr_array:
    """Four edges in five stay within a group of 500. The others lead to popular vertices."""
    ends = random.integers(vertices, size=edges)
    near = ends // 500 * 500 + random.integers(500, size=edges)
    far = (vertices * random.random(edges) ** 3).astype(np.int64)
    number = random.permutation(vertices)
    others = np.where(random.random(edges) < 0.8, near, far)
    return undirected(number[ends], number[others], vertices)


KINDS: dict[str, Callable[[Random], sp.csr_array]] = {
    "mesh_tiny": partial(mesh, points=15_000, dimensions=2),
    "mesh_small": partial(mesh, points=50_000, dimensions=3),
    "mesh_medium": partial(mesh, points=150_000, dimensions=3),
    "blocks_4x4": partial(mesh, points=60_000, dimensions=3, unknowns=4),
    "saddle_point": partial(saddle_point, points=120_000),
    "neighbours_150": partial(neighbours, points=120_000, dimensions=5, count=135),
    "roads": partial(roads, side=2000, district=100),
    "power_law_mild": partial(power_law, vertices=2_000_000, edges=14_000_000, power=3),
    "power_law_small": partial(power_law, vertices=100_000, edges=700_000, power=3),
    "uniform": partial(power_law, vertices=1_000_000, edges=6_000_000, power=1),
    "communities": partial(communities, vertices=1_000_000, edges=9_000_000),
}


def write(folder: Path, is_symmetric: bool, name: str) -> None:
    random = np.random.default_rng(1)
    matrix = sp.csr_array(KINDS[name](random))
    matrix.sum_duplicates()
    matrix.data = random.uniform(-1, 1, matrix.nnz)
    if is_symmetric:
        matrix = sp.csr_array(matrix + matrix.T)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    sp.save_npz(folder / f"{name}.npz", matrix, compressed=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"default all: {' '.join(KINDS)}")
    parser.add_argument("--symmetric", action="store_true", help="in their values too")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(KINDS):
        parser.error(f"unknown kinds: {' '.join(sorted(unknown))}")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(
            pool.map(
                partial(write, arguments.folder, arguments.symmetric), arguments.names or KINDS
            )
        )


if __name__ == "__main__":
    main()
