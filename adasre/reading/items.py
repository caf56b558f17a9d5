"""What a row of input can be."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from adasre.core.instances import Instance, Mention

UNNAMED = "unnamed relation"  # one that was drawn in an annotation tool, but given no label


@dataclass(frozen=True, slots=True)
class Document:
    """Raw text whose entities are still to be found: a whole document or, from `offset` on, a piece of a long one."""

    id: str
    text: str
    offset: int = 0
    extra: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Example:
    """One marked pair. It states its `relations` or, if not `positive`, is a counter-example to them."""

    instance: Instance
    relations: tuple[str, ...] = ()
    positive: bool = True


@dataclass(frozen=True, slots=True)
class Link:
    """A relation between two mentions of an annotated text."""

    relation: str
    head: Mention
    tail: Mention
    evidence: bool = True  # False where the two entities are related, but the annotators cite another sentence


@dataclass(frozen=True, slots=True)
class Annotated:
    """A text with all its mentions marked, as annotation tools keep it."""

    document: Document
    mentions: tuple[Mention, ...]
    links: tuple[Link, ...] = ()
    sentences: tuple[tuple[int, int], ...] | None = None  # where the format gives them


@dataclass(frozen=True, slots=True)
class BarePair:
    """A seed without a sentence, to be looked up in the corpus."""

    relation: str
    head: str
    tail: str
    positive: bool = True
    head_type: str | None = None
    tail_type: str | None = None
    origin: str = ""


Item = Document | Example | Annotated | BarePair
