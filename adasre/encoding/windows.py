"""Tokenise each text once, and choose the window of it that each pair is read in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from adasre.core.instances import Instance
from adasre.encoding.backbone import Vocabulary
from adasre.pairs import Array

WINDOW_TOKENS = 128
MARGIN = 16  # of context beside a mention
GRID = 16  # windows start on a grid, so that a long text's pairs can share them
MENTION_TOKENS = 180  # two such mentions, their margins and a prompt fill BERT's 512 positions


@dataclass(frozen=True)
class Windows:
    """A window is two runs of `tokens`. The second is empty unless the mentions lie far apart."""

    tokens: Array
    runs: Array  # [windows, 4]: start, end, start, end
    window_of: Array  # [pairs]
    mentions: Array  # [pairs, 4]: the head's start and end, then the tail's, within the window

    @property
    def lengths(self) -> Array:
        return self.runs[:, 1] - self.runs[:, 0] + self.runs[:, 3] - self.runs[:, 2]


def find_windows(instances: Sequence[Instance], vocabulary: Vocabulary) -> Windows:
    numbers: dict[str, int] = {}
    text_of = np.array([numbers.setdefault(instance.text, len(numbers)) for instance in instances])
    tokens, offsets, bounds = _tokenise(list(numbers), vocabulary)
    first, last = bounds[text_of], bounds[text_of + 1]

    spans = (
        np.array([(i.head.start, i.head.end, i.tail.start, i.tail.end) for i in instances]) + (text_of << 32)[:, None]
    )
    mentions = np.empty_like(spans)
    for start, end in ((0, 1), (2, 3)):  # every token that the mention touches, and at least one
        mentions[:, start] = np.searchsorted(offsets[:, 1], spans[:, start], "right").clip(first, last - 1)
        touched = np.searchsorted(offsets[:, 0], spans[:, end], "left")
        mentions[:, end] = touched.clip(mentions[:, start] + 1, mentions[:, start] + MENTION_TOKENS)

    runs = np.stack([first, last, last, last], axis=1)
    for pair in np.flatnonzero(last - first > WINDOW_TOKENS):
        runs[pair] = np.add(first[pair], _window(last[pair] - first[pair], *(mentions[pair] - first[pair])))
    in_second_run = (mentions[:, [0, 0, 2, 2]] >= runs[:, [2]]).astype(int)
    mentions -= runs[:, [0]] + in_second_run * (runs[:, [2]] - runs[:, [1]])
    distinct, window_of = np.unique(runs, axis=0, return_inverse=True)
    return Windows(tokens, distinct, window_of, mentions)


def _tokenise(texts: list[str], vocabulary: Vocabulary) -> tuple[Array, Array, Array]:
    """All texts' tokens end to end, their offsets with the text's number in the high bits, and each text's bounds."""
    encodings = vocabulary.tokenizer.encode_batch(texts, add_special_tokens=False)
    ids = [encoding.ids or [vocabulary.unknown] for encoding in encodings]
    counts = np.array([len(row) for row in ids])
    pairs = chain.from_iterable(encoding.offsets or [(0, 1)] for encoding in encodings)
    offsets = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2)
    offsets += np.repeat(np.arange(len(texts)) << 32, counts)[:, None]
    return np.fromiter(chain.from_iterable(ids), np.int64), offsets, np.concatenate([[0], counts.cumsum()])


def _window(length: int, head_start: int, head_end: int, tail_start: int, tail_end: int) -> tuple[int, int, int, int]:
    (start, first_end), (second_start, second_end) = sorted([(head_start, head_end), (tail_start, tail_end)])
    end = max(first_end, second_end)
    spare = WINDOW_TOKENS - (end - start)
    if spare >= 2 * (MARGIN + GRID):
        opening = min(max(start - spare // 2, 0) // GRID * GRID, length - WINDOW_TOKENS)
        return opening, *(opening + WINDOW_TOKENS,) * 3
    opening, closing = max(start - MARGIN, 0), min(end + MARGIN, length)
    if spare >= 0 or second_start - first_end <= 2 * MARGIN:
        return opening, closing, closing, closing
    return opening, first_end + MARGIN, second_start - MARGIN, closing
