"""A row's yes or no, as people and spreadsheets write it."""

from adasre.reading.faults import RowFault, quoted
from adasre.reading.workbook import cell_text

_YES = {"yes", "y", "true", "t", "1", "1.0", "positive", "wahr", "vrai", "ja", "oui", "是"}
_NO = {"no", "n", "false", "f", "0", "0.0", "negative", "falsch", "faux", "nein", "non", "否"}
SKIPPED = 'rows skipped for the label "?"'


def parse_label(value: object) -> bool | None:
    """Whether a row is an example or a counter-example; None for one to skip. No label means yes."""
    label = cell_text(value).strip().casefold()
    if label in ("?", "skip"):
        return None
    if label and label not in _YES and label not in _NO:
        raise RowFault(f"the label is {quoted(value)}. Write yes, no, or ? to skip the row.")
    return label not in _NO


def says_no(cell: str) -> bool:
    """In words, as a 0 may be any number."""
    return len(cell) > 1 and cell.isalpha() and cell.casefold() in _NO
