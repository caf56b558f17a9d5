"""What a round holds of the known pairs, and two linear models of it. Both can score a pair as if it were left out."""

from dataclasses import dataclass

import numpy as np
import torch

from adasre.methods.classifier import sigmoid
from adasre.pairs import Array

POSITIVE_WEIGHT = 30.0  # of all matches together
RIDGE, LOGISTIC_RIDGE, NEWTON_STEPS = 1.0, 0.1, 6
CENTRE_WEIGHT = 1000.0  # the corpus's centre stands for all the pairs that lie far from the seeds


@dataclass(frozen=True)
class Belief:
    """How far each known pair is held to be a match, and to be none."""

    positive: Array
    negative: Array
    directions: Array  # a column for each model, with its bias last
    left_out: Array  # each model's score for each known pair


def regression(inputs: Array, yes: Array, no: Array) -> tuple[Array, Array]:
    """Ridge regression on all known pairs. In torch, as NumPy has no triangular solver."""
    yes = yes * max(POSITIVE_WEIGHT / yes.sum(), 1)
    roots, targets = (part.astype(np.float32) for part in (np.sqrt(yes + no), yes / np.maximum(yes + no, 1e-9)))
    scaled = torch.from_numpy(inputs * roots[:, None])
    factor = torch.linalg.cholesky(torch.addmm(RIDGE * torch.eye(inputs.shape[1]), scaled.T, scaled))
    whitened = torch.linalg.solve_triangular(factor, scaled.T, upper=False)
    pull = whitened @ torch.from_numpy(targets * roots)[:, None]
    direction = torch.linalg.solve_triangular(factor.T, pull, upper=True)[:, 0].numpy()
    leverage = whitened.square().sum(dim=0).numpy()
    return direction, (inputs @ direction - leverage * targets) / (1 - leverage)


def classifier(inputs: Array, yes: Array, no: Array) -> tuple[Array, Array]:
    """Logistic regression on the few hundred pairs that have a weight, by Newton's method in the dual."""
    rows = np.flatnonzero(yes + no > 1e-3)
    centre = np.eye(1, inputs.shape[1], inputs.shape[1] - 1, np.float32)
    used = np.concatenate([inputs[rows], centre])
    yes, no = np.append(yes[rows] * POSITIVE_WEIGHT / yes.sum(), 0), np.append(no[rows], CENTRE_WEIGHT)
    kernel, logits = (used @ used.T).astype(np.float64), np.zeros(len(used))
    for _ in range(NEWTON_STEPS):
        chances = sigmoid(logits)
        curvature = (yes + no) * np.maximum(chances * (1 - chances), 1e-4)
        targets = logits + (yes - (yes + no) * chances) / curvature
        factor = torch.linalg.cholesky(torch.from_numpy(kernel + np.diag(LOGISTIC_RIDGE / curvature)))
        pulls = torch.cholesky_solve(torch.from_numpy(targets)[:, None], factor)[:, 0].numpy()
        logits = kernel @ pulls
    direction = (pulls @ used).astype(np.float32)
    left_out = inputs @ direction
    left_out[rows] = (targets - pulls / torch.cholesky_inverse(factor).diagonal().numpy())[:-1]
    return direction, left_out
