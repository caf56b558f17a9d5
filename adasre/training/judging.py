"""Train `auto`'s judge on the evidence that its own rounds produce."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from adasre.methods.auto.growth import Growth
from adasre.methods.auto.judge import Judge, as_matrix, groups_of, standardised
from adasre.methods.auto.standards import is_constant
from adasre.pairs import Array
from adasre.training.rehearsals import Rehearsal, Rehearsals

ROUNDS = 2
EASY_SHARE = 0.12  # of the plain negatives is kept, weighted up to stand for the rest
BATCH_ROWS = 1024
BLINDED_SHARE = 0.06
NOISE = 0.08
PENALTY = 5e-5
RELATION_NOISE = 0.3  # what is the same for a whole episode could name its relation, of which there are few


@dataclass(frozen=True)
class Cases:
    inputs: Array
    truths: Array
    weights: Array
    names: Sequence[str]

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        columns = ([getattr(part, name) for part in parts] for name in ("inputs", "truths", "weights"))
        inputs, truths, weights = map(np.concatenate, columns)
        return cls(inputs, truths, weights, parts[0].names)


def rehearsed(stages: Sequence[Rehearsals], corpora: int, judge: Judge | None) -> Cases:
    """The first stage is the model's own, and gets twice the corpora of another."""
    random, shares = np.random.default_rng(corpora), [2, *[1] * (len(stages) - 1)]
    draws = (stage.draw(corpora * share // sum(shares), random) for stage, share in zip(stages, shares, strict=True))
    return gather_cases(chain.from_iterable(draws), judge)


def gather_cases(rehearsals: Iterable[Rehearsal], judge: Judge | None) -> Cases:
    """Each episode counts about equally, however many matches it has."""
    random, parts = np.random.default_rng(0), []
    for rehearsal in rehearsals:
        growth = Growth(rehearsal.task, judge, ["denials"])
        truth, counted = rehearsal.truth[growth.rows], rehearsal.counted[growth.rows]
        weights = growth.known.weights[growth.sampled] * counted / (rehearsal.truth[rehearsal.counted].sum() + 30)
        last = growth.first_round()
        for number in range(ROUNDS + 1):
            last = growth.next_round(last) if number else last
            share = np.where(truth | (last.chances[growth.sampled] > 0.03), 1, EASY_SHARE)
            kept = counted & (random.random(len(truth)) < share)
            inputs = as_matrix(last.inputs)[growth.sampled][kept]
            parts.append(Cases(inputs, truth[kept], (weights / share)[kept], sorted(last.inputs)))
    return Cases.joined(parts)


class JudgeObjective(nn.Module):
    def __init__(self, cases: Cases, steps: int = 2500) -> None:
        super().__init__()
        self.steps, self.learning_rate = steps, 6e-3
        self._cumulative = np.cumsum(cases.weights / cases.weights.sum())
        present = np.ma.masked_invalid(cases.inputs)
        self._mean = present.mean(axis=0).filled(0).astype(np.float32)
        self._spread = present.std(axis=0).filled(1).astype(np.float32) + 1e-3
        self._inputs, self._truths = standardised(cases.inputs, self._mean, self._spread), cases.truths
        groups = groups_of(cases.names)
        self._group_of = np.unique(groups, return_inverse=True)[1]
        self._may_blind = ~np.isin(groups, ["seeds", "selection", "relation"])
        self._noise = np.where(list(map(is_constant, cases.names)), RELATION_NOISE, NOISE).astype(np.float32)
        with torch.random.fork_rng():
            torch.manual_seed(0)
            self.layers = nn.ModuleList([nn.Linear(len(groups), 48), nn.Linear(48, 24), nn.Linear(24, 1)])

    def loss(self, step: int, rank: int, workers: int) -> Tensor:
        random = np.random.default_rng([step, rank])
        rows = np.searchsorted(self._cumulative, random.random(BATCH_ROWS)).clip(max=len(self._truths) - 1)
        inputs = self._inputs[rows] + self._noise * random.standard_normal((BATCH_ROWS, len(self._noise)), np.float32)
        inputs[
            (random.random((BATCH_ROWS, self._group_of.max() + 1)) < BLINDED_SHARE)[:, self._group_of] & self._may_blind
        ] = 0
        weights = [parameter for name, parameter in self.named_parameters() if name.endswith("weight")]
        hidden = weights[0].new_tensor(inputs)
        for layer in self.layers[:-1]:
            hidden = layer(hidden).relu()
        loss = binary_cross_entropy_with_logits(self.layers[-1](hidden)[:, 0], hidden.new_tensor(self._truths[rows]))
        return loss + PENALTY * sum(weight.square().sum() for weight in weights)

    def arrays(self) -> dict[str, Array]:
        layers = {f"judge.{name}": tensor.cpu().numpy().copy() for name, tensor in self.layers.state_dict().items()}
        return {**layers, "judge.mean": self._mean, "judge.spread": self._spread}
