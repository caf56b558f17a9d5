"""Entity types as evidence."""

import numpy as np

from adasre.pairs import Array, Pairs


def type_keys(pairs: Pairs, rows: Array) -> Array:
    return np.stack([pairs.head_type_key[rows], pairs.tail_type_key[rows]], axis=1)


def type_agreement(types: Array, seed_types: Array) -> Array:
    """For head and tail: from -1, a type that no seed has, to 1, the type of all. 0 where either side has none."""
    typed = (seed_types != 0).sum(axis=0)
    share = (types[:, None] == seed_types).sum(axis=1) / np.maximum(typed, 1)
    return np.where((types != 0) & (typed > 0), 2 * np.sqrt(share) - 1, 0).astype(np.float32)
