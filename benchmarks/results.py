"""Runs each evaluation that has no results yet, and writes the docs' tables from the results."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from measuring import ADASRE
from result_tables import RIVALS, RIVALS_SETS, tables

from adasre.cli.running import run_job
from adasre.methods.registry import METHODS

ROOT = Path(__file__).parent.parent
PAGES = ("README.md", "docs/results.md", "docs/paper.md", "docs/speed.md")
TABLE = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)

OTHERS = " ".join(f"--method {name}" for name in METHODS if name != "auto")
AUTO, VERIFIED = "--method auto", "--method adasre-soft --method adasre-hard --verifier default"
CONFIGURED = {
    rival: shlex.join(["--config", str(ROOT / "benchmarks" / "rivals" / f"{rival}.yaml")]) for rival in RIVALS
}
# By folder, whose first word is the benchmark. The verifier is slow on a CPU, so some have fewer draws.
EVALUATIONS = {
    **{name: OTHERS for name in ("docred", "trex", "semeval")},
    "fewrel": f"{OTHERS} --paper",
    **{f"{name}-{rival}": CONFIGURED[rival] for name in RIVALS_SETS for rival in RIVALS},
    **{f"{name}-unverified": f"{AUTO} --verifier none" for name in ("docred", "fewrel", "trex", "semeval")},
    "docred-auto": AUTO,
    **{f"{name}-auto": f"{AUTO} --draws 1" for name in ("fewrel", "trex", "semeval")},
    "docred-verified": f"{VERIFIED} --draws 2",
    "fewrel-verified": f"{VERIFIED} --draws 1",
    "docred-unnamed": f"{AUTO} --no-names --draws 2",
    "docred-unseeded": "--no-seeds",
    "docred-fast": f"{AUTO} --model fast",
    "fewrel-fast": f"{AUTO} --model fast --draws 1",
    **{f"{name}-fast-unverified": f"{AUTO} --model fast --verifier none" for name in ("docred", "fewrel")},
    "documents": f"{AUTO} --draws 2",
    "documents-unresolved": f"{AUTO} --no-resolve --draws 2",
    "cdr": f"{AUTO} --draws 1",
    "cdr-bare": f"{AUTO} --no-mentions --draws 1",
    **{f"{name}-trial": "--trial" for name in ("fewrel", "trex")},
}


def main(out: Path, data: Path | None = None, precision: str = "int8", only: list[str] | None = None) -> None:
    """OUT gets a folder for each evaluation. --data holds the sets that are not to be downloaded, by their names."""
    for folder in only or EVALUATIONS:
        benchmark, flags = folder.partition("-")[0], shlex.split(EVALUATIONS[folder])
        last_file = "trial.json" if "--trial" in flags else "paper.json" if "--paper" in flags else "results.json"
        given = data and data / {"documents": "docred"}.get(benchmark, benchmark)
        flags += [f"--out={out / folder}", f"--precision={precision}"]
        flags += [f"--data={given}"] if given and given.exists() else []
        command = [*ADASRE, "evaluate", benchmark, *flags]
        if not (out / folder / last_file).exists() and subprocess.call(command):
            raise SystemExit(f"The evaluation {folder} failed. The same command goes on from there.")
    if not only:
        write_pages(out)


def write_pages(out: Path) -> None:
    grids = {name: table.grid() for name, table in tables(lambda file: json.loads((out / file).read_bytes())).items()}
    for page in (ROOT / name for name in PAGES):
        text = TABLE.sub(lambda found: f"{found[1]}{grids[found[2]]}\n\n{found[3]}", page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    for figure in (out / "fewrel").glob("figure*.png"):
        shutil.copy(figure, ROOT / "docs" / "images")


if __name__ == "__main__":
    run_job(main)
