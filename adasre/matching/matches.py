"""Scored rows, with where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from adasre.matching.chain import among
from adasre.matching.matcher import Matcher
from adasre.methods.interface import Step
from adasre.methods.similarity import unit
from adasre.pairs import FEATURES, Array, Pairs


@dataclass(frozen=True)
class Matches:
    """Rows of some `Pairs`. `origin` is "seed", "answer", "phase 1", "phase 2" or "classifier"."""

    rows: Array
    scores: Array
    nearest_seed: Array  # a place in the relation's examples, or -1 if it has none
    origin: Array
    round: Array  # in which it was selected for training, else 0

    @classmethod
    def of(cls, matcher: Matcher, pairs: Pairs, scores: Array, rows: Array, trace: Sequence[Step] = ()) -> "Matches":
        nearest = np.full(len(rows), -1)
        if len(matcher.seed_vectors):
            nearest = pairs.vectors.select(rows).products(unit(matcher.seed_vectors[:, FEATURES]).T).argmax(axis=1)
        keys, relation = pairs.key[rows], matcher.relation
        origin, rounds = np.full(len(rows), "classifier", object), np.zeros(len(rows), np.int32)
        for step in reversed(trace):
            selected = np.isin(keys, pairs.key[[chosen.row for chosen in step.selected]])
            origin[selected], rounds[selected] = f"phase {step.phase}", step.round
        for name, given in (("answer", relation.answers), ("seed", relation.seeds)):
            origin[among(keys, [seed.instance for seed in given if seed.positive])] = name
        return cls(rows, scores[rows], nearest, origin, rounds)
