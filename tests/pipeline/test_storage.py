import gzip

import pytest

from adasre import storage
from adasre.errors import AdasreError


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    storage.write_bytes(path, b"old")
    with pytest.raises(KeyboardInterrupt), storage.replacing(path) as draft:
        draft.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("file", b"old")]


def test_only_streams_are_decompressed(tmp_path):
    packed = gzip.compress(b"text")
    storage.write_bytes(tmp_path / "a.gz", packed)
    assert storage.open_stream(tmp_path / "a.gz").read() == b"text"
    assert storage.read_bytes(tmp_path / "a.gz") == packed


def test_relative_paths_count_from_a_folder_or_a_uri(tmp_path):
    assert storage.absolute("../b", tmp_path / "a") == str(tmp_path / "b")
    assert storage.absolute("b", "s3://bucket/a") == "s3://bucket/a/b"
    assert storage.absolute("s3://bucket/b/", tmp_path) == "s3://bucket/b"


@pytest.mark.parametrize("location", ["s3://key:hunter2@bucket/corpus", "nowhere://bucket/corpus"])
def test_a_bad_uri_is_refused_without_repeating_a_password(location):
    with pytest.raises(AdasreError) as refusal:
        storage.exists(location)
    assert "hunter2" not in str(refusal.value)
