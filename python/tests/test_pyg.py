"""Our layers, against PyG's with the same state."""

import copy
import gc

import pytest

import spreorder as spr

torch = pytest.importorskip("torch")
pyg = pytest.importorskip("torch_geometric")
from torch.testing import assert_close  # noqa: E402

import spreorder.pyg as ours  # noqa: E402

NODES, TARGETS, EDGES, IN, OUT = 40, 25, 300, 6, 5


def edges(device, targets=NODES):
    """With a hub, loops, repeats, and nodes that nothing reaches."""
    torch.manual_seed(0)
    ends = torch.randint(NODES, (EDGES,)), torch.randint(targets - 3, (EDGES,))
    ends[1][:80] = 2
    ends[1][80:84] = ends[0][80:84] = torch.arange(4)
    return torch.stack(ends).to(device)


def twins(name, device, *arguments, **options):
    if name == "GINConv":
        arguments = (torch.nn.Sequential(torch.nn.Linear(IN, OUT), torch.nn.Tanh()),)
    made = [
        getattr(home, name)(*copy.deepcopy(arguments or (IN, OUT)), **options).to(device)
        for home in (pyg.nn, ours)
    ]
    for parameter in made[0].parameters():
        if not torch.nn.parameter.is_lazy(parameter):
            torch.nn.init.normal_(parameter, std=0.5)
    made[1].load_state_dict(made[0].state_dict())
    return made


def features(rows, device, dtype=torch.float64):
    """Whole numbers, which tie, also at 0."""
    return torch.randint(-2, 3, (rows, IN), device=device).to(dtype).requires_grad_()


def outcome(layer, *inputs, **named):
    torch.manual_seed(1)  # for dropout
    y = layer(*inputs, **named)
    flat = [t for each in inputs for t in (each if isinstance(each, tuple) else (each,))]
    leaves = [t for t in (*flat, *layer.parameters()) if t is not None and t.requires_grad]
    upstream = torch.linspace(-1, 2, y.numel(), device=y.device, dtype=y.dtype).view(y.shape)
    return y, torch.autograd.grad(y, leaves, upstream, materialize_grads=True)


def assert_alike(layers, *inputs, **named):
    expected, found = (outcome(each, *inputs, **named) for each in layers)
    assert_close(found, expected, equal_nan=True)


BACKWARDS = {"flow": "target_to_source"}
LAYERS = [
    *(("GCNConv", each) for each in ({}, {"improved": True}, {"cached": True}, BACKWARDS)),
    *(("GCNConv", {name: False}) for name in ("add_self_loops", "normalize", "bias")),
    ("GCNConv", {"aggr": "max"}),
    *(("SAGEConv", {"aggr": each}) for each in ("mean", "sum", "max", "min")),
    ("SAGEConv", {"normalize": True, "project": True, "bias": False}),
    ("SAGEConv", {"root_weight": False, **BACKWARDS}),
    *(("GINConv", each) for each in ({}, {"eps": 0.3, "train_eps": True}, {"aggr": "mean"})),
    *(("GATConv", {"heads": 3, **each}) for each in ({}, {"concat": False}, BACKWARDS)),
    ("GATConv", {"dropout": 0.5, "residual": True, "negative_slope": 0.1}),
    ("GATConv", {"heads": 2, "add_self_loops": False, "bias": False}),
]
NAMES = ["GCNConv", "SAGEConv", "GINConv", "GATConv"]


@pytest.mark.parametrize(("name", "options"), LAYERS, ids=str)
def test_outputs_and_gradients_are_pygs(torch_home, name, options):
    device = torch_home.device
    layers = [each.double() for each in twins(name, device, **options)]
    edge_index, x = edges(device), features(NODES, device)
    assert_alike(layers, x, edge_index)
    assert_alike(layers, x, edge_index[:, :0])
    if name != "GATConv":
        assert_alike(layers, torch.stack([x, -x]), edge_index)
    with torch.no_grad():
        x[7, 1] = torch.nan
    assert_alike(layers, x, edge_index)


@pytest.mark.parametrize("options", [each for name, each in LAYERS if name == "GCNConv"], ids=str)
def test_edge_weights_have_pygs_gradient(torch_home, options):
    device = torch_home.device
    layers = [each.double() for each in twins("GCNConv", device, **options)]
    edge_index = edges(device)
    weights = (1 + edge_index.sum(0).double() / 9).requires_grad_()  # alike for repeated loops
    assert_alike(layers, features(NODES, device), edge_index, weights)


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_bipartite_graph(torch_home, name):
    device = torch_home.device
    layers = [each.double() for each in twins(name, device, (IN, IN), OUT)]
    edge_index, x = edges(device, TARGETS), (features(NODES, device), features(TARGETS, device))
    assert_alike(layers, x, edge_index)
    assert_alike(layers, (x[0], None), edge_index, size=(NODES, TARGETS))
    assert_alike(layers, (x[0], None), edge_index)
    assert_alike(layers, x, pyg.EdgeIndex(edge_index, sparse_size=(NODES, TARGETS)))


def test_attention_with_features_of_edges(torch_home):
    device = torch_home.device
    layers = [each.double() for each in twins("GATConv", device, heads=2, edge_dim=IN)]
    inputs = features(NODES, device), edges(device), features(EDGES, device)
    assert_alike(layers, *inputs)
    assert_close(*(each(*inputs, return_attention_weights=True) for each in layers))


