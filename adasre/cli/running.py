"""Runs a command so that a fault the user can mend ends in a message and an exit status, not a traceback."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import typer

from adasre.core.errors import AdasreError, printable

REMEDIES = {
    errno.ENOSPC: "Free some space, for instance with `adasre cache prune`, and run again: finished work is kept.",
    errno.EACCES: "Check its permissions, or choose another path.",
    errno.EROFS: "Choose a path that can be written.",
}


def new_app(**settings: Any) -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **settings)


def run_job(function: Callable[..., None], **defaults: Any) -> None:
    """Runs `function` as a script whose flags are its typer parameters, some with other `defaults`."""
    # A head that adasre started runs its jobs with a stand-in home, in which `~` would mean the wrong folder.
    if home := os.environ.get("ADASRE_HOME"):
        os.environ["HOME"] = home
    app = new_app()
    app.command()(function)
    with clean_errors():
        app(default_map=defaults)


@contextmanager
def clean_errors() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a name's letters, as in a pipe on Windows
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except AdasreError as error:
        _fail(str(_first_cause(error)))
    except OSError as error:
        fault = _first_cause(error)
        place = f"{fault.filename}: " if fault.filename else ""
        _fail(f"{place}{fault.strerror or fault}. {REMEDIES.get(fault.errno, '')}".rstrip())


def _first_cause(error: Any) -> Any:
    """Ray re-raises a worker's error in a wrapper whose text is the whole traceback."""
    while isinstance(getattr(error, "cause", None), AdasreError | OSError):
        error = error.cause
    return error


def _fail(message: str) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(1)
