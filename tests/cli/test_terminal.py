import os
import subprocess
import sys

import pytest

from adasre.core.progress import TerminalReporter
from tests.support import CORPUS, SEEDS, TINY_MODEL, write_rows

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m"


def test_a_name_is_printed_where_the_output_has_no_such_letters(tmp_path):
    row = {"text": "Łódź lies in Poland.", "h": {"name": "Łódź"}, "t": {"name": "Poland"}}
    flags = ["--corpus", write_rows(tmp_path / "corpus.jsonl", [row]), "--model", TINY_MODEL, "--method", "finetune"]

    done = subprocess.run(
        [sys.executable, "-m", "adasre", "check", *flags],
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )

    assert done.returncode == 0, done.stderr
    assert r"[\u0141ód\u017a](head) lies in" in done.stdout.decode("cp1252")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (f"owns,Acme owns Globex.,Acme{ESCAPES},Globex", "is not in the sentence"),
        (f"owns{ESCAPES},Acme owns Globex.,Acme,Globex,no", "only counter-examples"),
    ],
)
def test_escape_codes_in_a_cell_never_reach_the_terminal(tmp_path, command, row, said):
    (tmp_path / "seeds.csv").write_text(f"relation,sentence,head,tail,label\n{row}\n", encoding="utf-8")

    status, output = command("run", "--corpus", CORPUS, "--seeds", "seeds.csv")

    assert status == 1 and said in output
    assert not set(output) & set("\x1b\x07\x9b")


def test_nor_do_those_in_a_file_name(command):
    status, output = command("run", "--corpus", f"missing{ESCAPES}.txt", "--seeds", SEEDS)

    assert status == 1 and "missing" in output and "\x1b" not in output


@pytest.mark.parametrize(("count", "said"), [(1, "Learning: 1 relation in"), (1200, "Learning: 1,200 relations in")])
def test_a_finished_step_is_counted_in_plain_english(capsys, count, said):
    with TerminalReporter().progress("Learning", count, "relations") as advance:
        advance(count)

    assert capsys.readouterr().err.startswith(said)
