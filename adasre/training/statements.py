"""Generated sentences that state a claim or only seem to: denied, planned, the other way round, or of a bystander."""

from functools import cache
from importlib.resources import files
from itertools import permutations
from random import Random
from typing import Any

import yaml

from adasre.verifying.claims import ANY_RELATION

SLOTS = "ABCDEF"
FORMS = ("do", "does", "did", "done", "doing")
TERM_SHARE = 0.3


def statement(random: Random, names: list[str], any_relation: bool) -> tuple[str, str, bool]:
    """A sentence about some of `names`, a claim, and whether it is stated."""
    own, denials = grammar("statements"), grammar("denials")
    meaning, other = random.sample(own["verbs"], 2)
    words: dict[str, Any] = _forms(random.choice(meaning)) | {"other": _forms(other[0])["did"]}
    words["act"], words["agent"] = own["nouns"].get(_forms(meaning[0])["do"], (None, None))
    frame, stated = _frame(random, words)
    pair = "AB"
    if frame in own["entangled"] and not any_relation:
        pairs = ["".join(two) for two in permutations((slot for slot in SLOTS if f"{{{slot}}}" in frame), 2)]
        near = [
            two for two in pairs if two not in stated and any(two[0] == true[0] or two[1] == true[1] for true in stated)
        ]
        pair = random.choice(random.choices([stated, near or pairs, pairs], [9, 9, 2])[0])
    elif stated and not any_relation and (twist := random.random()) < 0.3:
        pair, meaning, stated = ("BA", meaning, stated) if twist < 0.12 else (pair, other, [])
    if random.random() < 0.35:
        frame = random.choice(denials["settings"]).replace("{C}", "{G}").replace("{clause}", frame)
    cast = dict(
        zip(f"{SLOTS}G", random.sample(own["terms"] if random.random() < TERM_SHARE else names, 7), strict=True)
    )
    sentence = frame.format(**words, **cast)
    claim = ANY_RELATION.format(head="{A}", tail="{B}") if any_relation else f"{random.choice(own['claims'])}."
    claim = claim.format(**_forms(random.choice([meaning[0], *meaning])), A=cast[pair[0]], B=cast[pair[1]])
    return f"{sentence[0].upper()}{sentence[1:]}.", claim, pair in stated


def _frame(random: Random, words: dict[str, Any]) -> tuple[str, list[str]]:
    """And the pairs of its slots that the verb holds of."""
    own, verbs = grammar("statements"), grammar("denials")["verbs"]
    kinds = [
        (verbs["affirmed"], ["AB"], 5),
        (verbs["denied"], [], 2),
        (own["doubted"], [], 2.5),
        (list(own["entangled"]), [], 9),
        (own["acts"], ["AB"], 2 * bool(words["act"])),
        (own["doubted_acts"], [], 0.6 * bool(words["act"])),
        (own["agents"], ["AB"], 2.5 * bool(words["agent"])),
    ]
    [(frames, stated, _)] = random.choices(kinds, [share for _, _, share in kinds])
    frame = random.choice(frames)
    return frame, own["entangled"].get(frame, stated)


def _forms(verb: str) -> dict[str, str]:
    return dict(zip(FORMS, verb.split("|"), strict=True))


@cache
def grammar(name: str) -> dict[str, Any]:
    return yaml.safe_load(files("adasre.training").joinpath(f"{name}.yaml").read_text(encoding="utf-8"))
