"""Ada-SRE's loop, with the verifier's verdicts as the feedback that five seeds are too few to give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np

from adasre.methods.auto.doubts import doubtful_seeds
from adasre.methods.auto.judge import CLAIMED, UNREAD, Judge
from adasre.methods.auto.loop import Loop
from adasre.methods.auto.scorer import Scorer
from adasre.methods.auto.start import start_of
from adasre.methods.interface import Extractor, Learned, Selected, Step, Task
from adasre.methods.odds import sigmoid
from adasre.methods.settings import Count, Share
from adasre.methods.weighing import LEAST_CUT, Weighing
from adasre.pairs import Array, Pairs

Part = Literal["mentions", "types", "competition", "classifier", "rivals", "denials"]

FIRST_DEPTH, LEAST_DEPTH, GROWTH = 48, 160, 1.5
LEAST_YIELD = 0.02  # the share of matches among the last half of what was read
CUTS = (LEAST_CUT, 1 / 2)


@dataclass(frozen=True)
class Auto:
    name: ClassVar[str] = "auto"
    needs_words: ClassVar[bool] = False
    uses_verdicts: ClassVar[bool] = True
    paper_settings: ClassVar[Mapping[str, Any]] = {}

    rounds: Count = 3  # of self-training without a verifier; with one, any number above 0 refits after each reading
    cut: Share | None = None  # None adapts it to the relation
    without: tuple[Part, ...] = ()  # for ablations

    def learn(self, task: Task) -> Learned:
        if task.verdicts and not task.verdicts.is_specific:  # they would not tell this relation from others
            task = replace(task, verdicts=None)
        loop = Loop(task, start_of(task), Judge.of(task.prior, CLAIMED if task.verdicts else UNREAD, self.without))
        trace: list[Step] = []
        weighing = None
        if task.verdicts:
            weighing = self._read_down(loop, trace)
        else:
            for _ in range(self.rounds):
                self._select(loop, trace, np.inf)
        extractor = loop.scorer.extractor(self.name, _best_cut(loop) if self.cut is None else self.cut)
        return Learned(extractor, trace, doubtful_seeds(task), weighing, loop.start.rows.tolist())

    @staticmethod
    def score(extractor: Extractor, pairs: Pairs) -> Array:
        return Scorer.of(extractor).score(pairs)

    def _read_down(self, loop: Loop, trace: list[Step]) -> Weighing:
        """Until the yield falls. The odds at the last depth that paid become the relation's threshold for reading."""
        depth = FIRST_DEPTH
        while True:
            loop.read(depth)
            last_half = loop.chances()[~np.isnan(loop.verdicts) & (loop.ranks > depth / 2) & (loop.ranks <= depth)]
            if self.rounds:
                self._select(loop, trace, depth)
            is_spent = (last_half >= LEAST_CUT).sum() <= LEAST_YIELD * len(last_half)
            reached, weighing = _odds_at(loop, max(depth / GROWTH, LEAST_DEPTH) if is_spent else depth), loop.weighing()
            if depth >= LEAST_DEPTH and (is_spent or reached < weighing.floor):
                return replace(weighing, floor=max(reached, weighing.floor))
            depth = round(depth * GROWTH)

    def _select(self, loop: Loop, trace: list[Step], depth: float) -> None:
        """One round: the pairs are weighed by their chances, and the classifier is fitted again."""
        chances, likeness = loop.chances(), loop.sampled.evidence["seeds.likeness"] + 1
        earlier = [chosen.row for step in trace for chosen in step.selected]
        loop.refit(depth)
        new = (chances >= CUTS[1]) & (loop.stands_for > 0) & ~np.isin(loop.rows, earlier)
        selected = list(map(Selected, loop.rows[new].tolist(), likeness[new].tolist(), chances[new].tolist()))
        threshold = float(sigmoid(np.array(_odds_at(loop, depth)))) if loop.task.verdicts else CUTS[1]
        trace.append(Step(len(trace) + 1, 2, threshold, None, None, selected))


def _odds_at(loop: Loop, depth: float) -> float:
    return float(loop.odds[loop.ranks > depth].max(initial=-np.inf))


def _best_cut(loop: Loop) -> float:
    """With exact chances, F1 peaks at a cut of half that peak (Lipton et al. 2014)."""
    chances = loop.chances()
    order = np.argsort(-chances)
    found, taken = (chances * loop.stands_for)[order].cumsum(), loop.stands_for[order].cumsum()
    return float(np.clip((found / (taken + chances @ loop.stands_for + 1e-9)).max(initial=0), *CUTS))
