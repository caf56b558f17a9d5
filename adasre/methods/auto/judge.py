"""A small network that turns evidence into the odds of a match. Episodes of held-out relations trained it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from adasre.methods.auto.evidence import Evidence
from adasre.pairs import Array

SHIPPED_PRIOR = Path(__file__).parents[2] / "weights" / "base" / "prior.safetensors"
LAYERS = 3
REACH = 4.0  # standard deviations; evidence beyond what training saw counts as its edge


@dataclass(frozen=True)
class Judge:
    arrays: Mapping[str, Array]

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> "Judge":
        """Its evidence is similarities, not vectors, so the shipped judge serves any encoder that has none."""
        source = arrays if "judge.mean" in arrays else _shipped()
        return cls({name: array for name, array in source.items() if name.startswith("judge.")})

    def logits(self, inputs: Evidence, without: Collection[str] = ()) -> Array:
        """`without` names groups of evidence to be blind to, as it sometimes was in training."""
        hidden = standardised(as_matrix(inputs), self.arrays["judge.mean"], self.arrays["judge.spread"])
        hidden[:, np.isin(groups_of(inputs), list(without))] = 0
        for layer in range(LAYERS):
            hidden = hidden @ self.arrays[f"judge.{layer}.weight"].T + self.arrays[f"judge.{layer}.bias"]
            hidden = np.maximum(hidden, 0) if layer < LAYERS - 1 else hidden
        return hidden[:, 0]


def as_matrix(inputs: Evidence) -> Array:
    return np.stack([inputs[name] for name in sorted(inputs)], axis=1, dtype=np.float32)


def groups_of(names: Collection[str]) -> list[str]:
    return [name.partition(".")[0] for name in sorted(names)]


def standardised(matrix: Array, mean: Array, spread: Array) -> Array:
    """Evidence that is missing counts as average."""
    return np.nan_to_num((matrix - mean) / spread).clip(-REACH, REACH)


@cache
def _shipped() -> dict[str, Array]:
    return load_file(SHIPPED_PRIOR)
