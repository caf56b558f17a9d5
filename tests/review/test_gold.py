from dataclasses import replace
from itertools import permutations

import pytest

from adasre.core.errors import AdasreError
from adasre.core.instances import Labelled
from adasre.evaluation.gold import score_run
from tests.outputs.runs import founded, pair, result, saved_extractor

FOUNDER = [saved_extractor("founder")]


def accepting(*names):
    def predict(instances):
        return result("founder", [one for one in instances if (one.head_name, one.tail_name) in names]).matches

    return predict


def counts(score):
    return score.overall.gold, score.overall.predicted, score.overall.correct


def test_precision_and_recall_leave_out_the_seeds_sentences():
    gold = [Labelled(founded(name, "Acme"), ("Founder",)) for name in ("Ada", "Bo", "Cy", "Ada")]
    gold += [Labelled(founded("Di", "Acme"), ()), Labelled(pair("ines founded Seedworks .", "ines", "Seedworks"), ())]

    score = score_run(FOUNDER, gold, accepting(("Ada", "Acme"), ("Di", "Acme"), ("ines", "Seedworks")))

    assert (score.overall.precision, score.overall.recall, score.overall.f1) == pytest.approx((1 / 2, 1 / 3, 0.4))
    assert (score.left_out, score.missed_mentions) == (1, None)


@pytest.mark.parametrize(("symmetric", "expected"), [(True, (1, 1, 1)), (False, (1, 2, 1))])
def test_direction_counts_unless_the_relation_is_symmetric(symmetric, expected):
    gold = [Labelled(founded("Ada", "Bo"), ("P1",)), Labelled(founded("Ada", "Bo").reversed(), ())]
    extractors = [saved_extractor("founder", symmetric=symmetric)]

    score = score_run(extractors, gold, accepting(("Ada", "Bo"), ("Bo", "Ada")), labels={"founder": ["P1"]})

    assert counts(score) == expected


@pytest.mark.parametrize(("both_ways", "expected"), [(True, (2, 2, 1)), (False, (2, 1, 1))])
def test_found_mentions_are_matched_by_overlap_and_missed_ones_counted(both_ways, expected):
    first, second = "Hello. Dr Ada Lind founded Acme in Oslo.", "Bo founded Zed with Cy."
    gold = [Labelled(pair(first, "Dr Ada Lind", "Acme"), ("founder",))]
    gold += [Labelled(pair(second, "Bo", "Zed"), ("founder",))]
    gold += [Labelled(row.instance.reversed(), ()) for row in gold if both_ways]

    def find_pairs(texts):
        assert texts == [first, second]
        found = [pair(first[7:], *names) for names in permutations(["Ada Lind", "Acme", "Oslo"], 2)]
        return [
            *(replace(instance, document="0", document_offset=7) for instance in found),
            pair(second, "Bo", "Cy", document="1", document_offset=0),
        ]

    score = score_run(FOUNDER, gold, accepting(("Ada Lind", "Acme"), ("Ada Lind", "Oslo")), find_pairs)

    assert counts(score) == expected
    assert (score.mentions, score.missed_mentions) == (4, 1)
    assert any("count neither way" in note for note in score.notes) != both_ways


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (Labelled(founded("Ada", "Acme"), ("P112",)), "The gold rows have: P112"),
        (Labelled(founded("Ines", "Seedworks"), ("founder",)), "Every gold row is in a sentence of a seed"),
    ],
)
def test_gold_that_can_measure_nothing_is_refused(row, message):
    with pytest.raises(AdasreError, match=message):
        score_run(FOUNDER, [row], accepting())
