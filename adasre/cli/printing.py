"""Tables and marked-up sentences on the terminal. A user's text stays text."""

import os
import sys
from collections.abc import Iterable, Sequence

from adasre.core.errors import printable
from adasre.core.instances import Instance

CONTEXT = 70  # characters shown on each side of a pair


def say(*lines: str) -> None:
    for line in lines:
        print(_plain(line))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[str] = ()) -> None:
    """The columns named in `numbers` are aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, justify="right" if name in numbers else "left", overflow="fold") for name in header)
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else _plain(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 120).print(table)


def marked_up(instance: Instance) -> str:
    marks = [
        mark
        for role, mention in (("head", instance.head), ("tail", instance.tail))
        for mark in (
            (mention.start, 1, -mention.end, "["),
            (mention.end, 0, -mention.start, f"]({role}{f', {mention.type}' if mention.type else ''})"),
        )
    ]
    text, at, pieces = instance.text, max(min(marks)[0] - CONTEXT, 0), []
    opening = "…" if at else ""
    for place, _, _, mark in sorted(marks):
        between = text[at:place]
        pieces += [between if len(between) <= 2 * CONTEXT else f"{between[:CONTEXT]}…{between[-CONTEXT:]}", mark]
        at = place
    return "".join([opening, *pieces, text[at : at + CONTEXT], "…" if len(text) > at + CONTEXT else ""])


def short_path(location: str) -> str:
    return location.removeprefix(os.path.join(os.getcwd(), ""))


def size(count: float) -> str:
    for unit in ("kB", "MB", "GB"):
        count /= 1000
        if count < 1000:
            return f"{count:.1f} {unit}"
    return f"{count / 1000:.1f} TB"


def _plain(text: str) -> str:
    return printable(text).replace("\n", " ")
