"""Turns evidence into the odds of a match: a linear model, and one small hidden layer beside it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from adasre.methods.auto.evidence import Evidence
from adasre.pairs import Array

SHIPPED_PRIOR = Path(__file__).parents[2] / "weights" / "base" / "prior.safetensors"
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
        matrix = standardised(as_matrix(inputs), self.arrays["judge.mean"], self.arrays["judge.spread"])
        matrix[:, np.isin(groups_of(inputs), list(without))] = 0
        return (self._layer("direct", matrix) + self._layer("out", np.maximum(self._layer("hidden", matrix), 0)))[:, 0]

    def _layer(self, name: str, inputs: Array) -> Array:
        return inputs @ self.arrays[f"judge.{name}.weight"].T + self.arrays[f"judge.{name}.bias"]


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
