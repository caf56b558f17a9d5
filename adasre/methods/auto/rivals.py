"""The other relations that a pair might state instead: the model's old ones, and the user's."""

import numpy as np

from adasre.methods.auto.candidates import GATE, Candidates, Gate
from adasre.methods.auto.space import Space, corpus_space
from adasre.methods.classifier import sigmoid
from adasre.methods.corpus import once_per_corpus
from adasre.methods.interface import Task
from adasre.methods.similarity import unit
from adasre.pairs import FEATURES, Array

OLD_RIVALS = 120
SAME_RELATION = 0.85  # an old relation whose mean has this score at the gate is as likely the seeds' own
GIVEN_WEIGHT = 3.0  # of a pair that the user labelled, against one of the corpus
NO_DIRECTIONS = np.empty((0, FEATURES.stop), np.float32)


def rival_pairs(task: Task, space: Space, gate: Gate) -> tuple[Candidates, Array, Array]:
    """Those near the seeds, their weights, and how sure it is beforehand that each is of another relation."""
    parts, weights, foreign = [Candidates.of(space, task.seeds)[:0]], [np.zeros(0)], [np.zeros(0)]
    if "bank" in task.prior:
        bank, relations = _bank(task), task.prior["bank.relation"]
        scores = gate.scores(bank)
        nearest = np.argsort(-scores)[: min(OLD_RIVALS, int((scores > GATE).sum()))]
        parts.append(Candidates.of_vectors(space, bank[nearest]))
        weights.append(np.ones(len(nearest)))
        likeness = np.bincount(relations, scores) / np.bincount(relations).clip(1)
        foreign.append(sigmoid(12 * (SAME_RELATION - likeness[relations[nearest]])))
    for seeds in task.rivals:
        near = np.flatnonzero(~np.isin(seeds.key, task.seeds.key))
        parts.append(Candidates.of(space, seeds, near))
        weights.append(np.full(len(near), GIVEN_WEIGHT))
        foreign.append(np.zeros(len(near)))  # a pair may well hold two of the user's relations
    return Candidates.joined(*parts), np.concatenate(weights), np.concatenate(foreign)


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
