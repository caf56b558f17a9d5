"""Candidate pairs from raw text, by one or more sources of mentions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from adasre.core.instances import Instance, Mention, Seed, digest
from adasre.entities.sources import open_sources
from adasre.entities.tagger import Tagger
from adasre.reading.faults import SHOWN, quoted
from adasre.reading.items import Document
from adasre.reading.names import gap
from adasre.reading.pairing import sentence_pairs
from adasre.reading.sentences import sentence_spans

RULES_VERSION = 1  # raise it whenever the same sources would give other pairs

# Addresses, Markdown's emphasis and the numbers of list items and footnotes hold no mentions.
_NOT_PROSE = re.compile(r"\]\([^\s()]{1,500}\)|https?://[^\s\"<>()]+|[*`]+|^#+ |^\d\d?[.)] |\[\d{1,3}\]|[\r\n\t]")


class EntityFinder:
    """Cheap to make and to send to a worker: models load when they are first used."""

    def __init__(self, specs: Sequence[str] = (), device: str = "auto") -> None:
        self._specs, self._device = tuple(specs), device
        self._sources = open_sources(specs, device)

    def __reduce__(self) -> tuple[type, tuple[tuple[str, ...], str]]:
        return EntityFinder, (self._specs, self._device)  # another machine keeps its models elsewhere

    @property
    def fingerprint(self) -> str:
        """Fetches and checks every source, so ask for it before any long work."""
        parts = " ".join(source.fingerprint for source in self._sources)
        return f"{digest(f'{RULES_VERSION} {parts}'):016x}"

    def check_readable(self, texts: Sequence[str]) -> None:
        """Refuses text that an NER model among the sources mostly can't read."""
        for source in self._sources:
            if isinstance(source, Tagger):
                source.check_readable(texts)

    def candidates(self, documents: Iterable[Document]) -> tuple[list[Instance], Counter[str]]:
        """Every ordered pair of each sentence, and counts of what was left out."""
        notes = Counter[str]()
        places = [(document, span) for document in documents for span in sentence_spans(document.text, notes)]
        found = self.mentions([document.text[start:end] for document, (start, end) in places])
        pairs = []
        for (document, span), mentions in zip(places, found, strict=True):
            pairs += sentence_pairs(document, span, mentions, notes)
        return pairs, notes

    def mentions(self, sentences: Sequence[str]) -> list[list[Mention]]:
        """Of each sentence, in order. A mention that overlaps one of an earlier source only lends its type and id."""
        prose = [_NOT_PROSE.sub(lambda found: " " * len(found[0]), sentence) for sentence in sentences]
        distinct = list(dict.fromkeys(prose))
        merged: dict[str, list[Mention]] = {sentence: [] for sentence in distinct}
        for source in self._sources if distinct else ():
            for sentence, found in zip(distinct, source.find(distinct), strict=True):
                merged[sentence] = _merge(merged[sentence], found, len(sentence))
        return [merged[sentence] for sentence in prose]

    def type_seeds(self, seeds: Sequence[Seed], origins: Sequence[str]) -> tuple[list[Seed], list[str]]:
        """The seeds with the types and ids that the corpus's mentions get, and a note on each mention not found."""
        texts = [seed.instance.text for seed in seeds]
        self.check_readable(texts)
        typed, missed = [], []
        for seed, origin, found in zip(seeds, origins, self.mentions(texts), strict=True):
            instance, ends = seed.instance, []
            for role, own, name in (
                ("head", instance.head, instance.head_name),
                ("tail", instance.tail, instance.tail_name),
            ):
                like = _most_alike(own, found)
                ends.append(replace(like, start=own.start, end=own.end) if like else Mention(own.start, own.end))
                if like is None and seed.positive:
                    missed.append(f"{origin}: the entity finder misses the {role} {quoted(name)}.")
            typed.append(replace(seed, instance=replace(instance, head=ends[0], tail=ends[1])))
        if missed:
            missed[SHOWN:] = [
                f"The entity finder misses {len(missed):,} of the seeds' mentions, and will miss their like in the "
                "corpus. Add a list of such names, as in --entities default,names.txt."
            ]
        return typed, missed


def _merge(earlier: list[Mention], later: list[Mention], length: int) -> list[Mention]:
    taken = bytearray(length)
    for mention in earlier:
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    kept = [mention for mention in later if 1 not in taken[mention.start : mention.end]]
    for mention in earlier:
        like = None if mention.type else _most_alike(mention, later)
        kept.append(replace(mention, type=like.type, id=mention.id or like.id) if like else mention)
    return sorted(kept, key=lambda mention: (mention.start, mention.end))


def _most_alike(mention: Mention, others: Sequence[Mention]) -> Mention | None:
    """The one that covers most of it, if that is half or more: "England" says nothing of "Bank of England"."""

    def overlap(other: Mention) -> int:
        return -gap((mention.start, mention.end), (other.start, other.end))

    covering = (other for other in others if 2 * overlap(other) >= mention.end - mention.start)
    return max(covering, key=overlap, default=None)
