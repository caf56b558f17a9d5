"""Fit the readout of a freshly trained encoder: its statistics, its projections and its two signals."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from adasre.core.instances import Labelled
from adasre.encoding.encoder import Encoder
from adasre.encoding.readout import Readout
from adasre.training.contrast import denial_examples
from adasre.training.sampling import ExampleSampler

SAMPLE_DRAWS = 2400
SIGNAL_PENALTY = 2e-5


def fit_readout(encoder: Encoder, rows: Sequence[Labelled], draws: int = SAMPLE_DRAWS) -> Readout:
    random, draws = Random(0), min(draws, len(rows))
    examples = ExampleSampler(rows).draw(random, draws, 1)
    names = sorted({name for row in rows for name in (row.instance.head_name, row.instance.tail_name)})
    denials = [
        denial
        for start in range(0, len(examples), 6)
        for denial in denial_examples(examples[start:][:6], names, random, 2)
    ]
    states = encoder.states([*(example.instance for example in examples), *(instance for instance, _ in denials)])
    real = len(examples)

    readout = Readout(states.shape[-1]).requires_grad_(False)
    readout.mean, readout.spread = states[:real].mean(dim=0), states[:real].std(dim=0) + 1e-3
    readout.mean[-2:], readout.spread[-2:] = readout.mean[-2:].mean(dim=0), readout.spread[-2:].mean(dim=0)
    context, mentions = readout.parts(states)
    readout.context.copy_(_principal_axes(context, readout.context.shape[1]))
    readout.mention.copy_(_principal_axes(mentions[:real].flatten(0, 1), readout.mention.shape[1]))

    known = [place for place, example in enumerate(examples) if not example.reverses]
    targets = (
        (context[known], [bool(examples[place].relations) for place in known]),
        (context, [False] * real + [is_denied for _, is_denied in denials]),
    )
    for signal, (inputs, truths) in enumerate(targets):
        readout.signals[:, signal], readout.signal_bias[signal] = _logistic(inputs, torch.tensor(truths).float())
    return readout


def _principal_axes(rows: Tensor, count: int) -> Tensor:
    axes = torch.linalg.eigh(rows.T @ rows).eigenvectors.flip(1)[:, :count]
    return torch.nn.functional.pad(axes, (0, count - axes.shape[1]))


def _logistic(inputs: Tensor, truths: Tensor) -> tuple[Tensor, Tensor]:
    weights, bias = torch.zeros(inputs.shape[1], requires_grad=True), torch.zeros((), requires_grad=True)
    if truths.min() == truths.max():  # data in which every pair has a relation says nothing of those with none
        return weights.detach(), bias.detach()
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = (
            binary_cross_entropy_with_logits(inputs @ weights + bias, truths) + SIGNAL_PENALTY * weights.square().sum()
        )
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach(), bias.detach()
