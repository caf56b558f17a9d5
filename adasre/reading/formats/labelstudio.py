"""Label Studio's JSON export: a task's `data`, and the `result` of its annotation or, failing that, prediction."""

from collections.abc import Iterator, Mapping

from adasre.core.instances import Mention
from adasre.reading.faults import RowFault
from adasre.reading.formats.links import link
from adasre.reading.items import Annotated, Link
from adasre.reading.offsets import Mark, place_marks
from adasre.reading.row import Context, Record, find_column, optional_text

_WORK = ("annotations", "completions", "predictions")


def recognises(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and any(key in record for key in _WORK)


def parse(record: Record, context: Context) -> Annotated:
    results = _results(record)
    regions = [result for result in results if {"start", "end"} <= result.get("value", {}).keys()]
    # A region comes once for each control that describes it. The one with the labels counts.
    values = {
        region.get("id", place): region["value"]
        for place, region in sorted(enumerate(regions), key=lambda entry: "labels" in entry[1]["value"])
    }
    document = context.document({**record, **record["data"]}, _text(record["data"], regions, context))
    marks = [
        Mark(value["start"], value["end"], optional_text((value.get("labels") or [None])[0]), _words(value))
        for value in values.values()
    ]
    by_id = dict(zip(values, place_marks(document.text, marks, context.notes), strict=True))
    relations = [result for result in results if result.get("type") == "relation" and context.labels]
    return Annotated(document, tuple(by_id.values()), tuple(one for given in relations for one in _links(given, by_id)))


def _results(task: Record) -> list[Record]:
    for key in _WORK:
        if done := [work for work in task.get(key) or [] if isinstance(work, dict) and not work.get("was_cancelled")]:
            return next((work for work in done if work.get("ground_truth")), done[-1]).get("result") or []
    return []


def _text(data: Record, regions: list[Record], context: Context) -> object:
    column = find_column(data, context.options.text_column, *(region.get("to_name") for region in regions), "text")
    texts = [data[column]] if column else [value for value in data.values() if isinstance(value, str)]
    if len(texts) != 1:
        raise RowFault(f'"data" has the fields {", ".join(data)}. Name the one with the text with --text-column.')
    return texts[0]


def _words(value: Record) -> str | None:
    """Label Studio writes a line end within a span as a backslash and an n."""
    return value["text"].replace("\\n", "\n") if value.get("text") else None


def _links(relation: Record, mentions: Mapping[str, Mention]) -> Iterator[Link]:
    forward = relation["from_id"], relation["to_id"]
    directions = {"left": [forward[::-1]], "bi": [forward, forward[::-1]]}.get(relation.get("direction", ""), [forward])
    return (link(name, *ends, mentions) for name in relation.get("labels") or [""] for ends in directions)
