"""Where the corpus itself groups around the seeds, found with no help from the judge."""

from dataclasses import dataclass

import numpy as np

from adasre.methods.classifier import sigmoid
from adasre.pairs import Array

EDGE = 0.7  # of the members' mean similarity, where a cluster ends
SEED_SHARE, SHIFTS = 0.15, 8
SMOOTHINGS = 4


@dataclass(frozen=True)
class Clusters:
    """Either may run into a neighbouring relation. The judge tells that from where it leaves the seeds."""

    members: Array  # each known pair's weight in the mean that a mean shift from the seeds ends at
    smoothed: Array  # its closeness to the seeds, averaged over its neighbours again and again
    extent: Array  # the members' mean similarity, and their number

    @classmethod
    def of(cls, similarities: Array, kernel: Array, seed_count: int, stands_for: Array) -> "Clusters":
        """The matrices compare the known pairs with each other, and are 0 for a pair and itself."""
        seeds = (np.arange(len(stands_for)) < seed_count).astype(np.float32)
        closeness = similarities @ seeds / (seed_count - seeds).clip(1)
        closeness /= max(closeness[:seed_count].mean(), 0.05)

        relative = closeness
        for _ in range(SHIFTS):
            inside = stands_for * sigmoid(20 * (relative - EDGE)) + seeds
            members = (1 - SEED_SHARE) * inside / inside.sum() + SEED_SHARE * seeds / seed_count
            scores = similarities @ members / (1 - members).clip(0.1)
            usual = max(scores @ members, 0.05)
            relative = scores / usual

        smoothed, totals = closeness.clip(0, 1.2) ** 3, kernel.sum(axis=1) + 1e-9
        for _ in range(SMOOTHINGS):
            smoothed = kernel @ smoothed / totals
        return cls(members, smoothed, np.array([usual, inside.sum()], np.float32))
