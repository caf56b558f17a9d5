"""BREDS: a sentence a line, with its mentions tagged as `<ORG>Acme</ORG>`."""

import re
from collections.abc import Iterator

from adasre.reading.files import File
from adasre.reading.formats.tags import strip_tags
from adasre.reading.items import Annotated
from adasre.reading.row import Context, sentence

_TAG = re.compile(r"<(/?)([A-Z][A-Z_]+)>")
_TAGGED = re.compile(r"<(?!HTML|TITLE|SCRIPT|STYLE|EM>|STRONG|CODE|H\d)([A-Z][A-Z_]+)>[^<>]{1,200}</\1>")


def recognises(file: File) -> bool:
    lines = file.first_lines
    return 2 * sum(bool(_TAGGED.search(line)) for line in lines) >= len(lines) > 0


def records(file: File) -> Iterator[tuple[str, str]]:
    return file.filled_lines()


def parse(line: str, context: Context) -> Annotated:
    text, mentions = strip_tags(sentence(line).strip(), _TAG)
    return Annotated(context.document({}, text), tuple(mentions), sentences=((0, len(text)),))
