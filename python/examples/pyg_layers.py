"""Trains one model twice from the same start: with PyG's layers, and with spreorder's."""

import time
from types import ModuleType

import torch
import torch_geometric.nn
from torch import Tensor
from torch.nn import functional

import spreorder.pyg

NODES, EDGES, CLASSES = 5000, 100_000, 4


class Model(torch.nn.Module):
    """`layers` is the module that it takes them from."""

    def __init__(self, layers: ModuleType) -> None:
        super().__init__()
        self.first = layers.GATConv(CLASSES, 16, heads=4)
        self.second = layers.GCNConv(64, CLASSES)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        """Each node's score for each class."""
        scores: Tensor = self.second(functional.elu(self.first(x, edge_index)), edge_index)
        return scores


torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
labels = torch.arange(NODES, device=device) % CLASSES
sources = torch.randint(NODES, (EDGES,), device=device)
targets = (sources + CLASSES * torch.randint_like(sources, NODES)) % NODES  # of the same class
edge_index = torch.stack([sources, targets])
features = torch.eye(CLASSES, device=device)[labels] + torch.randn(NODES, CLASSES, device=device)

checkpoint = Model(torch_geometric.nn).state_dict()
for layers in (torch_geometric.nn, spreorder.pyg):
    model = Model(layers).to(device)
    model.load_state_dict(checkpoint)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    start = time.perf_counter()
    for _ in range(20):
        loss = functional.cross_entropy(model(features, edge_index), labels)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    print(f"{layers.__name__}: loss {loss.item():.4f} after {time.perf_counter() - start:.1f} s")
