"""FewRel: `tokens`, and mentions as `[name, id, [the tokens of each occurrence]]`."""

from typing import Any

from adasre.core.instances import Mention
from adasre.reading.formats.opennre import relations_of
from adasre.reading.items import Example
from adasre.reading.offsets import join_tokens, token_span
from adasre.reading.row import Context, Record, optional_text, sentence


def recognises(record: Record) -> bool:
    return "tokens" in record and isinstance(record.get("h"), list)


def parse(record: Record, context: Context) -> Example:
    text, starts = join_tokens(record["tokens"])
    head, tail = _mention(record["h"], starts, "head"), _mention(record["t"], starts, "tail")
    return Example(context.instance(record, sentence(text), head, tail), relations_of(record, ()))


def _mention(given: Any, starts: list[int], role: str) -> Mention:
    _, entity, (tokens, *_) = given  # the first occurrence, as FewRel's own code takes
    return Mention(*token_span(starts, tokens[0], tokens[-1] + 1, role), optional_text(entity))
