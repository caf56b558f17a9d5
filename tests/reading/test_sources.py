import json
import os
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from adasre.reading import Document, ReadOptions, documents_to_table, read_corpus, read_seeds
from tests.reading.conftest import refusal, row

TEXTS = ["Ada met Bob.", None, "See notes.txt"]


@pytest.mark.parametrize(
    "holder",
    [list, tuple, iter, np.array, pa.array, lambda texts: pa.chunked_array([texts]), pd.Series],
    ids=["list", "tuple", "iterator", "NumPy", "Arrow", "Arrow column", "Series"],
)
def test_strings_in_memory_are_raw_text(holder):
    assert list(read_corpus(holder(TEXTS))) == [Document("row:1", TEXTS[0]), Document("row:3", TEXTS[2])]
    assert [one.text for one in read_corpus(holder(TEXTS[::2]), ReadOptions(text_column="story"))] == TEXTS[::2]


def test_a_list_of_paths_is_still_files_even_if_one_is_mistyped(write):
    paths = [write("a b.txt", "One."), write("c.txt", "Two.")]
    assert [one.text for one in read_corpus(paths)] == ["One.", "Two."]
    assert "my nwes.txt does not exist" in refusal(read_corpus, [*paths, "my nwes.txt"])
    assert "my seeds does not exist" in refusal(read_seeds, ["my seeds"])
    assert refusal(read_corpus, [" ", ""]).startswith("The given list or table is empty")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (".adasre-run", "", ["Top."]),
        ("run.json", json.dumps({"format_version": 1, "adasre": "0.1.0"}), ["Top."]),
        ("run.json", json.dumps({"text": "A long run."}), ["Top.", "Inner.", "A long run."]),
    ],
    ids=["marker", "our record", "another run.json"],
)
def test_only_what_a_run_writes_hides_a_folder(write, tmp_path, name, content, expected):
    for path, text in {"a.txt": "Top.", "b/c/d.txt": "Inner.", f"b/{name}": content}.items():
        write(path, text)
    assert [one.text for one in read_corpus(tmp_path)] == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_in_latin_1_is_read_and_shown(write, tmp_path):
    name = os.fsdecode(b"caf\xe9")
    path = write(f"{name}/{name}.txt", "One.")
    for source in (tmp_path / name, path, f"{tmp_path}/{name}/*.txt"):
        assert documents_to_table(read_corpus(source))["id"].to_pylist() == ["café.txt"]
    assert read_seeds(write(f"{name}.jsonl", [row(relation="r")])).origins == (f"{tmp_path}/café.jsonl, line 1",)
