"""FinRE and its kin: head, tail, relation and sentence between tabs, with no header."""

from collections.abc import Iterator

from adasre.core.instances import Mention
from adasre.reading.faults import RowFault
from adasre.reading.files import File
from adasre.reading.formats.occurrences import choose_occurrences
from adasre.reading.items import Example
from adasre.reading.names import find, occurrences
from adasre.reading.row import Context, sentence

_NO_RELATION = ("unknown", "NA", "")


def recognises(file: File) -> bool:
    rows = [line.strip().split("\t") for line in file.first_lines]
    fitting = sum(len(cells) == 4 and all(name.strip() in cells[3] for name in cells[:2]) for cells in rows)
    return 2 * fitting > len(rows)


def records(file: File) -> Iterator[tuple[str, str]]:
    return file.filled_lines()


def parse(line: str, context: Context) -> Example:
    cells = line.split("\t", 3)
    if len(cells) != 4:
        raise RowFault(f"it has {len(cells)} of 4 cells. Write head, tail, relation and sentence, with tabs between.")
    relation, text = cells[2].strip(), sentence(cells[3].rstrip())
    # These sets drop the spaces between words, so a Latin name may run on into the next one.
    heads, tails = (
        occurrences(text, name) or occurrences(text, name, inside_words=True) or find(text, name, role)
        for name, role in zip(cells, ("head", "tail"), strict=False)
    )
    head, tail = choose_occurrences(text, heads, tails, context)
    instance = context.instance({}, text, Mention(*head), Mention(*tail))
    return Example(instance, () if relation in _NO_RELATION else (relation,))
