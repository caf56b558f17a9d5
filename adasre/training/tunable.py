"""A model's transformer, opened for training: whole, or through low-rank adapters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from adasre.encoding.deltas import dense_delta, low_rank_delta
from adasre.encoding.devices import computes_bf16
from adasre.encoding.encoder import load_network
from adasre.encoding.model import Model
from adasre.encoding.packing import moved, pack, plan_batches
from adasre.encoding.transformer import PackedBert
from adasre.encoding.windows import find_windows
from adasre.errors import AdasreError
from adasre.instances import Instance
from adasre.pairs import Array

RANK = 32
FROZEN_SHARE = 0.25  # of the layers, from the bottom: they matter least, and skipping them shortens the backward pass
BATCH_TOKENS = 4096


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, generator: torch.Generator) -> None:
        super().__init__()
        self.frozen = frozen
        self.left = nn.Parameter(torch.zeros(frozen.out_features, RANK))
        self.right = nn.Parameter(
            torch.randn(RANK, frozen.in_features, generator=generator) / (3 * frozen.in_features) ** 0.5
        )

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.frozen(inputs), inputs @ self.right.T, self.left.T)


class TunableEncoder(nn.Module):
    def __init__(self, model: Model, adapters: bool) -> None:
        super().__init__()
        check_tunable(model, adapters)
        self.model = model
        self.network: Any = load_network(model).requires_grad_(False)
        layers = self.network.layers
        generator = torch.Generator().manual_seed(0)
        self.half_precision = computes_bf16("cuda" if torch.cuda.is_available() else "cpu")
        for layer in layers[int(FROZEN_SHARE * len(layers)) if adapters else 0 :]:
            (layer.pointer if adapters else layer).requires_grad_(True)
            for name, part in list(layer.named_children()):
                if adapters and isinstance(part, nn.Linear):
                    setattr(layer, name, LowRank(part, generator))
        for part in self.network.modules():  # or autocast would convert them again at every step
            if self.half_precision and isinstance(part, nn.Linear) and not part.weight.requires_grad:
                part.bfloat16()

    def forward(self, instances: Sequence[Instance]) -> Tensor:
        """The five states of each instance."""
        device, vocabulary = self.network.words.device, self.model.source.vocabulary
        windows = find_windows(instances, vocabulary)
        plan = list(plan_batches(windows, BATCH_TOKENS))
        with torch.autocast(device.type, torch.bfloat16, enabled=self.half_precision):
            states = torch.cat([self.network(moved(pack(windows, pairs, vocabulary), device)) for pairs in plan])
        return states[torch.from_numpy(np.concatenate(plan).argsort())]

    def deltas(self, strength: float = 1.0) -> dict[str, Array]:
        """What training changed. A `strength` below 1 goes only part of the way from the backbone."""
        original = PackedBert.pretrained(self.model.source).state_dict()
        changes: dict[str, Array] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad and name in original:
                changes |= dense_delta(name, strength * (weight.cpu() - original[name]))
        for name, part in self.network.named_modules():
            if isinstance(part, LowRank):
                changes |= low_rank_delta(f"{name}.weight", strength * part.left, part.right)
        return changes


def check_tunable(model: Model, adapters: bool) -> None:
    if not model.source.is_packable:
        raise AdasreError(f'"{model.name}" is not a plain BERT, so it can only stay frozen. Train its heads alone.')
    if adapters and model.changes:
        raise AdasreError(f'"{model.name}" is already adapted. Use --finetune, or start from --model {model.backbone}.')
