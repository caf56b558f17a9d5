"""One relation's snowball: judge the pairs around the seeds, believe the verdicts, and judge again."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from adasre.methods.auto.candidates import GATE, Candidates, Gate
from adasre.methods.auto.corrections import Correction
from adasre.methods.auto.evidence import Belief, Comparison, Evidence, Known
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.space import corpus_space
from adasre.methods.auto.verdict import Verdict
from adasre.methods.classifier import sigmoid
from adasre.methods.corpus import distinct_rows, selectable, sharing_a_pair
from adasre.methods.interface import Task
from adasre.pairs import Array

DENSE_RANKS = 220  # the best are all looked at; below them, ever fewer stand for ever more
OLD_RIVALS, RIVAL_WEIGHT = 120, 3.0
SEED_WEIGHT = 2.0
SAME_PAIR_LOGIT = 1.0  # phase 1: a known pair of entities raises the odds of being learned from, not of being a match
SURE = 0.9


@dataclass(frozen=True)
class Round:
    verdict: Verdict
    inputs: Evidence  # the judge's, for each known pair
    chances: Array
    loss: float  # on the seeds and answers, each judged without itself


class Growth:
    """The known pairs are the seeds, the counter-examples, a sample of the corpus, and the rivals, in that order."""

    def __init__(self, task: Task, judge: Judge | None, without: Collection[str] = ()) -> None:
        self.task, self.judge, self.without = task, judge, tuple(without)
        self.space = space = corpus_space(task)
        seeds, refused = Candidates.of(space, task.seeds), Candidates.of(space, task.counter_examples)
        self.gate = Gate.of(space, seeds.points)
        rows, competitors = self.gate.passing(task.corpus)
        seeds, refused = (_in_context(given, task.corpus.key[rows], competitors) for given in (seeds, refused))

        free = np.flatnonzero(selectable(task)[rows])
        ranks, stands_for = _thinning_ranks(len(free))
        self.rows = rows[free[ranks]]
        sample = Candidates.of(space, task.corpus, self.rows, competitors[free[ranks]])
        rivals, rival_weights = self._rivals()
        self.labelled = len(seeds) + len(refused)
        self.sampled = slice(self.labelled, self.labelled + len(sample))
        weights = np.concatenate([np.ones(self.labelled), stands_for, np.ones(len(rivals))]).astype(np.float32)
        reversed_seeds = space.points(task.reversed_seeds.matrix())
        self.known = Known(Candidates.joined(seeds, refused, sample, rivals), len(seeds), reversed_seeds, weights)
        self._against = np.concatenate(
            [np.zeros(len(seeds)), np.full(len(refused), RIVAL_WEIGHT), stands_for, rival_weights]
        )
        self._comparison = Comparison(self.known.pairs, self.known)
        self.same_pair = np.isin(self.rows, sharing_a_pair(task, task.seeds))

    def first_round(self) -> Round:
        """From the seeds alone. What lies near them is not yet held against anything."""
        closeness = self._comparison.similarities[:, : self.known.seed_count].mean(axis=1)
        usual = max(closeness[: self.known.seed_count].mean(), 0.05)
        return self._judged(np.zeros(len(closeness)), sigmoid(10 * (0.6 - closeness / usual)), False)

    def next_round(self, last: Round) -> Round:
        sure = self.rows[last.chances[self.sampled] > SURE]
        if "phase 1" not in self.without:
            self.same_pair |= np.isin(self.rows, sharing_a_pair(self.task, self.task.corpus.select(sure)))
        chances = self.trusted(last)
        # A crowd of doubtful pairs must not outweigh a few sure ones, or the selection drifts.
        trust = np.zeros(len(chances))
        trust[self.sampled] = (chances * sigmoid(12 * (chances - 0.4)))[self.sampled]
        return self._judged(trust, 1 - chances, True)

    def trusted(self, last: Round) -> Array:
        chances = last.chances.copy()
        if "phase 1" not in self.without:
            odds = 1 + self.same_pair * np.expm1(SAME_PAIR_LOGIT)
            chances[self.sampled] *= odds / (1 + chances[self.sampled] * (odds - 1))
        return chances

    def _judged(self, trust: Array, distrust: Array, self_trained: bool) -> Round:
        known, count = self.known, self.known.seed_count
        positive, distrust[: self.labelled] = trust * known.weights, 1
        selected = float(positive.sum())
        positive[:count] = SEED_WEIGHT
        belief = Belief.of(known, positive, distrust * self._against)
        evidence = self._comparison.evidence(belief)
        corpus_size = max(len(distinct_rows(self.task)), 1)
        situation = {
            "relation.seeds": float(np.log(min(count, 20))),
            "relation.self_trained": float(self_trained),
            "relation.share": float(np.log(selected / (corpus_size + 200) + 2e-4)),
            "relation.crowd": float(np.log(known.weights[self.sampled].sum() / (corpus_size + 200) + 2e-3)),
        }
        of_seeds = {name: column[:count] for name, column in evidence.items()}
        verdict = Verdict(self.space, self.gate, known, belief, of_seeds, situation, self.judge, self.without)
        inputs = verdict.inputs(evidence)
        logits = verdict.logits(inputs, known.pairs)
        answers = np.arange(self.labelled) < count
        loss = float(np.logaddexp(0, np.where(answers, -1, 1) * logits[: self.labelled]).mean())
        # The first seeds were chosen by the user, not from among the judged, so they say nothing of its errors.
        asked = slice(count - self.task.reviewed, self.labelled)
        correction = Correction.of(known.pairs.points[asked], logits[asked], answers[asked])
        verdict = replace(verdict, correction=correction)
        return Round(verdict, inputs, verdict.chances(logits, known.pairs), loss)

    def _rivals(self) -> tuple[Candidates, Array]:
        """Old and other relations count against a pair only so far as they are not judged to be this one."""
        parts, weights = [Candidates.of(self.space, self.task.seeds)[:0]], [np.zeros(0)]
        if "rivals" in self.without:
            return parts[0], weights[0]
        if "bank" in self.task.prior:
            scores = self.gate.scores(self.task.prior["bank"])
            nearest = np.argsort(-scores)[: min(OLD_RIVALS, int((scores > GATE).sum()))]
            parts.append(Candidates.of_vectors(self.space, self.task.prior["bank"][nearest]))
            weights.append(np.ones(len(nearest)))
        for seeds in self.task.rivals:
            near = (self.gate.scores(seeds.matrix()) > GATE) & ~np.isin(seeds.key, self.task.seeds.key)
            parts.append(Candidates.of(self.space, seeds, np.flatnonzero(near)))
            weights.append(np.full(near.sum(), RIVAL_WEIGHT))
        return Candidates.joined(*parts), np.concatenate(weights)


def _thinning_ranks(count: int) -> tuple[Array, Array]:
    """Ranks at ever wider gaps, and how many ranks each stands for."""
    sparse = DENSE_RANKS * np.exp(np.arange(DENSE_RANKS * np.log(max(count / DENSE_RANKS, 1))) / DENSE_RANKS)
    ranks = np.unique(np.concatenate([np.arange(DENSE_RANKS), sparse.astype(np.int64)]))
    ranks = ranks[ranks < count]
    return ranks, np.diff(ranks, append=count)


def _in_context(given: Candidates, keys: Array, competitors: Array) -> Candidates:
    """Labelled pairs that stand in the corpus have competitors there."""
    _, places, rows = np.intersect1d(given.key, keys, return_indices=True)
    given.competitors[places] = competitors[rows]
    return given
