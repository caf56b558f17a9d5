"""`adasre evaluate`."""

from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option


def evaluate(
    name: Annotated[
        str, Argument(metavar="BENCHMARK", help="fewrel, docred, trex, semeval, retacred, documents or cdr.")
    ],
    out: Annotated[str, Option(metavar="DIR", help="The folder for results.json and the tables.")],
    data: Annotated[str | None, Option(metavar="DIR", help="The set's folder, if it is not to be downloaded.")] = None,
    method: Annotated[list[str] | None, Option(metavar="NAME", help="May be repeated. Default: all.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="base, fast, a Hugging Face name or a folder.")] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="tuned, or paper for the paper's values.")] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="Evaluate its method, such as a best.yaml's.")] = None,
    paper: Annotated[bool, Option("--paper", help="Also write the paper's tables and figures.")] = False,
    trial: Annotated[bool, Option("--trial", help="Run Ada-SRE's fair trial instead; for fewrel and trex.")] = False,
    no_types: Annotated[bool, Option("--no-types", help="Strip the entity types.")] = False,
    no_names: Annotated[bool, Option("--no-names", help="Give the relations a name that means nothing.")] = False,
    no_seeds: Annotated[bool, Option("--no-seeds", help="Give a claim and types instead; for docred.")] = False,
    no_mentions: Annotated[bool, Option("--no-mentions", help="Start from the bare abstracts; for cdr.")] = False,
    no_resolve: Annotated[bool, Option("--no-resolve", help="Keep each name and each sentence by itself.")] = False,
    verifier: Annotated[
        str | None, Option(metavar="NAME", help="For every method. Default: only auto verifies.")
    ] = None,
    draws: Annotated[int, Option(min=1, max=5, help="Episodes for each relation and seed count.")] = 5,
    cache: Annotated[str | None, Option(metavar="DIR", help="Where vectors are stored.")] = None,
    device: Annotated[str | None, Option(metavar="NAME", help="For encoding: auto, cpu, cuda or mps.")] = None,
    precision: Annotated[str | None, Option(metavar="NAME", help="auto, fp32, bf16, fp16 or int8.")] = None,
    ray: Annotated[bool, Option("--ray", help="Spread the episodes over a Ray cluster's CPUs.")] = False,
) -> None:
    """Measure the methods on a public benchmark."""
    from adasre.config import load_settings
    from adasre.core.errors import AdasreError
    from adasre.core.progress import TerminalReporter
    from adasre.core.runner import Runner
    from adasre.evaluation import evaluate as evaluation
    from adasre.pipeline.in_process import InProcess
    from adasre.store import storage
    from adasre.verifying import NONE

    flags = {"out": out, "model": model, "preset": preset, "cache": cache, "device": device, "precision": precision}
    settings = load_settings({**flags, "verifier": verifier, "ray": ray, "resolve": not no_resolve}, config)
    reporter = TerminalReporter()
    methods = evaluation.chosen_methods(method or ([settings.method] if config or no_seeds else []), settings)
    request = evaluation.Request(
        name,
        data and storage.absolute(data),
        methods,
        not no_types,
        draws,
        paper,
        not no_names,
        not no_seeds,
        not no_mentions,
        trial,
    )
    if trial and (method or preset or config or paper):
        raise AdasreError("The trial sets its own methods. Leave out --method, --preset, --config and --paper.")
    if trial and settings.verifier == NONE:
        raise AdasreError("One kind of the trial's feedback is the verifier's. Leave out --verifier none.")
    main_files = ["trial.json"] if trial else ["results.json", *(["paper.md"] if paper else [])]
    _check_out(settings.out, name, paper, trial, [config] if config else [])
    with ExitStack() as stack:
        runner: Runner = InProcess()
        if ray:
            from adasre.distributed.runner import ray_runner

            runner = stack.enter_context(ray_runner("cpu", [settings.out], reporter))
        tables = evaluation.evaluate(request, settings, runner, reporter)
    for table in tables:
        print(table.markdown())
    print(f"Results: {' and '.join(storage.join(out, file) for file in main_files)}")


def _check_out(out: str, benchmark: str, paper: bool, trial: bool, inputs: list[str]) -> None:
    from adasre.outputs.signatures import EVALUATION
    from adasre.runs.destination import check_destination
    from adasre.store import storage

    names = ["episodes/README.txt", *(("trial.json", "trial.md") if trial else ("results.json", "results.md"))]
    names += ["training.jsonl", "tuning.jsonl"] if benchmark == "retacred" else []
    names += ["paper.json", "paper.md"] if paper else []
    # An image doesn't show who drew it, so the figures go with the paper.json that names them.
    if paper and benchmark == "fewrel" and not storage.exists(storage.join(out, "paper.json")):
        names += ["figure2.png", "figure4.png"]
    for name in names:
        check_destination(storage.join(out, name), EVALUATION, inputs)
