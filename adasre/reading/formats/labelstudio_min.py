"""Label Studio's JSON-MIN and CSV exports: a task's data beside the spans of each control, and no relations."""

import json
import re
from typing import Any

from adasre.reading.faults import FileFault
from adasre.reading.formats import labelstudio
from adasre.reading.items import Annotated
from adasre.reading.row import Context, Record, find_column

_SPANS_AS_JSON = re.compile(r'\[\s*\{\s*"(start|end|text|labels)"\s*:')
_NO_RELATIONS = (
    "it is Label Studio's JSON-MIN or CSV export, which marks mentions but has no relations. "
    "Export the project as JSON, or use this file as the corpus."
)


def recognises(record: Record) -> bool:
    try:
        return any(map(_spans, record.values()))
    except (ValueError, RecursionError):
        return False


def parse(record: Record, context: Context) -> Annotated:
    if context.labels:
        raise FileFault(_NO_RELATIONS)
    spans = {field: _spans(value) for field, value in record.items()}
    result = [{"value": span} for marked in spans.values() for span in marked]
    data = {field: value for field, value in record.items() if not spans[field]}
    if not find_column(data, context.options.text_column, "text"):  # the export doesn't say which field was marked
        data["text"] = max((value for value in data.values() if isinstance(value, str)), key=len)
    return labelstudio.parse({"data": data, "annotations": [{"result": result}]}, context)


def _spans(value: Any) -> list[Record]:
    if isinstance(value, str) and _SPANS_AS_JSON.match(value):
        value = json.loads(value)
    spans = value if isinstance(value, list) else []
    return [span for span in spans if isinstance(span, dict) and span.keys() >= {"start", "end", "labels"}]
