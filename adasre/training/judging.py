"""Train `auto`'s judge on the evidence that its own rounds produce."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from adasre.matching.learning import QUESTIONS
from adasre.matching.questions import choose_questions
from adasre.methods.auto.growth import HOPELESS, Growth
from adasre.methods.auto.judge import Judge, as_matrix, groups_of, standardised
from adasre.methods.auto.standards import is_constant
from adasre.pairs import Array
from adasre.training.rehearsals import Rehearsal, Rehearsals

ROUNDS = 3
EASY_COUNT = 8  # one in so many plain negatives is kept, and counts for all of them
ANSWERED_SHARE = 0.4
WIDTH = 32
BATCH_ROWS = 1024
BLINDED_SHARE = 0.06
NOISE = 0.1
PENALTY = 1e-3  # with less, the judge learns its few relations by heart
RELATION_NOISE = 0.4  # what is the same for a whole episode could name its relation, of which there are few


@dataclass(frozen=True)
class Cases:
    inputs: Array
    truths: Array
    weights: Array  # how often each is drawn
    counts: Array  # and how much it then counts
    names: Sequence[str]

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        columns = ([getattr(part, name) for part in parts] for name in ("inputs", "truths", "weights", "counts"))
        inputs, truths, weights, counts = map(np.concatenate, columns)
        return cls(inputs, truths, weights, counts, parts[0].names)


def rehearsed(stages: Sequence[Rehearsals], corpora: int, judge: Judge | None) -> Cases:
    """The first stage is the model's own, and gets twice the corpora of another."""
    random, shares, parts = np.random.default_rng(corpora), [2, *[1] * (len(stages) - 1)], []
    for stage, share in zip(stages, shares, strict=True):
        for rehearsal in stage.draw(corpora * share // sum(shares), random):
            cases, questions = _played(rehearsal, judge, random)
            parts += cases
            if rehearsal.kind == "sparse" and random.random() < ANSWERED_SHARE:
                asked = questions[: random.choice([3, 10, QUESTIONS, QUESTIONS, QUESTIONS])]
                parts += _played(stage.answered(rehearsal, asked), judge, random)[0]
    return Cases.joined(parts)


def _played(rehearsal: Rehearsal, judge: Judge | None, random: np.random.Generator) -> tuple[list[Cases], Array]:
    """The cases of each round, and the questions at the end."""
    growth, matches = Growth(rehearsal.task, judge, ["denials"]), rehearsal.truth.sum()
    truth, stands_for = rehearsal.truth[growth.rows], growth.known.weights[growth.sampled]
    importance = (matches + 8) ** -0.5  # were all episodes to count the same, rare relations would make it timid
    last, cases = growth.first_round(), []
    for number in range(ROUNDS + 1):
        last = growth.next_round(last) if number else last
        is_easy = ~truth & (last.chances[growth.sampled] < HOPELESS)
        kept = ~is_easy | (random.random(len(truth)) < 1 / EASY_COUNT)
        inputs, counts = as_matrix(last.inputs)[growth.sampled], np.where(is_easy, EASY_COUNT, 1).astype(np.float32)
        cases.append(Cases(inputs[kept], truth[kept], importance * stands_for[kept], counts[kept], sorted(last.inputs)))
    scores = np.zeros(len(rehearsal.truth))
    scores[growth.rows] = last.chances[growth.sampled]
    return cases, choose_questions(rehearsal.task.corpus, scores, growth.best_cut(last), QUESTIONS)


class JudgeObjective(nn.Module):
    def __init__(self, cases: Cases, steps: int = 1500) -> None:
        super().__init__()
        self.steps, self.learning_rate = steps, 1e-2
        self._cumulative = np.cumsum(cases.weights / cases.weights.sum())
        present = np.ma.masked_invalid(cases.inputs)
        self._mean = present.mean(axis=0).filled(0).astype(np.float32)
        self._spread = present.std(axis=0).filled(1).astype(np.float32) + 1e-3
        self._inputs = standardised(cases.inputs, self._mean, self._spread)
        self._truths, self._counts = cases.truths, cases.counts
        groups = groups_of(cases.names)
        self._group_of = np.unique(groups, return_inverse=True)[1]
        self._may_blind = ~np.isin(groups, ["seeds", "selection", "relation"])
        self._noise = np.where(list(map(is_constant, cases.names)), RELATION_NOISE, NOISE).astype(np.float32)
        with torch.random.fork_rng():
            torch.manual_seed(0)
            sizes = {"direct": (len(groups), 1), "hidden": (len(groups), WIDTH), "out": (WIDTH, 1)}
            self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})

    def loss(self, step: int, rank: int, workers: int) -> Tensor:
        random = np.random.default_rng([step, rank])
        rows = np.searchsorted(self._cumulative, random.random(BATCH_ROWS)).clip(max=len(self._truths) - 1)
        inputs = self._inputs[rows] + self._noise * random.standard_normal((BATCH_ROWS, len(self._noise)), np.float32)
        blinded = random.random((BATCH_ROWS, self._group_of.max() + 1)) < BLINDED_SHARE
        inputs[blinded[:, self._group_of] & self._may_blind] = 0
        weights = [parameter for name, parameter in self.named_parameters() if name.endswith("weight")]
        matrix, truths, counts = map(weights[0].new_tensor, (inputs, self._truths[rows], self._counts[rows]))
        logits = self.layers["direct"](matrix) + self.layers["out"](self.layers["hidden"](matrix).relu())
        loss = binary_cross_entropy_with_logits(logits[:, 0], truths, counts)
        return loss + PENALTY * sum(weight.square().sum() for weight in weights)

    def arrays(self) -> dict[str, Array]:
        layers = {f"judge.{name}": tensor.cpu().numpy().copy() for name, tensor in self.layers.state_dict().items()}
        return {**layers, "judge.mean": self._mean, "judge.spread": self._spread}
