"""Mentions marked in the text itself, as `<ORG>Acme</ORG>`."""

import re

from adasre.core.instances import Mention
from adasre.reading.faults import RowFault


def strip_tags(tagged: str, tag: re.Pattern[str]) -> tuple[str, list[Mention]]:
    """The plain text, and a mention with each tag's name as its type. `tag` captures the slash and the name."""
    text, mentions, read = "", [], 0
    opened: dict[str, list[int]] = {}
    for found in tag.finditer(tagged):
        closing, name = found.groups()
        text, read = text + tagged[read : found.start()], found.end()
        if not closing:
            opened.setdefault(name, []).append(len(text))
        elif not opened.get(name):
            raise RowFault(f"</{name}> closes a tag that was not opened. Add <{name}> before the mention.")
        elif (words := text[opened[name].pop() :]).strip():
            start = len(text) - len(words.lstrip())
            mentions.append(Mention(start, start + len(words.strip()), type=name))
        else:
            raise RowFault(f"<{name}></{name}> holds no words. Put the mention between the tags.")
    if unclosed := [name for name, starts in opened.items() if starts]:
        raise RowFault(f"<{unclosed[0]}> is never closed. Add </{unclosed[0]}> after the mention.")
    return text + tagged[read:], mentions
