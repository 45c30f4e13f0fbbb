import copy
import gc

import numpy as np
import pytest
from matrices import messy, values
from numpy.testing import assert_array_equal

import spreorder as spr

torch = pytest.importorskip("torch")
import spreorder.torch  # noqa: E402


def graph(home, dtype="f8", **size):
    a = messy(dtype=dtype, **({"shape": (9, 7), "count": 30} | size))
    return a, home.dense([a.col, a.row]).long(), home.dense(a.data)


def test_edges_point_from_source_to_target(torch_home):
    a, edge_index, weights = graph(torch_home, "f4")
    x = torch_home.dense(values((7, 3), "f4"))
    for given in (weights, None):
        messages = x[edge_index[0]] * (1 if given is None else given[:, None])
        expected = x.new_zeros(9, 3).index_add(0, edge_index[1], messages)
        p = spreorder.torch.plan(edge_index, given, size=(7, 9))
        torch.testing.assert_close(p @ x, expected)
    torch.testing.assert_close(p @ x[:, 0].half(), expected[:, 0].half())
    assert spreorder.torch.plan(edge_index).shape == (9, 9)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("transposed", [False, True])
def test_first_and_second_gradients(torch_home, dtype, transposed):
    a, edge_index, weights = graph(torch_home, dtype)
    p = spreorder.torch.plan(edge_index, weights, size=(7, 9))
    p, a = (p.T, a.T) if transposed else (p, a)
    x = torch_home.dense(values((a.shape[1], 2), dtype)).requires_grad_()
    assert_array_equal(torch_home.numpy(p @ x), a @ torch_home.numpy(x))
    assert torch.autograd.gradcheck(p.multiply, (x, weights.requires_grad_()))
    assert torch.autograd.gradgradcheck(p.multiply, (x, weights), fast_mode=True)
    assert torch.autograd.gradcheck(p.multiply, (x,))


@pytest.mark.parametrize("format", ["coo", "csr", "csc"])
def test_a_sparse_tensor_is_planned_unsorted(torch_home, format):
    a, x = messy(format), values((37, 4))
    p = spreorder.torch.plan(torch_home.sparse(a))
    assert_array_equal(torch_home.numpy(p @ torch_home.dense(x)), a @ x)


@pytest.mark.parametrize("format", ["coo", "csr"])
def test_a_sparse_tensor_gets_a_sparse_gradient(torch_home, format):
    a, x = messy().tocsr().asformat(format), values((37, 4))
    leaf = torch_home.sparse(a).requires_grad_()
    p = spreorder.torch.plan(leaf)
    for _ in range(2):
        (p @ torch_home.dense(x)).sum().backward()
    a.data[:] = 2
    assert leaf.grad.layout != torch.strided
    assert_array_equal(torch_home.numpy(leaf.grad), a.toarray() * x.sum(axis=1))


def test_values_follow_an_unsorted_tensor(torch_home):
    a, x = messy(), values((37, 4))
    given = torch_home.sparse(a)
    p = spreorder.torch.plan(given)
    a.data = values(a.nnz)[::-1].copy()
    new = torch_home.dense(a.data)
    assert_array_equal(torch_home.numpy(p.multiply(torch_home.dense(x), new)), a @ x)
    for each in (new, torch_home.sparse(a), torch_home.sparse(a).coalesce()):
        p.update(each)
        assert_array_equal(torch_home.numpy(p @ torch_home.dense(x)), a @ x)
    built = torch.sparse_coo_tensor(given._indices(), new.requires_grad_(), a.shape)
    (spreorder.torch.plan(built) @ torch_home.dense(x)).sum().backward()
    assert_array_equal(torch_home.numpy(new.grad), x.sum(axis=1)[a.col])


def test_a_gradient_that_would_be_dense_is_refused(torch_home):
    csr = torch_home.sparse(messy().tocsr())
    parts = csr.crow_indices(), csr.col_indices(), csr.values().clone().requires_grad_()
    for given in (
        torch.sparse_csr_tensor(*parts, csr.shape),
        csr.to_sparse_csc().requires_grad_(),
        csr.to_sparse_bsr((1, 1)).requires_grad_(),
    ):
        with pytest.raises(spr.ArgumentError, match="detach"):
            spreorder.torch.plan(given)
    p = spreorder.torch.plan(torch.sparse_csr_tensor(*parts, csr.shape).detach())
    p.multiply(parts[2].new_ones(37), parts[2]).sum().backward()
    assert_array_equal(torch_home.numpy(parts[2].grad), 1)


def test_an_edge_index_knows_its_size(torch_home):
    class EdgeIndex(torch.Tensor):
        def sparse_size(self):
            return 200, 300

    edge_index = graph(torch_home)[1]
    assert spreorder.torch.plan(edge_index.as_subclass(EdgeIndex)).shape == (300, 200)


def test_parameters_are_read_anew_and_constants_are_not(torch_home):
    a, edge_index, weights = graph(torch_home)
    learnt = torch.nn.Parameter(weights.clone())
    fixed, live = (spreorder.torch.plan(edge_index, w, size=(7, 9)) for w in (weights, learnt))
    x = values(7)
    for factor in (1, 2):
        assert_array_equal(torch_home.numpy(live @ torch_home.dense(x)), factor * a @ x)
        assert_array_equal(torch_home.numpy(fixed.multiply(torch_home.dense(x), 0 * weights)), 0)
        assert_array_equal(torch_home.numpy(fixed @ torch_home.dense(x)), a @ x)
        learnt.data *= 2
        weights *= 2


