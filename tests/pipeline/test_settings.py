import pytest

from adasre.config import load_settings
from adasre.core.errors import AdasreError


@pytest.fixture
def settings_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "project" / "adasre.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding=encoding)
        return path

    return write


def test_flags_beat_the_file_and_paths_count_from_where_they_were_written(settings_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = settings_file("corpus: news\nseeds: seeds.csv\nentities: names.txt\nout: a\nmodel: fast\nsample:\n")
    settings = load_settings({"out": "b", "model": None, "keep": "date, url"}, path)
    assert (settings.corpus, settings.seeds) == (str(path.parent / "news"), (str(path.parent / "seeds.csv"),))
    assert settings.entities == (str(path.parent / "names.txt"),)
    assert (settings.out, settings.model, settings.keep) == (str(tmp_path / "b"), "fast", ("date", "url"))
    assert (settings.method, load_settings({}).model) == ("auto", "base")


def test_another_method_does_not_inherit_the_files_method_settings(settings_file):
    path = settings_file("method: snowball\nmethod_settings: {rounds: 2}\n")
    assert load_settings({"method": "snowball"}, path).method_settings == {"rounds": 2}
    assert load_settings({"method": "finetune"}, path).method_settings == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_relations_are_described_as_people_type_them(settings_file, encoding):
    text = "relations:\r\n  né à: {from: 'A, or B', symmetric: yes, head_types: 'PER, ORG'}\r\n  1984:\r\n"
    relations = load_settings({}, settings_file(text, encoding)).relations
    assert list(relations) == ["né à", "1984"]
    assert (relations["né à"].labels, relations["né à"].head_types) == (("A, or B",), ("PER", "ORG"))
    assert relations["né à"].symmetric


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min-score: 0.5", 'no setting "min-score". Did you mean "min_score"'),
        ("Corpus: a", 'Did you mean "corpus"'),
        ("relations: {a: {symetric: true}}", 'for the relation "a". Did you mean "symmetric"'),
        ("min_score: 70", "min_score = 70"),
        ("sample: many", "sample = 'many'"),
        ("corpus: [a, b]", "one path"),
        ("out: a\n  model: b", "line 2"),
        ("- corpus", "setting: value"),
        ("model: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("[" * 5000, "not valid YAML"),
        ("#" * 2_000_000, "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_setting_is_named_with_its_file(settings_file, text, message):
    with pytest.raises(AdasreError, match=f"adasre.yaml.*{message}"):
        load_settings({}, settings_file(text))
