"""A small labelled set, generated from wordings and names."""

import json
from random import Random

WORDINGS = {
    "owns": ["{} owns {}", "{} is the owner of {}"],
    "supplies": ["{} supplies {}", "{} sells parts to {}"],
    "sued": ["{} sued {}", "{} went to court against {}"],
    "near": ["{} is near {}", "{} lies close to {}"],
    "beat": ["{} beat {}", "{} won the match against {}"],
    "copies": ["{} copies {}", "{} follows the design of {}"],
    "funds": ["{} funds {}", "{} gives money to {}"],
    "left": ["{} left {}", "{} broke away from {}"],
}
NAMES = [
    f"{first} {last}" for first in ("North", "Red", "Old", "Grand", "Iron") for last in ("Mill", "Bay", "Works", "Hall")
]


def write_labelled(path, relations=8, rows=70):
    random = Random(0)
    with path.open("w", encoding="utf-8") as file:
        for relation in list(WORDINGS)[:relations]:
            for _ in range(rows):
                head, tail = random.sample(NAMES, 2)
                text = f"In {random.randint(1900, 2020)}, {random.choice(WORDINGS[relation]).format(head, tail)}."
                print(
                    json.dumps({"text": text, "h": {"name": head}, "t": {"name": tail}, "relation": relation}),
                    file=file,
                )
    return path
