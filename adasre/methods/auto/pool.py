"""A sample of a ranking that is whole at the top and ever thinner below, so that a round costs alike in any corpus."""

from dataclasses import dataclass

import numpy as np

from adasre.pairs import Array

WHOLE_RANKS = 1500


@dataclass(frozen=True)
class Pool:
    """A pair's key draws its lot, so a smaller sample lies within a larger one, and every round draws alike."""

    places: Array  # in the ranking that it was drawn from
    lots: Array
    shares: Array  # the chance that each had of being drawn

    @classmethod
    def of(cls, keys: Array) -> "Pool":
        lots, shares = (keys >> np.uint64(40)) / 2**24, np.minimum(WHOLE_RANKS / np.arange(1, len(keys) + 1), 1)
        places = np.flatnonzero(lots < shares)
        return cls(places, lots[places], shares[places])

    def __len__(self) -> int:
        return len(self.places)

    def ranks(self, scores: Array) -> Array:
        """About how many of the corpus's pairs score at least as high as each."""
        order, ranks = np.argsort(-scores, kind="stable"), np.empty(len(scores))
        ranks[order] = np.cumsum(1 / self.shares[order])
        return ranks

    def thinned(self, ranks: Array, whole: int) -> Array:
        """How many pairs each stands for in a sample that has the first `whole` of those `ranks`. 0 if it is not in."""
        shares = np.minimum(self.shares, whole / ranks)
        return (self.lots < shares) / shares
