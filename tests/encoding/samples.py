"""Instances for tests, made with nothing but the standard library."""

import json
from importlib.resources import files
from itertools import islice

from adasre.core.instances import Instance, Mention


def pair(text, head, tail):
    return Instance(text, *(Mention(text.index(name), text.index(name) + len(name)) for name in (head, tail)))


def example_instances(count):
    with files("adasre").joinpath("example", "corpus.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, count)]
    return [Instance(row["text"], Mention(*row["h"]["pos"]), Mention(*row["t"]["pos"])) for row in rows]
