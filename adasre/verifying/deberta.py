"""DeBERTa v3 as a classifier, with no padding in its linear layers and its relative positions projected only once."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn import functional

from adasre.encoding.backbone import Backbone

MOST_TOKENS = 320


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    expected = {
        "model_type": "deberta-v2",
        "hidden_act": "gelu",
        "pooler_hidden_act": "gelu",
        "norm_rel_ebd": "layer_norm",
        "position_biased_input": False,
        "position_buckets": 256,
        "max_position_embeddings": 512,
        "share_att_key": True,
        "type_vocab_size": 0,
    }
    is_plain = set(config.get("pos_att_type") or ()) == {"c2p", "p2c"} and not config.get("conv_kernel_size")
    return is_plain and all(config.get(name) == value for name, value in expected.items())


class Layer(nn.Module):
    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width, inner, epsilon = config["hidden_size"], config["intermediate_size"], config["layer_norm_eps"]
        self.heads = config["num_attention_heads"]
        self.query_key_value: nn.Module = nn.Linear(width, 3 * width)
        self.mix: nn.Module = nn.Linear(width, width)
        self.up: nn.Module = nn.Linear(width, inner)
        self.down: nn.Module = nn.Linear(inner, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.output_norm = nn.LayerNorm(width, epsilon)
        for name in ("position_keys", "position_queries"):
            self.register_buffer(name, torch.empty(2 * MOST_TOKENS - 1, width))

    def forward(self, states: Tensor, grid: Tensor, mask: Tensor, wanted: Tensor) -> Tensor:
        """`grid` lays the rows of `states` out by sequence. Gives the next states of its `wanted` places."""
        rows = self.query_key_value(states).index_select(0, grid.flatten())
        queries, keys, values = rows.view(*grid.shape, 3, self.heads, -1).permute(2, 3, 0, 1, 4).contiguous()
        # Keys run down the rows: on sequences this short, a softmax along them is far quicker.
        scores = keys @ queries.mT + _by_distance(keys, self.position_queries)
        scores += _by_distance(queries, self.position_keys).mT
        attention = torch.add(mask, scores, alpha=(3 * keys.shape[-1]) ** -0.5).softmax(dim=-2)
        mixed = (attention.mT @ values).permute(1, 2, 0, 3).reshape(-1, states.shape[1]).index_select(0, wanted)
        states = self.attention_norm(self.mix(mixed).add_(states.index_select(0, grid.flatten()[wanted])))
        gelu = functional.gelu if torch.is_grad_enabled() else torch.ops.aten.gelu_
        return self.output_norm(self.down(gelu(self.up(states))).add_(states))


class Deberta(nn.Module):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width = config["hidden_size"]
        self.norm = nn.LayerNorm(width, config["layer_norm_eps"])
        self.layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"]))
        self.pooler: nn.Module = nn.Linear(width, width)
        self.classifier: nn.Module = nn.Linear(width, len(config["id2label"]))
        self.words = torch.empty(0)  # over half of the weights: left in their file, from which few rows are read

    @classmethod
    def pretrained(cls, backbone: Backbone) -> "Deberta":
        with torch.device("meta"):
            network = cls(backbone.config)
        stored = {name.removeprefix("deberta."): tensor for name, tensor in backbone.tensors().items()}
        network.words = stored.pop("embeddings.word_embeddings.weight")
        network.load_state_dict(_renamed(stored, backbone.config), assign=True)
        return network

    def forward(self, encodings: Sequence[Encoding]) -> Tensor:
        """The logits of each label."""
        sequences, like = [encoding.ids for encoding in encodings], self.norm.weight
        lengths = torch.tensor([len(sequence) for sequence in sequences], device=like.device)
        steps = torch.arange(max(map(len, sequences)), device=like.device)
        is_real = steps < lengths[:, None]
        grid = ((lengths.cumsum(0) - lengths)[:, None] + steps) * is_real
        mask = torch.zeros_like(is_real, dtype=like.dtype).masked_fill_(~is_real, -torch.inf)[:, :, None]
        states = self.norm(self.words[[token for sequence in sequences for token in sequence]].to(like))
        real = is_real.flatten().nonzero()[:, 0]
        for layer in self.layers[:-1]:
            states = layer(states, grid, mask, real)
        first_tokens = torch.arange(len(sequences), device=like.device) * len(steps)
        return self.classifier(functional.gelu(self.pooler(self.layers[-1](states, grid, mask, first_tokens))))


def _by_distance(tokens: Tensor, positions: Tensor) -> Tensor:
    """`[heads, sequences, i, j]`: token i's product with the row of `positions` for the distance j − i."""
    heads, count, length, width = tokens.shape
    near = positions[MOST_TOKENS - length : MOST_TOKENS + length - 1].view(-1, heads, width).permute(1, 2, 0)
    products = (tokens.view(heads, -1, width) @ near).view(heads, count, length, -1)
    return products.as_strided((heads, count, length, length), (*products.stride()[:2], 2 * length - 2, 1), length - 1)


def _renamed(stored: Mapping[str, Tensor], config: Mapping[str, Any]) -> dict[str, Tensor]:
    def part(*names: str) -> list[Tensor]:
        return [torch.cat([stored[f"{name}.{kind}"].float() for name in names]) for kind in ("weight", "bias")]

    parts = {"norm": part("embeddings.LayerNorm"), "pooler": part("pooler.dense"), "classifier": part("classifier")}
    relative = stored["encoder.rel_embeddings.weight"].float()
    scale, shift = part("encoder.LayerNorm")
    relative = functional.layer_norm(relative, relative.shape[1:], scale, shift, config["layer_norm_eps"])
    weights, rows = {}, _position_rows()
    for number in range(config["num_hidden_layers"]):
        ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
        query, key, value = (f"{theirs}.attention.self.{role}_proj" for role in ("query", "key", "value"))
        parts[f"{ours}.query_key_value"] = part(query, key, value)
        parts |= {f"{ours}.{name}": part(f"{theirs}.{source}") for name, source in _LAYER_NAMES.items()}
        weights[f"{ours}.position_queries"] = functional.linear(relative, *part(query))[rows]
        weights[f"{ours}.position_keys"] = functional.linear(relative, *part(key))[rows.flip(0)]
    for name, (weight, bias) in parts.items():
        weights |= {f"{name}.weight": weight, f"{name}.bias": bias}
    return weights


def _position_rows() -> Tensor:
    """The embedding of each distance. Beyond 128, distances share embeddings on a logarithmic scale."""
    distances = torch.arange(1 - MOST_TOKENS, MOST_TOKENS)
    far = (torch.log(distances.abs().clamp(min=128) / 128) / torch.tensor(511 / 128).log() * 127).ceil().long() + 128
    return torch.where(distances.abs() <= 128, distances, far * distances.sign()) + 256


_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}
