"""The encoders, beside the reference style, and the verifiers on one card. Needs no Ray, faiss or network.

PYTHONPATH=. python benchmarks/gpu.py
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from baselines import careful_peer, machine_limit, reference_style, seconds

from adasre.core.instances import Instance, Mention
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.encoder import Encoder
from adasre.encoding.search import StoredVectors
from adasre.pairs import DIMENSIONS
from adasre.verifying.entailment import Entailment
from adasre.verifying.verify import questions_for
from tests.encoding.random_models import random_encoder, random_verifier

ENCODERS = {"base": (768, 12, False), "fast": (384, 6, True)}  # width, layers, and whether prompts are short
VERIFIERS = {"base": (768, 12), "fast": (384, 12)}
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


def warm_rate(work: Callable[[Sequence], object], items: Sequence, device: str) -> float:
    work(items[: len(items) // 20 + 1])
    return len(items) / seconds(lambda: work(items), device)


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
        "careful peer, pairs/s": careful_peer(lengths, device, precision),
    }
    for name, shape in ENCODERS.items():
        with tempfile.TemporaryDirectory() as folder:
            encoder = Encoder(random_encoder(Path(folder), WORDS, *shape), device, precision)
            rate = warm_rate(encoder.encode, instances, device)
        figures |= {f"{name}, pairs/s": rate, f"{name}, times the reference": rate / reference}
    questions = questions_for("{head} " + " ".join(WORDS[:3]) + " {tail}", instances[::10])
    for name, shape in VERIFIERS.items():
        with tempfile.TemporaryDirectory() as folder:
            entailment = Entailment(random_verifier(Path(folder), WORDS, *shape), device, precision)
            figures[f"verifier {name}, pairs/s"] = warm_rate(entailment.verdicts, questions, device)
    vectors = StoredVectors([random.random((len(instances), DIMENSIONS), np.float32).astype(np.float16)], device=device)
    scans = [seconds(lambda: vectors.nearest(np.ones(DIMENSIONS), 100), device) for _ in range(3)]
    figures["one search, ms"] = 1000 * min(scans)
    if device == "cuda":
        figures["peak GPU memory, GB"] = torch.cuda.max_memory_allocated() / 1e9
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
