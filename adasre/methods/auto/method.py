"""Ada-SRE's loop, with a learned judge in place of the siamese network, the classifier and the threshold's rule."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from adasre.methods.auto.doubts import doubtful_seeds
from adasre.methods.auto.growth import BELIEVED, Growth, Round
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.verdict import Verdict
from adasre.methods.interface import Extractor, Learned, Selected, Step, Task
from adasre.methods.settings import Count, Rate, Share
from adasre.pairs import Array, Pairs

Part = Literal[
    "mentions",
    "types",
    "related",
    "competition",
    "reversed",
    "shape",
    "neighbours",
    "clusters",
    "regression",
    "classifier",
    "rivals",
    "phase 1",
    "denials",
]


@dataclass(frozen=True)
class Auto:
    name: ClassVar[str] = "auto"
    needs_words: ClassVar[bool] = False
    paper_settings: ClassVar[Mapping[str, Any]] = {}

    rounds: Count = 3
    cut: Share | None = None  # None adapts it to the relation
    drift: Rate = 1.0  # a round that raises the seeds' left-out loss by more than this is undone, and is the last
    without: tuple[Part, ...] = ()  # for ablations

    def learn(self, task: Task) -> Learned:
        growth = Growth(task, Judge.of(task.prior), self.without)
        first = last = growth.first_round()
        trace: list[Step] = []
        selected = np.zeros(len(growth.rows), bool)
        for number in range(1, self.rounds + 1):
            following = growth.next_round(last)
            chances = growth.trusted(last)[growth.sampled]
            drifted = following.loss > first.loss + self.drift
            added = (chances >= BELIEVED) & ~selected & (not drifted)
            trace += self._steps(number, growth, last, following, added, chances)
            if drifted:
                break
            last, selected = following, selected | added
        doubts = doubtful_seeds(growth.known, len(task.seeds) - task.relation.approved)
        cut = growth.best_cut(last) if self.cut is None else self.cut
        return Learned(last.verdict.extractor(self.name, cut), trace, doubts)

    @staticmethod
    def score(extractor: Extractor, pairs: Pairs) -> Array:
        return Verdict.of(extractor).score(pairs)

    def _steps(
        self, number: int, growth: Growth, last: Round, following: Round, added: Array, chances: Array
    ) -> Iterator[Step]:
        """The threshold reported is the least similarity to the selected set at which a pair was believed."""
        similarities = last.inputs["selection.mean"][growth.sampled]
        believed = similarities[chances >= BELIEVED]
        threshold = float(believed.min()) if len(believed) else 1.0
        for phase, rows in enumerate((added & growth.same_pair, added & ~growth.same_pair), start=1):
            selected = map(Selected, growth.rows[rows].tolist(), similarities[rows].tolist(), chances[rows].tolist())
            yield Step(number, phase, threshold, last.loss, following.loss, list(selected))
