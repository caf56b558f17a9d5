"""The seeds as a point to compare with, and the pairs that come near it."""

from dataclasses import dataclass

import numpy as np

from adasre.methods.auto.entity_types import type_agreement, type_keys
from adasre.methods.auto.space import PARTS, SHARES, Space
from adasre.methods.competition import best_competitors
from adasre.pairs import DENIED, Array, Pairs

GATE = 0.1  # of the seeds' likeness to each other; hardly a true pair lies below
USUAL_LIKENESS, LIKENESS_RANGE = 0.3, (0.1, 0.5)
SYMMETRIC = 0.7  # of that likeness, if the seeds have it the other way round too
MOST_LEAD = 0.6
DENIAL, DENIAL_MARGIN = -2.0, 3.0  # the encoder's signal; the margin is for text that raises it in the seeds too
TYPED_SEEDS = 64

Evidence = dict[str, Array]  # columns by "part.name"


@dataclass(frozen=True)
class Candidates:
    """What no round changes of some pairs."""

    key: Array
    points: Array
    evidence: Evidence

    def __len__(self) -> int:
        return len(self.key)

    @classmethod
    def joined(cls, *parts: "Candidates") -> "Candidates":
        evidence = {name: np.concatenate([part.evidence[name] for part in parts]) for name in parts[0].evidence}
        return cls(np.concatenate([one.key for one in parts]), np.concatenate([one.points for one in parts]), evidence)


@dataclass(frozen=True)
class Prototype:
    mean: Array
    usual: Array  # a seed's likeness to the others: in all, and then in each of the parts
    types: Array
    denial: Array
    symmetric: Array  # a pair's reverse is then no competitor

    @classmethod
    def of(cls, space: Space, vectors: Array, types: Array, reversed_vectors: Array) -> "Prototype":
        points = space.points(vectors)
        others = (points.sum(axis=0) - points) / max(len(points) - 1, 1)
        products = (points * others).mean(axis=0)
        usual = np.array([products.sum(), *(products[part].sum() / SHARES[name] for name, part in PARTS.items())])
        usual = usual if len(points) > 1 else np.full_like(usual, USUAL_LIKENESS)
        usual *= usual[0].clip(*LIKENESS_RANGE) / max(usual[0], LIKENESS_RANGE[0])
        usual[0] = max(usual[0], LIKENESS_RANGE[0])
        mirrored = space.points(reversed_vectors) * others[: len(reversed_vectors)]
        symmetric = mirrored.sum() > SYMMETRIC * products.sum() * len(mirrored) > 0
        denial = max(DENIAL, np.median(vectors[:, DENIED]) + DENIAL_MARGIN)
        return cls(points.mean(axis=0), usual, types[:TYPED_SEEDS], np.array([denial]), np.array([symmetric]))

    def gate(self, space: Space, pairs: Pairs) -> tuple[Array, Array]:
        """In one scan: the rows that come near, nearest first, and how far their competitors are ahead of them."""
        weights, bias = space.linear(self.mean / np.float32(self.usual[0]))
        scores = pairs.vectors.products(weights) + bias
        rows = np.flatnonzero(scores > GATE)
        rows = rows[np.lexsort((pairs.key[rows], -scores[rows]))]
        best = best_competitors(pairs, rows, scores[rows])
        best[:, 2] *= not self.symmetric[0]
        return rows, np.where(best > 0, best - scores[rows, None], -MOST_LEAD).clip(-MOST_LEAD, MOST_LEAD)

    def compare(self, space: Space, pairs: Pairs, rows: Array, leads: Array) -> Candidates:
        vectors = pairs.vectors.take(rows)
        points = space.points(vectors)
        likeness = {name: points[:, part] @ self.mean[part] / SHARES[name] for name, part in PARTS.items()}
        evidence = {
            "seeds.likeness": points @ self.mean / self.usual[0] - 1,
            "mentions.head": likeness["head"] - self.usual[2],
            "mentions.tail": likeness["tail"] - self.usual[3],
            "types.agreement": type_agreement(type_keys(pairs, rows), self.types).min(axis=1).clip(max=0),
            "denials.signal": (vectors[:, DENIED] - self.denial).clip(-1, 3) + 1,
            **{f"competition.{name}": leads[:, n] + MOST_LEAD for n, name in enumerate(("head", "tail", "reversed"))},
        }
        return Candidates(pairs.key[rows], points, evidence)
