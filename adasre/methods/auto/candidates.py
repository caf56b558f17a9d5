"""Pairs that come near enough to the seeds to be judged, with what is known of each."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from adasre.methods.auto.space import Space
from adasre.methods.auto.structure import best_competitors, shapes, type_keys
from adasre.pairs import DENIED, FEATURES, RELATED, Array, Pairs


@dataclass(frozen=True)
class Candidates:
    points: Array
    key: Array
    sentence_key: Array
    related: Array
    denied: Array
    shapes: Array
    types: Array
    competitors: Array  # how far the best pair with its head, with its tail, and its reverse are ahead

    @classmethod
    def of(
        cls, space: Space, pairs: Pairs, rows: Array | None = None, competitors: Array | None = None
    ) -> "Candidates":
        rows = np.arange(len(pairs)) if rows is None else rows
        vectors = pairs.vectors.take(rows)
        return cls(
            space.points(vectors),
            pairs.key[rows],
            pairs.sentence_key[rows],
            vectors[:, RELATED],
            vectors[:, DENIED],
            shapes(pairs, rows),
            type_keys(pairs, rows),
            np.full((len(rows), 3), UNOPPOSED, np.float32) if competitors is None else competitors,
        )

    @classmethod
    def of_vectors(cls, space: Space, vectors: Array) -> "Candidates":
        """For old relations' vectors, of which nothing else is kept."""
        count, vectors = len(vectors), vectors.astype(np.float32)
        keys, unopposed = np.arange(1, count + 1, dtype=np.uint64), np.full((count, 3), UNOPPOSED, np.float32)
        usual_shapes, no_types = np.tile(np.array([0.5, 3.3], np.float32), (count, 1)), np.zeros((count, 2), np.uint64)
        return cls(
            space.points(vectors),
            keys,
            keys,
            vectors[:, RELATED],
            vectors[:, DENIED],
            usual_shapes,
            no_types,
            unopposed,
        )

    @classmethod
    def joined(cls, *parts: "Candidates") -> "Candidates":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], prefix: str) -> "Candidates":
        return cls(*(arrays[f"{prefix}.{field.name}"] for field in fields(cls)))

    def arrays(self, prefix: str) -> dict[str, Array]:
        return {f"{prefix}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.key)

    def __getitem__(self, rows: Array | slice) -> "Candidates":
        return Candidates(*(getattr(self, field.name)[rows] for field in fields(self)))


UNOPPOSED = -0.6
SYMMETRIC = 0.7
GATE = 0.2  # of the seeds' own score; hardly a true pair lies below


@dataclass(frozen=True)
class Gate:
    """A linear score on stored vectors, scaled so that a seed left out of it gets 1 on average."""

    weights: Array
    bias: float
    symmetric: bool  # the seeds score about as well the other way round, so a pair's reverse is no competitor

    @classmethod
    def of(cls, space: Space, seeds: Array, reversed_seeds: Array) -> "Gate":
        left_out, reversed_left_out = (
            (similarities.sum() - similarities.trace()) / max(similarities.size - len(seeds), 1)
            for similarities in (seeds @ seeds.T, reversed_seeds @ seeds.T)
        )
        weights, bias = space.linear(seeds.mean(axis=0) / max(left_out, 0.05))
        return cls(weights, bias, bool(reversed_left_out > SYMMETRIC * left_out))

    def scores(self, vectors: Array) -> Array:
        return vectors[:, FEATURES] @ self.weights + self.bias

    def passing(self, pairs: Pairs) -> tuple[Array, Array, Array]:
        """The rows that pass, best first, their scores, and their competitors' leads."""
        scores = pairs.vectors.products(self.weights) + self.bias
        rows = np.flatnonzero(scores > GATE)
        rows = rows[np.lexsort((pairs.key[rows], -scores[rows]))]
        best = best_competitors(pairs, rows, scores[rows])
        best[:, 2] *= not self.symmetric
        leads = np.where(best > 0, best / scores[rows, None] - 1, UNOPPOSED).clip(UNOPPOSED, 1)
        return rows, scores[rows], leads.astype(np.float32)
