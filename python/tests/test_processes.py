"""What needs an interpreter of its own: imports, forks, signals and the examples."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matrices import messy

import spreorder as spr

HERE = Path(__file__).parent


def python(*arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=HERE,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_neither_torch_nor_cupy_is_imported():
    script = """
import sys, matrices, spreorder
spreorder.plan(matrices.messy()) @ matrices.values(37)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    assert set(python("-c", script)) & {"torch", "cupy", "scipy"} == {"scipy"}


def test_forked_workers_multiply():
    script = """
import multiprocessing, matrices, spreorder
p, x = spreorder.plan(matrices.laplacian(200), threads=3), matrices.values(40000)
def work(factor):
    return abs(p @ (factor * x)).sum()
unit = work(1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*(each / unit for each in pool.map(work, [2, 3])))
"""
    assert python("-c", script) == ["2.0", "3.0"]


BUSY_THREAD = """
import os, sys, threading, time, matrices, spreorder
a, x = matrices.laplacian(300), matrices.values(90000)
p, solver = spreorder.plan(a, threads=1), spreorder.Solver(a, monitor=lambda *_: None, threads=1)
def spin(work):
    while True:
        work()
for work in (lambda: p @ x, lambda: p.update(a), lambda: solver.solve(x)):
    threading.Thread(target=spin, args=(work,), daemon=True).start()
time.sleep(0.2)
"""


def test_exit_with_daemon_threads_at_work():
    assert python("-c", BUSY_THREAD + "print('done')") == ["done"]


def test_a_fork_while_other_threads_use_the_plan():
    script = """
import signal
for _ in range(8):
    if not os.fork():
        signal.alarm(20)
        solver.solve(0 * x)
        os._exit(int((p @ x != a @ x).any()))
    print(os.wait()[1])
"""
    assert python("-W", "ignore", "-c", BUSY_THREAD + script) == ["0"] * 8


def test_a_failed_write_of_version_7_3_is_only_an_error(tmp_path):
    script = """
import resource, sys, matrices, spreorder
resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
try:
    spreorder.write(sys.argv[1], matrices.laplacian(100), mat_7_3=True)
except (spreorder.FileError, spreorder.UnsupportedError):
    print("refused")
"""
    assert python("-c", script, tmp_path / "a.mat") == ["refused"]
    assert not list(tmp_path.iterdir())


def test_ctrl_c_stops_a_solve_that_other_threads_outrun():
    """The solve would take hours, and the timer's thread needs the GIL to send its signal."""
    script = """
import os, signal, threading, matrices, spreorder
signal.signal(signal.SIGINT, signal.default_int_handler)
a = matrices.laplacian(700)
solver = spreorder.Solver(a, solver="gmres", restart=2, preconditioner="none", max_iterations=10**9)
b = a.diagonal()
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    solver.solve(b)
except KeyboardInterrupt:
    print("stopped", solver.solve(0 * b)[1].converged)
"""
    assert python("-c", script) == ["stopped", "True"]


def test_pagerank(tmp_path):
    links = abs(messy(shape=(60, 60), count=150).tocsr())
    spr.write(tmp_path / "links.mtx", links)
    steps = links.toarray() + (links.sum(axis=1) == 0)[:, None]
    rank = np.linalg.solve(np.eye(60) - 0.85 * steps.T / steps.sum(axis=1), np.full(60, 0.15 / 60))
    page, found, *_ = python("../examples/pagerank.py", tmp_path / "links.mtx")
    assert (int(page), float(found)) == (rank.argmax(), pytest.approx(rank.max(), abs=1e-6))


def test_features_follow_their_vertices(tmp_path):
    graph = abs(messy(shape=(60, 60), count=900).tocsr())
    features = np.arange(180.0).reshape(60, 3)
    spr.write(tmp_path / "graph.mtx", graph)
    np.save(tmp_path / "features.npy", features)
    said = python("../examples/features.py", tmp_path / "graph.mtx", tmp_path / "features.npy")
    assert list(map(float, said)) == pytest.approx((graph @ features)[0])


def test_a_graph_network_learns():
    pytest.importorskip("torch")
    assert float(python("../examples/graph_network.py")[-1]) > 0.95


def test_one_model_trains_alike_both_ways():
    pytest.importorskip("torch_geometric")
    said = python("../examples/pyg_layers.py")
    losses = [float(said[i + 1]) for i, word in enumerate(said) if word == "loss"]
    assert losses[0] < 0.2 and losses[1] == pytest.approx(losses[0], rel=0.02)


def test_multigrid_preconditions():
    pytest.importorskip("pyamg")
    said = python("../examples/multigrid.py")
    assert int(said[0]) < 20 and float(said[-1]) <= 1e-8


def test_threadpoolctl_limits_the_threads():
    pytest.importorskip("threadpoolctl")
    script = """
import os, matrices, spreorder, threadpoolctl
a, x = matrices.laplacian(300), matrices.values(90000)
def started(limit):
    with threadpoolctl.threadpool_limits(limit, "openmp"):
        before = len(os.listdir("/proc/self/task"))
        spreorder.plan(a, method="rcm") @ x
        return len(os.listdir("/proc/self/task")) - before
print(started(1), started(2))
"""
    assert python("-c", script) == ["0", "1"]
