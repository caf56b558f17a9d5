"""An experiment that the paper lacks: plant wrong instances in a selection, and see whether Eq. 5 weights them down."""

from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from adasre.evaluation.benchmark import Episode
from adasre.evaluation.metrics import interval, is_lower
from adasre.evaluation.paper.comparisons import PRESETS
from adasre.evaluation.playing import Evaluation
from adasre.evaluation.tables import Table, cell
from adasre.evaluation.testbed import Testbed
from adasre.methods.registry import configure
from adasre.methods.similarity import rank
from adasre.methods.snowball.loop import Growth, Snowball

RIGHT, WRONG = 8, 2
KINDS = ("random", "most similar")


@dataclass(frozen=True)
class Planting:
    relation: str
    kind: str
    wrong_weight: float  # in percent of an equal share
    lighter: float  # percent of the pairs of a wrong and a right instance in which the wrong one weighs less


def measure(evaluation: Evaluation) -> Table:
    methods = {preset: cast(Snowball, configure("adasre-soft", preset=preset)) for preset in PRESETS}
    works = {preset: (partial(plant, method), evaluation.testbed.episodes) for preset, method in methods.items()}
    found = dict(evaluation.gather("Planted errors", works))
    rows = []
    for preset, heading in PRESETS.items():
        for kind in KINDS:
            chosen = [one for one in found[preset] if one.kind == kind]
            weight, lighter = np.mean([(one.wrong_weight, one.lighter) for one in chosen], axis=0).round(2).tolist()
            bounds = interval((one.relation, one.lighter) for one in chosen)
            rows.append([heading, kind, weight, lighter, cell(bounds)])
    note = (
        f"`adasre-soft` weighs the {RIGHT} right corpus rows most similar to the seeds together with {WRONG} wrong "
        "ones. With no effect, a wrong one would weigh 100, and be the lighter of a pair 50% of the time."
    )
    columns = ["Settings", "Wrong rows", "Their mean weight", "Lighter than a right one", "95% interval"]
    return Table("Planted errors", note, columns, rows)


def plant(method: Snowball, testbed: Testbed, episode: Episode) -> list[Planting]:
    growth, truth = Growth(method, testbed.task(episode)), testbed.truth["corpus"][episode.relation]

    def most_similar(mask: np.ndarray, count: int) -> np.ndarray:
        rows = np.flatnonzero(mask & growth.selectable)
        return rank(growth.similarity, testbed.corpus.vectors, rows, growth.vectors)[0][:count]

    right, plantings = most_similar(truth, RIGHT), []
    anywhere = growth.learner.random.choice(np.flatnonzero(~truth), WRONG, replace=False)
    for kind, wrong in zip(KINDS, (anywhere, most_similar(~truth, WRONG)), strict=True):
        right_weights, wrong_weights = np.split(growth.weigh(np.concatenate([right, wrong])), [len(right)])
        lighter = is_lower(wrong_weights, right_weights).mean()
        plantings.append(Planting(episode.relation, kind, 100 * wrong_weights.mean(), 100 * lighter))
    return plantings
