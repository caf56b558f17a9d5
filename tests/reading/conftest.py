import json

import pytest

from adasre.core.errors import AdasreError


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or records as JSON lines, and returns the path."""

    def write_file(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write_file


def row(text="Ada founded Acme.", head="Ada", tail="Acme", **more):
    h, t = ({"name": name, "pos": [text.index(name), text.index(name) + len(name)]} for name in (head, tail))
    return {"text": text, "h": h, "t": t, **more}


def names(instances):
    return [(instance.head_name, instance.tail_name) for instance in instances]


def triples(seed_set):
    return [(seed.instance.head_name, seed.relation, seed.instance.tail_name) for seed in seed_set.seeds]


def refusal(read, *arguments):
    with pytest.raises(AdasreError) as raised:
        list(read(*arguments))
    return str(raised.value)
