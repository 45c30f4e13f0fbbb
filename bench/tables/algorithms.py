"""Whole runs of scikit-learn and SciPy with spr.csr_array, beside those with SciPy's own."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from common import seconds
from machine import Machine, Race, Row
from scipy.sparse import linalg

import spreorder as spr

COMPONENTS, ROUNDS = 20, 2


def algorithms_for(a: Any) -> dict[str, Callable[[Any], Any]]:
    """Each gives a few numbers by which to compare results."""
    from sklearn.decomposition import NMF, PCA, TruncatedSVD

    start = np.random.default_rng(0).random((min(a.shape), 8)).astype(a.dtype)
    found: dict[str, Callable[[Any], Any]] = {
        "TruncatedSVD": lambda m: TruncatedSVD(COMPONENTS, random_state=0).fit(m).singular_values_,
        "PCA": lambda m: PCA(COMPONENTS, random_state=0).fit(m).singular_values_,
        "svds": lambda m: linalg.svds(m, v0=start[:, 0])[1],
    }
    if a.min() >= 0:
        found["NMF"] = lambda m: NMF(COMPONENTS, max_iter=20, random_state=0).fit(m).components_
    if a.shape[0] == a.shape[1] and abs(a - a.T).max() <= 1e-6 * abs(a).max():
        scale = 10 / abs(a).sum(0).max()
        found["lobpcg"] = lambda m: linalg.lobpcg(m, start.copy(), maxiter=10)[0]
        found["expm_multiply"] = lambda m: linalg.expm_multiply(scale * m, start)
    return found


def measure(a: Any, machine: Machine) -> Row:
    def race(run: Callable[[Any], Any]) -> Race:
        results: list[Any] = []
        works = lambda: results.append(run(spr.csr_array(a))), lambda: results.append(run(a))
        rounds = [[seconds(work, repeats=1) for work in works] for _ in range(ROUNDS)]
        machine.check(*results[:2])
        return Race(*np.min(rounds, axis=0))

    with warnings.catch_warnings(action="ignore"):  # that so few iterations do not converge
        return {name: race(run) for name, run in algorithms_for(a).items()}
