"""Spreads many short units over a pool of actors with Ray Data."""

import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray
import ray.data

from adasre.distributed.workers import present
from adasre.errors import AdasreError

RETRIES = 5  # of a unit whose worker died
MOST_BLOCKS = 20_000  # in one dataset: the driver keeps a record of each


class _Worker:
    def __init__(self, step: Callable[[Any], Any]) -> None:
        self._step = step

    def __call__(self, batch: Any) -> dict[str, list[bytes]]:
        try:
            outcome = self._step(pickle.loads(batch["unit"][0].as_py()))
        except (AdasreError, OSError) as error:
            outcome = error  # as a value, or Ray Data would bury the message under a traceback
        return {"outcome": [pickle.dumps(outcome)]}


def spread(step: Callable[[Any], Any], units: Sequence[Any], gpus: int) -> Iterator[Any]:
    """A unit only describes its work: the actor reads and writes the data, so no reader competes for its CPU."""
    _configure(ray.data.DataContext.get_current())
    for start in range(0, len(units), MOST_BLOCKS):
        items = [{"unit": pickle.dumps(unit)} for unit in units[start : start + MOST_BLOCKS]]
        pool = ray.data.ActorPoolStrategy(
            min_size=1,
            initial_size=min(len(items), max(present("GPU" if gpus else "CPU"), 1)),
            max_size=len(items),
            max_tasks_in_flight_per_actor=1,  # or the last units would queue behind one actor while others idle
        )
        outcomes = ray.data.from_items(items, override_num_blocks=len(items)).map_batches(
            _Worker,
            fn_constructor_args=(step,),
            batch_format="pyarrow",
            compute=pool,
            num_cpus=1,
            num_gpus=gpus,
            max_task_retries=RETRIES,
        )
        yield from _unpacked(outcomes)


def _unpacked(outcomes: ray.data.Dataset) -> Iterator[Any]:
    try:
        for batch in outcomes.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            for outcome in map(pickle.loads, batch["outcome"].to_pylist()):
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome
    except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError) as error:
        raise AdasreError(
            f"Workers died {RETRIES + 1} times on the same piece of work ({type(error).__name__}). They may lack "
            "memory: give the nodes more, or fewer CPUs. Then run again: finished work is kept."
        ) from None


def _configure(context: ray.data.DataContext) -> None:
    context.enable_progress_bars = context.print_on_execution_start = False
    context.autoscaling_config.actor_pool_util_upscaling_threshold = 1.0  # grow whenever every actor is busy
    logging.getLogger("ray.data").setLevel(logging.ERROR)
