"""Turns evidence into the log odds of a match: a weight for each kind, stored by name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from adasre.methods.auto.candidates import Evidence
from adasre.methods.interface import Prior
from adasre.pairs import Array

SHIPPED_PRIOR = Path(__file__).parents[2] / "weights" / "base" / "prior.safetensors"
CLAIMED, UNREAD = "claimed", "unread"  # one judge has verdicts on the relation's own claim, and one has none
DENIAL_WEIGHT = -1.2
KNOTS = np.array([-7.0, -2.0, 7.0])  # verdicts, between which their worth is linear


@dataclass(frozen=True)
class Judge:
    weights: Mapping[str, float]

    @classmethod
    def of(cls, prior: Prior, kind: str, without: Collection[str] = ()) -> "Judge":
        """Its evidence is likenesses, not vectors, so the shipped judge serves any encoder that has none."""
        prefix = f"judge.{kind}."
        stored = prior if any(name.startswith(prefix) for name in prior) else _shipped()
        weights = {name.removeprefix(prefix): array.item() for name, array in stored.items() if name.startswith(prefix)}
        # Labelled sets have no denials to fit this on. A verifier reads them better than the encoder does.
        weights["denials.signal"] = DENIAL_WEIGHT * (kind == UNREAD)
        return cls({name: weight for name, weight in weights.items() if name.partition(".")[0] not in without})

    def arrays(self, kind: str) -> dict[str, Array]:
        return {f"judge.{kind}.{name}": np.array([weight], np.float32) for name, weight in self.weights.items()}

    def odds(self, evidence: Evidence) -> Array:
        return np.sum([self.weights.get(name, 0) * column for name, column in evidence.items()], axis=0)


def verdict_evidence(verdicts: Array, of_seeds: float) -> Evidence:
    verdicts = verdicts.clip(KNOTS[0], KNOTS[-1])
    return {
        "verdict.odds": verdicts,
        "verdict.against": (verdicts - KNOTS[1]).clip(max=0),
        "verdict.seeds": np.full(len(verdicts), of_seeds),
    }


@cache
def _shipped() -> dict[str, Array]:
    return load_file(SHIPPED_PRIOR)
