"""One graph from runs and predictions, in another tool's format."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

import pyarrow as pa
import pyarrow.compute as pc

from adasre import storage
from adasre.errors import AdasreError
from adasre.instances import Seed, to_table
from adasre.outputs import files, formats
from adasre.outputs.answers import Answer, Subject, answered_rows, both_ways, read_log, verdicts
from adasre.outputs.extractors import SavedExtractor, load_extractors
from adasre.outputs.graph import Graph, build_graph
from adasre.outputs.matches import IDENTITY, MATCH_SCHEMA, concat_matches, kept_name, without_copies
from adasre.outputs.tables import read_matches
from adasre.outputs.turtle import write_turtle

_WRITERS: dict[str, Callable[[Graph, storage.Location], None]] = {
    "csv": formats.write_csv,
    "jsonl": formats.write_json_lines,
    "turtle": write_turtle,
    "neo4j": formats.write_neo4j,
    "opennre": formats.write_opennre,
}
EXPORT_FORMATS = tuple(_WRITERS)


def export(sources: Sequence[storage.Location], format: str, out: storage.Location, min_score: float = 0.0) -> str:
    """Returns a line that says what was written. The runs' answers hold for all sources, retrained on or not."""
    if format not in _WRITERS:
        raise AdasreError(f'There is no export format "{format}". Choose from: {", ".join(EXPORT_FORMATS)}.')
    if not 0 <= min_score <= 1:
        raise AdasreError(f"--min-score is {min_score}, but scores lie between 0 and 1.")
    _check_target(sources, format, out)
    matches = concat_matches(read_matches(source) for source in sources)
    runs = [source for source in sources if storage.is_folder(source)]
    log = sorted((answer for run in runs for answer in read_log(run)), key=_order(runs))
    matches = _under_answers(matches, log, [saved for run in runs for saved in load_extractors(run)])
    matches = matches.filter(pc.greater_equal(matches["score"], min_score))
    graph = build_graph(without_copies(matches, [*IDENTITY, "id", "document"]))
    _WRITERS[format](graph, out)
    return (
        f"Wrote {len(graph.triples):,} triples between {len(graph.entities):,} entities, "
        f"from {len(graph.evidence):,} matches, to {out}"
    )


def _order(runs: Sequence[storage.Location]) -> Callable[[Answer], str]:
    """One log is in order already, whatever the clock did; several are merged by time."""
    return lambda answer: answer.time if len(runs) > 1 else ""


def _under_answers(matches: pa.Table, log: Sequence[Answer], extractors: Sequence[SavedExtractor]) -> pa.Table:
    relations = {saved.relation for saved in extractors}
    answered = {subject: seed for subject, seed in verdicts(log).items() if seed.relation in relations}
    implied = both_ways(answered, (saved.relation for saved in extractors if saved.symmetric))
    rows = answered_rows(matches, implied)
    scores = matches["score"].to_numpy().copy()
    for row, subject in rows.items():
        scores[row] = implied[subject].positive
    matches = matches.set_column(MATCH_SCHEMA.get_field_index("score"), "score", pa.array(scores)).filter(scores > 0)
    present: set[Subject] = set(rows.values())
    added = [_as_match(seed) for subject, seed in answered.items() if seed.positive and subject not in present]
    return concat_matches([matches, *added])


def _as_match(answer: Seed) -> pa.Table:
    row = {**to_table([answer.instance]).to_pylist()[0], "relation": answer.relation}
    table = pa.Table.from_pylist([{**row, "score": 1.0, "origin": "answer", "round": 0}], MATCH_SCHEMA)
    for name, value in answer.instance.extra.items():
        table = table.append_column(kept_name(name), pa.array([value]))
    return table


def _check_target(sources: Sequence[storage.Location], format: str, out: storage.Location) -> None:
    target = storage.absolute(out)
    for source in map(storage.absolute, sources):
        if target in (source, *(storage.join(source, name) for name in files.OWN_NAMES)):
            raise AdasreError(f"{out} is part of what is being exported. Give --out another name.")
    if format == "neo4j" and storage.exists(out) and not storage.is_folder(out):
        raise AdasreError(f"{out} is a file, but Neo4j's two import files need a folder. Give --out another name.")
    if format != "neo4j" and storage.is_folder(out):
        raise AdasreError(f"{out} is a folder. Give --out a file's name, such as {PurePath(out, f'graph.{format}')}.")
