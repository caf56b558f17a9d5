import gzip
import json
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasre.config import load_settings
from adasre.core.errors import AdasreError
from adasre.reading import read_corpus
from tests.reading.conftest import refusal

WESTERN = [
    "José",
    "Nestlé",
    "Müller\nGrüße\nÄÖÜ",
    "“Ada’s” firm – €5…",
    "¿Qué? ¡Sí!",
    "Un élève l’a créé cet été.",
    "Škoda",
    "é",
]


def texts(path):
    return [document.text for document in read_corpus(path)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_a_short_western_file_is_never_another_code_page(write, encoding):
    mark = "\ufeff" * encoding.endswith("be")
    for text in WESTERN:
        assert texts(write("a.txt", (mark + text).encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.jsonl.gz"])
def test_every_container_is_decoded(write, name, encoding):
    record = json.dumps({"text": "Zoë’s café"}, ensure_ascii=False)
    content = {"a.csv": "text\r\nZoë’s café\r\n", "a.json": f"[{record}]"}.get(name, record).encode(encoding)
    assert texts(write(name, gzip.compress(content) if name.endswith("gz") else content)) == ["Zoë’s café"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("aÃ©É»§ \n京😊ب", min_size=1, max_size=12), st.integers(0, 3), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_is_itself_however_odd_and_wherever_the_sample_ends(tmp_path_factory, piece, shift, encoding):
    text = "x" * shift + "é" + piece * (4200 // len(piece))
    path = tmp_path_factory.getbasetemp() / "odd.txt"
    path.write_bytes(text.encode(encoding))
    assert texts(path) == [text]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_late_in_a_large_file_is_right_and_the_file_is_streamed(write, encoding):
    path = write("a.csv", ("text\n" + ("Plain words. " * 300 + "\n") * 2000 + "At the café\n").encode(encoding))
    tracemalloc.start()
    for document in read_corpus(path):
        last = document.text
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last == "At the café" and peak < 2_500_000


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("One.\n京东方收购了深圳光电。".encode("gbk"), "line 2: it is not text in UTF-8, UTF-16 or Windows-1252"),
        ("Пушкин родился в Москве в 1799 году.".encode("cp1251"), "it is not text in UTF-8"),
        ("東京は日本の首都です。".encode("shift_jis"), "it is not text in UTF-8"),
        (random.Random(0).randbytes(2000), "it is not text in UTF-8"),
        ("Ada met Bob.".encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (("Ada met Bob.\n" * 500).encode("utf-16")[:-1], "line 500: it mixes encodings, or is damaged"),
        ("One café is open all day.\n".encode("cp1252") + "Another café is shut.".encode(), "line 2: it mixes"),
        ("One café.\n".encode() * 9000 + "Another café.".encode("cp1252"), "line 9001: it mixes"),
    ],
    ids=["GBK", "cp1251", "Shift JIS", "binary", "no mark", "cut short", "mixed", "mixed late"],
)
def test_another_encoding_is_refused_and_not_garbled(write, content, expected):
    assert expected in refusal(read_corpus, write("a.txt", content))


def test_a_settings_file_is_decoded_like_any_other(write):
    content = "relations:\r\n  né à: {}\r\n"
    for encoding in ("cp1252", "utf-16"):
        assert list(load_settings({}, write("a.yaml", content.encode(encoding))).relations) == ["né à"]
    with pytest.raises(AdasreError, match=r"a\.yaml, line 2: it is not text in UTF-8"):
        load_settings({}, write("a.yaml", "relations:\n  总部位于深圳的公司: {}\n".encode("gbk")))
