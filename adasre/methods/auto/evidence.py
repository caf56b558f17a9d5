"""What speaks for and against a candidate. No pair is ever evidence for itself, so the seeds give honest feedback."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adasre.methods.auto.belief import Belief
from adasre.methods.auto.candidates import Candidates
from adasre.methods.auto.clusters import Clusters
from adasre.methods.auto.space import PARTS, SHARES
from adasre.methods.auto.structure import type_agreement
from adasre.pairs import HEAD, TAIL, Array

WIDTHS = (0.06, 0.15)  # of the neighbourhoods that vote
COMPETITORS = ("head", "tail", "reversed")
Evidence = dict[str, Array]  # columns by "group.name"


@dataclass(frozen=True)
class Known:
    """The seeds, the counter-examples, a sample of the corpus, and the rivals. Each stands for `weights` pairs."""

    pairs: Candidates
    seed_count: int
    refused_count: int
    reversed_seeds: Array
    weights: Array
    old_directions: Array

    @cached_property
    def seeds(self) -> Candidates:
        return self.pairs[: self.seed_count]


class Comparison:
    """Some candidates beside the known pairs. What no belief can change is worked out once."""

    def __init__(self, candidates: Candidates, known: Known) -> None:
        self.candidates, self.known = candidates, known
        count = known.seed_count + known.refused_count
        is_own = candidates.sentence_key[:, None] == known.pairs.sentence_key
        self._copies = np.nonzero(is_own)
        same = candidates.key[self._copies[0]] == known.pairs.key[self._copies[1]]
        self._copies = self._copies[0][same], self._copies[1][same]
        is_own[:, :count] = candidates.key[:, None] == known.pairs.key[:count]
        self._others = (~is_own).astype(np.float32)
        self.similarities = candidates.points @ known.pairs.points.T * self._others
        self.kernels = [np.exp((self.similarities - 0.5) * np.float32(1 / width)) * self._others for width in WIDTHS]
        self.fixed = self._from_seeds() | self._from_structure() | self._from_old_relations() | self._from_refused()

    def evidence(self, belief: Belief, clusters: Clusters) -> Evidence:
        points, positive = self.candidates.points, belief.positive
        linear = points @ belief.directions[:-1] + belief.directions[-1]
        linear[self._copies[0]] = belief.left_out[self._copies[1]]
        prototype = positive @ self.known.pairs.points / positive.sum()
        evidence = {
            "selection.mean": self._mean_similarity(positive),
            "selection.head": points[:, HEAD] @ prototype[HEAD] / SHARES["head"],
            "selection.tail": points[:, TAIL] @ prototype[TAIL] / SHARES["tail"],
            "regression.score": linear[:, 0],
            "classifier.logit": linear[:, 1],
            "clusters.mean": self._mean_similarity(clusters.members) / clusters.extent[0],
            "clusters.smoothed": self.kernels[0] @ clusters.smoothed / (self.kernels[0].sum(axis=1) + 1e-9),
        }
        sides = np.stack([positive / positive.sum(), belief.negative / max(belief.negative.sum(), 1)], axis=1)
        for number, (width, kernel) in enumerate(zip(WIDTHS, self.kernels, strict=True)):
            near_matches, near_others = width * np.log(kernel @ sides + np.exp(np.float32(-0.5 / width))).T
            evidence |= {f"neighbours.for{number}": near_matches, f"neighbours.against{number}": near_others}
        return self.fixed | evidence

    def _mean_similarity(self, weights: Array) -> Array:
        return self.similarities @ weights / np.maximum(self._others @ weights, 1e-6)

    def _from_seeds(self) -> Evidence:
        points, seeds, others = self.candidates.points, self.known.seeds, self._others[:, : self.known.seed_count]
        count = np.maximum(others.sum(axis=1), 1)
        evidence = {"reversed.mean": (points @ self.known.reversed_seeds.T * others).sum(axis=1) / count}
        for name, part in PARTS.items():
            similarities = points[:, part] @ seeds.points[:, part].T * others / SHARES[name]
            group = "seeds" if name == "context" else "mentions"
            evidence[f"{group}.{name}_mean"] = similarities.sum(axis=1) / count
            evidence[f"{group}.{name}_best"] = similarities.max(axis=1)
        return evidence

    def _from_old_relations(self) -> Evidence:
        """How much more than the seeds a pair resembles some old relation, which may well be the seeds' own."""
        directions, count = self.known.old_directions, self.known.seed_count
        if len(directions) == 0:
            return {"rivals.lead": np.full(len(self.candidates), np.nan, np.float32)}
        others = self._others[:, :count]
        usual = others @ (self.known.seeds.points @ directions.T) / np.maximum(others.sum(axis=1, keepdims=True), 1)
        return {"rivals.lead": (self.candidates.points @ directions.T - usual).max(axis=1)}

    def _from_refused(self) -> Evidence:
        similarities = self.similarities[:, self.known.seed_count :][:, : self.known.refused_count]
        if self.known.refused_count == 0:
            return dict.fromkeys(("refused.best", "refused.lead"), np.full(len(self.candidates), np.nan, np.float32))
        best = similarities.max(axis=1)
        return {"refused.best": best, "refused.lead": best - self.similarities[:, : self.known.seed_count].max(axis=1)}

    def _from_structure(self) -> Evidence:
        candidates, seeds = self.candidates, self.known.seeds
        head_type, tail_type = type_agreement(candidates.types, seeds.types).T
        return {
            "related.logit": candidates.related,
            "types.head": head_type,
            "types.tail": tail_type,
            "shape.order": (2 * candidates.shapes[:, 0] - 1) * (2 * seeds.shapes[:, 0].mean() - 1),
            "shape.gap": candidates.shapes[:, 1],
            **{f"competition.{name}": candidates.competitors[:, place] for place, name in enumerate(COMPETITORS)},
        }
