"""Splitting text into sentences, as spans of the user's own characters."""

import re
from collections import Counter
from collections.abc import Iterator

import sentencex

from adasre.reading.limits import MAX_SENTENCE
from adasre.reading.names import Span

# A single line end is a space, as text is often hard-wrapped. These end a sentence with or without a full stop.
_BLOCK_END = re.compile(
    r"""
    \n[^\S\n]*(?=\n) | \r\r | [\f\u2029]
    | \n(?=[ \t]{0,12}(?:[-*+•][ \t]|\d{1,2}[.)][ \t]|\#{1,6}[ \t]|\||```|[-=]{3}))  # before an item, heading or rule
    | (?:^\#{1,6}[ \t].*|^[-=]{3,}\r?|\|[ \t\r]*)\n  # after a heading, a rule or a row of a table
    """,
    re.VERBOSE | re.MULTILINE,
)
_SPACES = str.maketrans("\r\n\u2028", "   ")
_WINDOW = 2 * MAX_SENTENCE


def sentence_spans(text: str, notes: Counter[str]) -> Iterator[Span]:
    start = 0
    for end in [*(block.end() for block in _BLOCK_END.finditer(text)), len(text)]:
        for first, after in _split_block(text, start, end, notes):
            words = text[first:after]
            if words.strip():
                yield after - len(words.lstrip()), first + len(words.rstrip())
        start = end


def _split_block(text: str, start: int, end: int, notes: Counter[str]) -> Iterator[Span]:
    """A window at a time, so that the work stays linear however long the block is."""
    while start < end:
        origin, stop = start, min(start + _WINDOW, end)
        found = sentencex.get_sentence_boundaries("en", text[origin:stop].translate(_SPACES))
        for after in [*(origin + boundary["start_index"] for boundary in found[1:]), stop]:
            if after - start > MAX_SENTENCE:
                after = _cut(text, start)
                notes[f"cuts made in sentences of more than {MAX_SENTENCE:,} characters"] += 1
                yield start, after
                start = after
                break
            if after < stop or stop == end:  # the window's last sentence may go on beyond it
                yield start, after
                start = after


def _cut(text: str, start: int) -> int:
    limit = start + MAX_SENTENCE
    places = (text.rfind(mark, limit - MAX_SENTENCE // 10, limit) for mark in ("\n", ". ", ";", "；", ",", "，", " "))
    return next((place + 1 for place in places if place >= 0), limit)
