"""A relation as annotation tools write it: a name and the ids of two spans."""

from collections.abc import Mapping
from typing import Any

from adasre.core.instances import Mention
from adasre.reading.faults import RowFault, quoted
from adasre.reading.items import UNNAMED, Link
from adasre.reading.row import optional_text


def link(relation: object, head: Any, tail: Any, mentions: Mapping[Any, Mention]) -> Link:
    for end in (head, tail):
        if end not in mentions:
            raise RowFault(f"a relation names the span {quoted(end)}, which is not there. Mend or remove the relation.")
    return Link((optional_text(relation) or "").strip() or UNNAMED, mentions[head], mentions[tail])
