"""A plan as part of a PyTorch model."""

import copy
import io
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
from torch import nn  # noqa: E402
from torch.testing import assert_close  # noqa: E402

import spreorder.torch as st  # noqa: E402

STORED = Path(__file__).parent / "stored" / "v2"
EDGES = torch.tensor([[2, 0, 1, 0], [0, 1, 1, 2]])
WEIGHTS = torch.tensor([1.0, 2, 3, 4])
X = torch.tensor([1.0, 10, 100])


def expected(weights):
    return weights.new_zeros(4).index_add(0, EDGES[1], weights * X[EDGES[0]])


class Model(nn.Module):
    """`kind` says who has the weights."""

    def __init__(self, kind, weights=WEIGHTS):
        super().__init__()
        weights = weights.clone() if "buffer" in kind else nn.Parameter(weights.clone())
        weights.requires_grad_("parameter" in kind)
        register = self.register_buffer if "buffer" in kind else self.register_parameter
        if "model's" in kind:
            register("weights", weights)
        self.inner = nn.Sequential(st.plan(EDGES, weights, size=(3, 4)))
        self.name = "weights" if "model's" in kind else "inner.0.values"

    def forward(self, x):
        return self.inner[0] @ x

    def held(self):
        return self.state_dict(keep_vars=True)[self.name]


@pytest.fixture(
    params=[
        f"{who} {what}"
        for who in ("model's", "plan's")
        for what in ("parameter", "frozen", "buffer")
    ]
)
def kind(request):
    return request.param


@pytest.mark.parametrize("assign", [False, True])
def test_a_checkpoint_brings_its_weights(kind, assign):
    model = Model(kind)
    assert_close(model(X), expected(WEIGHTS))
    assert list(model.state_dict()) == [model.name]
    model.load_state_dict(Model(kind, 2 * WEIGHTS).state_dict(), assign=assign)
    assert_close(model(X), expected(2 * WEIGHTS))
    if "parameter" in kind:
        model(X).sum().backward()
        assert_close(model.held().grad, X[EDGES[0]])


def test_functional_call(kind):
    model, other = Model(kind), WEIGHTS.flip(0).requires_grad_()
    y = torch.func.functional_call(model, {model.name: other}, (X,))
    assert_close(y, expected(other))
    assert_close(torch.autograd.grad(y.sum(), other)[0], X[EDGES[0]])
    assert_close(model(X), expected(WEIGHTS))


def saved_and_loaded(model):
    file = io.BytesIO()
    torch.save(model, file)
    file.seek(0)
    return torch.load(file, weights_only=False)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, saved_and_loaded])
def test_a_copy_has_weights_of_its_own(kind, duplicate):
    model = Model(kind)
    twin = duplicate(model.requires_grad_(False))
    twin(X)
    twin.held().mul_(3)
    assert_close(twin(X), expected(3 * WEIGHTS))
    assert_close(model(X), expected(WEIGHTS))
    if "buffer" not in kind:
        twin.requires_grad_(True)(X).sum().backward()
        assert_close(twin.held().grad, X[EDGES[0]])


def test_a_plan_moves_with_its_model(kind, torch_home):
    model = Model(kind).to(torch_home.device, torch.float64)
    x = X.to(torch_home.device)
    assert_close(model(x).cpu(), expected(WEIGHTS).double())
    model.held().data.mul_(2)
    assert_close(model(x).cpu(), expected(2 * WEIGHTS).double())
    assert_close(model.cpu().half()(X.half()), expected(2 * WEIGHTS).half())


def test_weights_may_be_registered_after_the_plan():
    model, weights = nn.Module(), WEIGHTS.clone()
    model.plan = st.plan(EDGES, weights, size=(3, 4))
    model.transposed = model.plan.T
    model.register_buffer("weights", weights)
    model.load_state_dict({"weights": 2 * WEIGHTS})
    assert_close(model.plan @ X, expected(2 * WEIGHTS))
    assert_close(model.transposed.T @ X, expected(2 * WEIGHTS))


def test_values_that_came_by_an_update_are_loaded():
    first, second = (st.plan(EDGES, size=(3, 4)) for _ in range(2))
    assert not first.state_dict()
    first.update(WEIGHTS)
    second.load_state_dict(first.state_dict())
    assert_close(second @ X, expected(WEIGHTS))


def test_a_model_compiles_whole(kind):
    torch.compiler.reset()
    model = Model(kind)
    plan = model.inner[0]
    compiled = torch.compile(
        lambda x: plan.T.multiply(plan(x)), fullgraph=True, backend="aot_eager"
    )
    for factor in (1, 2):
        model.load_state_dict({model.name: factor * WEIGHTS})
        assert_close(compiled(X), plan.T @ expected(factor * WEIGHTS))


@pytest.mark.filterwarnings("ignore:Sparse")
def test_a_stored_model_and_its_state_open():
    model = torch.load(STORED / "model.pt", weights_only=False)
    for plan in (model.learnt, model.fixed, model.transposed.T, model.sparse):
        assert_close(plan @ X, expected(WEIGHTS))
    assert_close(model.ones @ X, expected(torch.ones(4)))
    (model.learnt @ X).sum().backward()
    assert_close(model.weights.grad, X[EDGES[0]])

    fresh = nn.Module()
    fresh.weights = nn.Parameter(0 * WEIGHTS)
    fresh.leaf = nn.Parameter(0 * model.leaf.detach())
    fresh.learnt = st.plan(EDGES, fresh.weights, size=(3, 4))
    fresh.fixed = st.plan(EDGES, WEIGHTS, size=(3, 4))
    fresh.sparse = st.plan(fresh.leaf)
    fresh.load_state_dict(torch.load(STORED / "state.pt", weights_only=False))
    for plan in (fresh.learnt, fresh.fixed, fresh.sparse):
        assert_close(plan @ X, expected(WEIGHTS))
