"""Train the encoder so that pairs of one relation lie close, and apart from other, reversed and unrelated pairs."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from adasre.core.instances import Instance, Labelled
from adasre.encoding.encoder import hidden_size
from adasre.encoding.model import Model
from adasre.encoding.readout import Readout
from adasre.training.denials import generated, negated
from adasre.training.sampling import Example, ExampleSampler
from adasre.training.tunable import TunableEncoder

RELATIONS, ROWS_EACH, DENIALS = 7, 2, 3  # in one worker's batch
MEMORY = 512  # recent pairs, compared with but not trained again
TEMPERATURE = 0.08
MENTION_WEIGHT = 0.3
SIGNAL_GAIN = 20.0  # the signals need far larger weights than the encoder's learning rate would reach


class ContrastObjective(nn.Module):
    memory: Tensor
    memory_labels: Tensor

    def __init__(self, model: Model, rows: Sequence[Labelled], adapters: bool, steps: int) -> None:
        super().__init__()
        self.steps, self.learning_rate = steps, 8e-4 if adapters else 1e-4 * 384 / max(hidden_size(model), 192)
        self.encoder = TunableEncoder(model, adapters)
        self.readout = Readout(hidden_size(model))
        self.readout.context.requires_grad = self.readout.mention.requires_grad = False
        self.sampler = ExampleSampler(rows)
        self.names = sorted({name for row in rows for name in (row.instance.head_name, row.instance.tail_name)})
        self.register_buffer("memory", torch.zeros(MEMORY, 5 * hidden_size(model)))
        self.register_buffer("memory_labels", torch.zeros(MEMORY, len(self.sampler.relations)))

    def loss(self, step: int, rank: int, workers: int) -> Tensor:
        random = Random(f"{step} {rank}")
        examples = self.sampler.draw(random, RELATIONS, ROWS_EACH)
        denials = denial_examples(examples, self.names, random, DENIALS)
        states = self.encoder([*(example.instance for example in examples), *(instance for instance, _ in denials)])
        self._track_statistics(states[: len(examples)].detach(), step)
        context, mentions = self.readout.parts(states)
        vectors = normalize(torch.cat([context, MENTION_WEIGHT * mentions.flatten(1)], dim=1))[: len(examples)]

        related, denied = (SIGNAL_GAIN * (context @ self.readout.signals + self.readout.signal_bias)).T
        known = [place for place, example in enumerate(examples) if not example.reverses]
        related_loss = _log_loss(related[known], [bool(examples[place].relations) for place in known])
        denied_loss = _log_loss(denied[len(examples) :], [is_denied for _, is_denied in denials])
        denied_loss += _log_loss(denied[: len(examples)], [False] * len(examples))
        return self._contrast(vectors, examples) + 0.5 * related_loss + 0.3 * denied_loss

    def _contrast(self, vectors: Tensor, examples: list[Example]) -> Tensor:
        labels = self._one_hot([example.relations for example in examples])
        reverses = self._one_hot([example.reverses for example in examples])
        is_known = ~reverses.any(dim=1)
        same = labels @ torch.cat([labels, self.memory_labels]).T > 0
        # A reversed pair may well state some other relation, so it is a negative for its own alone.
        comparable = torch.cat(
            [is_known | (labels @ reverses.T > 0), self.memory.any(dim=1).expand(len(labels), -1)], 1
        )
        negative = comparable & ~same
        same.fill_diagonal_(False)
        logits = vectors @ torch.cat([vectors, self.memory]).T / TEMPERATURE
        # Each positive has only to beat the negatives, so a relation may keep several wordings apart.
        rivals = logits.masked_fill(~negative, -1e4).logsumexp(dim=1, keepdim=True)
        losses = (nn.functional.softplus(rivals - logits) * same).sum(dim=1) / same.sum(dim=1).clamp(min=1)
        self.memory = torch.cat([vectors.detach()[is_known], self.memory])[:MEMORY]
        self.memory_labels = torch.cat([labels[is_known], self.memory_labels])[:MEMORY]
        return losses.sum() / same.any(dim=1).sum().clamp(min=1)

    def _one_hot(self, relations: list[tuple[str, ...]]) -> Tensor:
        return self.memory.new_tensor([[name in own for name in self.sampler.relations] for own in relations])

    def _track_statistics(self, states: Tensor, step: int) -> None:
        rate = max(1 / (step + 1), 0.1)
        self.readout.mean.lerp_(states.mean(dim=0), rate)
        self.readout.spread.lerp_((states - self.readout.mean).square().mean(dim=0).sqrt() + 1e-3, rate)


def denial_examples(
    examples: list[Example], names: list[str], random: Random, count: int
) -> list[tuple[Instance, bool]]:
    """`count` generated sentences, and one of the `examples` negated if any allows it."""
    real = (negated(example.instance, random) for example in examples if example.relations)
    return [generated(random, names) for _ in range(count)] + [(instance, True) for instance in real if instance][:1]


def _log_loss(logits: Tensor, truths: list[bool]) -> Tensor:
    return binary_cross_entropy_with_logits(logits, logits.new_tensor(truths))
