import errno
import gzip
import os
import sys
from pathlib import Path

import pyarrow as pa
import pytest

from adasre.core.errors import AdasreError
from adasre.store import storage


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


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8_is_written_listed_read_moved_and_removed(tmp_path):
    folder = tmp_path / os.fsdecode(b"d\xe9j\xe0")
    first, second = (str(folder / os.fsdecode(name)) for name in (b"caf\xe9.gz", b"th\xe9.gz"))
    storage.write_bytes(first, gzip.compress(b"text"))
    storage.move(first, second)
    assert storage.files_in(tmp_path) == [storage.stat(second)]
    assert list(map(storage.readable, storage.names_in(folder))) == ["thé.gz"]
    assert storage.open_stream(second).read() == b"text"
    storage.remove(folder)
    assert not storage.exists(folder)


def test_links_are_followed_but_not_in_a_circle(tmp_path):
    for name in ("corpus/a.txt", "other/b.txt"):
        storage.write_bytes(tmp_path / name, b"")
    for name, target in {"again": ".", "more": "../other", "broken": "nowhere"}.items():
        (tmp_path / "corpus" / name).symlink_to(target)
    found = [os.path.relpath(file.location, tmp_path) for file in storage.files_in(tmp_path / "corpus")]
    assert found == ["corpus/a.txt", "corpus/more/b.txt"]


def test_a_remote_folder_is_listed_like_a_local_one(tmp_path):
    for name in ("b/c.txt", "é.txt"):
        storage.write_bytes(tmp_path / name, b"x")
    uri = f"file://{tmp_path}"
    assert [file.location for file in storage.files_in(uri)] == [f"{uri}/b/c.txt", f"{uri}/é.txt"]
    assert sorted(storage.names_in(uri)) == ["b", "é.txt"]


def no_space(*arguments, **_):
    raise OSError(errno.ENOSPC, "Failed. Detail: [errno 28]", *map(str, arguments[:1]))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("step", ["Python", "pyarrow", "folder", "move", "remote"])
def test_a_full_disk_names_the_file(tmp_path, monkeypatch, step):
    target = str(tmp_path / "new" / "file")
    with pytest.raises(OSError) as raised:
        if step in ("Python", "pyarrow"):
            with storage.replacing(Path(target)), (open if step == "Python" else pa.OSFile)("/dev/full", "wb") as file:
                file.write(b"x")
        elif step == "remote":
            storage.write_bytes(target := "file:///dev/full", b"x")
        else:
            monkeypatch.setattr(Path, "mkdir", no_space)
            storage.move(tmp_path / "old", target) if step == "move" else storage.write_bytes(target, b"x")
    assert str(raised.value) == f"[Errno {errno.ENOSPC}] No space left on device: {target!r}"
