"""Which pairs to ask the user about."""

import numpy as np

from adasre.pairs import Array, Pairs


def choose_questions(corpus: Pairs, scores: Array, cut: float, count: int) -> Array:
    """Rows near the cut, one from a sentence."""
    rows = np.flatnonzero(scores > 0)
    rows = rows[np.argsort(np.abs(scores[rows] - cut), kind="stable")][: 50 * count]
    return rows[np.sort(np.unique(corpus.sentence_key[rows], return_index=True)[1])][:count]
