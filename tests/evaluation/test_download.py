"""FewRel's download, from a server on loopback."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from adasre.core.errors import AdasreError
from adasre.evaluation.download import fewrel_folder

# Of the three bytes "{}\n", as sha256sum and `git hash-object` give them.
CHECKSUMS = {
    "val_wiki.json": "sha256:ca3d163bab055381827226140568f3bef7eaac187cebd76878e0b63e9e442356",
    "train_wiki.json": "git-blob:0967ef424bce6791893e9a57bb952f80fd536e93",
}


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "served"
    folder.mkdir()
    for name in CHECKSUMS:
        (folder / name).write_bytes(b"{}\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield (
            folder,
            partial(fewrel_folder, str(tmp_path / "cache"), f"http://127.0.0.1:{server.server_port}", CHECKSUMS),
        )
        server.shutdown()


def test_files_are_fetched_once(served):
    folder, fetch = served
    kept = Path(fetch())
    for name in CHECKSUMS:
        (folder / name).unlink()
    assert [(Path(fetch()) / name).read_bytes() for name in CHECKSUMS] == [b"{}\n"] * 2
    assert Path(fetch()) == kept


def test_a_damaged_copy_is_fetched_again(served):
    _, fetch = served
    (Path(fetch()) / "val_wiki.json").write_bytes(b"{")
    assert (Path(fetch()) / "val_wiki.json").read_bytes() == b"{}\n"


@pytest.mark.parametrize("name", CHECKSUMS)
def test_a_wrong_checksum_is_refused_and_the_file_not_kept(served, tmp_path, name):
    folder, fetch = served
    (folder / name).write_bytes(b"[]\n")
    with pytest.raises(AdasreError, match=f"{name} has the wrong checksum"):
        fetch()
    assert not list((tmp_path / "cache").rglob(name))


def test_a_missing_file_names_the_way_round(served):
    folder, fetch = served
    (folder / "val_wiki.json").unlink()
    with pytest.raises(AdasreError, match=r"404.*--data"):
        fetch()
