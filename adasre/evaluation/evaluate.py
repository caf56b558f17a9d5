"""`adasre evaluate`: reads a benchmark, encodes it through the cache, plays its episodes and writes the results."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from adasre.config import Settings
from adasre.core.errors import AdasreError
from adasre.core.instances import Instance, Labelled, Mention
from adasre.core.progress import Reporter
from adasre.core.runner import Runner
from adasre.encoding.devices import hardware_here
from adasre.encoding.model import Model, load_model
from adasre.encoding.vectors import encoded
from adasre.evaluation import paper, trial
from adasre.evaluation.benchmark import DRAWS, Benchmark
from adasre.evaluation.metrics import Outcome, summarise
from adasre.evaluation.names import DOCRED_CLAIMS
from adasre.evaluation.playing import Evaluation
from adasre.evaluation.protocols import PROTOCOLS
from adasre.evaluation.sources import DOWNLOADS, data_folder
from adasre.evaluation.tables import Table, results_table, table_files
from adasre.evaluation.testbed import Testbed
from adasre.evaluation.whole_documents import DOCUMENT_PROTOCOLS, play
from adasre.methods.interface import Method
from adasre.methods.registry import METHODS, configure, uses_verdicts
from adasre.store import storage
from adasre.store.cache import code_version, content_name
from adasre.verifying import NONE
from adasre.verifying.model import verifier_for
from adasre.verifying.verify import Verifying


@dataclass(frozen=True)
class Request:
    name: str
    data: str | None
    methods: Mapping[str, Method]  # by label
    types: bool = True
    draws: int = DRAWS
    paper: bool = False
    names: bool = True
    seeds: bool = True
    mentions: bool = True
    trial: bool = False

    def __post_init__(self) -> None:
        if self.name not in (known := [*PROTOCOLS, *DOCUMENT_PROTOCOLS]):
            raise AdasreError(f'There is no benchmark "{self.name}". Choose from: {", ".join(known)}.')
        if self.name in DOCUMENT_PROTOCOLS and not (self.types and self.names):
            raise AdasreError(f"--no-types and --no-names are not for {self.name}. Leave them out.")
        if not self.mentions and self.name != "cdr":
            raise AdasreError("--no-mentions is for cdr alone. Leave it out.")
        if self.data is None and self.name not in DOWNLOADS:
            raise AdasreError(f"{self.name} can't be downloaded. Pass the folder of its files as --data.")
        if not self.seeds and (self.name != "docred" or not all(map(uses_verdicts, self.methods.values()))):
            raise AdasreError(
                "--no-seeds needs written claims and a method that starts from one: docred and --method auto."
            )
        if self.paper:
            paper.check_possible(self.name)
        if self.trial:
            trial.check_possible(self.name, self.draws)


def chosen_methods(names: Sequence[str], settings: Settings) -> dict[str, Method]:
    """No names means all. The method that `settings` names gets their `method_settings`."""
    return {
        name: configure(name, settings.method_settings if name == settings.method else {}, settings.preset)
        for name in names or METHODS
    }


def evaluate(request: Request, settings: Settings, runner: Runner, reporter: Reporter) -> list[Table]:
    """Of the `settings`, the model, the verifier, the cache, the device, the precision and the output folder count."""
    data = data_folder(request.name, request.data, settings.cache)
    if data != request.data:
        reporter.note(f"The benchmark's files are in {data}.")
    if request.name in DOCUMENT_PROTOCOLS:
        return _write_results(request.name, _whole_runs(request, data, settings, runner, reporter), settings.out)
    model = load_model(settings.model)
    benchmark = PROTOCOLS[request.name](data).first_draws(request.draws)
    for name, rows in benchmark.training_sets.items():
        storage.write_bytes(storage.join(settings.out, name), "".join(map(_native_line, rows)).encode())
    if not request.seeds:
        benchmark = benchmark.without_seeds(DOCRED_CLAIMS)
    if not request.names:
        benchmark = benchmark.without_names()
    if not request.types:
        benchmark = benchmark.without_types()

    folder = storage.join(settings.out, "episodes")
    # Written now, so that a folder that can't be written is found before the long work.
    storage.write_bytes(storage.join(folder, "README.txt"), b"Each file has one method's outcome of every episode.\n")
    needed = [configure("auto")] if request.trial else list(request.methods.values())  # `auto` brings the verifier
    testbed = build_testbed(benchmark, model, settings, needed, reporter)
    evaluation = Evaluation(testbed, runner, reporter, folder, identify(testbed, model, settings))
    if request.trial:
        findings = trial.measure(benchmark.name, evaluation)
        _write(table_files("trial", findings), settings.out)
        return list(findings.values())
    tables = _write_results(benchmark.name, evaluation.outcomes(request.methods), settings.out)
    if request.paper:
        _write(paper.files(request.name, evaluation, list(request.methods)), settings.out)
    return tables


def _write(files: Mapping[str, bytes], out: str) -> None:
    for name, content in files.items():
        storage.write_bytes(storage.join(out, name), content)


def _whole_runs(request: Request, data: str, settings: Settings, runner: Runner, reporter: Reporter) -> list[Outcome]:
    chosen = DOCUMENT_PROTOCOLS[request.name](data)
    episodes = [episode for episode in chosen.episodes if episode.draw < request.draws]
    chosen = replace(chosen, episodes=episodes, gives_mentions=chosen.gives_mentions and request.mentions)
    each = (
        settings if name == settings.method else settings.model_copy(update={"method": name, "method_settings": {}})
        for name in request.methods
    )
    return [outcome for own in each for outcome in play(chosen, own, runner, reporter)]


def _write_results(name: str, outcomes: Sequence[Outcome], out: str) -> list[Table]:
    results = summarise(outcomes)
    tables = [results_table(name, results, kind) for kind in dict.fromkeys(result.queries for result in results)]
    records, markdown = json.dumps(list(map(asdict, results)), indent=1), "\n".join(map(Table.markdown, tables))
    _write({"results.json": records.encode(), "results.md": markdown.encode()}, out)
    return tables


def build_testbed(
    benchmark: Benchmark, model: Model, settings: Settings, methods: Sequence[Method], reporter: Reporter
) -> Testbed:
    model.check_readable(row.instance.text for row in benchmark.corpus)
    encode = partial(
        encoded,
        model=model,
        cache=settings.cache,
        device=settings.device,
        precision=settings.precision,
        words=any(method.needs_words for method in methods),
        reporter=reporter,
    )
    names = {settings.verifier_of(method) for method in methods} - {NONE}
    verifying = None
    if names:
        texts = [row.instance.text for row in benchmark.corpus[:1000]]
        verifier = verifier_for(names.pop(), settings.model, texts)
        hardware = hardware_here("cpu" if settings.ray else settings.device, settings.precision)
        verifying = Verifying.of(verifier, hardware, settings.cache)
    testbed = Testbed.of(benchmark, encode, model.prior)
    return replace(testbed, verifying=verifying, verifies_all=settings.verifier is not None)


def identify(testbed: Testbed, model: Model, settings: Settings) -> dict[str, object]:
    """All that decides an outcome, but for the method's settings."""

    def described(instance: Instance) -> object:
        return instance.key, instance.head.id, instance.head.type, instance.tail.id, instance.tail.type

    benchmark = testbed.benchmark
    parts = (benchmark.corpus, *benchmark.queries.values())
    rows = [[(described(row.instance), row.relations) for row in part] for part in parts]
    episodes = [
        (one.relation, one.draw, repr(one.described), list(map(described, one.seeds))) for one in benchmark.episodes
    ]
    precision = hardware_here(settings.device, settings.precision).precision
    return {
        "benchmark": benchmark.name,
        "data": content_name(json.dumps([rows, episodes]).encode()),
        "model": f"{model.fingerprint}-{precision}-{model.prior_fingerprint}",
        "verifier": testbed.verifying and {**testbed.verifying.record(), "for_all": testbed.verifies_all},
        "code": code_version("methods", "encoding/words", "matching", "verifying", "text", "evaluation/testbed"),
    }


def _native_line(row: Labelled) -> str:
    def mention(span: Mention) -> dict[str, object]:
        return {"name": row.instance.text[span.start : span.end], "pos": [span.start, span.end], "type": span.type}

    pair = row.instance
    record = {"text": pair.text, "h": mention(pair.head), "t": mention(pair.tail), "relations": row.relations}
    return json.dumps(record) + "\n"
