import csv
import datetime
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasre.core.cells import guard
from adasre.reading import BarePair, read_labelled, read_seeds, row_label, row_seed, seed_rows
from tests.reading.conftest import refusal, triples

HEADER = ["relation", "sentence", "head", "tail", "label"]
ROWS = [
    ["founded by", "Nestlé, of Vevey, was started by Henri.", "Nestlé", "Henri", "yes"],
    ["founded by", '"Ada" did not start Bob\'s Bikes; Bob did.', "Bob's Bikes", "Ada", "no"],
    ["../a/b", "Acme is in Oslo.", "Acme", "Oslo", ""],
    ["founded by", "Not even a sentence", "x", "y", "?"],
]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def seeds_of(sentence, head, tail, **more):
    return read_seeds([{"relation": "r", "sentence": sentence, "head": head, "tail": tail, **more}])


CLEAN = table([HEADER, *ROWS])
VARIANTS = {
    "clean.csv": CLEAN,
    "bom.csv": "\ufeff" + CLEAN,
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode.txt": table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "loose.csv": table([["Relation name", "Example sentence", "headEntity", "Tail (text)", "Labels"], *ROWS]),
    "loose.txt": table([["Predicate", "Sentences", "Subject", "Object", "Label (yes/no)"], *ROWS], delimiter="\t"),
    "semicolons.CSV": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "excel.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "excel.txt": table([HEADER, *ROWS], delimiter="\t"),
    "unquoted.tsv": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "title.csv": table([["Seeds, second try"], [], ["Relation"], HEADER, [""] * 5, *ROWS, [], [" "]]),
    "headers.csv": table([[" Relation", "TEXT", "Head ", "Tail", "LABEL"], *ROWS]),
    "columns.csv": table([["note", *reversed(row), ""] for row in [HEADER, *ROWS]]),
    "spaced.csv": "\n".join(", ".join(table([[cell or " "]]).strip() for cell in row) for row in [HEADER, *ROWS]),
    "padded.csv": table([HEADER, *([f" {cell} " for cell in row] for row in ROWS)]),
    "mac.csv": table([HEADER, *ROWS], lineterminator="\r"),
    "booleans.csv": CLEAN.replace(",yes", ",TRUE").replace(",no", ",False"),
    "digits.csv": CLEAN.replace(",yes", ",1").replace(",no", ",0"),
    "curly.csv": CLEAN.replace(",Bob's Bikes,", ",“Bob’s Bikes”,").replace(",yes", ",Yes"),
    "spelling.csv": CLEAN.replace(",Nestlé,", unicodedata.normalize("NFD", ",NESTLÉ,")),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_table_reads_the_same_however_it_was_saved(write, name):
    seed_set = read_seeds(write(name, VARIANTS[name]))
    assert triples(seed_set) == [(row[2], row[0], row[3]) for row in ROWS[:3]]
    assert [(seed.instance.text, seed.positive) for seed in seed_set.seeds] == [
        (row[1], row[4] != "no") for row in ROWS[:3]
    ]
    assert seed_set.notes == ('Rows skipped for the label "?": 1.',)


def test_a_workbook_with_a_cover_sheet_a_title_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["My seeds"],
        [],
        HEADER,
        ["born", "Ada was born in 1815.", "Ada", 1815, True],
        ["born", "Bob was born on March 4, 1950.", "Bob", datetime.datetime(1950, 3, 4), 0],
    ):
        sheet.append(row)
    book.save(tmp_path / "seeds.xlsx")
    seed_set = read_seeds(tmp_path / "seeds.xlsx")
    assert triples(seed_set) == [("Ada", "born", "1815"), ("Bob", "born", "March 4, 1950")]
    assert [seed.positive for seed in seed_set.seeds] == [True, False]
    assert seed_set.origins[0].endswith("seeds.xlsx, row 4")


def test_of_a_repeated_name_the_closest_is_taken_and_said():
    sentence = "Oslo is far, but Acme of Oslo sells there."
    seed_set = seeds_of(sentence, "Acme", "Oslo")
    assert seed_set.seeds[0].instance.tail.start == 25
    assert '"Oslo" more than once, so the closest pair was taken' in seed_set.notes[0]
    chosen = seeds_of(sentence, "Acme", "Oslo", tail_start="0")
    assert (chosen.seeds[0].instance.tail.start, chosen.notes) == (0, ())


