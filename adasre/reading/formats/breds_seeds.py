"""BREDS's seeds: the types as `e1:ORG` and `e2:LOC`, then a `head;tail` a line. The file's name tells the rest."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from adasre.reading.faults import RowFault, quoted
from adasre.reading.files import File
from adasre.reading.items import BarePair
from adasre.reading.row import Context

_TYPE = re.compile(r"\s*(e[12])\s*:\s*(\S+)\s*", re.IGNORECASE)


def recognises(file: File) -> bool:
    lines = (line for line in file.first_lines if not line.startswith("#"))
    return bool(_TYPE.fullmatch(next(lines, "")))


def records(file: File) -> Iterator[tuple[str, tuple[str, dict[str, str]]]]:
    types: dict[str, str] = {}
    for place, line in file.filled_lines():
        if declared := _TYPE.fullmatch(line):
            types = {**types, declared[1].lower(): declared[2]}
        elif not line.startswith("#"):
            yield place, (line, types)


def parse(record: tuple[str, dict[str, str]], context: Context) -> BarePair:
    line, types = record
    names = [name.strip() for name in line.split(";")]
    if len(names) != 2 or not all(names):
        raise RowFault(f"{quoted(line)} is not a pair. Write it as head;tail.")
    words = re.split(r"[\s_-]+", PurePath(context.name).name.partition(".")[0])
    relation = " ".join(word for word in words if word.lower() not in ("seed", "seeds", "positive", "negative"))
    positive = "negative" not in map(str.lower, words)
    relation = relation or "-".join(types[end] for end in sorted(types))
    return BarePair(relation, names[0], names[1], positive, types.get("e1"), types.get("e2"), context.origin)
