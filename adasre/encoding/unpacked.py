"""Any other BERT-like architecture, through transformers: one pair a sequence, since masks and positions differ."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from adasre.encoding.backbone import Backbone
from adasre.encoding.packing import PADDING, Batch


class UnpackedEncoder(nn.Module):
    """Takes batches in which each sentence has one prompt, and returns what `PackedBert` does."""

    def __init__(self, backbone: Backbone) -> None:
        from transformers import AutoModel
        from transformers.utils import logging

        super().__init__()
        logging.set_verbosity_error()  # it would list the unused weights of the language-model head
        logging.disable_progress_bar()
        self.network = AutoModel.from_pretrained(backbone.folder, dtype=torch.float32, trust_remote_code=False)

    def forward(self, batch: Batch) -> Tensor:
        real = batch.prompts.key_owners != PADDING
        real, order = real.to(torch.int8).sort(dim=1, descending=True, stable=True)
        tokens = batch.prompts.keys.gather(1, order)[:, : int(real.sum(dim=1).max())]
        real = real[:, : tokens.shape[1]].bool()
        layers = self.network(batch.ids[tokens], attention_mask=real.long(), output_hidden_states=True).hidden_states
        flat_order = tokens[real].argsort()
        below, last = (layer[real][flat_order].float() for layer in layers[-2:])
        mentions = functional.embedding_bag(batch.mention_tokens, below, batch.mention_starts, mode="mean")
        return torch.stack([last[batch.masks], *mentions.chunk(4)], dim=1)
