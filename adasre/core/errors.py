"""The error that a user can act on, and text that is safe to show."""

import re

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class AdasreError(Exception):
    """Names the fault, the value and the remedy. The command line prints it without a traceback."""

    def __str__(self) -> str:
        return printable(super().__str__())


def printable(text: str) -> str:
    """Without the characters that a terminal would act on, but for line ends."""
    return _CONTROL.sub(" ", text)
