"""A table of results, as Markdown and as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from adasre.evaluation.metrics import Difference, Result


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    image: str | None = None

    def grid(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *([cell(value) for value in row] for row in self.rows)]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def markdown(self) -> str:
        picture = [f"![{self.title}]({self.image})"] if self.image else []
        return "\n\n".join([f"## {self.title}", self.note, *picture, self.grid()]) + "\n"

    def record(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, row, strict=True)) for row in self.rows]
        return {"title": self.title, "note": self.note, "image": self.image, "rows": rows}

    @classmethod
    def restored(cls, record: Mapping[str, Any]) -> "Table":
        rows = [list(row.values()) for row in record["rows"]]
        return cls(record["title"], record["note"], list(record["rows"][0]), rows, record["image"])


def table_files(stem: str, tables: Mapping[str, Table]) -> dict[str, bytes]:
    records = {name: table.record() for name, table in tables.items()}
    markdown = "\n".join(table.markdown() for table in tables.values())
    return {f"{stem}.md": markdown.encode(), f"{stem}.json": json.dumps(records, indent=1).encode()}


def verdict(difference: Difference) -> str:
    """On a claim that the difference is above 0."""
    low, high = difference.interval
    word = "**held**" if low > 0 else "**reversed**" if high < 0 else "not shown"
    return f"{word}: {cell(difference)}"


def cell(value: Any) -> str:
    """A list is several figures, and a tuple an interval."""
    if isinstance(value, Difference):
        return f"{round(value.mean, 1) + 0:+.1f} {cell(value.interval)}"
    if isinstance(value, list):
        return " / ".join(map(cell, value))
    if isinstance(value, tuple):
        return f"[{', '.join(map(cell, value))}]"
    if isinstance(value, float):
        return f"{round(value, 1) + 0:.1f}"  # adding 0 turns −0.0 into 0.0
    return "–" if value is None else str(value)


def results_table(name: str, results: Sequence[Result], queries: str) -> Table:
    cells = {(result.method, result.seeds): result for result in results if result.queries == queries}
    methods, counts = (list(dict.fromkeys(keys)) for keys in zip(*cells, strict=True))

    def shown(result: Result) -> str:
        return f"{cell(result.f1)}; {cell(result.mean_f1)} {cell(result.mean_f1_interval)}"

    return Table(
        f"{name}, {queries}",
        "Each cell is `f1`; then `mean_f1` with its 95% interval.",
        ["Method", *(f"{count} seeds" for count in counts)],
        [[method, *(shown(cells[method, count]) for count in counts)] for method in methods],
    )
