"""Which pairs to ask the user about."""

import numpy as np

from adasre.pairs import Array, Pairs

EVEN_ODDS = 0.55


def choose_questions(corpus: Pairs, scores: Array, cut: float, count: int) -> Array:
    """Rows that could go either way, one from a sentence. A low cut is no guide: a "yes" teaches the most."""
    rows = np.flatnonzero(scores > 0)
    rows = rows[np.argsort(np.abs(scores[rows] - max(cut, EVEN_ODDS)), kind="stable")][: 50 * count]
    return rows[np.sort(np.unique(corpus.sentence_key[rows], return_index=True)[1])][:count]
