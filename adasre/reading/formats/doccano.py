"""doccano's JSON lines: `text`, `entities` and `relations`, or the spans alone under `label`."""

from adasre.reading.formats.links import link
from adasre.reading.items import Annotated
from adasre.reading.offsets import Mark, place_marks
from adasre.reading.row import Context, Record, optional_text


def recognises(record: Record) -> bool:
    spans = _spans(record)
    if not spans:
        return "text" in record and record.get("entities") == [] and "relations" in record
    first = spans[0]
    return "start_offset" in first if isinstance(first, dict) else isinstance(first, list) and len(first) == 3


def parse(record: Record, context: Context) -> Annotated:
    document = context.document(record, record["text"])
    spans = [span if isinstance(span, dict) else dict(zip(_FIELDS, span, strict=True)) for span in _spans(record)]
    marks = [Mark(span["start_offset"], span["end_offset"], optional_text(span.get("label"))) for span in spans]
    mentions = place_marks(document.text, marks, context.notes)
    by_id = {span.get("id"): mention for span, mention in zip(spans, mentions, strict=True)}
    relations = (record.get("relations") or []) if context.labels else []
    links = (link(relation.get("type"), relation["from_id"], relation["to_id"], by_id) for relation in relations)
    return Annotated(document, tuple(mentions), tuple(links))


_FIELDS = ("start_offset", "end_offset", "label")


def _spans(record: Record) -> list:
    return next((record[key] for key in ("entities", "label", "labels") if isinstance(record.get(key), list)), [])
