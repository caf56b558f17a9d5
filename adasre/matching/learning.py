"""Learn a relation with any method, and find its matches in the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from adasre.matching import chain
from adasre.matching.matcher import Matcher
from adasre.matching.matches import Matches
from adasre.matching.questions import choose_questions
from adasre.matching.reader import Reader
from adasre.methods.interface import Learned, Method, Step, Task, Verdicts
from adasre.methods.odds import logit
from adasre.methods.weighing import Weighing, slack_for
from adasre.pairs import Array
from adasre.verifying.choosing import choose_claim

QUESTIONS = 20
# For a method that takes no notice of verdicts: each counts by how it compares with the seeds' own.
VERDICT_WEIGHT, VERDICT_REACH, USUAL_GAIN = 0.6, 8.0, 0.65


@dataclass(frozen=True)
class Expansion:
    matcher: Matcher
    matches: Matches  # best first
    questions: Matches  # the pairs whose answers would teach most, in that order
    started_from: Matches
    trace: Sequence[Step]
    doubts: Mapping[int, str]


def learn(
    method: Method, task: Task, reader: Reader | None = None, min_score: float | None = None
) -> tuple[Matcher, Learned]:
    relation, claim = task.relation, None
    if reader:
        claim = choose_claim(relation, reader.verify)
        seeds, others = (reader.verify(claim.text, pairs) for pairs in (relation.examples, relation.counter_examples))
        verdicts = Verdicts(partial(reader.of_rows, claim.text), seeds, others, claim.is_specific, reader.is_tuned)
        task = replace(task, verdicts=verdicts)
    learned = method.learn(task)
    extractor = learned.extractor if min_score is None else replace(learned.extractor, cut=min_score)
    weighing = (learned.weighing or _usual_weighing(task.verdicts, extractor.cut)) if task.verdicts else None
    return Matcher(relation, extractor, task.seeds.matrix(), claim, weighing), learned


def expand(method: Method, task: Task, reader: Reader | None = None, min_score: float | None = None) -> Expansion:
    matcher, learned = learn(method, task, reader, min_score)
    return expansion_of(task, matcher, learned, chain.score(matcher, task.corpus, reader))


def expansion_of(task: Task, matcher: Matcher, learned: Learned, scores: Array) -> Expansion:
    corpus = task.corpus
    answered = np.isin(corpus.key, np.concatenate([task.seeds.key, task.counter_examples.key]))
    questions = choose_questions(corpus, np.where(answered, 0, scores), matcher.extractor.cut, QUESTIONS)
    matches, asked, first = (
        Matches.of(matcher, corpus, scores, rows, learned.trace)
        for rows in (chain.accepted(matcher, scores), questions, np.array(learned.started_from, np.int64))
    )
    return Expansion(matcher, matches, asked, first, learned.trace, learned.doubts)


def _usual_weighing(verdicts: Verdicts, cut: float) -> Weighing:
    """It reads the pairs that a verdict as good as the seeds' would lift over the cut."""
    usual = float(np.median(verdicts.of_seeds))
    lowest = USUAL_GAIN - VERDICT_WEIGHT * VERDICT_REACH
    return Weighing(
        logit(cut) - USUAL_GAIN,
        [usual - VERDICT_REACH, usual],
        [lowest, USUAL_GAIN],
        slack_for(usual, verdicts.of_seeds),
    )
