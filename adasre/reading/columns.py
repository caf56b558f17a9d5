"""What a column's name means. One that is nearly ours is read as meant or refused, and never dropped."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from adasre.reading.faults import FileFault, quoted

_LONGEST = 200  # characters; a longer cell names no column
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")  # also in "headType" and "alias2"
_REMARK = re.compile(r"(?<=\S)\s*[(\[].*")  # as in "Label (yes/no)"
_FILLERS = frozenset({"the", "of", "example", "seed", "entity", "mention", "name", "text"})
# "Sentence ID" and "Label source" are about a column of ours, and don't hold it.
_ABOUT = frozenset(
    {"id", "no", "nr", "number", "index", "count", "length", "source", "url", "date", "by", "note", "comment", "score"}
)

Words = frozenset[str]


@lru_cache(maxsize=1024)
def column_key(name: object) -> str:
    """The same for "Head Start", "head-start" and "head_start"."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns of one kind of table."""

    names: Mapping[str, tuple[str, ...]]  # each of ours, with its other names
    needed: tuple[Collection[str], ...]  # a header has all of one of these

    def suffice(self, present: Iterable[str]) -> bool:
        return any(map(set(present).issuperset, self.needed))

    def found(self, header: Iterable[object]) -> dict[str, str]:
        """Which column of the header is each of ours."""
        return _match(self, tuple(map(str, header)))[0]

    def near(self, header: Iterable[object]) -> dict[str, str]:
        """For each of ours that the header lacks, or spells loosely twice, a column that may be meant."""
        return _match(self, tuple(map(str, header)))[1]

    def refuse_near(self, header: Iterable[object], used: Collection[str], spared: Collection[str] = ()) -> None:
        """Only the columns that will be `used` matter. The user has named the `spared` ones for another purpose."""
        for ours, column in self.near(header).items():
            if ours in used and column_key(column) not in map(column_key, spared):
                raise FileFault(
                    f"the column {quoted(column)} is nearly {quoted(ours)}, but would not be read. "
                    f"Keep one column called {quoted(ours)} or, if this one holds something else, rename it."
                )

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Our name for each, the preferred ones first."""
        return {name: name for name in self.names} | {o: name for name, others in self.names.items() for o in others}

    @cached_property
    def phrases(self) -> dict[Words, str]:
        return {frozenset(_words(spelling)): ours for spelling, ours in self.spellings.items()}


@lru_cache(maxsize=512)  # a table's rows share their header
def _match(columns: Columns, header: tuple[str, ...]) -> tuple[dict[str, str], dict[str, str]]:
    by_key = {column_key(column): column for column in header if len(column) < _LONGEST}
    found = {ours: by_key[spelling] for spelling, ours in reversed(columns.spellings.items()) if spelling in by_key}
    exact, near, unknown = set(found), {}, []
    for column in (column for key, column in by_key.items() if key not in columns.spellings):
        ours = _loosely(column, columns) or _loosely(_REMARK.sub("", column), columns)
        if ours is None:
            unknown.append(column)
        elif ours not in exact and found.setdefault(ours, column) != column:
            near[ours] = column
    for column in unknown:
        if ours := _nearest(_words(column), columns, found):
            near.setdefault(ours, column)
    return found, near


def _words(name: str) -> list[str]:
    """In the singular."""
    return [re.sub(r"(?<=alias)es$|(?<=\w\w)(?<!alia)s$", "", word.casefold()) for word in _WORD.findall(name)]


def _loosely(column: str, columns: Columns) -> str | None:
    """Whatever its number, punctuation and order of words, and with words that add nothing."""
    words = frozenset(_words(column))
    fitting = [phrase for phrase in columns.phrases if phrase <= words and words - phrase <= _FILLERS]
    best = max(fitting, key=lambda phrase: (len(phrase - _FILLERS), len(phrase)), default=None)
    return columns.phrases[best] if best else None


def _nearest(words: list[str], columns: Columns, present: Collection[str]) -> str | None:
    """The missing column whose name is among the words, even mistyped or run together."""
    for spelling, ours in columns.spellings.items():
        if ours not in present and _alike("".join(words), spelling.replace("_", "")):
            return ours
    for phrase, ours in sorted(columns.phrases.items(), key=lambda entry: -len(entry[0])):
        if ours in present or not all(any(_alike(word, part) for word in words) for part in phrase):
            continue
        others = {word for word in words if not any(_alike(word, part) for part in phrase)}
        about_another = any(columns.spellings.get(word) in present for word in others - _FILLERS)  # as "head label"
        if not about_another and words[-1] not in others & _ABOUT:
            return ours
    return None


def _alike(word: str, ours: str) -> bool:
    """Equal, but for one slip of the fingers."""
    if len(ours) < 4 or word[:1] != ours[0] or abs(len(word) - len(ours)) > 1:
        return word == ours
    return sorted(word) == sorted(ours) or SequenceMatcher(None, word, ours).ratio() >= 0.8
