import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasre.core.errors import AdasreError
from adasre.reading import ReadOptions, read_corpus, read_seeds, row_label, seed_rows
from tests.reading.conftest import names, refusal, row

COLUMNS = ["relation", "sentence", "head", "tail", "label", "head_type"]
CELLS = "met,Ada never met Bob.,Ada,Bob,no,PER"


def seeds_with(write, **renamed):
    return write("seeds.csv", ",".join(renamed.get(column, column) for column in COLUMNS) + f"\n{CELLS}\n")


def meaning(path):
    return [(one.relation, one.instance.text, one.positive, one.instance.head.type) for one in read_seeds(path).seeds]


MEANT = [("met", "Ada never met Bob.", False, "PER")]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *(("label", name) for name in ("Labels", "Label (yes/no)", "label?", "Example label")),
        *(("sentence", name) for name in ("Example sentence", "Sentences", "sentence_text", "Seed text")),
        *(("head_type", name) for name in ("headType", "Type of head", "subject_type", "Head (type)")),
        ("relation", "Relation name"),
    ],
)
def test_another_spelling_of_a_column_is_read_as_meant(write, ours, theirs):
    assert meaning(seeds_with(write, **{ours: theirs})) == MEANT


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *(("label", name) for name in ("Lable", "Gold label", "label 2")),
        *(("sentence", name) for name in ("Sentance", "Source sentence", "Full text")),
        ("head_type", "head tpye"),
        ("head_type", "HEADTYPE"),
        ("tail", "Tial"),
    ],
)
def test_a_column_that_is_only_near_is_refused_by_its_name(write, ours, theirs):
    path = seeds_with(write, **{ours: theirs})
    assert f'the column "{theirs}" is nearly "{ours}"' in refusal(read_seeds, path)
    assert f'the column "{theirs}"' in refusal(seed_rows, path)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.sampled_from(COLUMNS), st.integers(1, 7), st.sampled_from(["drop", "double", "swap"]))
def test_no_slip_in_a_header_changes_the_seeds_silently(column, at, slip):
    at = min(at, len(column) - 2)
    before, one, two, after = column[:at], column[at], column[at + 1], column[at + 2 :]
    typed = before + {"drop": two, "double": one * 2 + two, "swap": two + one}[slip] + after
    record = {typed if name == column else name: cell for name, cell in zip(COLUMNS, CELLS.split(","), strict=True)}
    try:
        assert meaning([record]) == MEANT
    except AdasreError as error:
        assert f'"{typed}"' in str(error)


@pytest.mark.parametrize("extra", ["notes", "source", "date", "Labelled by", "sentence_id", "head_label", "level"])
def test_an_unrelated_column_is_harmless(write, extra):
    seed_set = read_seeds(write("seeds.csv", f"relation,head,tail,{extra}\nmet,Ada,Bob,x\n"))
    assert (len(seed_set.pairs), seed_set.notes) == (1, ())


def test_of_two_columns_ours_is_read_and_two_loose_ones_are_refused(write):
    header = ",".join(COLUMNS)
    assert meaning(write("a.csv", f"Labels,Gold label,{header}\nyes,yes,{CELLS}")) == MEANT
    twice = header.replace("label", "Label (Ann)")
    assert "is nearly" in refusal(read_seeds, write("b.csv", f"Label (Cy),{twice}\nyes,{CELLS}"))


def test_a_label_or_sentence_under_any_other_name_is_pointed_out(write):
    assert 'their "no" is in "Correct?"' in read_seeds(seeds_with(write, label="Correct?")).notes[0]
    assert 'their text is in "Satz"' in read_seeds(seeds_with(write, sentence="Satz")).notes[0]


def test_the_rule_holds_in_native_rows_review_sheets_and_corpora(write):
    assert not read_seeds([row(relation="r", Label="no")]).seeds[0].positive
    assert '"lable"' in refusal(read_seeds, [row(relation="r", lable="no")])
    assert [row_label(*one) for one in seed_rows(seeds_with(write, label="Labels"))] == [False]
    assert names(read_corpus(seeds_with(write, head="Head entity", label="Gold label"))) == [("Ada", "Bob")]
    kept = read_corpus(seeds_with(write, head_type="head type code"), ReadOptions(keep=("head type code",)))
    assert next(kept).extra == {"head type code": "PER"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("kind,text\na,One.\nsubject,content\nb,Two.\n", ["One.", "content", "Two."]),
        ("id,text\n1,One.\n2,x;text;head;tail\n", ["One.", "x;text;head;tail"]),
        ("Text\nid,text\n1,One.\n", ["One."]),
        ("Content,News of May\n\nid,text,date\n1,One.,\n", ["One."]),
        ("News of May\ntext\nOne.\nBody\n", ["One.", "Body"]),
    ],
)
def test_the_header_is_below_the_titles_and_above_all_data(write, content, expected):
    assert [document.text for document in read_corpus(write("news.csv", content))] == expected


def test_a_data_row_does_not_stand_in_for_a_missing_column(write):
    path = write("news.csv", "kind,story\nnews,One.\ncontent,Two.\nnews,Three.\n")
    assert 'it has no column "text", only "kind", "story"' in refusal(read_corpus, path)
