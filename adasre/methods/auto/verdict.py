"""What a round has learned, in the form that scores any pair and that an extractor stores."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from adasre.methods.auto.belief import Belief
from adasre.methods.auto.candidates import Candidates, Gate
from adasre.methods.auto.clusters import Clusters
from adasre.methods.auto.evidence import Comparison, Evidence, Known
from adasre.methods.auto.judge import Judge
from adasre.methods.auto.space import Space
from adasre.methods.auto.standards import Standards
from adasre.methods.classifier import sigmoid
from adasre.methods.corpus import blocks
from adasre.methods.interface import Extractor
from adasre.pairs import FEATURES, Array, Pairs

DENIAL = -2.0  # the signal at which a chance is halved; under 1 in 200 held-out matches reach it
DENIAL_MARGIN = 3.0  # above the seeds' own signal, in case their kind of text raises it


@dataclass(frozen=True)
class Verdict:
    space: Space
    gate: Gate
    known: Known
    belief: Belief
    clusters: Clusters
    standards: Standards
    judge: Judge | None  # None only while the first judge is being trained
    without: tuple[str, ...]
    correction: Array = field(default_factory=lambda: np.zeros(FEATURES.stop + 1, np.float32))
    hopeless: float = 0.0  # below this score at the gate, no known pair had a chance

    def score(self, pairs: Pairs) -> Array:
        scores = np.zeros(len(pairs), np.float32)
        rows, gate_scores, competitors = self.gate.passing(pairs)
        for block in blocks(np.flatnonzero(gate_scores > self.hopeless)):
            candidates = Candidates.of(self.space, pairs, rows[block], competitors[block])
            inputs = self.standards.judge_inputs(
                Comparison(candidates, self.known).evidence(self.belief, self.clusters)
            )
            scores[rows[block]] = self.chances(self.logits(inputs), candidates)
        return scores

    def logits(self, inputs: Evidence) -> Array:
        if self.judge is None:
            usual = max(self.standards.of_seeds["selection.mean"].mean(), 0.05)
            return 8 * (inputs["selection.mean"] / usual - 0.9)
        return self.judge.logits(inputs, self.without)

    def chances(self, logits: Array, candidates: Candidates) -> Array:
        chances = sigmoid(logits + candidates.points @ self.correction[:-1] + self.correction[-1])
        if "denials" in self.without:
            return chances
        usual = np.median(self.known.seeds.denied)
        if usual > 0:  # seeds that are themselves denials ("has no effect on") ask for denials
            return chances * sigmoid(2 * (candidates.denied - DENIAL))
        return chances * sigmoid(2 * (max(DENIAL, usual + DENIAL_MARGIN) - candidates.denied))

    def extractor(self, method: str, cut: float) -> Extractor:
        assert self.judge is not None
        arrays = {
            **self.space.arrays(),
            **self.known.pairs.arrays("known"),
            **self.judge.arrays,
            **_prefixed("belief", vars(self.belief)),
            **_prefixed("clusters", vars(self.clusters)),
            **_prefixed("of_seeds", self.standards.of_seeds),
            **_prefixed("ranks", self.standards.ranks),
            "correction": self.correction,
            "gate": self.gate.weights,
            "reversed_seeds": self.known.reversed_seeds,
            "weights": self.known.weights,
            "old_directions": self.known.old_directions,
        }
        values = {
            "gate_bias": self.gate.bias,
            "gate_symmetric": self.gate.symmetric,
            "hopeless": self.hopeless,
            "corpus_size": self.standards.corpus_size,
            "situation": self.standards.situation,
            "refused_count": self.known.refused_count,
            "without": list(self.without),
        }
        return Extractor(method, cut, arrays, values)

    @classmethod
    def of(cls, extractor: Extractor) -> "Verdict":
        arrays, values = extractor.arrays, extractor.values
        known = (arrays[name] for name in ("reversed_seeds", "weights", "old_directions"))
        return cls(
            Space.stored(arrays),
            Gate(arrays["gate"], values["gate_bias"], values["gate_symmetric"]),
            Known(Candidates.stored(arrays, "known"), len(arrays["reversed_seeds"]), values["refused_count"], *known),
            Belief(**_under("belief", arrays)),
            Clusters(**_under("clusters", arrays)),
            Standards(_under("of_seeds", arrays), _under("ranks", arrays), values["corpus_size"], values["situation"]),
            Judge.of(arrays),
            tuple(values["without"]),
            arrays["correction"],
            values["hopeless"],
        )


def _prefixed(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
