"""What speaks for and against a candidate. No pair is ever evidence for itself, so the seeds give honest feedback."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from adasre.methods.auto.candidates import Candidates
from adasre.methods.auto.space import PARTS, SHARES
from adasre.methods.auto.structure import type_agreement
from adasre.pairs import HEAD, TAIL, Array

WIDTHS = (0.06, 0.15)  # of the neighbourhoods that vote
RIDGE = 1.0
COMPETITORS = ("head", "tail", "reversed", "any")
Evidence = dict[str, Array]  # columns by "group.name"


@dataclass(frozen=True)
class Known:
    """The seeds, then a sample of the pairs around them. Each stands for `weights` pairs of the corpus."""

    pairs: Candidates
    seed_count: int
    reversed_seeds: Array
    weights: Array
    old_directions: Array

    @cached_property
    def seeds(self) -> Candidates:
        return self.pairs[: self.seed_count]


@dataclass(frozen=True)
class Belief:
    """How far each known pair is held to be a match, and to be none."""

    positive: Array
    negative: Array
    direction: Array  # of a ridge regression between the two, with its bias last
    left_out: Array  # that regression's score for each known pair, had it been left out

    @classmethod
    def of(cls, known: Known, positive: Array, negative: Array) -> "Belief":
        inputs = np.concatenate([known.pairs.points, np.ones((len(positive), 1), np.float32)], axis=1)
        # Unweighted, the sample is densest near the seeds, which is where the boundary has to be right.
        yes, no = positive / known.weights, negative / known.weights
        yes = yes * max(30 / yes.sum(), 1)
        weights = (yes + no).astype(np.float32)
        targets = (yes / np.maximum(weights, 1e-9)).astype(np.float32)
        direction, leverage = _ridge(inputs, targets, weights)
        left_out = (inputs @ direction - leverage * targets) / (1 - leverage)
        return cls(positive.astype(np.float32), negative.astype(np.float32), direction, left_out)


def _ridge(inputs: Array, targets: Array, weights: Array) -> tuple[Array, Array]:
    """The regression's weights, and each row's leverage. In torch, as NumPy has no triangular solver."""
    roots = np.sqrt(weights)
    scaled = torch.from_numpy(inputs * roots[:, None])
    factor = torch.linalg.cholesky(torch.addmm(RIDGE * torch.eye(inputs.shape[1]), scaled.T, scaled))
    whitened = torch.linalg.solve_triangular(factor, scaled.T, upper=False)
    direction = torch.linalg.solve_triangular(
        factor.T, whitened @ torch.from_numpy(targets * roots)[:, None], upper=True
    )
    return direction[:, 0].numpy(), whitened.square().sum(dim=0).numpy()


class Comparison:
    """Some candidates beside the known pairs. What no belief can change is worked out once."""

    def __init__(self, candidates: Candidates, known: Known) -> None:
        self.candidates, self.known = candidates, known
        count = known.seed_count
        is_own = candidates.sentence_key[:, None] == known.pairs.sentence_key
        self._copies = np.nonzero(is_own)
        same = candidates.key[self._copies[0]] == known.pairs.key[self._copies[1]]
        self._copies = self._copies[0][same], self._copies[1][same]
        is_own[:, :count] = candidates.key[:, None] == known.seeds.key
        self._others = (~is_own).astype(np.float32)
        self.similarities = candidates.points @ known.pairs.points.T * self._others
        self._kernels = [np.exp((self.similarities - 0.5) * np.float32(1 / width)) * self._others for width in WIDTHS]
        self.fixed = self._from_seeds() | self._from_structure() | self._from_old_relations()

    def evidence(self, belief: Belief) -> Evidence:
        points, positive = self.candidates.points, belief.positive
        ridge = points @ belief.direction[:-1] + belief.direction[-1]
        ridge[self._copies[0]] = belief.left_out[self._copies[1]]
        prototype = positive @ self.known.pairs.points / positive.sum()
        evidence = {
            "selection.mean": self.similarities @ positive / np.maximum(self._others @ positive, 1e-6),
            "selection.head": points[:, HEAD] @ prototype[HEAD] / SHARES["head"],
            "selection.tail": points[:, TAIL] @ prototype[TAIL] / SHARES["tail"],
            "regression.score": ridge,
        }
        sides = np.stack([positive / positive.sum(), belief.negative / max(belief.negative.sum(), 1)], axis=1)
        for number, (width, kernel) in enumerate(zip(WIDTHS, self._kernels, strict=True)):
            near_matches, near_others = width * np.log(kernel @ sides + np.exp(np.float32(-0.5 / width))).T
            evidence |= {f"neighbours.for{number}": near_matches, f"neighbours.against{number}": near_others}
        return self.fixed | evidence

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
