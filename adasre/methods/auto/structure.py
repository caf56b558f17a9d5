"""Evidence from outside the vectors: entity types, word order, and the other pairs of the sentence."""

import numpy as np

from adasre.pairs import Array, Pairs

MIXER = np.uint64(0x9E3779B97F4A7C15)


def shapes(pairs: Pairs, rows: Array) -> Array:
    """For each row: whether its head comes first, and the logarithm of the gap between its mentions."""
    head_start, head_end, tail_start, tail_end = _spans(pairs, rows)
    gap = np.maximum(tail_start - head_end, head_start - tail_end).clip(0, 400)
    return np.stack([head_start < tail_start, np.log(gap + 4.0)], axis=1).astype(np.float32)


def type_keys(pairs: Pairs, rows: Array) -> Array:
    return np.stack([pairs.head_type_key[rows], pairs.tail_type_key[rows]], axis=1)


def type_agreement(types: Array, seed_types: Array) -> Array:
    """For head and tail: from -1, a type that no seed has, to 1, the type of all. 0 where either side has none."""
    typed = (seed_types != 0).sum(axis=0)
    share = (types[:, None] == seed_types).sum(axis=1) / np.maximum(typed, 1)
    return np.where((types != 0) & (typed > 0), 2 * np.sqrt(share) - 1, 0).astype(np.float32)


def best_competitors(pairs: Pairs, rows: Array, scores: Array) -> Array:
    """The best of `scores` among the sentence's other `rows`: with its head, with its tail, and reversed. Else 0."""
    head_start, head_end, tail_start, tail_end = (span.astype(np.uint64) for span in _spans(pairs, rows))
    head, tail = (head_start << 32 | head_end) * MIXER, (tail_start << 32 | tail_end) * MIXER
    sentence = pairs.sentence_key[rows]
    _, first, copy_of = np.unique(pairs.key[rows], return_index=True, return_inverse=True)  # a copy is no competitor
    groups = (sentence ^ head, sentence ^ tail, sentence + head + tail + (head ^ tail) * MIXER)
    return np.stack([_best_other(group[first], scores[first])[copy_of] for group in groups], axis=1)


def _best_other(groups: Array, scores: Array) -> Array:
    order = np.lexsort((-scores, groups))
    ranked, opens = scores[order], np.ones(len(order), bool)
    opens[1:] = groups[order][1:] != groups[order][:-1]
    runner_up = np.where(np.roll(opens, -1), 0, np.roll(ranked, -1))
    best = np.empty(len(order), np.float32)
    best[order] = np.where(opens, runner_up, ranked[opens][opens.cumsum() - 1])
    return best


def _spans(pairs: Pairs, rows: Array) -> list[Array]:
    return [span[rows] for span in (pairs.head_start, pairs.head_end, pairs.tail_start, pairs.tail_end)]
