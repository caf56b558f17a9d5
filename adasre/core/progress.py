"""What a run tells the user while it works."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from adasre.core.errors import printable

Advance = Callable[[int], None]

LOG_SECONDS = 10
STEADY_SECONDS = 3


def unreported(done: int) -> None:
    pass


class Reporter:
    """Says nothing."""

    def note(self, text: str) -> None:
        pass

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str = "pairs") -> Iterator[Advance]:
        yield unreported


class TerminalReporter(Reporter):
    """A bar on a terminal, and a line now and then in a log. Both go to standard error."""

    def note(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str = "pairs") -> Iterator[Advance]:
        count = _Count(total, unit)

        def advance(more: int) -> None:
            count.add(more)
            show(count.done, count.status())

        with (_bar if sys.stderr.isatty() else self._log)(label, total, count.status()) as show:
            yield advance
        if count.done:
            self.note(f"{label}: {counted(count.done, unit)} in {duration(time.monotonic() - count.started)}.")

    @contextmanager
    def _log(self, label: str, total: int | None, status: str) -> Iterator[Callable[[int, str], None]]:
        shown = time.monotonic()

        def show(done: int, status: str) -> None:
            nonlocal shown
            if time.monotonic() - shown >= LOG_SECONDS:
                shown = time.monotonic()
                self.note(f"{label}: {status}")

        yield show


class _Count:
    def __init__(self, total: int | None, unit: str) -> None:
        self._total, self._unit = total, unit
        self.started, self.done = time.monotonic(), 0
        self._first: tuple[float, int] | None = None

    def add(self, more: int) -> None:
        self.done += more
        self._first = self._first or (time.monotonic(), self.done)

    def status(self) -> str:
        if self._total is None:
            return counted(self.done, self._unit)
        counts, now = f"{self.done:,} of {counted(self._total, self._unit)}", time.monotonic()
        # The first result also waited for workers and models, so the rate is taken from then on, once it can be.
        since, before = self._first if self._first and now - self._first[0] > STEADY_SECONDS else (self.started, 0)
        if self.done == before:
            return counts
        return f"{counts}, {duration((now - since) * (self._total - self.done) / (self.done - before))} left"


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


@contextmanager
def _bar(label: str, total: int | None, status: str) -> Iterator[Callable[[int, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.fields[label]}", markup=False), BarColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(status, total=total, label=printable(label))
        yield lambda done, status: bar.update(task, completed=done, description=status)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


SILENT = Reporter()
