"""What adasre is timed against. Random weights time the same as trained ones, so none are downloaded."""

import time
from collections.abc import Callable, Sequence

import torch
from transformers import BertConfig, BertModel

from adasre.encoding.encoder import DTYPES

REFERENCE_TOKENS = 90
BATCH_PAIRS = {"cpu": 16, "cuda": 256}


def seconds(work: Callable[[], object], device: str) -> float:
    with torch.inference_mode():
        started = time.perf_counter()
        work()
        if device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() - started


def reference_style(lengths: Sequence[int], device: str) -> float:
    """Pairs a second as Neural Snowball encodes: two bert-base in fp32, one pair a sequence, padded to 90 tokens."""
    return _rate([_bert(device), _bert(device)], lengths, device, REFERENCE_TOKENS)


def careful_peer(lengths: Sequence[int], device: str, precision: str) -> float:
    """Pairs a second of one bert-base under plain transformers: one pair a sequence, batches sorted by length.

    It computes in half precision when adasre does. For int8, which needs more than a cast, it keeps to fp32.
    """
    return _rate([_bert(device).to(DTYPES.get(precision, torch.float32))], sorted(lengths), device, None)


def machine_limit(precision: str, device: str) -> float:
    """Billions of operations a second in a large matrix product, at best."""
    size = 2048 if device == "cpu" else 8192
    if precision == "int8":
        weights = torch.ops.onednn.qlinear_prepack(torch.ones(size, size, dtype=torch.int8), None)
        inputs, scales, zeros = torch.ones(size, size, dtype=torch.uint8), torch.ones(size), torch.zeros(size).long()

        def product() -> object:
            return torch.ops.onednn.qlinear_pointwise(
                inputs, 1.0, 128, weights, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
            )
    else:
        matrix = torch.randn(size, size, device=device).to(DTYPES[precision])

        def product() -> object:
            return torch.nn.functional.linear(matrix, matrix)

    return 2 * size**3 / min(seconds(product, device) for _ in range(12)) / 1e9


def _bert(device: str) -> BertModel:
    return BertModel(BertConfig(), add_pooling_layer=False).eval().to(device)


def _rate(encoders: list[BertModel], lengths: Sequence[int], device: str, padded: int | None) -> float:
    batches = torch.tensor(lengths).split(BATCH_PAIRS[device])

    def encode(some: Sequence[torch.Tensor]) -> None:
        for batch in some:
            mask = (torch.arange(padded or int(batch.max())) < batch[:, None]).long().to(device)
            for encoder in encoders:
                encoder(1000 * mask, attention_mask=mask).last_hidden_state[:, 0].cpu()

    seconds(lambda: encode(batches[:1]), device)  # warm up
    return len(lengths) / seconds(lambda: encode(batches), device)
