"""Mentions that a pattern finds and NER models are not trained on: dates, numbers, and titles in quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from adasre.core.instances import Mention, digest
from adasre.reading.names import UNSPACED


@dataclass(frozen=True)
class Pattern:
    """Each named group is a mention, with the group's name as its type."""

    expression: str

    @property
    def fingerprint(self) -> str:
        return f"{digest(self.expression):x}"

    def find(self, sentences: Sequence[str]) -> list[list[Mention]]:
        pattern = re.compile(self.expression)
        return [
            [
                Mention(*found.span(kind), type=kind)
                for found in pattern.finditer(sentence)
                if (kind := found.lastgroup) is not None
            ]
            for sentence in sentences
        ]


_ = r"\s{1,4}"  # also a line end with its indent
_LETTER = rf"[^\W{UNSPACED}]"
_START, _END = rf"(?<!{_LETTER})(?<!\d[.,])", rf"(?!{_LETTER}|[.,]\d)"
_MONTH_NAME = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_MONTH = rf"(?:{_MONTH_NAME}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b(?: ?\.)?)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d{3}|20\d\d)"
_THEN_YEAR = rf"(?:\s?,\s{{0,4}}|{_}(?:of{_})?)(?:{_YEAR}|[1-9]\d\d(?=\s?[)–—.,;-]))"
_CALENDAR = "|".join(
    [
        rf"{_DAY}{_}(?:of{_})?{_MONTH}{_THEN_YEAR}",
        rf"{_DAY}{_}(?:of{_})?{_MONTH_NAME}",
        rf"{_MONTH}{_}{_DAY}(?:{_THEN_YEAR})?",
        rf"{_MONTH}{_THEN_YEAR}",
        rf"{_YEAR}[-/]\d\d?[-/]\d\d?",
        rf"\d\d?[./-]\d\d?[./-]{_YEAR}",
        r"\d{4}年(?:\d\d?月(?:\d\d?[日号])?)?|\d\d?月\d\d?[日号]",
    ]
)
_PERIOD = "|".join(
    [
        rf"\d{{1,4}}{_}(?:BCE?|AD|CE)|AD{_}\d{{1,4}}",
        rf"\d\d?(?:st|nd|rd|th)(?:{_}|\s?-\s?)centur(?:y|ies)",
        rf"(?<![$€£¥] )(?<![$€£¥]){_YEAR}(?:s|[–/-]\d\d(?!\d))?(?!\s?%)",
        rf"(?<=\b[Ii]n ){_MONTH_NAME}",
    ]
)
_SCALE = "(?:hundred|thousand|million|billion|trillion)"
_SMALL = "two|three|four|five|six|seven|eight|nine"
_WORD = (
    rf"(?i:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:\s?-\s?(?:one|{_SMALL}))?"
    rf"|(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven|twelve|{_SMALL}|(?:one|a)(?={_}{_SCALE}))"
)
_UNIT = (
    r"(?:%|°[CF]|percent|per cent|dollars|euros|pounds|[kcm]?m²?|[kmµ]?g|m[lL]|[kMG]W|[MGT]B|mph|ft|feet|miles|acres"
    r"|hectares|(?:square )?(?:kilo)?met(?:re|er)s|ton(?:ne)?s|(?:year|month|week|day|hour|minute)s?)"
)
_AMOUNT = (
    rf"(?:(?:US ?)?[$€£¥]\s?)?(?:\d{{1,15}}(?:[.,]\d{{1,15}}){{0,5}}|{_WORD})"
    rf"(?:{_}{_SCALE}|bn|[万亿]元?)?(?:\s{{0,4}}{_UNIT})?"
)

DATES = Pattern(rf"{_START}(?P<DATE>{_CALENDAR})(?:{_END}|(?<=[年月日号]))")
# The 19 of "COVID-19" is no number.
NUMBERS = Pattern(rf"{_START}(?<![A-Za-z]-)(?:(?P<DATE>{_PERIOD})|(?P<NUMBER>{_AMOUNT})){_END}")
# Every quoted stretch is matched, so that a closing quote is not taken for an opening one.
_TITLE_WORD = r"(?:[A-Z0-9][\w'’.&-]*+|(?:a|an|and|at|by|for|from|in|of|on|or|the|to|with|n't|'\w{1,2})\b|[&,:!?()-])"
TITLES = Pattern(
    rf"""["“] ?(?P<MISC>[A-Z][\w'’.&-]*+(?: ?{_TITLE_WORD}){{0,11}}?)[,.]? ?["”]|["“][^"“”]{{0,500}}["”]"""
)
