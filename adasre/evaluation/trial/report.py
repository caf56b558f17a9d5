"""The fair trial's tables."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from adasre.evaluation.metrics import RESAMPLES, Difference, is_lower
from adasre.evaluation.tables import Table, cell, verdict
from adasre.evaluation.trial import design
from adasre.evaluation.trial.arms import Selection
from adasre.evaluation.trial.design import NEITHER, Findings, Plays

# Each claim, the two arms that test it, and the oracle that bounds it.
CLAIMS = [
    ("Ada-SRE beats Neural Snowball", design.BOTH_SOFT, NEITHER, design.ORACLES),
    ("Ada-SRE beats Neural Snowball", design.BOTH_HARD, NEITHER, design.ORACLES),
    ("The threshold helps", design.SOFT, NEITHER, design.ORACLE_THRESHOLD),
    ("The threshold helps", design.HARD, NEITHER, design.ORACLE_THRESHOLD),
    ("The threshold helps", design.LOOSE_SOFT, design.LOOSE, design.ORACLE_THRESHOLD),
    ("The weights help", design.WEIGHTS, NEITHER, design.ORACLE_WEIGHTS),
    ("The weights help", design.LOOSE_WEIGHTS, design.LOOSE, design.LOOSE_ORACLE),
    ("The threshold matters more than the weights", design.SOFT, design.WEIGHTS, None),
    ("The threshold matters more than the weights", design.HARD, design.WEIGHTS, None),
    *(("P = 1 is best", "P = 1", other, None) for other in (NEITHER, "P = 2", "P = 3")),
    ("Self-training helps", NEITHER, design.ALONE, None),
]


def tables(name: str, findings: Findings) -> dict[str, Table]:
    return {"bounds": _bounds(name, findings), "claims": _claims(name, findings), "feedback": _feedback(name, findings)}


def _bounds(name: str, findings: Findings) -> Table:
    rows = [
        [arm, fmean(one.outcome.f1 for one in plays), None if arm == NEITHER else _gain(findings, arm, NEITHER)]
        for arm, plays in findings.bounds.items()
    ]
    note = f"On the open queries, from {design.SEEDS} seeds. The best single α is {findings.threshold:g}."
    return Table(f"Fair trial on {name}: what there is to win", note, ["Arm", "`mean_f1`", "Gain"], rows)


def _claims(name: str, findings: Findings) -> Table:
    def by_feedback(first: str, second: str) -> list[str]:
        each = ({**findings.bounds, **arms} for arms in findings.by_feedback.values())
        return [verdict(_difference(arms[first], arms[second])) for arms in each]

    rows = [
        [claim, f"{first} − {second}", *by_feedback(first, second), oracle and _gain(findings, oracle, second)]
        for claim, first, second, oracle in CLAIMS
    ]
    note = "Paired differences in `mean_f1` under each kind of feedback, with 95% intervals over relations."
    columns = ["Claim", "Difference", *findings.by_feedback, "Oracle's headroom"]
    return Table(f"Fair trial on {name}: the paper's claims", note, columns, rows)


def _feedback(name: str, findings: Findings) -> Table:
    rows = [[kind, *_loss_figures(plays), _lighter(plays)] for kind, plays in findings.marked.items()]
    note = (
        "In percent, but for the counts. A selection is right if most of its instances are. The last two columns are "
        "areas under the ROC curve, where 50 is chance."
    )
    columns = ["Feedback", "Cap binds", "α binds", "Selected in phase 1", "Selections: right / wrong"]
    columns += ["Loss rises: right / wrong", "Loss tells them apart", "Eq. 6 tells instances apart"]
    return Table(f"Fair trial on {name}: the feedback", note, columns, rows)


def _loss_figures(plays: Plays) -> list[object]:
    selections = [selection for one in plays for selection in one.selections]
    right, wrong = ([one for one in selections if (one.is_right.mean() > 0.5) == side] for side in (True, False))
    return [
        _percent([one.is_capped for one in selections if one.phase == 2]),
        _percent([one.left_out > 0 and not one.is_capped for one in selections if one.phase == 2]),
        _percent([one.phase == 1 for one in selections for _ in one.is_right]),
        [len(right), len(wrong)],
        [_percent([one.loss_change > 0 for one in part]) for part in (right, wrong)],
        _telling(right, wrong),
    ]


def _gain(findings: Findings, arm: str, over: str) -> str:
    return cell(_difference(findings.bounds[arm], findings.bounds[over]))


def _difference(first: Plays, second: Plays) -> Difference:
    pairs = zip(first, second, strict=True)
    return Difference.of([(one.outcome.relation, one.outcome.f1 - other.outcome.f1) for one, other in pairs])


def _telling(right: Sequence[Selection], wrong: Sequence[Selection]) -> str | None:
    """How often a right selection changes the loss more kindly than a wrong one. Whole relations are resampled."""
    if not (right and wrong):
        return None
    relations = sorted({one.relation for one in (*right, *wrong)})
    members = [np.array([one.relation for one in part])[:, None] == relations for part in (right, wrong)]
    wins = is_lower(*(np.array([one.loss_change for one in part]) for part in (right, wrong)))
    won, met = (members[0].T @ values @ members[1] for values in (wins, np.ones_like(wins)))
    counts = np.random.default_rng(0).multinomial(len(relations), [1 / len(relations)] * len(relations), RESAMPLES)
    won, met = (((counts @ values) * counts).sum(axis=1) for values in (won, met))
    return f"{100 * wins.mean():.1f} {cell(tuple(np.percentile(100 * won[met > 0] / met[met > 0], [2.5, 97.5])))}"


def _lighter(plays: Plays) -> str | None:
    """How often a wrong instance weighs less than a right one of the same selection."""
    mixed = [one for played in plays for one in played.selections if 0 < one.is_right.mean() < 1]
    if not mixed:
        return None
    lighter = ((one.relation, is_lower(one.weights[~one.is_right], one.weights[one.is_right])) for one in mixed)
    share = Difference.of([(relation, 100 * pairs.mean()) for relation, pairs in lighter])
    return f"{share.mean:.1f} {cell(share.interval)}"


def _percent(flags: Sequence[bool]) -> float | None:
    return 100 * fmean(flags) if flags else None
