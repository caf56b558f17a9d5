"""TACRED and Re-TACRED: `token`, with a subject and an object whose end offsets are inclusive."""

from adasre.core.instances import Mention
from adasre.reading.formats.opennre import relations_of
from adasre.reading.items import Example
from adasre.reading.offsets import join_tokens, token_span, whole_number
from adasre.reading.row import Context, Record, optional_text, sentence

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def recognises(record: Record) -> bool:
    return "subj_start" in record


def parse(record: Record, context: Context) -> Example:
    text, starts = join_tokens([_BRACKETS.get(token, token) for token in record["token"]])

    def mention(prefix: str, role: str) -> Mention:
        first, last = (whole_number(record[key], key) for key in (f"{prefix}_start", f"{prefix}_end"))
        return Mention(*token_span(starts, first, last + 1, role), type=optional_text(record.get(f"{prefix}_type")))

    row = {"document": record.get("docid"), **record}
    instance = context.instance(row, sentence(text), mention("subj", "subject"), mention("obj", "object"))
    return Example(instance, relations_of(record, ("no_relation",)))
