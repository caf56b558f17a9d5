"""Text in a CSV cell stays text: what a spreadsheet would run as a formula gets a leading apostrophe."""

import re

# Apostrophes in front count too, so that guarding can be undone exactly. Arrow reads the same pattern.
FORMULA = "['\t\r\n ]*[-=+@＝＋－＠]"
_FORMULA = re.compile(FORMULA)


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
