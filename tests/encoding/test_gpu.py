"""These need a GPU, but no Ray, faiss or network: pytest --noconftest tests/encoding/test_gpu.py"""

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.encoder import Encoder
from adasre.encoding.model import load_model
from adasre.encoding.search import StoredVectors
from adasre.pairs import DIMENSIONS
from tests.encoding.samples import example_instances

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    words = sorted({word for instance in example_instances(800) for word in instance.text.lower().split()})
    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]), "utf-8")
    torch.manual_seed(0)
    BertModel(BertConfig(num_hidden_layers=3)).save_pretrained(folder)
    return load_model(str(folder))


def test_half_precision_on_the_gpu_agrees_with_the_cpu_in_any_batch(model):
    instances = example_instances(300)
    exact, encoder = Encoder(model, "cpu", "fp32").encode(instances), Encoder(model, "cuda", "fp16")

    assert (choose_device(), choose_precision("cuda")) == ("cuda", "fp16")
    np.testing.assert_allclose(encoder.encode(instances), exact, atol=5e-3)
    np.testing.assert_allclose(encoder.encode(instances[7:8]), exact[7:8], atol=5e-3)


def test_a_full_card_gets_smaller_batches(model):
    instances, encoder = example_instances(800) * 10, Encoder(model, "cuda", "fp16")
    roomy, usual = encoder.encode(instances), encoder.batch_tokens
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 2e8) / torch.cuda.mem_get_info()[1])
    try:
        cramped = encoder.encode(instances)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)

    assert encoder.batch_tokens < usual
    np.testing.assert_allclose(cramped, roomy, atol=5e-3)


def test_search_keeps_its_vectors_on_the_gpu():
    random = np.random.default_rng(0)
    stored = random.standard_normal((5000, DIMENSIONS)).astype(np.float16)
    weights, before = random.standard_normal(DIMENSIONS).astype(np.float32), torch.cuda.memory_allocated()
    vectors = StoredVectors([stored[:2000], stored[2000:]], device="cuda")

    np.testing.assert_array_equal(vectors.nearest(weights, 10), np.argsort(-stored.astype(np.float32) @ weights)[:10])
    assert torch.cuda.memory_allocated() - before >= stored.nbytes
