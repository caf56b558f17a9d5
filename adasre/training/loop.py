"""One training loop, for one process or for each worker of many."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor, nn

from adasre.core.errors import AdasreError

WARM_UP_SHARE = 0.04
State = dict[str, Any]  # the step reached, the weights and the optimiser: all that resuming needs


class Objective(Protocol):
    """A torch module. Its batch depends on the step and the rank alone, so a resumed run sees the same data."""

    steps: int
    learning_rate: float

    def loss(self, step: int, rank: int, workers: int) -> Tensor: ...

    def named_parameters(self) -> Iterator[tuple[str, nn.Parameter]]: ...

    def named_buffers(self) -> Iterator[tuple[str, Tensor]]: ...


Built = TypeVar("Built", bound=Objective)


class Trainer(Protocol):
    @property
    def size(self) -> int: ...

    def __call__(self, stage: str, build: Callable[[], Objective]) -> State: ...


def trained(trainer: Trainer, stage: str, build: Callable[[], Built]) -> Built:
    state = trainer(stage, build)
    objective = build()
    restore(objective, state)
    return objective


def refuse_foreign(out: Path, manifest: str) -> None:
    if (out / manifest).exists():
        raise AdasreError(f"{out} already holds a finished model. Choose another --out, or delete it first.")
    if out.exists() and not (out / "checkpoints").is_dir() and (out.is_file() or any(out.iterdir())):
        raise AdasreError(f"{out} holds files that pre-training did not write. Choose a new or empty folder.")


def train(
    objective: Objective,
    state: State | None = None,
    rank: int = 0,
    workers: int = 1,
    after_step: Callable[[int, float, Callable[[], State]], None] = lambda step, loss, state: None,
) -> None:
    """With several workers, a torch process group must be open."""
    parameters = [parameter for _, parameter in objective.named_parameters() if parameter.requires_grad]
    optimiser = torch.optim.Adam(parameters, betas=(0.9, 0.98), fused=True)
    if state:
        restore(objective, state)
        optimiser.load_state_dict(state["optimiser"])
    warm_up = max(WARM_UP_SHARE * objective.steps, 1)
    for step in range(state["step"] if state else 0, objective.steps):
        optimiser.param_groups[0]["lr"] = objective.learning_rate * min(
            (step + 1) / warm_up, 1 - step / objective.steps
        )
        optimiser.zero_grad()
        loss = objective.loss(step, rank, workers)
        loss.backward()
        if workers > 1:
            _average_gradients(parameters, workers)
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()

        def current(done: int = step + 1) -> State:
            return {"step": done, "weights": _learned(objective), "optimiser": optimiser.state_dict()}

        after_step(step + 1, loss.item(), current)


@torch.no_grad()
def restore(objective: Objective, state: State) -> None:
    for name, tensor in _learned(objective).items():
        tensor.copy_(state["weights"][name])


def _learned(objective: Objective) -> dict[str, Tensor]:
    trained = {name: parameter.detach() for name, parameter in objective.named_parameters() if parameter.requires_grad}
    return trained | dict(objective.named_buffers())


def _average_gradients(parameters: list[nn.Parameter], workers: int) -> None:
    flat = torch.cat([(torch.zeros_like(p) if p.grad is None else p.grad).flatten() for p in parameters])
    torch.distributed.all_reduce(flat)
    for parameter, gradient in zip(parameters, flat.div_(workers).split([p.numel() for p in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)