@pytest.mark.parametrize("name", NAMES)
def test_autocast_gives_pygs_types(torch_home, name):
    device = torch_home.device
    inputs = features(NODES, device, torch.float32), edges(device)
    for options in ({}, {"bias": False}) if name != "GINConv" else ({},):
        layers = twins(name, device, **options)
        with torch.autocast(torch.device(device).type, torch.bfloat16):
            expected, found = (each(*inputs) for each in layers)
        assert_close(found, expected, rtol=0.02, atol=0.03)
        found.sum().backward()
        assert inputs[0].grad.isfinite().all()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compiles", [False, True])
def test_no_plan_is_stale(torch_home, name, compiles):
    device = torch_home.device
    theirs, layer = (each.double() for each in twins(name, device))
    torch.compiler.reset()
    layer = torch.compile(layer, fullgraph=True, backend="aot_eager") if compiles else layer
    edge_index, x = edges(device), features(NODES, device)
    for change in (lambda: None, lambda: edge_index.data[0].clamp_(max=20), edge_index[1].zero_):
        change()
        assert_alike((theirs, layer), x, edge_index)
    assert_alike((theirs, layer), features(NODES + 5, device), edge_index)


def test_layers_share_a_plan_while_its_edges_live(torch_home):
    device, held = torch_home.device, spr._adjacency.adjacencies.by_memory
    gc.collect()
    before = set(held)
    edge_index, x = edges(device), features(NODES, device, torch.float32)
    layers = [twins(name, device)[1] for name in ("GCNConv", "GATConv")]
    with torch.inference_mode():
        layers[0](x, edge_index)
    made = set(held) - before
    sum(each(x, edge_index).sum() for each in layers).backward()
    assert len(made) == 1 and set(held) - before == made
    del edge_index
    gc.collect()
    assert set(held) == before


def test_transforms_pass_through_a_layer(torch_home):
    device = torch_home.device
    edge_index, x = edges(device), features(NODES, device).detach()
    for name in NAMES:
        expected, found = (
            torch.func.vmap(
                torch.func.grad(lambda x, e, f=each: f(x, e).square().sum()), (0, None)
            )(torch.stack([x, x + 1]), edge_index)
            for each in (each.double() for each in twins(name, device))
        )
        assert_close(found, expected)


def test_a_heterogeneous_model_with_lazy_widths(torch_home):
    device = torch_home.device
    x = {"a": features(NODES, device, torch.float32), "b": features(TARGETS, device, torch.float32)}
    forth = edges(device, TARGETS)
    edge_index = {("a", "to", "b"): forth, ("b", "to", "a"): forth.flip(0)}

    class Model(torch.nn.Module):
        def __init__(self, home):
            super().__init__()
            self.first = home.SAGEConv((-1, -1), OUT)
            self.second = home.GATConv((-1, -1), OUT, add_self_loops=False)

        def forward(self, x, edge_index):
            return self.second(self.first(x, edge_index).relu(), edge_index)

    def result(home):
        torch.manual_seed(0)
        return pyg.nn.to_hetero(Model(home), (list(x), list(edge_index))).to(device)(x, edge_index)

    assert_close(result(ours), result(pyg.nn))


def test_what_the_layers_lack_is_refused_by_name():
    class Own(ours.SAGEConv):
        def message(self, x_j):
            return 2 * x_j

    edge_index, x = edges("cpu"), features(NODES, "cpu", torch.float32)
    hooked, explained = ours.GCNConv(IN, OUT), ours.GCNConv(IN, OUT)
    hooked.register_message_forward_hook(print)
    explained.explain = True
    for words, mistake in {
        "aggr='std'": lambda: ours.SAGEConv(IN, OUT, aggr="std"),
        r"aggr=\['mean', 'max'\]": lambda: ours.SAGEConv(IN, OUT, ["mean", "max"]),
        "node_dim=0": lambda: ours.GCNConv(IN, OUT, node_dim=0),
        "own message": lambda: Own(IN, OUT),
        "register_message_forward_hook": lambda: hooked(x, edge_index),
        "explain": lambda: explained(x, edge_index),
        "flow=": lambda: ours.SAGEConv(IN, OUT, **BACKWARDS)((x, x[1:]), edge_index),
        "adj_t": lambda: ours.SAGEConv(IN, OUT)(x, torch.eye(NODES).to_sparse()),
    }.items():
        with pytest.raises(spr.UnsupportedError, match=words):
            mistake()


def test_a_layer_names_each_mistake():
    edge_index, x = edges("cpu"), features(NODES, "cpu", torch.float32)
    gcn, sage = ours.GCNConv(IN, OUT), ours.SAGEConv(IN, OUT)
    for words, mistake in {
        r"not \(2, edges\)": lambda: gcn(x, edge_index.T),
        "int32 or int64": lambda: gcn(x, edge_index.float()),
        "is 39, outside": lambda: sage(x[:9], edge_index),
        "size says 3": lambda: sage(x, edge_index, (NODES, 3)),
        "300 edges": lambda: gcn(x, edge_index, x[:, 0]),
        "no pair": lambda: gcn((x, x), edge_index),
        "on meta": lambda: sage(x.to("meta"), edge_index),
    }.items():
        with pytest.raises(spr.Error, match=words):
            mistake()
