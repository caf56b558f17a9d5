"""From a text's mentions to the ordered pairs of each sentence."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from adasre.core.instances import Instance, Mention
from adasre.core.limits import MAX_PAIRS
from adasre.reading.items import Annotated, Document, Example
from adasre.reading.names import Span
from adasre.reading.sentences import sentence_spans

PAIRS_LEFT_OUT = f"pairs left out beyond the {MAX_PAIRS} closest of a sentence"


def sentence_pairs(document: Document, span: Span, mentions: Sequence[Mention], notes: Counter[str]) -> list[Instance]:
    """Every ordered pair, up to the limit. The mentions are in order, and count from the sentence's start."""
    count = len(mentions)
    if count < 2:
        notes["sentences with fewer than two mentions"] += 1
        return []
    by_distance = ((first, first + apart) for apart in range(1, count) for first in range(count - apart))
    kept = list(islice(by_distance, MAX_PAIRS // 2))
    if left_out := count * (count - 1) - 2 * len(kept):
        notes[PAIRS_LEFT_OUT] += left_out
    text, offset = document.text[span[0] : span[1]], document.offset + span[0]
    return [
        Instance(text, mentions[head], mentions[tail], None, document.id, offset, document.extra)
        for head, tail in sorted(kept + [(tail, head) for head, tail in kept])
    ]


def annotated_pairs(annotated: Annotated, notes: Counter[str]) -> Iterator[Instance]:
    by_span = {(mention.start, mention.end): mention for mention in reversed(annotated.mentions)}
    mentions = [by_span[span] for span in sorted(by_span)]
    starts = [mention.start for mention in mentions]
    for start, end in _sentences(annotated, notes):
        within = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        yield from sentence_pairs(annotated.document, (start, end), [moved(one, -start) for one in within], notes)


def linked_pairs(annotated: Annotated) -> Iterator[Example]:
    """One example for each link. Its text is the sentence or, where the link crosses sentences, all of those."""
    document, sentences = annotated.document, _sentences(annotated, Counter())
    starts = [start for start, _ in sentences]
    for link in annotated.links:
        first, last = sorted(bisect_right(starts, mention.start) - 1 for mention in (link.head, link.tail))
        start, end = sentences[first][0], sentences[last][1]
        head, tail = moved(link.head, -start), moved(link.tail, -start)
        instance = Instance(document.text[start:end], head, tail, None, document.id, start, document.extra)
        yield Example(instance, (link.relation,))


def moved(mention: Mention, by: int) -> Mention:
    return replace(mention, start=mention.start + by, end=mention.end + by)


def _sentences(annotated: Annotated, notes: Counter[str]) -> list[Span]:
    """No sentence ends inside a mention, as one could after "St." or "Yahoo!"."""
    mentions = sorted(((mention.start, mention.end) for mention in annotated.mentions), reverse=True)
    sentences: list[Span] = []
    reach = 0
    for start, end in annotated.sentences or sentence_spans(annotated.document.text, notes):
        sentences.append((sentences.pop()[0] if reach > start else start, end))
        while mentions and mentions[-1][0] < end:
            reach = max(reach, mentions.pop()[1])
    return sentences
