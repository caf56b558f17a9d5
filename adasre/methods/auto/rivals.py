"""The other relations that a pair might state instead: the model's old ones, and the user's."""

import numpy as np

from adasre.methods.auto.candidates import GATE, Candidates, Gate
from adasre.methods.auto.space import Space, corpus_space
from adasre.methods.corpus import once_per_corpus
from adasre.methods.interface import Task
from adasre.methods.similarity import unit
from adasre.pairs import FEATURES, Array

OLD_RIVALS = 120
GIVEN_WEIGHT = 3.0  # of a pair that the user labelled, against one of the corpus
NO_DIRECTIONS = np.empty((0, FEATURES.stop), np.float32)


def rival_pairs(task: Task, space: Space, gate: Gate) -> tuple[Candidates, Array]:
    """Those near the seeds, and their weights. They count against a pair only so far as they are judged no match."""
    parts, weights = [Candidates.of(space, task.seeds)[:0]], [np.zeros(0)]
    if "bank" in task.prior:
        bank = _bank(task)
        scores = gate.scores(bank)
        nearest = np.argsort(-scores)[: min(OLD_RIVALS, int((scores > GATE).sum()))]
        parts.append(Candidates.of_vectors(space, bank[nearest]))
        weights.append(np.ones(len(nearest)))
    for seeds in task.rivals:
        near = np.flatnonzero(~np.isin(seeds.key, task.seeds.key))
        parts.append(Candidates.of(space, seeds, near))
        weights.append(np.full(len(near), GIVEN_WEIGHT))
    return Candidates.joined(*parts), np.concatenate(weights)


@once_per_corpus
def old_directions(task: Task) -> Array:
    """The mean of each old relation, at unit length."""
    if "bank" not in task.prior:
        return NO_DIRECTIONS
    relations = task.prior["bank.relation"]
    members = (np.unique(relations)[:, None] == relations).astype(np.float32)
    return unit(members @ corpus_space(task).points(_bank(task)))


@once_per_corpus
def _bank(task: Task) -> Array:
    return task.prior["bank"].astype(np.float32)
