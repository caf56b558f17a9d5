"""Bend the judge's odds towards the user's answers: a logistic regression on what it got wrong."""

import numpy as np

from adasre.methods.classifier import sigmoid
from adasre.pairs import Array

SHARED, LINEAR = 0.2, 6.0  # prior variance of the error that all pairs share, and of that along the vectors
NEWTON_STEPS = 12


def correction(points: Array, logits: Array, answers: Array) -> Array:
    """Weights to add to the judge's `logits`, with their bias last. With no answers they are 0."""
    kernel, pulls = SHARED + LINEAR * points @ points.T, np.zeros(len(points))
    for _ in range(NEWTON_STEPS):
        chances = sigmoid(logits + kernel @ pulls)
        curvature = np.maximum(chances * (1 - chances), 0.1)  # damped, as a flat tail would overshoot
        pulls += np.linalg.solve(np.eye(len(points)) + curvature[:, None] * kernel, answers - chances - pulls)
    return np.append(LINEAR * pulls @ points, SHARED * pulls.sum()).astype(np.float32)
