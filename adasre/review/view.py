"""The desk as the page shows it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pyarrow.compute as pc

from adasre import storage
from adasre.instances import Instance, Seed
from adasre.outputs.answers import Subject
from adasre.outputs.marking import marked
from adasre.outputs.matches import instance_of, rows_about
from adasre.outputs.records import Record
from adasre.outputs.standing import Verdicts, both_ways
from adasre.pairs import Array
from adasre.review.audit import Audit
from adasre.review.desk import Desk

CARD_CONTEXT = 500


def page_state(desk: Desk, relation: str | None, history: int) -> Record:
    """With `relation`, the card and the history are of that relation alone."""
    desk.refresh()
    current = desk.answers()
    answers, verdicts = current.standing, current.verdicts(desk.symmetric)
    done = rows_about(desk.queue, {**both_ways(verdicts, desk.symmetric), **desk.skipped})
    is_open = np.ones(len(desk.queue), bool)
    is_open[list(done)] = False
    left = {
        count["values"]: count["counts"] for count in desk.queue["relation"].filter(is_open).value_counts().tolist()
    }

    sampled = {subject for subject, _ in done.values()}
    latest = {answer.subject: answer for answer in answers if desk.audit is None or answer.subject in sampled}
    shown = [answer for answer in reversed(answers) if latest.get(answer.subject) is answer]
    counts = Counter(answer.relation for answer in shown)
    listed = [answer for answer in shown if relation in (None, answer.relation)]
    undoable = desk.last_action or (listed[0].subject if listed else None)
    return {
        "run": storage.readable(PurePath(desk.run).name),
        "relations": [{"name": name, "answered": counts[name], "left": left.get(name, 0)} for name in desk.extractors],
        "card": _next_card(desk, relation, is_open),
        "history": [{**_pair(answer.relation, answer.instance), "label": answer.label} for answer in listed[:history]],
        "answers": len(listed),
        "skipped": len(desk.skipped),
        "undo": undoable and _subject(undoable),
        "unlearned": _unlearned(desk, verdicts),
        "audit": None if desk.audit is None else [_audit_record(*item) for item in audits(desk).items()],
    }


def audits(desk: Desk) -> dict[str | None, Audit]:
    """Of the whole sample, under None, and of each relation in it."""
    answered = both_ways(desk.answers().verdicts(desk.symmetric), desk.symmetric)
    judged = [answered[subject] for subject, _ in rows_about(desk.queue, answered).values()]
    sizes = Counter(desk.queue["relation"].to_pylist())

    def audit(seeds: Sequence[Seed], sample: int) -> Audit:
        return Audit(sum(seed.positive for seed in seeds), len(seeds), sample)

    each = {name: audit([seed for seed in judged if seed.relation == name], sizes[name]) for name in sorted(sizes)}
    return {None: audit(judged, len(desk.queue)), **each}


def _next_card(desk: Desk, relation: str | None, is_open: Array) -> Record | None:
    if desk.returned and relation in (None, desk.returned[0]):
        name, instance = desk.returned
        rows = rows_about(desk.queue, {(name, instance.key): Seed(name, instance)})
        return _card(desk, name, instance, next((row for _, row in rows.values()), None))
    if relation is not None:
        is_open = is_open & pc.equal(desk.queue["relation"], relation).to_numpy()
    if not is_open.any():
        return None
    row = desk.queue.slice(int(is_open.argmax()), 1).to_pylist()[0]
    return _card(desk, row["relation"], instance_of(row), row)


def _card(desk: Desk, relation: str, instance: Instance, row: Record | None) -> Record:
    desk.offer(relation, instance)
    saved = desk.extractors.get(relation)
    card = {
        **_pair(relation, instance),
        "pieces": marked(instance, CARD_CONTEXT),
        "source": [part for part in (instance.document, *instance.extra.values()) if part],
        "symmetric": bool(saved and saved.symmetric),
    }
    if row and saved and desk.audit is None:  # an audit hides the model's opinion, which would sway the answer
        card |= {"score": row["score"], "accepted": row["score"] >= saved.extractor.cut}
        if (nearest := row["nearest_seed_index"]) < len(saved.examples):  # a run may be half published
            card["seed"] = marked(saved.examples[nearest].instance)
    return card


def _pair(relation: str, instance: Instance) -> Record:
    return {**_subject((relation, instance.key)), "head": instance.head_name, "tail": instance.tail_name}


def _subject(subject: Subject) -> Record:
    return {"relation": subject[0], "key": str(subject[1])}  # JavaScript's numbers can't hold 64 bits


def _unlearned(desk: Desk, answered: Verdicts) -> int:
    """Answers given, changed or undone since the extractors were fitted."""
    extractors = desk.extractors.values()
    known = {(seed.relation, seed.instance.key): seed.positive for s in extractors for seed in (*s.seeds, *s.answers)}
    fresh = [seed for key, seed in answered.items() if key[0] in desk.extractors and known.get(key) != seed.positive]
    undone = [
        seed for saved in extractors for seed in saved.answers if (seed.relation, seed.instance.key) not in answered
    ]
    # A swap is one answer, though it speaks of the pair both ways.
    return len({(seed.relation, min(seed.instance.key, seed.instance.reversed().key)) for seed in fresh + undone})


def _audit_record(relation: str | None, audit: Audit) -> Record:
    figures = {"precision": audit.precision, "interval": audit.interval} if audit.judged else {}
    return {"relation": relation, "right": audit.right, "judged": audit.judged, "sample": audit.sample, **figures}