def test_a_backward_pass_keeps_its_matrix_and_then_lets_go(torch_home):
    a, edge_index, weights = graph(torch_home)
    gc.collect()
    held = len(spreorder._adjacency.adjacencies.by_memory)
    p = spreorder.torch.plan(edge_index, weights, size=(7, 9))
    x = torch_home.dense(values(7)).requires_grad_()
    y = p @ x
    p.update(3 * weights)
    assert_array_equal(torch_home.numpy(copy.deepcopy(p) @ x), 3 * torch_home.numpy(y))
    del p
    gc.collect()
    y.sum().backward()
    assert_array_equal(torch_home.numpy(x.grad), a.sum(axis=0))
    del y
    gc.collect()
    assert len(spreorder._adjacency.adjacencies.by_memory) == held


def test_memory_is_linear_in_the_entries(torch_home):
    """A dense gradient would take 4 TB."""
    _, edge_index, weights = graph(torch_home, "f4", shape=(10**6, 10**6))
    p = spreorder.torch.plan(edge_index, weights.requires_grad_(), size=10**6)
    (p @ weights.new_ones(10**6, 2)).sum().backward()
    assert_array_equal(torch_home.numpy(weights.grad), 2)


def test_opcheck(torch_home):
    _, edge_index, weights = graph(torch_home)
    pairs = (p := spreorder.torch.plan(edge_index, weights, size=(7, 9)))._pairs
    x, y = (torch_home.dense(values((n, 3))).requires_grad_() for n in p.shape[::-1])
    edges, weights = (pairs, 9, 7, "auto"), weights[:, None].requires_grad_()
    for operator, arguments in (
        (torch.ops.spreorder.spmm, (*edges, False, weights, x, None, "max")),
        (torch.ops.spreorder.spmm, (*edges, True, None, y, None, "sum")),
        (torch.ops.spreorder.sample, (*edges, False, y, x, None, 3, x.dtype)),
        (torch.ops.spreorder.softmax, (*edges, False, weights)),
    ):
        assert set(torch.library.opcheck(operator, arguments).values()) == {"SUCCESS"}


def test_compiled_whole_and_once_for_all_plans(torch_home):
    _, edge_index, weights = graph(torch_home, "f4")
    x = torch_home.dense(values((7, 3), "f4")).requires_grad_()

    def loss(p, x):
        return torch.relu(p @ (2 * x)).square().sum()

    torch.compiler.reset()
    compiled = torch.compile(loss, fullgraph=True)
    for factor in (1, 2):
        learnt = (factor * weights).requires_grad_()
        p = spreorder.torch.plan(edge_index, learnt, size=(7, 9))
        with torch.compiler.set_stance("default" if factor == 1 else "fail_on_recompile"):
            found = torch.autograd.grad(compiled(p, x), (x, learnt))
        torch.testing.assert_close(found, torch.autograd.grad(loss(p, x), (x, learnt)))


def test_compiling_never_swaps_the_operands(torch_home):
    _, edge_index, weights = graph(torch_home, shape=(9, 9))
    p, x = spreorder.torch.plan(edge_index, weights, size=9), torch_home.dense(values((9, 9)))
    dense = p @ torch.eye(9, dtype=x.dtype, device=x.device)
    for form in (
        lambda a: a @ x,
        lambda a: x @ a,
        lambda a: a.T @ x[None],
        lambda a: torch.matmul(a, x),
        lambda a: torch.matmul(x[0], a),
    ):
        torch.compiler.reset()
        torch.testing.assert_close(form(p), form(dense))
        compiled = torch.compile(form, backend="eager", fullgraph=True)
        torch.testing.assert_close(compiled(p), form(dense))


def test_pygs_layer_agrees(torch_home):
    layers = pytest.importorskip("torch_geometric.nn")
    _, edge_index, weights = graph(torch_home, shape=(9, 9))
    x = torch_home.dense(values((9, 3)))
    sized = pytest.importorskip("torch_geometric").EdgeIndex(edge_index, sparse_size=(20, 20))
    assert spreorder.torch.plan(sized).shape == (20, 20)
    expected = layers.SimpleConv()(x, edge_index, weights)
    torch.testing.assert_close(spreorder.torch.plan(edge_index, weights, size=9) @ x, expected)


def test_mistakes_are_named(torch_home):
    a, edge_index, weights = graph(torch_home)
    p = spreorder.torch.plan(edge_index, weights, size=(7, 9))
    x = torch_home.dense(values(7))
    for words, mistake in {
        r"X has shape \(6,\)": lambda: p @ x[1:],
        "X must be a dense tensor": lambda: p @ np.ones(7),
        "has 30 entries": lambda: p.multiply(x, weights[1:]),
        r"shape \(2, edges\)": lambda: spreorder.torch.plan(edge_index.T),
        r"\b5\b": lambda: spreorder.torch.plan(edge_index, size=5),
        "other places": lambda: p.update(torch_home.sparse(a.tocsr())),
        "use spreorder.torch.plan": lambda: spr.plan(torch_home.sparse(a)) @ x.requires_grad_(),
    }.items():
        with pytest.raises(spr.ArgumentError, match=words):
            mistake()
