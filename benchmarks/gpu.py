"""The encoder against the reference style on one card. Needs torch, transformers and pyarrow; no Ray, faiss or network.

PYTHONPATH=. python benchmarks/gpu.py
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import torch
from baselines import careful_peer, machine_limit, reference_style, seconds
from transformers import BertConfig, BertModel

from adasre.core.instances import Instance, Mention
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.encoder import Encoder
from adasre.encoding.model import load_model
from adasre.encoding.search import StoredVectors
from adasre.pairs import DIMENSIONS

SHAPES = {
    "base": BertConfig(),
    "fast": BertConfig(hidden_size=384, num_hidden_layers=6, intermediate_size=1536),
}
WORDS = [f"w{number}" for number in range(1000, 9000)]
WORD_CHARACTERS = len(WORDS[0]) + 1


def sentences(pairs: int, random: np.random.Generator) -> list[Instance]:
    """Shaped like Re-DocRED's: about 35 tokens, mentions of 1 to 5 tokens, and 14 pairs a sentence."""
    instances: list[Instance] = []
    while len(instances) < pairs:
        length = int(random.integers(20, 51))
        text = " ".join(random.choice(WORDS, length))
        starts = random.choice(length - 5, random.choice([4, 4, 4, 5]), replace=False).tolist()
        mentions = [
            Mention(s * WORD_CHARACTERS, (s + int(random.integers(1, 6))) * WORD_CHARACTERS - 1) for s in starts
        ]
        instances += [Instance(text, head, tail) for head in mentions for tail in mentions if head != tail]
    return instances[:pairs]


def random_backbone(config: BertConfig, folder: Path) -> str:
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]))
    return str(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200_000)
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    device, random = choose_device(arguments.device), np.random.default_rng(0)
    precision, instances = choose_precision(device), sentences(arguments.pairs, random)
    lengths = [len(instance.text.split()) + 6 for instance in instances[::40]]
    reference = reference_style(lengths, device)
    figures = {
        "device": torch.cuda.get_device_name() if device == "cuda" else device,
        f"limit in {precision}, GFLOPS": machine_limit(precision, device),
        "reference style, pairs/s": reference,
        "careful peer, pairs/s": careful_peer(lengths, device),
    }
    for name, config in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            encoder = Encoder(load_model(random_backbone(config, Path(folder))), device, precision)
            encoder.encode(instances[: len(instances) // 20])
            rate = len(instances) / seconds(lambda encoder=encoder: encoder.encode(instances), device)
        figures |= {f"{name}, pairs/s": rate, f"{name}, times the reference": rate / reference}
    vectors = StoredVectors([random.random((len(instances), DIMENSIONS), np.float32).astype(np.float16)], device=device)
    scans = [seconds(lambda: vectors.nearest(np.ones(DIMENSIONS), 100), device) for _ in range(3)]
    figures["one search, ms"] = 1000 * min(scans)
    if device == "cuda":
        figures["peak GPU memory, GB"] = torch.cuda.max_memory_allocated() / 1e9
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
