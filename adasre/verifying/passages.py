"""The part of a text that the verifier reads for a pair."""

import re

from adasre.core.instances import Instance

MOST_CHARACTERS = 600
MARGIN = 100  # beside a mention, at the least


def passage(pair: Instance) -> str:
    """Of a long text, a window around both mentions, or around each if they lie far apart."""
    text, (first, second) = pair.text, sorted((pair.head, pair.tail), key=lambda mention: mention.start)
    end = max(first.end, second.end)
    spare = MOST_CHARACTERS - (end - first.start)
    if len(text) <= MOST_CHARACTERS:
        spans = [(0, len(text))]
    elif spare >= 2 * MARGIN or second.start - first.end <= 2 * MARGIN:
        spans = [(first.start - max(spare // 2, MARGIN), end + max(spare // 2, MARGIN))]
    else:
        spans = [(mention.start - MARGIN, mention.end + MARGIN) for mention in (first, second)]
    return " … ".join(" ".join(_whole_words(text, max(start, 0), end).split()) for start, end in spans)


def _whole_words(text: str, start: int, end: int) -> str:
    part = text[start:end]
    part = re.sub(r"^\S{0,30}\s", "", part) if start else part
    return re.sub(r"\s\S{0,30}$", "", part) if end < len(text) else part
