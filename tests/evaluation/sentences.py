"""Made-up labelled sentences, and files of them in the benchmarks' formats."""

import gzip
import json
import random

PHRASES = {
    "birthplace": ["was born in", "is a native of", "grew up in"],
    "employer": ["works for", "was hired by", "is employed at"],
    "spouse": ["is married to", "married", "is the wife of"],
    "author": ["wrote", "is the author of", "published the novel"],
    "river": ["flows into", "is a tributary of", "drains into"],
    "team": ["plays football for", "scored two goals for", "signed as a striker with"],
    "parent": ["is the son of", "is the daughter of", "was raised by his father"],
    "owner": ["is owned by", "was bought by", "is a subsidiary of"],
}
KINDS = dict(zip(PHRASES, ["Village", "Bank", "Junior", "Stories", "River", "United", "Senior", "Group"], strict=True))
NAMES = ["Ana", "Boris", "Carla", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Kira", "Luis"]
FAMILIES = ["Abbot", "Berg", "Costa", "Dahl", "Engel", "Frost", "Gill", "Hart", "Ito", "Jung", "Katz", "Lund"]


def sentences(topic, count, seed=0):
    """Token lists, each with its head's and its tail's `[start, end)`."""
    chooser, rows = random.Random(f"{topic} {seed}"), []
    for number in range(count):
        head, tail = [chooser.choice(NAMES), chooser.choice(FAMILIES)], [chooser.choice(FAMILIES), KINDS[topic]]
        tokens = [*head, *chooser.choice(PHRASES[topic]).split(), *tail, ",", "says", "page", f"{seed}{number}", "."]
        rows.append((tokens, (0, 2), (len(tokens) - 7, len(tokens) - 5)))
    return rows


def write_fewrel(folder, new, old, new_rows=240, old_rows=150):
    def row(tokens, *spans):
        head, tail = ([" ".join(tokens[start:end]).lower(), None, [list(range(start, end))]] for start, end in spans)
        return {"tokens": tokens, "h": head, "t": tail}

    folder.mkdir(exist_ok=True)
    for name, topics, count in (("val_wiki.json", new, new_rows), ("train_wiki.json", old, old_rows)):
        (folder / name).write_text(
            json.dumps({topic: [row(*one) for one in sentences(topic, count)] for topic in topics})
        )
    return folder


def native_rows(relation, topic, count, seed=0, **mention):
    """Every two rows have the same entity ids."""
    return [
        {
            "token": tokens,
            "h": {"pos": head, "id": f"{relation} head {number // 2}", **mention},
            "t": {"pos": tail, "id": f"{relation} tail {number // 2}", **mention},
            "relations": [relation] if relation else [],
        }
        for number, (tokens, head, tail) in enumerate(sentences(topic, count, seed))
    ]


def write_lines(path, rows):
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path
