"""A sentence cut into plain and highlighted pieces, so that no page ever has to count characters."""

from itertools import pairwise

from adasre.core.instances import Instance

Piece = tuple[str, str]  # text, and "", "head", "tail" or "head tail"


def marked(instance: Instance, context: int = 200) -> list[Piece]:
    """At most `context` characters are shown on each side of a mention."""
    text, mentions = instance.text, {"head": instance.head, "tail": instance.tail}
    edges = sorted({0, len(text), *(edge for part in mentions.values() for edge in (part.start, part.end))})
    pieces = []
    for start, end in pairwise(edges):
        roles = " ".join(role for role, part in mentions.items() if part.start <= start and end <= part.end)
        after_mention, before_mention = (context if start > 0 else 0), (context if end < len(text) else 0)
        piece = text[start:end]
        if not roles and len(piece) > after_mention + before_mention + 3:
            piece = f"{piece[:after_mention]} … {piece[len(piece) - before_mention :]}"
        pieces.append((piece, roles))
    return pieces
