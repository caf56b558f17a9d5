"""What the loop has learned, in the form that scores any pair from its vector, and that an extractor stores."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from adasre.methods.auto.candidates import Candidates, Evidence, Prototype
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.regression import with_bias
from adasre.methods.auto.space import Space
from adasre.methods.corpus import blocks
from adasre.methods.interface import Extractor
from adasre.methods.odds import sigmoid
from adasre.pairs import Array, Pairs


@dataclass(frozen=True)
class Classifier:
    weights: Array  # with the bias last
    keys: Array  # of the pairs that it was fitted on, in order
    left_out: Array  # their scores, as no pair is evidence for itself

    def scores(self, candidates: Candidates) -> Array:
        places = np.searchsorted(self.keys, candidates.key).clip(max=len(self.keys) - 1)
        is_fitted = self.keys[places] == candidates.key
        return np.where(is_fitted, self.left_out[places], with_bias(candidates.points) @ self.weights)


@dataclass(frozen=True)
class Scorer:
    space: Space
    prototype: Prototype
    judge: Judge
    classifier: Classifier
    constants: Mapping[str, float]  # evidence that is the same for all pairs of the relation
    ranks: Array  # two rows: rising scores of the classifier, and the log of their rank over that of a seed
    rivals: Array  # the leads of the old relations
    correction: Array  # from the user's answers, with its bias last

    def score(self, pairs: Pairs) -> Array:
        scores, (rows, leads) = np.zeros(len(pairs), np.float32), self.prototype.gate(self.space, pairs)
        for block in blocks(np.argsort(rows)):  # neighbours in the corpus are neighbours on the disk
            candidates = self.prototype.compare(self.space, pairs, rows[block], leads[block])
            scores[rows[block]] = sigmoid(self.odds(candidates))
        return scores

    def odds(self, candidates: Candidates) -> Array:
        return self.judge.odds(self.evidence(candidates)) + with_bias(candidates.points) @ self.correction

    def evidence(self, candidates: Candidates) -> Evidence:
        scores = self.classifier.scores(candidates)
        return {
            **candidates.evidence,
            "classifier.score": scores,
            "classifier.rank": np.interp(scores, *self.ranks).clip(-2, 5),
            "rivals.lead": (with_bias(candidates.points) @ self.rivals.T).max(axis=1, initial=0),
            **{name: np.full(len(candidates), value) for name, value in self.constants.items()},
        }

    def extractor(self, method: str, cut: float) -> Extractor:
        arrays = {"ranks": self.ranks, "rivals": self.rivals, "correction": self.correction, **self.space.arrays()}
        for prefix, part in (("prototype", self.prototype), ("classifier", self.classifier)):
            arrays |= {f"{prefix}.{name}": array for name, array in vars(part).items()}
        return Extractor(method, cut, arrays, {"judge": dict(self.judge.weights), "constants": dict(self.constants)})

    @classmethod
    def of(cls, extractor: Extractor) -> "Scorer":
        arrays, values = extractor.arrays, extractor.values

        def under(prefix: str) -> dict[str, Array]:
            return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

        return cls(
            Space.stored(arrays),
            Prototype(**under("prototype.")),
            Judge(values["judge"]),
            Classifier(**under("classifier.")),
            values["constants"],
            *(arrays[name] for name in ("ranks", "rivals", "correction")),
        )
