"""Vectors whitened by the corpus, so that what all its pairs share counts for little."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from adasre.methods.corpus import distinct_rows, once_per_corpus
from adasre.methods.interface import Task
from adasre.pairs import CONTEXT, DIMENSIONS, FEATURES, HEAD, TAIL, Array

PARTS = {"context": CONTEXT, "head": HEAD, "tail": TAIL}
SHARES = {"context": 0.7, "head": 0.15, "tail": 0.15}  # of a similarity
SAMPLE_ROWS = 8192
RIDGE = 3.0  # times the mean variance
SMALL_CORPUS_ROWS = 100  # with fewer than a few times this, the covariance says little
PROBED_ROWS, STATED, CROWDED = 24, 1.0, 0.3  # so many random pairs are read, to see if that share has such a verdict


@dataclass(frozen=True)
class Space:
    centre: Array
    whitening: Mapping[str, Array]

    @classmethod
    def fitted(cls, vectors: Array, ridge: float = RIDGE) -> "Space":
        ridge *= 1 + (SMALL_CORPUS_ROWS / len(vectors)) ** 2
        centre, whitening = vectors[:, FEATURES].mean(axis=0), {}
        for name, part in PARTS.items():
            centred = vectors[:, part] - centre[part]
            variances, axes = np.linalg.eigh(centred.T @ centred / len(vectors))
            scales = (variances + ridge * variances.mean() + 1e-9) ** -0.5
            whitening[name] = (axes * scales * (SHARES[name] / (scales**2 @ variances + 1e-9)) ** 0.5).astype(
                np.float32
            )
        return cls(centre, whitening)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Space":
        return cls(arrays["space.centre"], {name: arrays[f"space.{name}"] for name in PARTS})

    def arrays(self) -> dict[str, Array]:
        return {"space.centre": self.centre, **{f"space.{name}": matrix for name, matrix in self.whitening.items()}}

    def points(self, vectors: Array) -> Array:
        """Unit vectors, in which each part has its share."""
        points = np.empty((len(vectors), FEATURES.stop), np.float32)
        for name, part in PARTS.items():
            whitened = (vectors[:, part] - self.centre[part]) @ self.whitening[name]
            points[:, part] = whitened * (
                SHARES[name] ** 0.5 / (np.linalg.norm(whitened, axis=1, keepdims=True) + 1e-9)
            )
        return points

    def linear(self, direction: Array) -> tuple[Array, float]:
        """Weights and a bias that give about `points(vectors) @ direction`, in one scan of the stored vectors."""
        weights = np.concatenate([self.whitening[name] @ direction[part] for name, part in PARTS.items()])
        return weights, -float(self.centre @ weights)


@once_per_corpus
def corpus_space(task: Task) -> Space:
    return _filled_up(task, task.corpus.vectors.take(distinct_rows(task)[:SAMPLE_ROWS]))


def relation_space(task: Task, seeds: Array) -> Space:
    """The corpus's, unless much of the corpus states the relation: whitening would take that for nothing special."""
    rows = distinct_rows(task)[:SAMPLE_ROWS]
    if task.verdicts is None or not task.verdicts.is_tuned or len(rows) < 2 * SMALL_CORPUS_ROWS:
        return corpus_space(task)
    share = (task.verdicts.of_rows(rows[:PROBED_ROWS]) > STATED).mean()
    if share < CROWDED:
        return corpus_space(task)
    sample = task.corpus.vectors.take(rows)
    unlike_first = np.argsort(sample[:, CONTEXT] @ seeds[:, CONTEXT].mean(axis=0))
    return _filled_up(task, sample[unlike_first[: max(int(len(rows) * (1 - share)), SMALL_CORPUS_ROWS // 4)]])


def _filled_up(task: Task, sample: Array) -> Space:
    """The old relations fill up a sample that is too small to show what pairs have in common."""
    bank = task.prior.get("bank", np.empty((0, DIMENSIONS)))
    spare = np.random.default_rng(0).permutation(len(bank))[: max(SAMPLE_ROWS // 4 - len(sample), 0)]
    return Space.fitted(np.concatenate([sample, bank[spare].astype(np.float32)]))
