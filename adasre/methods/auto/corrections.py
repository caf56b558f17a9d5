"""Bend the judge's odds towards the user's answers: a Gaussian process on what it got wrong."""

from dataclasses import dataclass

import numpy as np

from adasre.methods.classifier import sigmoid
from adasre.pairs import Array

SHARED, LOCAL, WIDTH = 0.5, 4.0, 0.35  # prior variance of the error that all pairs share, and that near pairs do
NEWTON_STEPS = 12


@dataclass(frozen=True)
class Correction:
    points: Array
    pulls: Array

    @classmethod
    def of(cls, points: Array, logits: Array, answers: Array) -> "Correction":
        """The posterior's mode under a logistic likelihood."""
        kernel, pulls = _kernel(points, points), np.zeros(len(points))
        for _ in range(NEWTON_STEPS):
            chances = sigmoid(logits + kernel @ pulls)
            curvature = np.maximum(chances * (1 - chances), 0.1)  # damped, as a flat tail would overshoot
            pulls += np.linalg.solve(np.eye(len(points)) + curvature[:, None] * kernel, answers - chances - pulls)
        return cls(points, pulls.astype(np.float32))

    def at(self, points: Array) -> Array:
        return _kernel(points, self.points) @ self.pulls


def _kernel(points: Array, others: Array) -> Array:
    return SHARED + LOCAL * np.exp((points @ others.T - 1) / WIDTH)
