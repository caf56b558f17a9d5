"""Fits a new relation's classifier with Adam, against negatives drawn from the old relations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from adasre.methods import classifier
from adasre.methods.classifier import classifier_base
from adasre.methods.corpus import once_per_corpus, sample_rows
from adasre.methods.interface import Extractor, Task
from adasre.methods.settings import Positive, Rate, Share, Size
from adasre.pairs import Array, Pairs

FEEDBACK_NEGATIVES = 64
UNLABELLED_WEIGHT = 0.5
HARD_SHARE = 0.3  # of the negatives drawn, for counter-examples, and likewise for negative pseudo-labels
MOMENTUM, SMOOTHING, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants


@dataclass(frozen=True)
class ClassifierMethod:
    """The settings of every method that ends in a classifier. These defaults are the paper's, for BERT."""

    name: ClassVar[str]
    needs_words: ClassVar[bool] = False
    paper_settings: ClassVar[Mapping[str, Any]] = {
        "epochs": 50,
        "batch": 10,
        "learning_rate": 0.01,
        "negative_weight": 0.5,
        "decay": 0.0,
        "cut": 0.5,
    }

    epochs: Size = 50
    batch: Size = 10
    learning_rate: Positive = 0.01
    negative_weight: Positive = 0.5  # μ
    decay: Rate = 0.0  # an L2 pull towards the base
    cut: Share = 0.5

    @staticmethod
    def score(extractor: Extractor, pairs: Pairs) -> Array:
        return classifier.score(extractor, pairs)


class Learner:
    """The classifier's side of one task. Positives and negatives are given as the base's inputs."""

    def __init__(self, method: ClassifierMethod, task: Task) -> None:
        self.method, self.task, self.base = method, task, classifier_base(task)
        self.random = np.random.default_rng(task.random_seed)
        self.seeds = self.base.inputs(task.seeds.matrix())
        self.counter_examples = self.base.inputs(task.counter_examples.matrix())
        negatives = _negatives(task)
        if "bank" not in task.prior:  # the corpus's rows stand in, and some of those are matches
            self.method = replace(method, negative_weight=min(method.negative_weight, UNLABELLED_WEIGHT))
            negatives = negatives[np.append(~np.isin(task.corpus.key[sample_rows(task)], task.seeds.key), True)]
        self.feedback_negatives, self.negatives = np.split(negatives, [min(FEEDBACK_NEGATIVES, len(negatives) // 2)])

    def inputs(self, rows: Array) -> Array:
        return self.base.inputs(self.task.corpus.vectors.take(rows))

    def fit(self, positives: Array, weights: Array | None = None, more_negatives: Array | None = None) -> Array:
        """A classifier, or one for each row of `weights`, if that is a matrix."""
        hard = [self.counter_examples, *(() if more_negatives is None else (more_negatives,))]
        groups = [self.negatives, *(group for group in hard if len(group))]
        weights = np.ones(len(positives)) if weights is None else weights
        return fit(self.method, self.base.start, positives, weights, groups, self.random)

    def logits(self, weights: Array) -> Array:
        """For every row of the corpus."""
        return classifier.logits(self.base.on_stored_vectors(weights), self.task.corpus.vectors)

    def extractor(self, weights: Array) -> Extractor:
        return Extractor(self.method.name, self.method.cut, self.base.on_stored_vectors(weights))


def fit(
    method: ClassifierMethod,
    start: Array,
    positives: Array,
    weights: Array,
    negatives: list[Array],
    random: np.random.Generator,
) -> Array:
    """Eq. 7's loss: `weights` scale the positives' terms. Rows of `weights` are fitted on the same batches."""
    size = min(method.batch, len(positives))
    steps = -(-method.epochs * len(positives) // size)
    epochs = random.permuted(np.tile(np.arange(len(positives)), (method.epochs, 1)), axis=1)
    positive_rows = np.resize(epochs, (steps, size))
    rows = np.hstack([positive_rows, len(positives) + _draw_negatives(negatives, (steps, size), random)])

    scales = np.full((steps, *weights.shape[:-1], 2 * size), method.negative_weight, np.float32)
    scales[..., :size] = np.moveaxis(weights[..., positive_rows], -2, 0)
    targets = np.repeat(np.array([1, 0], np.float32), size)
    first = np.broadcast_to(start, (*weights.shape[:-1], len(start)))
    pool = np.concatenate([positives, *negatives])
    return adam(first, pool, rows, targets, scales / (2 * size), method.learning_rate, method.decay)


def adam(start: Array, pool: Array, rows: Array, targets: Array, scales: Array, rate: float, decay: float) -> Array:
    """Step `t` descends the cross-entropy of `pool[rows[t]]` against `targets`, each term times `scales[t]`."""
    counts = np.arange(1, len(rows) + 1)
    # The moments are kept as plain discounted sums; their factors and Adam's corrections are folded in here.
    root = np.sqrt((1 - SMOOTHING**counts) / (1 - SMOOTHING))
    rates, floors = (rate * root * (1 - MOMENTUM) / (1 - MOMENTUM**counts)).tolist(), (EPSILON * root).tolist()
    signs, halves = 1 - 2 * targets, scales / 2
    weights, mean, square = start.copy(), np.zeros(start.shape, start.dtype), np.zeros(start.shape, start.dtype)
    for batch_rows, half, step, floor in zip(rows, halves, rates, floors, strict=True):
        batch = pool.take(batch_rows, axis=0)
        gradient = ((np.tanh(weights @ batch.T * 0.5) + signs) * half) @ batch  # σ(z) − y = (tanh(z/2) + 1 − 2y) / 2
        if decay:
            gradient += decay * (weights - start)
        mean *= MOMENTUM
        mean += gradient
        square *= SMOOTHING
        square += gradient * gradient
        weights -= step * mean / (np.sqrt(square) + floor)
    return weights


def _draw_negatives(groups: list[Array], shape: tuple[int, int], random: np.random.Generator) -> Array:
    """Rows of the `groups` laid end to end. Each group after the first gets a fixed share, however small it is."""
    sizes = np.array([len(group) for group in groups])
    shares = [1 - HARD_SHARE * (len(groups) - 1), *[HARD_SHARE] * (len(groups) - 1)]
    chosen = random.choice(len(groups), shape, p=shares)
    return (sizes.cumsum() - sizes)[chosen] + random.integers(sizes[chosen])


@once_per_corpus
def _negatives(task: Task) -> Array:
    base = classifier_base(task)
    if "bank" in task.prior:
        return base.inputs(np.random.default_rng(0).permutation(task.prior["bank"]))
    # The centre stands in for a negative where the corpus holds nothing but the seeds.
    return np.concatenate([base.inputs(task.corpus.vectors.take(sample_rows(task))), base.inputs(base.centre[None])])
