"""One relation's snowball: judge the pairs around the seeds, believe the verdicts, and judge again."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from adasre.methods.auto.belief import Belief, classifier, regression
from adasre.methods.auto.candidates import Candidates, Gate
from adasre.methods.auto.clusters import Clusters
from adasre.methods.auto.corrections import correction
from adasre.methods.auto.evidence import Comparison, Evidence, Known
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.rivals import GIVEN_WEIGHT, old_directions, rival_pairs
from adasre.methods.auto.space import corpus_space
from adasre.methods.auto.standards import SMALL_CORPUS_ROWS, Standards
from adasre.methods.auto.verdict import Verdict
from adasre.methods.classifier import sigmoid
from adasre.methods.corpus import distinct_rows, selectable, sharing_a_pair
from adasre.methods.interface import Task
from adasre.pairs import Array

DENSE_RANKS = 220  # the best are all looked at; below them, ever fewer stand for ever more
SEED_WEIGHT = 2.0
CUTS = (0.1, 0.6)
CLASSIFIER_BEST, CLASSIFIER_STEP = 24, 8  # it sees the best of the sample, and one in so many of the rest
CORPUS_WEIGHT = 1000  # in which the corpus counts about as much as the old relations
SAME_PAIR_LOGIT = 1.0  # phase 1: a known pair of entities raises the odds of being learned from, not of being a match
SURE, BELIEVED, HOPELESS = 0.9, 0.4, 0.03


@dataclass(frozen=True)
class Round:
    verdict: Verdict
    inputs: Evidence  # the judge's, for each known pair
    chances: Array
    loss: float  # on the seeds and answers, each judged without itself


class Growth:
    def __init__(self, task: Task, judge: Judge | None, without: Collection[str] = ()) -> None:
        self.task, self.judge, self.without = task, judge, tuple(without)
        self.space = space = corpus_space(task)
        seeds, refused = Candidates.of(space, task.seeds), Candidates.of(space, task.counter_examples)
        reversed_seeds = space.points(task.reversed_seeds.matrix())
        self.gate = Gate.of(space, seeds.points, reversed_seeds)
        rows, gate_scores, competitors = self.gate.passing(task.corpus)
        seeds, refused = (_in_context(given, task.corpus.key[rows], competitors) for given in (seeds, refused))

        free = np.flatnonzero(selectable(task)[rows])
        ranks, stands_for = _thinning_ranks(len(free))
        self.rows, self._gate_scores = rows[free[ranks]], gate_scores[free[ranks]]
        sample = Candidates.of(space, task.corpus, self.rows, competitors[free[ranks]])
        rivals, rival_weights, foreign = rival_pairs(task, space, self.gate)
        if "rivals" in without:
            rivals, rival_weights, foreign = rivals[:0], rival_weights[:0], foreign[:0]
        self.labelled = len(seeds) + len(refused)
        self.sampled = slice(self.labelled, self.labelled + len(sample))
        self._stands_for = np.pad(stands_for, (self.labelled, len(rivals))).astype(np.float32)
        pairs = Candidates.joined(seeds, refused, sample, rivals)
        self.known = Known(
            pairs, len(seeds), len(refused), reversed_seeds, self._stands_for.clip(1), old_directions(task)
        )
        self._against = np.concatenate(
            [np.zeros(len(seeds)), np.full(len(refused), GIVEN_WEIGHT), stands_for, rival_weights]
        )
        self._foreign = np.pad(foreign, (self.sampled.stop, 0))
        self._comparison = Comparison(self.known.pairs, self.known)
        self.clusters = Clusters.of(
            self._comparison.similarities, self._comparison.kernels[0], len(seeds), self._stands_for
        )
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
        trust[self.sampled] = (chances * sigmoid(12 * (chances - BELIEVED)))[self.sampled]
        return self._judged(trust, 1 - chances, True)

    def trusted(self, last: Round) -> Array:
        chances = last.chances.copy()
        if "phase 1" not in self.without:
            odds = 1 + self.same_pair * np.expm1(SAME_PAIR_LOGIT)
            chances[self.sampled] *= odds / (1 + chances[self.sampled] * (odds - 1))
        return chances

    def _judged(self, trust: Array, distrust: Array, self_trained: bool) -> Round:
        known, count = self.known, self.known.seed_count
        belief = self._belief(trust, distrust)
        evidence = self._comparison.evidence(belief, self.clusters)
        corpus_size, (tightness, members) = len(distinct_rows(self.task)), self.clusters.extent
        situation = {
            "clusters.tightness": float(tightness),
            "clusters.share": float(max(np.log(members / (corpus_size + SMALL_CORPUS_ROWS)), -8)),
            "relation.seeds": float(np.log(min(count - self.task.relation.approved + 1, 20))),
            "relation.approved": float(np.log(min(self.task.relation.approved + 1, 20))),
            "relation.refused": float(np.log(min(known.refused_count + 1, 20))),
            "relation.self_trained": float(self_trained),
        }
        standards = Standards.of(evidence, count, self._stands_for, corpus_size, situation)
        verdict = Verdict(self.space, self.gate, known, belief, self.clusters, standards, self.judge, self.without)
        inputs = standards.judge_inputs(evidence)
        logits = verdict.logits(inputs)
        answers = np.arange(self.labelled) < count
        loss = float(np.logaddexp(0, np.where(answers, -1, 1) * logits[: self.labelled]).mean())
        # The first seeds were chosen by the user, not from among the judged, so they say nothing of its errors.
        asked = slice(count - self.task.relation.approved, self.labelled)
        verdict = replace(verdict, correction=correction(known.pairs.points[asked], logits[asked], answers[asked]))
        chances = verdict.chances(logits, known.pairs)
        lowest_hope = self._gate_scores[chances[self.sampled] > HOPELESS].min(initial=0.5)
        return Round(replace(verdict, hopeless=float(lowest_hope) - 0.05), inputs, chances, loss)

    def _belief(self, trust: Array, distrust: Array) -> Belief:
        known = self.known
        positive, distrust[: self.labelled] = trust * known.weights, 1
        positive[: known.seed_count], negative = SEED_WEIGHT, distrust * self._against
        inputs = np.pad(known.pairs.points, ((0, 0), (0, 1)), constant_values=1)
        # Unweighted, the sample is densest near the seeds, which is where the boundary has to be right.
        ridge = regression(inputs, positive / known.weights, negative / known.weights)

        yes, no, thinned = positive.copy(), np.maximum(negative, self._foreign), np.ones(len(self.rows))
        thinned[CLASSIFIER_BEST:] = 0
        thinned[CLASSIFIER_BEST::CLASSIFIER_STEP] = CLASSIFIER_STEP
        yes[self.sampled] *= thinned / known.weights[self.sampled]
        no[self.sampled] *= thinned * min(CORPUS_WEIGHT / max(len(distinct_rows(self.task)), 1), 1)
        directions, left_out = (np.stack(both, axis=1) for both in zip(ridge, classifier(inputs, yes, no), strict=True))
        return Belief(positive.astype(np.float32), negative.astype(np.float32), directions, left_out)

    def best_cut(self, last: Round) -> float:
        """The higher the F1 that the chances promise, the more a match must earn its place.

        With exact chances, F1 peaks at a cut of half that peak (Lipton et al. 2014). But they err a whole relation at a
        time, and on held-out relations it paid to be bolder where the peak is low, and stricter where it is high.
        """
        chances, weights = last.chances[self.sampled], self.known.weights[self.sampled]
        order = np.argsort(-chances)
        found = (chances * weights)[order].cumsum()
        peak = (2 * found / (weights[order].cumsum() + chances @ weights + 1e-9)).max(initial=0)
        return float(np.clip(0.75 * peak**2, *CUTS))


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
