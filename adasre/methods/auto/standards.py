"""What evidence is measured against: the seeds' own, each left out, and that of the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from adasre.methods.auto.evidence import Evidence
from adasre.pairs import Array

ABSOLUTE = ("types", "competition", "refused.lead")  # the seeds' own values say nothing here
# By themselves, these would tell the judge which relation and what kind of text it is looking at.
RELATIVE = ("related", "mentions", "shape.gap", "selection.head", "selection.tail")
RANKED = ("seeds.context_mean", "selection.mean", "regression.score")
SMALL_CORPUS_ROWS = 200  # added to a corpus's size, so that a share of a few rows says little
MANY_PEERS = 100


@dataclass(frozen=True)
class Standards:
    """About half of a relation's pairs outrank a typical seed, so those peers tell how many there are to find."""

    of_seeds: Evidence
    ranks: Mapping[str, Array]  # two rows: rising values, and how many of the corpus's pairs lie above each
    corpus_size: int
    situation: Mapping[str, float]

    @classmethod
    def of(
        cls, evidence: Evidence, seeds: int, stands_for: Array, corpus_size: int, situation: Mapping[str, float]
    ) -> "Standards":
        """`evidence` is the known pairs', of which each `stands_for` so many of the corpus."""
        ranks = {}
        for name in RANKED:
            order = np.argsort(evidence[name], kind="stable")
            ranks[name] = np.stack([evidence[name][order], stands_for.sum() - stands_for[order].cumsum()])
        return cls({name: column[:seeds] for name, column in evidence.items()}, ranks, corpus_size, situation)

    def judge_inputs(self, evidence: Evidence) -> Evidence:
        """The evidence, how it compares, and what holds for the whole relation."""
        inputs = {name: column for name, column in evidence.items() if not name.startswith(RELATIVE)}
        for name, column in evidence.items():
            if not name.startswith(ABSOLUTE):
                inputs[f"{name}_beside_seeds"] = column - self.of_seeds[name].mean()
        constants = dict(self.situation)
        constants["clusters.seed_share"] = self.of_seeds["clusters.mean"].mean()
        for name in RANKED:
            peers = np.log(self._above(name, self.of_seeds[name]) + 1)
            inputs[f"{name}_rank"] = (np.log(self._above(name, evidence[name]) + 1) - peers.mean()).clip(-3, 5)
            share = peers.mean() - np.log(self.corpus_size + SMALL_CORPUS_ROWS)
            constants[f"{name}_peer_share"] = max(share, -10)
            constants[f"{name}_peers"] = min(np.median(peers), np.log(MANY_PEERS))
            constants[f"{name}_peer_spread"] = peers.std()
            constants[f"{name}_spread"] = self.of_seeds[name].std()
        count = len(evidence[RANKED[0]])
        return inputs | {name: np.full(count, value, np.float32) for name, value in constants.items()}

    def _above(self, name: str, values: Array) -> Array:
        return np.interp(values, *self.ranks[name])


def is_constant(name: str) -> bool:
    """Whether that input is the same for all pairs of a relation."""
    return name.startswith("relation.") or name.endswith(("share", "tightness", "_peers", "_spread"))
