import csv
import io
from collections import Counter

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasre.reading import read_corpus, read_seeds
from tests.reading.conftest import refusal, triples

HEADER = ["relation", "sentence", "head", "tail"]


def seed(verb):
    return [verb, f"Ada {verb} Bob.", "Ada", "Bob"]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "Old" else "visible"
            for cells in rows:
                sheet.append(cells)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_every_sheet_with_the_columns_is_read_and_the_others_are_named(workbook):
    seed_set = read_seeds(
        workbook(
            Cover=[["Text"], ["Read me first"]],
            One=[HEADER, seed("met")],
            Two=[["A title"], [*reversed(HEADER), "label"], [*reversed(seed("saw")), "no"]],
            Old=[HEADER, seed("hit")],
            Three=[HEADER, seed("got")],
        )
    )
    assert [(one.relation, one.positive) for one in seed_set.seeds] == [("met", True), ("saw", False), ("got", True)]
    assert seed_set.origins[1].endswith("book.xlsx, sheet Two, row 3")
    assert seed_set.notes == (
        'Sheets left out for lacking the columns ("Cover"): 1.',
        'Sheets left out for being hidden ("Old"): 1.',
    )


def test_a_sheet_with_a_mistyped_header_is_refused(workbook):
    path = workbook(One=[HEADER, seed("met")], Two=[[*HEADER[:3], "tial"], seed("saw")])
    assert 'sheet Two: the column "tial" is nearly "tail"' in refusal(read_seeds, path)


def test_the_documents_of_several_sheets_have_their_own_ids(workbook):
    notes = Counter()
    documents = read_corpus(workbook(May=[["text"], ["One."]], June=[["Body"], ["Two."]]), notes=notes)
    assert [(one.id, one.text) for one in documents] == [("book.xlsx:May:2", "One."), ("book.xlsx:June:2", "Two.")]
    assert not notes


def test_excels_escapes_are_undone(workbook):
    path = workbook(One=[HEADER, ["met", "Ada_x000D_\nKing met Bob_x0041_.", "Ada King", "met_x000D_"]])
    assert read_seeds(path).seeds[0].instance.text == "Ada\r\nKing met Bob_x0041_."


@pytest.mark.parametrize(
    "content",
    [
        'relation,sentence,head,tail\nr,"Ada met Bob.,Ada,Bob\nr,Cy, too, met Di.,Cy,Di\nr,Ada is 5",Ada,is\n',
        'relation,sentence,head,tail,label\nr,"Ada met Bob.,Ada,Bob\nr,Cy saw Di",Cy,Di,no\n',
        'relation, sentence, head, tail, notes\nr, Ada met Bob., Ada, Bob, "sure\nr, Cy met Di., Cy, Di, ok\n',
        'relation, sentence, head, tail\nr, "Ada met Bob., Ada, Bob\nr, "Cy met Di.", Cy, Di\n',
        'id,text\n1,"Ada met Bob.\n2,Cy is 5"\n3,Di left.\n',
        'id;text\n1;"Ada met Bob.\n2;Cy met Di.\n',
    ],
)
def test_an_unclosed_quote_is_refused_at_its_row(write, content):
    assert "row 2: its quotes don't pair up" in refusal(read_corpus, write("a.csv", content))


def test_a_quote_in_a_file_with_tabs_is_only_a_quote(write):
    rows = [HEADER, ["r", '"Ada met Bob', "Ada", "Bob"], ["r", 'and Cy met Di"', "Cy", "Di"]]
    seed_set = read_seeds(write("a.tsv", "\n".join(map("\t".join, rows))))
    assert triples(seed_set) == [("Ada", "r", "Bob"), ("Cy", "r", "Di")]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Ada", ", ", "; ", "\n", "\r\n", '"', " 1,000 "]), max_size=12), st.integers(0, 3))
def test_prose_of_several_lines_stays_one_cell(tmp_path_factory, pieces, others):
    text, content = f"So {''.join(pieces)}.", io.StringIO()
    csv.writer(content).writerows([[*"abc"[:others], "text"], [*"123"[:others], text]])
    path = tmp_path_factory.getbasetemp() / "prose.csv"
    path.write_bytes(content.getvalue().encode())
    assert [document.text for document in read_corpus(path)] == [text]
