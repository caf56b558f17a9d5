"""Who does a step's work. A step is a picklable function of one item, and a runner only schedules it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from adasre.encoding.devices import choose_device, choose_precision

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Hardware:
    device: str
    precision: str
    workers: int = 1

    @classmethod
    def here(cls, device: str, precision: str) -> "Hardware":
        chosen = choose_device(device)
        return cls(chosen, choose_precision(chosen, precision))


@dataclass(frozen=True)
class Failure:
    reason: str


class Runner(Protocol):
    def prepare(self, device: str, precision: str, cache: str, shared: Sequence[str]) -> Hardware:
        """What the workers will compute on. Refuses a `cache` or `shared` paths that they can't see."""

    def spread(self, step: Callable[[Item], Outcome], units: Sequence[Item]) -> Iterator[Outcome]:
        """Many short units, in any order. An error ends them all."""

    def each(self, step: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[tuple[int, Outcome | Failure]]:
        """Independent items, in any order, each with its place in `items`. One may fail without the others."""


class InProcess:
    def prepare(self, device: str, precision: str, cache: str, shared: Sequence[str]) -> Hardware:
        return Hardware.here(device, precision)

    def spread(self, step: Callable[[Item], Outcome], units: Sequence[Item]) -> Iterator[Outcome]:
        return map(step, units)

    def each(self, step: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[tuple[int, Outcome | Failure]]:
        return enumerate(attempt(step, item) for item in items)


def attempt(step: Callable[[Item], Outcome], item: Item) -> Outcome | Failure:
    try:
        return step(item)
    except OSError:  # a full disk is no fault of this item
        raise
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}".removeprefix("AdasreError: "))
