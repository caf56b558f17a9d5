import sys

import numpy as np
import pytest

from adasre.encoding import search
from adasre.encoding.search import StoredVectors
from adasre.pairs import DIMENSIONS


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_search_over_segments_is_exact(monkeypatch, platform):
    random = np.random.default_rng(0)
    segments = [random.standard_normal((rows, DIMENSIONS)).astype(np.float16) for rows in (70, 1, 130)]
    rows, weights = random.permutation(201)[:150], random.standard_normal(100).astype(np.float32)
    vectors, whole = StoredVectors(segments, rows), np.concatenate(segments)[rows].astype(np.float32)
    if platform == "linux" and sys.platform == "darwin":
        pytest.skip("faiss and torch crash together on macOS")
    monkeypatch.setattr(search, "BLOCK_ROWS", 32)
    monkeypatch.setattr(search, "sys", type("Platform", (), {"platform": platform}))

    assert vectors.uses_faiss == (platform == "linux")
    np.testing.assert_array_equal(vectors.take(np.array([5, 5, 0])), whole[[5, 5, 0]])
    np.testing.assert_allclose(vectors.products(weights), whole[:, :100] @ weights, atol=1e-4)
    np.testing.assert_array_equal(vectors.nearest(weights, 40), np.argsort(-whole[:, :100] @ weights)[:40])
    assert sorted(vectors.nearest(weights, 1000)) == list(range(150))
