"""Figure 2: how similar a relation's corpus rows, and the others, are to its five seeds."""

from dataclasses import dataclass

import numpy as np

from adasre.evaluation.benchmark import Episode
from adasre.evaluation.paper.rounds import SEEDS
from adasre.evaluation.tables import Table
from adasre.evaluation.testbed import Testbed
from adasre.methods.similarity import mean_similarity, similarity_of
from adasre.pairs import Array

EDGES = np.linspace(0, 1, 51)
FIXED = 25  # the place of 0.5 among the edges


@dataclass(frozen=True)
class Histogram:
    relation: str
    own: Array
    others: Array

    @property
    def f1(self) -> Array:
        """Of a threshold at each bin's lower edge."""
        correct, wrong = (counts[::-1].cumsum()[::-1] for counts in (self.own, self.others))
        return 200 * correct / np.maximum(correct + wrong + self.own.sum(), 1)

    @property
    def best_threshold(self) -> float:
        return float(EDGES[self.f1.argmax()])


def measure(testbed: Testbed) -> tuple[Table, list[Histogram]]:
    episodes = (one for one in testbed.episodes if one.draw == 0 and len(one.seeds) == SEEDS)
    histograms = sorted((_histogram(testbed, one) for one in episodes), key=lambda histogram: histogram.best_threshold)
    rows = [
        [one.relation, round(100 * one.best_threshold, 2), *np.array([one.f1.max(), one.f1[FIXED]]).round(2).tolist()]
        for one in histograms
    ]
    note = (
        "Mean similarity of the corpus rows to 5 seeds, in percent. The paper's figure shows that a threshold of 60 "
        "separates two of its relations and fails on two others."
    )
    columns = ["Relation", "Best threshold", "F1 there", "F1 at 50"]
    return Table("Figure 2: similarities in the corpus", note, columns, rows, "figure2.png"), histograms


def _histogram(testbed: Testbed, episode: Episode) -> Histogram:
    task, own = testbed.task(episode), testbed.truth["corpus"][episode.relation]
    similarities = mean_similarity(
        similarity_of(task), testbed.corpus.vectors, np.arange(len(own)), task.seeds.matrix()
    )
    return Histogram(episode.relation, *(np.histogram(similarities[rows], EDGES)[0] for rows in (own, ~own)))
