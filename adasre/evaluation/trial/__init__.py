"""The fair trial: Ada-SRE's two mechanisms, where nothing in the set-up can hide what they do."""

from adasre.core.errors import AdasreError
from adasre.evaluation.playing import Evaluation
from adasre.evaluation.tables import Table
from adasre.evaluation.trial.design import FairTrial
from adasre.evaluation.trial.report import tables

BENCHMARKS = ("fewrel", "trex")


def check_possible(benchmark: str, draws: int) -> None:
    if benchmark not in BENCHMARKS:
        raise AdasreError(f"There is no fair trial on {benchmark}. Use --trial with {' or '.join(BENCHMARKS)}.")
    if draws < 2:
        raise AdasreError("The trial's oracle chooses α on a relation's other draws. Give --draws 2 or more.")


def measure(benchmark: str, evaluation: Evaluation) -> dict[str, Table]:
    return tables(benchmark, FairTrial(evaluation).run())
