"""What a round has learned, in the form that scores any pair and that an extractor stores."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from adasre.methods.auto.candidates import Candidates, Gate
from adasre.methods.auto.corrections import Correction
from adasre.methods.auto.evidence import Belief, Comparison, Evidence, Known, judge_inputs
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.space import Space
from adasre.methods.classifier import sigmoid
from adasre.methods.corpus import blocks
from adasre.methods.interface import Extractor
from adasre.pairs import FEATURES, Array, Pairs

UNCORRECTED = Correction(np.empty((0, FEATURES.stop), np.float32), np.empty(0, np.float32))


@dataclass(frozen=True)
class Verdict:
    space: Space
    gate: Gate
    known: Known
    belief: Belief
    of_seeds: Evidence
    situation: dict[str, float]
    judge: Judge | None  # None only while the first judge is being trained
    without: tuple[str, ...]
    correction: Correction = field(default=UNCORRECTED)

    def score(self, pairs: Pairs) -> Array:
        scores = np.zeros(len(pairs), np.float32)
        rows, competitors = self.gate.passing(pairs)
        for block in blocks(np.arange(len(rows))):
            candidates = Candidates.of(self.space, pairs, rows[block], competitors[block])
            inputs = self.inputs(Comparison(candidates, self.known).evidence(self.belief))
            scores[rows[block]] = self.chances(self.logits(inputs, candidates), candidates)
        return scores

    def inputs(self, evidence: Evidence) -> Evidence:
        return judge_inputs(evidence, self.of_seeds, self.situation)

    def logits(self, inputs: Evidence, candidates: Candidates) -> Array:
        if self.judge is None:
            return 10 * (inputs["selection.mean"] / max(self.of_seeds["selection.mean"].mean(), 0.05) - 0.75)
        return self.judge.logits(inputs, self.without)

    def chances(self, logits: Array, candidates: Candidates) -> Array:
        chances = sigmoid(logits + self.correction.at(candidates.points))
        if "denials" in self.without:
            return chances
        # Seeds that are themselves denials ("has no effect on") ask for denials.
        opposed = candidates.denied * (-1 if np.median(self.known.seeds.denied) > 0 else 1)
        return chances * np.minimum(2 * sigmoid(-2 * opposed), 1)

    def extractor(self, method: str, cut: float) -> Extractor:
        assert self.judge is not None
        arrays = {
            **self.space.arrays(),
            **self.known.pairs.arrays("known"),
            **self.judge.arrays,
            **_prefixed("belief", vars(self.belief)),
            **_prefixed("correction", vars(self.correction)),
            **_prefixed("of_seeds", self.of_seeds),
            "gate": self.gate.weights,
            "reversed_seeds": self.known.reversed_seeds,
            "weights": self.known.weights,
        }
        values = {"gate_bias": self.gate.bias, "situation": self.situation, "without": list(self.without)}
        return Extractor(method, cut, arrays, values)

    @classmethod
    def of(cls, extractor: Extractor) -> "Verdict":
        arrays, values = extractor.arrays, extractor.values
        reversed_seeds = arrays["reversed_seeds"]
        return cls(
            Space.stored(arrays),
            Gate(arrays["gate"], values["gate_bias"]),
            Known(Candidates.stored(arrays, "known"), len(reversed_seeds), reversed_seeds, arrays["weights"]),
            Belief(**_under("belief", arrays)),
            _under("of_seeds", arrays),
            values["situation"],
            Judge.of(arrays),
            tuple(values["without"]),
            Correction(**_under("correction", arrays)),
        )


def _prefixed(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
