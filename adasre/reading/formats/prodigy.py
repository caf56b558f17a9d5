"""Prodigy's JSON lines: `text`, `spans`, and `relations` from a `head_span` to a `child_span`."""

from adasre.reading.formats.links import link
from adasre.reading.items import Annotated
from adasre.reading.offsets import Mark, place_marks
from adasre.reading.row import Context, Record, optional_text

_ENDS = ("head_span", "child_span")
_NO_RELATION = ("no-rel", "no_rel", "no_relation")


def recognises(record: Record) -> bool:
    return "text" in record and (isinstance(record.get("spans"), list) or record.get("_view_id") == "relations")


def parse(record: Record, context: Context) -> Annotated | None:
    if context.labels and record.get("answer", "accept") != "accept":
        context.notes["tasks skipped as rejected or ignored in Prodigy"] += 1
        return None
    document = context.document({**(record.get("meta") or {}), **record}, record["text"])
    relations = record.get("relations") or []
    # A relation may also join plain tokens, which `spans` doesn't list.
    spans = [*(relation[end] for relation in relations for end in _ENDS), *(record.get("spans") or [])]
    marks = {_id(span): Mark(*_id(span), optional_text(span.get("label")), span.get("text")) for span in spans}
    by_id = dict(zip(marks, place_marks(document.text, list(marks.values()), context.notes), strict=True))
    links = (link(given.get("label"), _id(given["head_span"]), _id(given["child_span"]), by_id) for given in relations)
    stated = tuple(one for one in links if one.relation.casefold() not in _NO_RELATION)
    return Annotated(document, tuple(by_id.values()), stated)


def _id(span: Record) -> tuple[int, int]:
    return span["start"], span["end"]
