"""Runs a training objective on Ray Train: data-parallel, with checkpoints and TensorBoard curves."""

import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import ray
import ray.train
import torch
from ray.train.collective import broadcast_from_rank_zero
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from torch.nn.attention import sdpa_kernel

from adasre.core.errors import AdasreError
from adasre.core.progress import TerminalReporter
from adasre.distributed.growth import best_resource, present, require
from adasre.distributed.local import joins_a_cluster
from adasre.encoding.batches import ATTENTION_KERNELS
from adasre.training.loop import Objective, State, train

STATE_FILE = "state.pt"
CHECKPOINT_SECONDS, FEWEST_CHECKPOINTS = 15, 4
MOST_CPU_WORKERS = 8  # more would only enlarge the batch


@dataclass(frozen=True)
class RayTrainer:
    """A stage that has checkpoints in `folder` resumes from the last."""

    folder: Path
    workers: int | None = None

    @cached_property
    def resource(self) -> str:
        return best_resource(TerminalReporter())

    @cached_property
    def size(self) -> int:
        """It decides the batches, so it stays as it is while the cluster grows."""
        there = present(self.resource)
        return self.workers or (there if self.resource == "GPU" else min(there, MOST_CPU_WORKERS))

    def __call__(self, stage: str, build: Callable[[], Objective]) -> State:
        resource = self.resource
        require(resource, TerminalReporter(), self.size)
        threads = max(int(present("CPU")) // self.size, 1) if resource == "CPU" and len(ray.nodes()) == 1 else 1
        trainer = (DataParallelTrainer if joins_a_cluster() else _PrivateTrainer)(
            _work,
            train_loop_config={"build": ray.put(build), "curves": str(self.folder / "tensorboard" / stage)},
            scaling_config=ray.train.ScalingConfig(
                num_workers=self.size,
                use_gpu=resource == "GPU",
                resources_per_worker={"CPU": threads, resource: threads},
            ),
            run_config=ray.train.RunConfig(
                name=stage,
                storage_path=str(self.folder / "checkpoints"),
                checkpoint_config=ray.train.CheckpointConfig(num_to_keep=2),
                failure_config=ray.train.FailureConfig(max_failures=2),
            ),
        )
        try:
            return _load(trainer.fit().checkpoint)
        except ray.train.TrainingFailedError as error:
            cause = str(error).strip().splitlines()[-1]
            raise AdasreError(
                f"Training failed ({cause}). Run the command again to resume from its checkpoint."
            ) from None


class _PrivateTrainer(DataParallelTrainer):
    """Without the cleaner of placement groups, which a Ray that ends with its job doesn't need.

    It asks a dashboard whether training goes on. A private Ray has none, so it would hang, or ask another Ray's.
    """

    def _create_default_callbacks(self) -> list[Any]:
        callbacks = super()._create_default_callbacks()
        return [callback for callback in callbacks if type(callback).__name__ != "PlacementGroupCleanerCallback"]


def _work(config: dict[str, Any]) -> None:
    from torch.utils.tensorboard import SummaryWriter

    context = ray.train.get_context()
    rank, workers = context.get_world_rank(), context.get_world_size()
    device = "cuda" if ray.get_gpu_ids() and torch.cuda.is_available() else "cpu"
    if workers > 1:
        _open_process_group(rank, workers, device)
    objective = ray.get(config["build"])().to(device)
    checkpoint = ray.train.get_checkpoint()
    state = _load(checkpoint) if checkpoint else None
    curves = SummaryWriter(config["curves"], purge_step=state["step"] + 1 if state else 0) if rank == 0 else None
    saved = time.monotonic()

    def after_step(step: int, loss: float, current: Callable[[], State]) -> None:
        nonlocal saved
        is_milestone = step == objective.steps or step % -(-objective.steps // FEWEST_CHECKPOINTS) == 0
        # Workers must report together, so they agree on the clock as they average the loss.
        shared = torch.tensor([loss / workers, time.monotonic() - saved > CHECKPOINT_SECONDS], device=device)
        if workers > 1:
            torch.distributed.all_reduce(shared)
        if curves:
            curves.add_scalar("loss", shared[0].item(), step)
        if is_milestone or shared[1] > 0:
            if curves:
                curves.flush()
                print(f"step {step} of {objective.steps}, loss {shared[0]:.3f}")
            _report({"step": step, "loss": shared[0].item()}, current() if rank == 0 else None)
            saved = time.monotonic()

    with sdpa_kernel(ATTENTION_KERNELS):
        train(objective, state, rank, workers, after_step)
    if workers > 1:
        torch.distributed.destroy_process_group()


def _open_process_group(rank: int, workers: int, device: str) -> None:
    """TorchTrainer's rendezvous listens on every interface. This one uses Ray's address, so a local Ray stays local."""
    host = ray.util.get_node_ip_address()
    if host == "127.0.0.1":
        os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = (
            "lo0" if sys.platform == "darwin" else "lo"
        )
    listener = socket.create_server((host, 0)) if rank == 0 else None
    host, port = broadcast_from_rank_zero(listener.getsockname() if listener else None)
    descriptor = listener.detach() if listener else None
    store = torch.distributed.TCPStore(host, port, workers, rank == 0, master_listen_fd=descriptor)
    torch.distributed.init_process_group(
        "nccl" if device == "cuda" else "gloo", store=store, rank=rank, world_size=workers
    )


def _report(metrics: dict[str, float], state: State | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if state:
            torch.save(state, Path(folder, STATE_FILE))
        ray.train.report(metrics, ray.train.Checkpoint.from_directory(folder) if state else None)


def _load(checkpoint: Any) -> State:
    with checkpoint.as_directory() as folder:
        return torch.load(Path(folder, STATE_FILE), "cpu", weights_only=True)
