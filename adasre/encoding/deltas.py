"""Trained weights, stored as their differences from the backbone's."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from adasre.pairs import Array


def dense_delta(name: str, difference: Tensor) -> dict[str, Array]:
    """A matrix takes one byte a weight, with a scale for each row."""
    values = difference.detach().float().cpu().numpy()
    if values.ndim == 1:
        return {f"{name}.delta": values}
    scale = np.abs(values).max(axis=1, keepdims=True).clip(1e-12) / 127
    return {f"{name}.delta": np.round(values / scale).astype(np.int8), f"{name}.scale": scale}


def low_rank_delta(name: str, left: Tensor, right: Tensor) -> dict[str, Array]:
    return {f"{name}.left": left.detach().half().cpu().numpy(), f"{name}.right": right.detach().half().cpu().numpy()}


@torch.no_grad()
def apply_deltas(network: nn.Module, changes: Mapping[str, Array]) -> None:
    def stored(name: str) -> Tensor:
        return torch.tensor(changes[name]).float()

    for name, weight in network.named_parameters():
        if f"{name}.left" in changes:
            weight.data = torch.addmm(weight, stored(f"{name}.left"), stored(f"{name}.right"))
        if f"{name}.delta" in changes:
            scale = stored(f"{name}.scale") if f"{name}.scale" in changes else 1
            weight.data = weight + stored(f"{name}.delta") * scale
