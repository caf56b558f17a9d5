"""Queues independent items, such as relations, for a pool of actors that each hold one GPU or one CPU."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray

from adasre.core.errors import AdasreError
from adasre.core.runner import Failure, attempt
from adasre.distributed.workers import most

ATTEMPTS = 3  # at an item whose actor dies


@ray.remote(num_cpus=1)
class StepActor:
    def __init__(self, step: Callable[[Any], Any]) -> None:
        self._step = step

    def ready(self) -> None:
        pass

    def run(self, item: Any) -> Any:
        return attempt(self._step, item)


def each(step: Callable[[Any], Any], items: Sequence[Any], gpus: int) -> Iterator[tuple[int, Any]]:
    """Only an actor that has started gets an item, so none waits behind a node that is slow to come, or gone."""
    waiting, deaths, unfinished = deque(range(len(items))), Counter[int | None](), len(items)
    calls: dict[ray.ObjectRef, tuple[Any, int | None]] = {}
    shared_step = ray.put(step)
    size = min(len(items), max(most("GPU" if gpus else "CPU"), 1))

    def start_actor() -> None:
        actor = StepActor.options(num_gpus=gpus).remote(shared_step)  # type: ignore[attr-defined]
        calls[actor.ready.remote()] = actor, None

    try:
        for _ in range(size):
            start_actor()
        while unfinished:
            [call], _ = ray.wait(list(calls))
            actor, place = calls.pop(call)
            try:
                outcome = ray.get(call)
            except ray.exceptions.RayTaskError as error:
                raise error.cause from None
            except ray.exceptions.RayError as error:
                deaths[place] += 1
                ray.kill(actor)
                start_actor()
                if place is None:
                    if deaths[None] >= ATTEMPTS * size:
                        raise AdasreError(f"Ray's actors keep dying as they start: {error}") from None
                    continue
                if deaths[place] < ATTEMPTS:
                    waiting.appendleft(place)
                    continue
                outcome = Failure(f"Its worker died {ATTEMPTS} times, perhaps for lack of memory.")
            else:
                if waiting:
                    following = waiting.popleft()
                    calls[actor.run.remote(items[following])] = actor, following
                else:
                    ray.kill(actor)  # frees its GPU, for the autoscaler or for the successor of an actor that dies
            if place is not None:
                unfinished -= 1
                yield place, outcome
    finally:
        for actor, _ in calls.values():
            ray.kill(actor)
