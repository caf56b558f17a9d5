"""What a run tells the user while it works."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]

LOG_SECONDS = 10


class Reporter:
    """Says nothing."""

    def note(self, text: str) -> None:
        pass

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str = "pairs") -> Iterator[Advance]:
        yield lambda done: None


class TerminalReporter(Reporter):
    """A bar on a terminal, and a line now and then in a log. Both go to standard error."""

    def note(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str = "pairs") -> Iterator[Advance]:
        started, done = time.monotonic(), 0

        def status() -> str:
            if total is None:
                return f"{done:,} {unit}"
            left = f", {duration((time.monotonic() - started) * (total - done) / done)} left" if done else ""
            return f"{done:,} of {total:,} {unit}{left}"

        def advance(more: int) -> None:
            nonlocal done
            done += more
            show(done, status())

        with (_bar if sys.stderr.isatty() else self._log)(label, total, status()) as show:
            yield advance
        self.note(f"{label}: {done:,} {unit} in {duration(time.monotonic() - started)}.")

    @contextmanager
    def _log(self, label: str, total: int | None, status: str) -> Iterator[Callable[[int, str], None]]:
        shown = time.monotonic()

        def show(done: int, status: str) -> None:
            nonlocal shown
            if time.monotonic() - shown >= LOG_SECONDS:
                shown = time.monotonic()
                self.note(f"{label}: {status}")

        yield show


@contextmanager
def _bar(label: str, total: int | None, status: str) -> Iterator[Callable[[int, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn(), label, BarColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(status, total=total)
        yield lambda done, status: bar.update(task, completed=done, description=status)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


SILENT = Reporter()
