"""Reading corpora, seeds and labelled rows, in the formats that people already have."""

from adasre.reading.corpus import documents_from_table, documents_to_table, read_corpus, sentences_of
from adasre.reading.finding import list_files
from adasre.reading.items import BarePair, Document
from adasre.reading.labelled import read_labelled
from adasre.reading.options import INPUT_FORMATS, ReadOptions
from adasre.reading.seeds import SeedSet, read_seeds
from adasre.reading.sheet import row_label, row_seed, seed_rows

__all__ = [
    "INPUT_FORMATS",
    "BarePair",
    "Document",
    "ReadOptions",
    "SeedSet",
    "documents_from_table",
    "documents_to_table",
    "list_files",
    "read_corpus",
    "read_labelled",
    "read_seeds",
    "row_label",
    "row_seed",
    "seed_rows",
    "sentences_of",
]
