"""Generated sentences that affirm or deny a relation, from which the encoder learns its denial signal."""

import re
from random import Random

from adasre.core.instances import Instance, Mention
from adasre.training import statements

AUXILIARY = re.compile(r"\b(is|was|are|were|has|had|have)\b(?! not| never| no\b)")
OTHER_CLAUSE = re.compile(r"[,;(]|\b(and|but|which|who|that|when|where|while)\b")


def generated(random: Random, names: list[str]) -> tuple[Instance, bool]:
    """A sentence about some of `names`, and whether it denies the pair's relation."""
    grammar = statements.grammar("denials")
    denied = random.random() < 0.55
    kind = random.choice(["verbs", "verbs", "states", "links"])
    forms = dict(zip(grammar[kind]["forms"], random.choice(grammar[kind]["words"]).split("|"), strict=True))
    frames = grammar[kind]["denied" if denied else "affirmed"]
    clause = random.choice(frames)
    if random.random() < 0.25:  # the verdict comes from a clause around a plain statement
        plain = random.choice(grammar[kind]["affirmed"][:3])
        clause = random.choice(grammar["denying" if denied else "affirming"]).replace("{clause}", plain)
    if random.random() < 0.45:
        clause = random.choice(grammar["settings"]).replace("{clause}", clause)
    head, tail, other = random.sample(names, 3)
    text = clause.format(**forms, A="\0", B="\1", C=other) + random.choice([".", " ."])
    opening, between, closing = re.split("[\0\1]", text[0].upper() + text[1:])
    head_first = text.index("\0") < text.index("\1")
    first, second = (head, tail) if head_first else (tail, head)
    start = len(opening + first + between)
    mentions = Mention(len(opening), len(opening + first)), Mention(start, start + len(second))
    instance = Instance(opening + first + between + second + closing, *mentions)
    return instance if random.random() < 0.7 else instance.reversed(), denied


def negated(instance: Instance, random: Random) -> Instance | None:
    """A real sentence with the verb between its mentions denied, where that is sure to deny their relation."""
    first, second = sorted((instance.head, instance.tail), key=lambda mention: mention.start)
    between = instance.text[first.end : second.start]
    verb = AUXILIARY.search(between)
    if not verb or OTHER_CLAUSE.search(between) or len(between[verb.end() :].split()) > 5:
        return None
    word, place = random.choice([" not", " not", " never", "n't", " not , in fact ,"]), first.end + verb.end()
    shifted = Mention(second.start + len(word), second.end + len(word))
    mentions = (first, shifted) if first is instance.head else (shifted, first)
    return Instance(instance.text[:place] + word + instance.text[place:], *mentions)
