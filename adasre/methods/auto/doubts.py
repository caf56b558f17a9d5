"""Seeds that disagree with the others."""

import numpy as np

from adasre.methods.auto.evidence import Known

FEWEST_SEEDS = 3
SWAPPED_LEAD = 0.25  # of the other seeds' usual agreement
UNLIKE_SHARE = 0.25


def doubtful_seeds(known: Known, given: int) -> dict[int, str]:
    """Only the first `given` are questioned: review answers are asked for because they are unusual."""
    count, points = known.seed_count, known.seeds.points
    if count < FEWEST_SEEDS:
        return {}
    others = (points.sum(axis=0) - points) / (count - 1)
    agreement, if_swapped = (points * others).sum(axis=1), (known.reversed_seeds * others).sum(axis=1)
    usual = max(float(np.median(agreement)), 0.05)
    doubts = {}
    for seed in range(given):
        if if_swapped[seed] > max(agreement[seed] + SWAPPED_LEAD * usual, 0.5 * usual):
            doubts[seed] = "It fits the other seeds better with head and tail swapped."
        elif agreement[seed] < UNLIKE_SHARE * usual:
            doubts[seed] = "It is unlike the other seeds. Check that it states the same relation."
    return doubts
