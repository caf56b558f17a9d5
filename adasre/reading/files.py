"""Finding input files, and reading their lines."""

import glob
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from adasre import storage
from adasre.errors import AdasreError
from adasre.reading.faults import FileFault, quoted
from adasre.reading.limits import MAX_CHARACTERS

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
MARKDOWN_SUFFIXES = (".md", ".markdown")
SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, *MARKDOWN_SUFFIXES, ".parquet", ".txt", ".ann")

_HAS_NUL = "it holds a NUL character, as UTF-16 and binary files do. Save it as UTF-8 text without one."
_NOT_UTF8 = 'it is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8" or .xlsx).'
_UNDECODED = re.compile("[\0\udc80-\udcff]")  # bytes that are not UTF-8, and the zeros of UTF-16
_ABOUT_THE_DATA = re.compile(r"(^|/)(readme|licen[cs]e)\.(md|txt)$", re.IGNORECASE)
_TEXT_ITSELF = 'To pass text itself from Python, write [{"text": "…"}].'
_PACKED = (".gz", ".bz2", ".zst", ".lz4")
_HEAD = 65_536


@dataclass(frozen=True)
class File:
    location: str
    name: str  # within the corpus's folder, so the same on every machine

    @cached_property
    def suffix(self) -> str:
        path = PurePath(self.location.lower())
        return path.with_suffix("").suffix if path.suffix in _PACKED else path.suffix

    @cached_property
    def head(self) -> str:
        """The start of the text, from which its format is told."""
        with self.open() as stream:
            return checked(stream.read(_HEAD))

    @cached_property
    def first_lines(self) -> list[str]:
        return [line for line in self.head.splitlines() if line.strip()][:20]

    def open(self) -> io.TextIOWrapper:
        """Line ends stay as they are, so offsets count the user's own characters. Pass what is read to `checked`."""
        stream = io.BufferedReader(storage.open_stream(self.location), 1 << 16)
        return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1, with their line ends."""
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_CHARACTERS:
                    raise FileFault(too_long("the line"), f"line {number}")
                yield number, checked(line, number)

    def filled_lines(self) -> Iterator[tuple[str, str]]:
        """The place and the text of each line that isn't blank."""
        return ((f"line {number}", line.rstrip("\r\n")) for number, line in self.lines() if not line.isspace())

    def text(self) -> str:
        with self.open() as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise FileFault(too_long("the document"))
        return checked(text)

    def sibling(self, suffix: str) -> "File":
        return File(*(os.path.splitext(path)[0] + suffix for path in (self.location, self.name)))


def checked(text: str, first_line: int = 1) -> str:
    if (text.isascii() and "\0" not in text) or not (undecoded := _UNDECODED.search(text)):
        return text
    line = first_line + text.count("\n", 0, undecoded.start())
    raise FileFault(_HAS_NUL if undecoded[0] == "\0" else _NOT_UTF8, f"line {line}")


def too_long(what: str) -> str:
    return f"{what} is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."


def list_files(source: storage.Location) -> list[str]:
    """Every file that reading a file, folder or glob depends on, in order."""
    files = find_files(source, Counter())
    texts = [file.sibling(".txt") for file in files if file.suffix == ".ann"]
    return sorted({file.location for file in files + [text for text in texts if storage.exists(text.location)]})


def find_files(source: storage.Location, notes: Counter[str]) -> list[File]:
    """A brat document is listed once, as its .ann file."""
    source = os.path.expanduser(source)
    if "\n" in source or any(len(part.encode(errors="replace")) > 255 for part in re.split(r"[/\\]", source)):
        raise AdasreError(f"{quoted(source)} is not a path. {_TEXT_ITSELF}")
    if storage.is_folder(source):
        root, found = source, _readable_files(source, notes)
    elif storage.exists(source):
        root, found = os.path.dirname(source), [source]
    elif glob.has_magic(source):
        root, found = os.path.dirname(re.split(r"[*?\[]", source)[0]), storage.glob(source)
        if not found:
            raise AdasreError(f"No file matches {source}. Check the pattern; ** stands for any number of folders.")
    else:
        hint = f" {_TEXT_ITSELF}" if source.endswith(".") else ""
        raise AdasreError(f"{source} does not exist. Check the path.{hint}")
    files = [File(location, _relative(location, root)) for location in found]
    brat_texts = {file.sibling(".txt").location for file in files if file.suffix == ".ann"}
    return [file for file in files if file.location not in brat_texts]


def _readable_files(folder: str, notes: Counter[str]) -> list[str]:
    """Leaves out hidden files, Excel's and Spark's markers, and the output of runs."""
    files = [File(info.location, _relative(info.location, folder)) for info in storage.files_in(folder)]
    runs = tuple(file.name.removesuffix("run.json") for file in files if file.name.endswith("/run.json"))
    hidden = re.compile(r"(^|/)(\.|~\$|__MACOSX/|_SUCCESS$|_temporary/)")
    visible = [file for file in files if not hidden.search(file.name) and not file.name.startswith(runs)]
    notes.update(
        f"files left out for their ending ({file.suffix or 'none'})" for file in visible if file.suffix not in SUFFIXES
    )
    readable = [file for file in visible if file.suffix in SUFFIXES]
    if any(file.suffix not in (".txt", *MARKDOWN_SUFFIXES) for file in readable):
        data = [file for file in readable if not _ABOUT_THE_DATA.search(file.name)]
        notes.update(["README and licence files left out beside the data"] * (len(readable) - len(data)))
        readable = data
    if not readable:
        raise AdasreError(f"{folder} has no file to read. Its files must end in one of {', '.join(SUFFIXES)}.")
    return [file.location for file in readable]


def _relative(location: str, root: str) -> str:
    return location.removeprefix(root).replace(os.sep, "/").lstrip("/")
