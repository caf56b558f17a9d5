"""What a run leaves behind: tables, extractors, a report, answers, and the graph in other tools' formats."""

from adasre.outputs.answering import current_answers
from adasre.outputs.exporting import EXPORT_FORMATS, export
from adasre.outputs.extractors import EncoderName, SavedExtractor, load_extractors
from adasre.outputs.matches import concat_matches, matches_table
from adasre.outputs.results import RelationResult, RunSummary, relation_result
from adasre.outputs.tables import read_matches, write_matches
from adasre.outputs.writing import write_outputs

__all__ = [
    "EXPORT_FORMATS",
    "EncoderName",
    "RelationResult",
    "RunSummary",
    "SavedExtractor",
    "concat_matches",
    "current_answers",
    "export",
    "load_extractors",
    "matches_table",
    "read_matches",
    "relation_result",
    "write_matches",
    "write_outputs",
]
