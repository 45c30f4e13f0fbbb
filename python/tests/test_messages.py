"""Reductions, heads, samples and the softmax, against a tensor with a row for each edge."""

import pytest
from test_transforms import TRANSFORMS

import spreorder as spr

torch = pytest.importorskip("torch")
from torch.testing import assert_close  # noqa: E402

import spreorder.torch  # noqa: E402

ROWS, COLS, EDGES, HEADS = 5, 4, 11, 2


class Plain:
    """What a plan computes."""

    def __init__(self, rows, cols, size):
        self.rows, self.cols, self.size = rows, cols, size

    def multiply(self, x, values, reduce="sum"):
        terms = x[self.cols] * values.unsqueeze(-1)
        terms = torch.stack([terms] * self.size)
        owned = (self.rows == torch.arange(self.size, device=x.device)[:, None]).view(
            self.size, -1, *[1] * (x.ndim - 1)
        )
        if reduce in ("sum", "mean"):
            return (terms * owned).sum(1) / (owned.sum(1).clamp(min=1) if reduce == "mean" else 1)
        sign = 1 if reduce == "max" else -1
        return torch.where(owned.any(1), sign * torch.where(owned, sign * terms, -1e4).amax(1), 0)

    def sample(self, left, right):
        return (left[self.rows] * right[self.cols]).sum(-1)

    def softmax(self, scores):
        return scores.exp() / ((self.rows[:, None] == self.rows).to(scores.dtype) @ scores.exp())


def graph(device):
    torch.manual_seed(0)
    edge_index = torch.stack([torch.randint(n, (EDGES,)) for n in (COLS, ROWS - 1)]).to(device)
    plan = spreorder.torch.plan(edge_index, size=(COLS, ROWS))
    return plan, Plain(edge_index[1], edge_index[0], ROWS)


def random(device, *shapes, dtype=torch.float64):
    return [torch.randn(shape, dtype=dtype, device=device) for shape in shapes]


FORMS = {
    **{
        reduce: (
            lambda p, x, v, reduce=reduce: p.multiply(x, v, reduce),
            [(COLS, HEADS, 2), (EDGES, HEADS)],
        )
        for reduce in ("sum", "mean", "max", "min")
    },
    "sample": (lambda p, a, b: p.sample(a, b), [(ROWS, HEADS, 2), (COLS, HEADS, 2)]),
    "softmax": (lambda p, s: p.softmax(s), [(EDGES, HEADS)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", TRANSFORMS)
def test_each_transform_of_each_form(torch_home, form, name):
    call, shapes = FORMS[form]
    plans, primals = graph(torch_home.device), random(torch_home.device, *shapes)
    torch.compiler.reset()
    found, expected = (TRANSFORMS[name](lambda *a, p=p: call(p, *a), *primals) for p in plans)
    assert_close(found, expected)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_compiles_whole(torch_home, form):
    call, shapes = FORMS[form]
    plan, _ = graph(torch_home.device)
    primals = [each.requires_grad_() for each in random(torch_home.device, *shapes)]
    torch.compiler.reset()
    found, expected = (
        torch.autograd.grad(each(plan, *primals).square().sum(), primals)
        for each in (torch.compile(call, fullgraph=True, backend="aot_eager", dynamic=True), call)
    )
    assert_close(found, expected)


def test_forms_with_no_heads_batches_and_the_transpose(torch_home):
    plan, plain = graph(torch_home.device)
    x, y, v = random(torch_home.device, (3, 2, COLS, 6), (ROWS, 6), (EDGES,))
    expected = torch.vmap(torch.vmap(lambda x: plain.multiply(x, v, "max")))(x)
    assert_close(plan.multiply(x, v, "max"), expected)
    assert_close(torch.vmap(lambda x: plan.multiply(x, v, "max"), 1, 1)(x), expected)
    assert_close(plan.sample(y, x[0, 0]), plain.sample(y, x[0, 0]))
    assert_close(plan.T.sample(x[0, 0], y), plain.sample(y, x[0, 0]))
    assert_close(plan.T.softmax(v), Plain(plain.cols, plain.rows, COLS).softmax(v))
    assert (plan @ x[:0]).shape == (0, 2, ROWS, 6)


def test_a_complex_sample_has_no_conjugate(torch_home):
    plan, plain = graph(torch_home.device)
    both = random(torch_home.device, (ROWS, 3), (COLS, 3), dtype=torch.complex128)
    assert_close(plan.sample(*both), plain.sample(*both))
    assert torch.autograd.gradcheck(plan.sample, [each.requires_grad_() for each in both])


@pytest.mark.parametrize("half", [torch.float16, torch.bfloat16])
def test_half_precision_is_summed_in_single(torch_home, half):
    device = torch_home.device
    star = torch.stack([torch.arange(5000), torch.zeros(5000, dtype=int)]).to(device)
    plan = spreorder.torch.plan(star, size=(5000, 1))
    x, weights = torch.ones(5000, 8, device=device), torch.ones(5000, device=device)
    expected = torch.full((1, 8), 5000, device=device).to(half)  # a sum in half would stall
    assert_close(plan @ x.to(half), expected)
    assert_close(plan.multiply(x.to(half), weights.to(half)), expected)
    assert_close(spreorder.torch.plan(x.T.to_sparse_csr().to(half)) @ x.to(half), expected[[0] * 8])
    assert plan.multiply(x.to(half), weights).dtype == torch.float32
    with torch.autocast(torch.device(device).type, half):
        y = plan.multiply(x.requires_grad_(), weights.requires_grad_())
        assert plan.sample(y, x).dtype == half
        assert plan.softmax(y[0, :1].expand(5000)).dtype == y.softmax(0).dtype
        assert (plan @ x.double()).dtype == torch.float64
    assert_close(y, expected)
    assert_close(torch.autograd.grad(y.sum(), (x, weights)), (x, 8 * weights))


@pytest.mark.parametrize("options", [{"method": "rcm"}, {"method": "auto"}, {"calls": 1}])
def test_a_large_graph_in_any_order(torch_home, options):
    torch.manual_seed(0)
    names = torch.randperm(100_000, device=torch_home.device)
    edge_index = torch.cat([torch.stack([names.roll(k), names]) for k in (1, -1, 300)], dim=1)
    plan = spreorder.torch.plan(edge_index, **options)
    x, v = random(torch_home.device, (100_000, 16), (300_000,))
    for p, (sources, targets) in ((plan, edge_index), (plan.T, edge_index.flip(0))):
        y = p.multiply(x, v)
        assert_close(y, torch.zeros_like(x).index_add(0, targets, x[sources] * v[:, None]))
        assert torch.equal(p.multiply(x, v), y)


def test_a_form_names_each_mistake(torch_home):
    plan, _ = graph(torch_home.device)
    x, y, v = random(torch_home.device, (COLS, 3, 2), (ROWS, 3, 2), (EDGES, HEADS))
    for words, mistake in {
        r"shape \(4, 2, F\)": lambda: plan.multiply(x, v),
        "no reduce='prod'": lambda: plan.multiply(x[:, 0], reduce="prod"),
        "real": lambda: plan.multiply(x[:, 0] * 1j, reduce="max"),
        r"\(5, F\) and \(4, F\)": lambda: plan.sample(x, y),
        "11 entries": lambda: plan.softmax(v[1:]),
        "real floating-point": lambda: plan.softmax(v.long()),
        r"\(\.\.\., 5\)": lambda: x @ plan,
        "on meta": lambda: plan @ x[:, 0].to("meta"),
    }.items():
        with pytest.raises(spr.Error, match=words):
            mistake()
