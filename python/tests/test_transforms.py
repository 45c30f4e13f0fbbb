"""PyTorch's transforms and tracers, against a dense matrix."""

import pytest
from matrices import messy, values
from test_processes import python

import spreorder as spr

torch = pytest.importorskip("torch")
from torch import func  # noqa: E402
from torch.autograd import forward_ad  # noqa: E402

import spreorder.torch  # noqa: E402


def with_duals(f, *primals):
    with forward_ad.dual_level():
        duals = [forward_ad.make_dual(each, each.flip(0)) for each in primals]
        return forward_ad.unpack_dual(f(*duals)).tangent


def total(f):
    return lambda *primals: f(*primals).abs().square().sum()


def batch(x):
    return torch.stack([x, 2 * x.flip(0), x + 1])


def every(primals):
    return tuple(range(len(primals)))


TRANSFORMS = {
    "forward_ad": with_duals,
    "jvp": lambda f, *p: func.jvp(f, p, p),
    "vjp": lambda f, *p: func.vjp(f, *p)[1](f(*p)),
    "grad": lambda f, *p: func.grad(total(f), every(p))(*p),
    "jacfwd": lambda f, *p: func.jacfwd(f, every(p))(*p),
    "jacrev": lambda f, *p: func.jacrev(f, every(p))(*p),
    "hessian": lambda f, *p: func.hessian(total(f), every(p))(*p),
    "jacfwd twice": lambda f, *p: func.jacfwd(func.jacfwd(total(f), every(p)), every(p))(*p),
    "jacrev twice": lambda f, *p: func.jacrev(func.jacrev(total(f), every(p)), every(p))(*p),
    "jacrev of jacfwd": lambda f, *p: func.jacrev(func.jacfwd(total(f), every(p)), every(p))(*p),
    "vmap": lambda f, *p: func.vmap(f)(*map(batch, p)),
    "vmap of grad": lambda f, *p: func.vmap(func.grad(total(f), every(p)))(*map(batch, p)),
    "grad of vmap": lambda f, *p: func.grad(total(func.vmap(f)), every(p))(*map(batch, p)),
    "linearize": lambda f, *p: func.linearize(f, *p)[1](*p),
    "functionalize": lambda f, *p: func.functionalize(f)(*p),
    "compiled forward_ad": lambda f, *p: torch.compile(
        lambda: with_duals(f, *p), backend="eager"
    )(),
    "compiled jvp": lambda f, *p: torch.compile(lambda: func.jvp(f, p, p), backend="aot_eager")(),
}


def graph(home, dtype="f8"):
    a = messy(shape=(5, 4), count=12, dtype=dtype)
    edge_index, weights = home.dense([a.col, a.row]).long(), home.dense(a.data)

    def dense(w):
        return w.new_zeros(20).index_add(0, 4 * edge_index[1] + edge_index[0], w).view(5, 4)

    return a, spreorder.torch.plan(edge_index, weights, size=(4, 5)), weights, dense


@pytest.mark.parametrize("name", TRANSFORMS)
def test_each_transform(torch_home, name):
    _, p, w, dense = graph(torch_home)
    x, y = (torch_home.dense(values(shape) + 0.5) for shape in ((4, 2), 5))
    for ours, theirs, primals in (
        (lambda x: p @ x, lambda x: dense(w) @ x, (x,)),
        (p.multiply, lambda x, w: dense(w) @ x, (x, w)),
        (lambda w: func.functional_call(p, {"values": w}, (x,)), lambda w: dense(w) @ x, (w,)),
        (p.T.multiply, lambda y, w: dense(w).T @ y, (y, w)),
    ):
        torch.compiler.reset()
        found = TRANSFORMS[name](ours, *primals)
        torch.testing.assert_close(found, TRANSFORMS[name](theirs, *primals))


@pytest.mark.parametrize("name", ["forward_ad", "jvp", "hessian", "jacfwd twice", "vmap of grad"])
def test_transforms_of_an_exported_program(torch_home, name):
    _, p, w, dense = graph(torch_home)
    x = torch_home.dense(values((4, 2)) + 0.5)
    program = torch.export.export(p, (x, w.clone())).module()
    expected = TRANSFORMS[name](lambda x, w: dense(w) @ x, x, w)
    torch.testing.assert_close(TRANSFORMS[name](program, x, w), expected)


@pytest.mark.parametrize("name", ["forward_ad", "jvp", "vjp", "grad", "vmap of grad"])
def test_complex_transforms(torch_home, name):
    _, p, w, dense = graph(torch_home, "c16")
    y = torch_home.dense(values((5, 2), "c16") + 0.5)
    found = TRANSFORMS[name](p.T.multiply, y, w)
    torch.testing.assert_close(found, TRANSFORMS[name](lambda y, w: dense(w).T @ y, y, w))


@pytest.mark.parametrize("name", sorted(set(TRANSFORMS) - {"linearize", "functionalize"}))
def test_a_plain_plan_is_transformed_too(torch_home, name):
    a, _, w, dense = graph(torch_home)
    p, x = spr.plan(torch_home.sparse(a)), torch_home.dense(values((4, 2)) + 0.5)
    torch.compiler.reset()
    found = TRANSFORMS[name](lambda x: p @ x, x)
    torch.testing.assert_close(found, TRANSFORMS[name](lambda x: dense(w) @ x, x))


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning", "ignore::DeprecationWarning")
def test_tracing_is_right_or_refused(torch_home):
    a, p, w, dense = graph(torch_home)
    plain, x = spr.plan(torch_home.sparse(a)), torch_home.dense(values((4, 2)))
    torch.testing.assert_close(torch.jit.trace(p, x)(x + 1), dense(w) @ (x + 1))
    for trace in (torch.jit.trace, func.linearize):
        with pytest.raises(spr.ArgumentError, match="traced"):
            trace(lambda x: plain @ x, x)


def test_out_is_a_write_that_autograd_sees(torch_home):
    a, *_ = graph(torch_home)
    x, y = (torch_home.dense(values(n)) for n in (4, 5))
    loss = (y * torch.ones_like(y, requires_grad=True)).sum()
    spr.plan(torch_home.sparse(a)).multiply(x, out=y)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_an_exported_program_carries_its_matrix(tmp_path):
    edge_index, weights = torch.tensor([[0, 1, 1], [1, 0, 1]]), torch.tensor([2.0, 3, 4])
    exported = torch.export.export(spreorder.torch.plan(edge_index, weights), (torch.ones(2),))
    torch.export.save(exported, tmp_path / "a.pt2")
    script = """
import sys, torch, spreorder.torch
others = [spreorder.torch.plan(torch.tensor([[0, 1], [0, 1]])) for _ in range(5)]
print(*torch.export.load(sys.argv[1]).module()(torch.tensor([1.0, 10])).tolist())
"""
    assert python("-c", script, tmp_path / "a.pt2") == ["30.0", "42.0"]
