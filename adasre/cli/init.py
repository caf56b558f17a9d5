"""`adasre init`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from adasre.core.errors import AdasreError

EXAMPLE = Path(__file__).parent.parent / "example"
FILES = {
    "corpus.jsonl": EXAMPLE / "corpus.jsonl",
    "seeds.csv": EXAMPLE / "seeds.csv",
    "adasre.yaml": Path(__file__).with_name("template.yaml"),
}


def init(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="[default: here]", show_default=False)] = Path(),
) -> None:
    """Write an example corpus, its seeds and a settings file."""
    from adasre.store import storage

    contents = {folder / name: source.read_bytes() for name, source in FILES.items()}
    if taken := [str(path) for path, content in contents.items() if path.exists() and path.read_bytes() != content]:
        raise AdasreError(f"This would overwrite {', '.join(taken)}. Name a new folder: adasre init my-project")
    for path, content in contents.items():
        if not path.exists():
            storage.write_bytes(path, content)
    enter = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    print(f"Wrote {', '.join(map(str, contents))}.\nNext:  {enter}adasre run")
