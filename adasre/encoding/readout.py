"""From a pair's five states to its stored vector."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from adasre.pairs import CONTEXT, HEAD, Array

STATES = 5
CONTEXT_WEIGHTS = (1.0, 0.5, 0.5)  # the mask, the prompt's head, its tail


class Readout(nn.Module):
    """Untrained, it is a seeded random projection, so a vector never depends on a corpus."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        random = np.random.RandomState(0)  # the only generator whose stream NumPy promises to keep
        self.register_buffer("mean", torch.zeros(STATES, width))
        self.register_buffer("spread", torch.ones(STATES, width))
        self.context = _random_projection(random, len(CONTEXT_WEIGHTS) * width, CONTEXT.stop)
        self.mention = _random_projection(random, width, HEAD.stop - HEAD.start)
        self.signals = nn.Parameter(torch.zeros(len(CONTEXT_WEIGHTS) * width, 2))
        self.signal_bias = nn.Parameter(torch.zeros(2))

    @classmethod
    def of(cls, width: int, changes: Mapping[str, Array]) -> "Readout":
        readout = cls(width)
        if "readout.context" in changes:
            readout.load_state_dict({name: torch.tensor(changes[f"readout.{name}"]) for name in readout.state_dict()})
        return readout

    def arrays(self) -> dict[str, Array]:
        return {f"readout.{name}": tensor.half().cpu().numpy() for name, tensor in self.state_dict().items()}

    def parts(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """The context and the two mentions, before projection."""
        units = normalize((states - self.mean) / self.spread, dim=-1)
        context = torch.cat([units[:, part] * weight for part, weight in enumerate(CONTEXT_WEIGHTS)], dim=1)
        return context, units[:, len(CONTEXT_WEIGHTS) :]

    def forward(self, states: Tensor) -> Tensor:
        context, mentions = self.parts(states)
        projected = normalize(context @ self.context, dim=-1), normalize(mentions @ self.mention, dim=-1).flatten(1)
        return torch.cat([*projected, context @ self.signals + self.signal_bias], dim=1)


def _random_projection(random: np.random.RandomState, inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.tensor(random.standard_normal((inputs, outputs)) / inputs**0.5, dtype=torch.float32))
