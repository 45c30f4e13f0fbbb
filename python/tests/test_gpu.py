"""Devices and streams."""

from contextlib import nullcontext

import numpy as np
import pytest
from conftest import CuPyHome, TorchHome
from matrices import laplacian, messy, values
from numpy.testing import assert_allclose, assert_array_equal

import spreorder as spr


def side_stream(home):
    if home.name == "cupy":
        stream = home.cupy.cuda.Stream(non_blocking=True)
        return stream, stream
    stream = home.torch.cuda.Stream()
    return stream, home.torch.cuda.stream(stream)


def test_a_product_follows_the_current_stream(gpu_home):
    a, x = laplacian(100, scramble=True), values(10_000)
    p = spr.plan(gpu_home.sparse(a))
    slow, late = gpu_home.dense(np.zeros(1 << 25)), gpu_home.dense(0 * x)
    given = gpu_home.dense(x)
    gpu_home.numpy(p @ (late + given))  # loads the kernels, which waits for every stream
    slow += 1
    gpu_home.numpy(slow[:1])
    stream, current = side_stream(gpu_home)
    with current:
        for _ in range(200):
            slow += 1
        late += given
        y = p @ late
        assert not (stream.done if gpu_home.name == "cupy" else stream.query())
        found, _ = spr.solve(gpu_home.sparse(a), y)
        assert_array_equal(gpu_home.numpy(y), a @ x)
        assert_allclose(gpu_home.numpy(found), x, atol=1e-5)


def test_a_moved_matrix_takes_operands_from_both_devices(gpu_home):
    a, x = messy(), values((37, 2))
    p = spr.plan(a, device="cuda")
    assert p.device == "cuda:0"
    assert_array_equal(p @ x, a @ x, strict=True)
    assert_array_equal(gpu_home.numpy(p @ gpu_home.dense(x)), a @ x)
    on_cpu = spr.plan(gpu_home.sparse(a), device="cpu")
    assert_array_equal(gpu_home.numpy(on_cpu @ gpu_home.dense(x)), a @ x)


def test_another_device_is_named(gpu_home):
    with pytest.raises(ValueError, match="x is on cpu, but the matrix is on cuda:0"):
        spr.plan(gpu_home.sparse(messy())) @ values(37)
    with pytest.raises(ValueError, match="x is on cuda:0, but the matrix is on cpu"):
        spr.plan(messy()) @ gpu_home.dense(values(37))


def test_a_host_preconditioner_serves_a_gpu_solve(gpu_home):
    a, b = laplacian(20), values(400)
    inverse = np.linalg.inv(a.toarray())
    x, report = spr.solve(a, b, device=gpu_home.device, preconditioner=lambda r: inverse @ r)
    assert report.iterations <= 2
    assert_allclose(a @ x, b, atol=1e-8)


def test_cupys_solvers_take_a_plan():
    home = CuPyHome()
    from cupyx.scipy.sparse import linalg

    a, b = laplacian(12), values(144)
    p = spr.plan(home.sparse(a))
    assert isinstance(p, linalg.LinearOperator)
    assert_allclose(linalg.eigsh(p, k=1)[0].get(), np.linalg.eigvalsh(a.toarray())[-1:])
    assert_allclose(a @ linalg.cg(p, home.dense(b))[0].get(), b, atol=1e-3)
    assert_allclose(a @ linalg.lsmr(p, home.dense(b))[0].get(), b, atol=1e-2)


def test_an_update_never_leaves_a_captured_graph_behind():
    home, a = TorchHome("cuda:0"), messy().tocsr()
    torch = home.torch
    x, y = home.dense(values(50)), home.dense(values(37))
    for is_updated_first in (False, True):
        p = spr.plan(home.sparse(a))
        p.T.multiply(x, out=y)
        if is_updated_first:
            p.update(home.sparse(a))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            p.T.multiply(x, out=y)
        with nullcontext() if is_updated_first else pytest.raises(ValueError, match="captur"):
            p.update(home.sparse(2 * a))
        graph.replay()
        held = 2 * a if is_updated_first else a
        assert_array_equal(home.numpy(y), held.T @ values(50))
        assert_array_equal(home.numpy(p @ home.dense(values(37))), held @ values(37))


def messages(torch, spreorder):
    """A step through every operator, with the tensors that it reads."""
    torch.manual_seed(0)
    plan = spreorder.torch.plan(torch.randint(500, (2, 9000), device="cuda"), size=500)
    x = torch.randn(500, 2, 8, device="cuda", requires_grad=True)

    def loss(x):
        weights = plan.softmax(plan.sample(x, x))
        return (plan.multiply(x, weights, "max") * plan.multiply(x, weights, "mean")).sum()

    return loss, x


def captured(torch, step):
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    with torch.cuda.graph(graph, stream=stream):
        result = step()
    return graph, result


def test_a_cuda_graph_reads_the_values_of_each_replay():
    torch = TorchHome("cuda:0").torch
    import spreorder.torch

    loss, x = messages(torch, spreorder)
    graph, found = captured(torch, lambda: torch.autograd.grad(loss(x), x))
    for _ in range(2):
        x.data.normal_()
        graph.replay()
        assert torch.equal(found[0], torch.autograd.grad(loss(x), x)[0])


def test_the_compiler_may_make_cuda_graphs():
    torch = TorchHome("cuda:0").torch
    import spreorder.torch

    loss, x = messages(torch, spreorder)
    compiled = torch.compile(loss, fullgraph=True, mode="reduce-overhead")
    for _ in range(4):
        x.data.normal_()
        found, expected = (torch.autograd.grad(each(x), x) for each in (compiled, loss))
        torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


def test_a_cuda_graph_captures_a_layer():
    torch = TorchHome("cuda:0").torch
    pyg = pytest.importorskip("spreorder.pyg")
    layer = pyg.GCNConv(8, 8).cuda().requires_grad_(False)
    x, edge_index = torch.randn(99, 8, device="cuda"), torch.randint(99, (2, 900), device="cuda")
    graph, found = captured(torch, lambda: layer(x, edge_index))
    x.normal_()
    graph.replay()
    torch.testing.assert_close(found, layer(x, edge_index))
