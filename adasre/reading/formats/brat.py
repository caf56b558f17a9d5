"""brat's standoff files: an .ann file of entities and relations beside the .txt file that it marks."""

import re
from collections.abc import Iterator
from itertools import permutations

from adasre.core.instances import Mention
from adasre.reading.faults import FileFault, RowFault, quoted
from adasre.reading.files import File
from adasre.reading.formats.links import link
from adasre.reading.items import Annotated
from adasre.reading.offsets import Mark, place_marks
from adasre.reading.row import Context
from adasre.store import storage

_ENTITY = re.compile(r"(T\S*)\s+(\S+) (\d+) ((?:\d+;\d+ )*)(\d+)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) (\S+?):(\S+) (\S+?):(\S+)\s*")
_EQUIVALENCE = re.compile(r"\*\s+(\S+) (.+)")
_EVENT = re.compile(r"(E\S*)\s+\S+:(\S+).*")
_NORMALISATION = re.compile(r"N\S*\s+\S+ (\S+) (\S+).*")
_KINDS = {"T": _ENTITY, "R": _RELATION, "*": _EQUIVALENCE, "E": _EVENT, "N": _NORMALISATION}

Lines = dict[str, list[re.Match[str]]]  # by kind


def recognises(file: File) -> bool:
    return file.suffix == ".ann"


def records(file: File) -> Iterator[tuple[str, tuple[File, Lines] | RowFault]]:
    annotations, text = file if recognises(file) else file.sibling(".ann"), file.sibling(".txt")
    for needed in (annotations, text):
        if not storage.exists(needed.location):
            raise FileFault(f"{needed.location} is missing. brat needs each .ann file beside its .txt file.")
    lines: Lines = {kind: [] for kind in _KINDS}
    for place, line in annotations.filled_lines():
        line = line.strip()
        if line[0] in _KINDS and (parsed := _KINDS[line[0]].fullmatch(line)):
            lines[line[0]].append(parsed)
        elif line[0] not in "AM#":  # attributes and notes
            yield place, RowFault(f"{quoted(line)} is not a line of brat's standoff format. Mend or remove it.")
    yield "", (text, lines)


def parse(record: tuple[File, Lines], context: Context) -> Annotated:
    text, lines = record
    document = context.document({"id": text.name}, text.text())
    # A mention in several fragments is taken from its first character to its last.
    marks = [Mark(line[3], line[5], line[2], None if line[4] else line[6]) for line in lines["T"]]
    entity_ids = {line[1]: line[2] for line in lines["N"]}
    mentions = {
        line[1]: Mention(placed.start, placed.end, entity_ids.get(line[1]), placed.type)
        for line, placed in zip(lines["T"], place_marks(document.text, marks, context.notes), strict=True)
    }
    if not context.labels:
        return Annotated(document, tuple(mentions.values()))
    ends = mentions | {line[1]: mentions[line[2]] for line in lines["E"] if line[2] in mentions}  # an event's trigger
    relations = [(line[1], *((line[5], line[3]) if line[2] == "Arg2" else (line[3], line[5]))) for line in lines["R"]]
    relations += [(line[1], *pair) for line in lines["*"] for pair in permutations(line[2].split(), 2)]
    links = tuple(link(name, head, tail, ends) for name, head, tail in relations)
    return Annotated(document, tuple(mentions.values()), links)
