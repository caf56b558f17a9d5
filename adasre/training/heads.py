"""Pre-trains the siamese network and the classifier's base on stored vectors of old relations."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from adasre.core.errors import AdasreError
from adasre.methods.classifier import Base
from adasre.pairs import CONTEXT, FEATURES, HEAD, TAIL, Array

RELATIONS_IN_BATCH, ROWS_OF_RELATION = 16, 8
# Both heads must serve relations that they never saw, so what is particular to the old ones is kept small.
SPREAD_PENALTY, OWN_PENALTY = 1.0, 0.01
CLASSIFIER_PACE = 0.05  # its inputs are larger than the network's, so its weights must move more slowly


class HeadsObjective(nn.Module):
    """A `training.loop.Objective`. `relations` numbers the relation of each of the `vectors`."""

    def __init__(self, vectors: Array, relations: Array, steps: int = 400, learning_rate: float = 0.03) -> None:
        super().__init__()
        self.steps, self.learning_rate = steps, learning_rate
        groups = (np.flatnonzero(relations == relation) for relation in np.unique(relations))
        self._vectors, self._groups = vectors, [rows for rows in groups if len(rows) > 1]
        if len(self._groups) < 2:
            raise AdasreError(
                f"Too few relations to train on: {len(self._groups)} with two rows or more, where 2 are needed. "
                "Add labelled rows of more relations."
            )
        self._base = Base.untrained(vectors)

        sizes = torch.tensor([part.stop - part.start for part in (CONTEXT, HEAD, TAIL)])
        self.part_of: Tensor
        self.register_buffer("part_of", torch.repeat_interleave(sizes), persistent=False)
        self.part_scales, self.spread = nn.Parameter(torch.zeros(3)), nn.Parameter(torch.zeros(FEATURES.stop))
        self.bias = nn.Parameter(torch.tensor([4.0]))
        self.start = nn.Parameter(torch.from_numpy(self._base.start / CLASSIFIER_PACE))
        self.own = nn.Parameter(torch.zeros(len(self._groups), len(self.start)))

    def loss(self, step: int, rank: int, workers: int) -> Tensor:
        random = np.random.default_rng([step, rank])
        chosen = random.permutation(len(self._groups))[:RELATIONS_IN_BATCH]
        rows = np.concatenate([random.permutation(self._groups[one])[:ROWS_OF_RELATION] for one in chosen])
        labels = np.repeat(chosen, [min(len(self._groups[one]), ROWS_OF_RELATION) for one in chosen])
        vectors = self._vectors[rows].astype(np.float32)
        features, inputs, relations = (
            torch.as_tensor(array, device=self.bias.device)
            for array in (vectors[:, FEATURES], self._base.inputs(vectors), labels)
        )
        return self._siamese_loss(features, relations) + self._classifier_loss(inputs, relations)

    def arrays(self) -> dict[str, Array]:
        """For the model's prior."""
        trained = {
            "siamese.weights": self._siamese_weights(),
            "siamese.bias": self.bias,
            "classifier.start": self.start * CLASSIFIER_PACE,
        }
        arrays = {name: tensor.detach().cpu().numpy().copy() for name, tensor in trained.items()}
        return {**arrays, "classifier.centre": self._base.centre}

    def _siamese_weights(self) -> Tensor:
        return -torch.exp(self.part_scales[self.part_of] + self.spread)  # negative: further apart is less alike

    def _siamese_loss(self, features: Tensor, relations: Tensor) -> Tensor:
        """Over all pairs of the batch, with pairs of one relation and of two counting equally."""
        weights = self._siamese_weights()
        squares = features.square() @ weights
        logits = squares[:, None] + squares - 2 * (features * weights) @ features.T + self.bias
        same = relations[:, None] == relations
        losses = cross_entropy(logits, same.float(), reduction="none")
        alike = same & ~torch.eye(len(same), dtype=torch.bool, device=same.device)
        return (losses[alike].mean() + losses[~same].mean()) / 2 + SPREAD_PENALTY * self.spread.square().mean()

    def _classifier_loss(self, inputs: Tensor, relations: Tensor) -> Tensor:
        """Each old relation against the rest, as the shared start plus weights of its own."""
        logits = inputs @ ((self.start + self.own) * CLASSIFIER_PACE).T
        own = relations[:, None] == torch.arange(len(self.own), device=relations.device)
        losses = cross_entropy(logits, own.float(), reduction="none")
        penalty = (self.own * CLASSIFIER_PACE).square().sum(dim=1).mean()
        return (losses[own].mean() + losses[~own].mean()) / 2 + OWN_PENALTY * penalty
