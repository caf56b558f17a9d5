"""Seeds that disagree with the others."""

import numpy as np

from adasre.methods.auto.space import corpus_space
from adasre.methods.interface import Task

FEWEST_SEEDS = 3
SWAPPED_LEAD = 0.25  # of the other seeds' usual agreement
UNLIKE_SHARE = 0.25


def doubtful_seeds(task: Task) -> dict[int, str]:
    """Answers are not questioned: they were asked for because they are unusual."""
    count = len(task.seeds) - task.relation.approved
    if count < FEWEST_SEEDS:
        return {}
    points, mirrored = (
        corpus_space(task).points(seeds.matrix()[:count]) for seeds in (task.seeds, task.reversed_seeds)
    )
    others = (points.sum(axis=0) - points) / (count - 1)
    agreement, if_swapped = (points * others).sum(axis=1), (mirrored * others).sum(axis=1)
    usual = max(float(np.median(agreement)), 0.05)
    doubts = {}
    for seed in range(count):
        if if_swapped[seed] > max(agreement[seed] + SWAPPED_LEAD * usual, 0.5 * usual):
            doubts[seed] = "It fits the other seeds better with head and tail swapped."
        elif agreement[seed] < UNLIKE_SHARE * usual:
            doubts[seed] = "It is unlike the other seeds. Check that it states the same relation."
    return doubts