@pytest.mark.parametrize(
    ("sentence", "head", "tail", "starts"),
    [
        ("The Annual Fair hired Ann.", "Ann", "Fair", (22, 11)),
        ("Oxford University is in Oxford.", "Oxford University", "Oxford", (0, 24)),
        ("Oxford University is old.", "Oxford University", "Oxford", (0, 0)),
        ("Jose\u0301 met Jose at Acme.", "Jose", "Acme", (10, 18)),
        ("😀 New\u00a0York has\r\nAcme.", "new york", "Acme", (2, 16)),
        ("京东方收购了深圳光电。", "京东方", "深圳光电", (0, 6)),
        ("IBM收购了Red Hat公司。", "IBM", "Red Hat", (0, 6)),
        ("Smith hired Smith.", "Smith", "Smith", (0, 12)),
        ("Ada died on 27 November 1852.", "Ada", "27-Nov-52", (0, 12)),
    ],
)
def test_a_name_is_found_as_whole_words(sentence, head, tail, starts):
    instance = seeds_of(sentence, head, tail).seeds[0].instance
    assert (instance.head.start, instance.tail.start) == starts


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "r,Isaac Newton led it.,Issac Newton,it",
            'row 2: the head "Issac Newton" is not in the sentence. Did you mean "Isaac Newton"?',
        ),
        ("r,The Annual Fair.,Ann,Fair", 'the head "Ann" is only part of "Annual"'),
        ("r,Ada left.,Ada,Ada", "the same words"),
        ("r,Ada met Bob.,Ada,", "the tail is empty"),
        (",Ada met Bob.,Ada,Bob", "names no relation"),
        ("r,Ada met Bob.,Ada,Bob,maybe", 'the label is "maybe"'),
        ("r,Ada met Bob.,Ada,Bob,yes,2", "That counts tokens, but characters are meant: write 8"),
        ("r,Ada, then, I think, met Bob.,Ada,Bob", "it has 7 cells, but the header has 6"),
        ('r,"Ada" met Bob.,Ada,Bob', "its quotes don't pair up"),
        ("r,Ada met Bob.,Ada,Bob,yes\nr,Ada met Bob.,Ada,Bob,no", "row 3: it says the opposite of"),
        ("", "is empty"),
        ("r,Ada met Bob.,Ada,Bob,?", "has no seeds"),
    ],
)
def test_a_bad_seed_is_explained(write, content, expected):
    path = write("seeds.csv", f"relation,sentence,head,tail,label,tail_start\n{content}")
    assert expected in refusal(read_seeds, path)


def test_a_file_that_is_no_seeds_table_is_explained(write):
    assert "needs a header with relation" in refusal(read_seeds, write("a.csv", table(ROWS)))
    assert "plain text with no relations" in refusal(read_seeds, write("c.txt", "Ada founded Acme."))
    assert "not an Excel workbook" in refusal(read_seeds, write("d.xlsx", CLEAN))
    assert "f.csv is empty" in refusal(read_seeds, [write("e.csv", CLEAN), write("f.csv", "")])


def test_repeats_count_once_and_a_slip_in_a_relations_name_is_mended(write):
    rows = [[name, f"Ada {verb} Bob.", "Ada", "Bob"] for name, verb in [("met", "met"), ("met", "saw"), ("Met", "got")]]
    seed_set = read_seeds([write("a.csv", table([HEADER, *rows])), write("b.csv", table([HEADER, rows[0]]))])
    assert [seed.relation for seed in seed_set.seeds] == ["met"] * 3
    assert seed_set.notes == ("Repeated seeds, which count once: 1.", 'The relation "Met" was read as "met".')


def test_a_full_stop_after_a_relations_name_is_a_slip_too(write):
    rows = [
        [name, f"Ada {verb} Bob.", "Ada", "Bob"] for name, verb in [("met.", "met"), ("met", "saw"), ("met", "got")]
    ]
    assert {seed.relation for seed in read_seeds(write("a.csv", table([HEADER, *rows]))).seeds} == {"met"}


def test_rows_without_a_sentence_are_bare_pairs(write):
    path = write("pairs.csv", "relation,head,tail\nbased in,Acme,Oslo\n")
    assert read_seeds(path).pairs == (BarePair("based in", "Acme", "Oslo", origin=f"{path}, row 2"),)
    assert "it has no sentence" in refusal(read_labelled, path)


def test_a_gold_table_may_leave_the_relation_blank(write):
    path = write("gold.csv", table([HEADER, ROWS[0], ["", *ROWS[2][1:]]]))
    assert [one.relations for one in read_labelled(path)] == [("founded by",), ()]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("=+-@' \t\n\",;😀a", max_size=5), st.sampled_from(",;\t"))
def test_a_guarded_review_sheet_comes_back_exactly(tmp_path_factory, start, separator):
    sentence = f"{start}-Ada met Bob"
    cells = [guard("=r"), guard(sentence), guard("-Ada"), "Bob", "yes", len(start), len(start) + 9, 0.5]
    path = tmp_path_factory.getbasetemp() / "to-review.csv"
    path.write_bytes(table([[*HEADER, "head_start", "tail_start", "score"], cells], delimiter=separator).encode())
    [seed] = read_seeds(path).seeds
    assert (seed.relation, seed.instance.text, seed.instance.head_name) == ("=r", sentence, "-Ada")
    assert [row_seed(*row) for row in seed_rows(str(path))] == [seed]


def test_a_review_sheet_may_be_empty_and_a_blank_answer_is_none(write):
    header = [*HEADER, "score"]
    assert list(seed_rows(write("a.csv", table([header])))) == []
    rows = seed_rows(write("b.csv", table([header, *([*row, 0.5] for row in ROWS)])))
    assert [row_label(*row) for row in rows] == [True, False, None, None]
