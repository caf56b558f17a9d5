"""Which pairs to ask the user about."""

import numpy as np

from adasre.pairs import Array, Pairs


def choose_questions(corpus: Pairs, scores: Array, cut: float, count: int) -> Array:
    """The rows nearest to the cut, from above and below in turn, and one from a sentence."""
    rows = np.flatnonzero(scores > 0)
    rows = rows[np.lexsort((corpus.key[rows], np.abs(scores[rows] - cut)))]
    rows = rows[np.sort(np.unique(corpus.sentence_key[rows], return_index=True)[1])]
    is_above = scores[rows] >= cut
    turns = np.where(is_above, is_above.cumsum(), (~is_above).cumsum() + 0.5)
    return rows[np.argsort(turns, kind="stable")][:count]
