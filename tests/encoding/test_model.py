import json
import shutil

import numpy as np
import pytest

from adasre.core.errors import AdasreError
from adasre.encoding.model import SHIPPED, Model, load_model
from tests.conftest import TINY_MODEL


@pytest.fixture
def folder(tmp_path):
    source = load_model(TINY_MODEL).source
    Model("mine", source, {"layers.0.pointer.delta": np.ones(128, np.float32)}, {"bank": np.eye(2)}).save(tmp_path, {})
    return tmp_path


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_a_folder_loads_as_it_was_saved(folder):
    model = load_model(str(folder))

    assert model.backbone == TINY_MODEL
    assert model.fingerprint != load_model(TINY_MODEL).fingerprint
    np.testing.assert_array_equal(model.prior["bank"], np.eye(2))


def test_another_format_version_is_refused(folder):
    edit_manifest(folder, format_version=99)

    with pytest.raises(AdasreError, match="format version 99"):
        load_model(str(folder))


def test_another_backbone_is_refused(folder):
    other = load_model("fast")
    edit_manifest(folder, backbone=other.backbone, revision=other.revision)

    with pytest.raises(AdasreError, match="not trained on the backbone"):
        load_model(str(folder))


def test_a_truncated_file_is_refused(folder):
    (folder / "encoder.safetensors").write_bytes(b"\x10\x00")

    with pytest.raises(AdasreError, match="is damaged"):
        load_model(str(folder))


def test_a_name_that_is_neither_folder_nor_model_is_refused():
    with pytest.raises(AdasreError, match="not a model folder, and could not be fetched"):
        load_model("no/such/model")


def test_a_local_backbone_is_known_by_its_content(tmp_path):
    shutil.copytree(load_model(TINY_MODEL).source.folder, tmp_path / "copy")
    before = load_model(str(tmp_path / "copy")).fingerprint
    with (tmp_path / "copy" / "vocab.txt").open("a") as file:
        file.write("adasre\n")

    assert load_model(str(tmp_path / "copy")).fingerprint != before


def test_a_tokenizer_that_is_missing_beside_cached_weights_is_fetched(tmp_path, monkeypatch):
    source = load_model(TINY_MODEL).source
    cached = source.folder.parent.parent
    shutil.copytree(cached, tmp_path / cached.name, ignore=shutil.ignore_patterns("blobs", "vocab.*", "tokenizer*"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))

    with monkeypatch.context() as offline:
        offline.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        with pytest.raises(AdasreError, match="adasre cache fetch"):
            load_model(TINY_MODEL)
    fetched = load_model(TINY_MODEL).source

    assert fetched.folder.is_relative_to(tmp_path)
    assert fetched.vocabulary.tokenizer.encode("Rome", add_special_tokens=False).tokens == ["rome"]


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    shutil.copytree(load_model(TINY_MODEL).source.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("vocab.*"))

    with pytest.raises(AdasreError, match="has no tokenizer"):
        load_model(str(tmp_path / "copy"))


def test_the_shipped_weights_are_pinned_and_under_40_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 40e6
    for name in ("base", "fast"):
        assert len(json.loads((SHIPPED / name / "model.json").read_text())["revision"]) == 40


@pytest.mark.parametrize(
    ("text", "better"),
    [
        ("这家公司昨天宣布收购邻省的两座炼钢厂，交易额尚未披露。", "bert-base-chinese"),
        ("Вчера компания объявила о покупке двух заводов в соседней области.", "multilingual"),
        ("บริษัทประกาศซื้อโรงงานสองแห่งเมื่อวานนี้", "multilingual"),
    ],
)
def test_unreadable_text_is_refused_with_a_model_that_reads_it(text, better):
    with pytest.raises(AdasreError, match=better):
        load_model(TINY_MODEL).check_readable([text])


def test_english_with_foreign_names_is_readable():
    assert load_model(TINY_MODEL).check_readable(["Beijing (北京) lies far east of Moscow (Москва) and Łódź."]) is None
