"""SemEval-2010 Task 8: a numbered sentence with <e1> and <e2>, then its relation and a comment."""

import re
from collections.abc import Iterator

from adasre.core.instances import Mention
from adasre.reading.faults import RowFault, quoted
from adasre.reading.files import File
from adasre.reading.formats.tags import strip_tags
from adasre.reading.items import Annotated, Link
from adasre.reading.row import Context, sentence

_TAG = re.compile(r"<(/?)(e[12])>")
_NUMBER = re.compile(r'\s*(\d+)(?:\t| +(?="))')
_RELATION = re.compile(r"(.+?)\s*(?:\((e1,\s*e2|e2,\s*e1)\))?")


def recognises(file: File) -> bool:
    return any("<e1>" in line and "<e2>" in line for line in file.first_lines[:4])


def records(file: File) -> Iterator[tuple[str, list[str] | RowFault]]:
    """A sentence's line, with its relation's line if it has one."""
    start, lines = "", list[str]()
    for place, line in file.filled_lines():
        if line.lstrip().startswith("Comment"):
            continue
        if _TAG.search(line) or _NUMBER.match(line):
            if lines:
                yield start, lines
            start, lines = place, [line]
        elif len(lines) == 1:
            lines.append(line.strip())
        else:
            yield place, RowFault(f"{quoted(line)} is no tagged sentence, relation or comment. Mend or remove it.")
    if lines:
        yield start, lines


def parse(lines: list[str], context: Context) -> Annotated:
    number = _NUMBER.match(lines[0])
    line = sentence(lines[0][number.end() if number else 0 :]).strip()
    text, tagged = strip_tags(line[1:-1] if line[0] == line[-1] == '"' else line, _TAG)
    if sorted(str(mention.type) for mention in tagged) != ["e1", "e2"]:
        raise RowFault("it must mark one <e1>…</e1> and one <e2>…</e2>. Add or remove tags.")
    first, second = (Mention(one.start, one.end) for one in sorted(tagged, key=lambda mention: str(mention.type)))
    links = []
    if len(lines) > 1 and lines[1] != "Other" and (label := _RELATION.fullmatch(lines[1])):
        backward = (label[2] or "").startswith("e2")
        links.append(Link(label[1], second, first) if backward else Link(label[1], first, second))
    document = context.document({"id": number and number[1]}, text)
    return Annotated(document, (first, second), tuple(links), ((0, len(text)),))
