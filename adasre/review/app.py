"""The page's files and the few requests that it makes."""

import time
from collections.abc import Awaitable, Callable
from importlib.resources import files
from threading import Lock
from typing import Literal

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from adasre.core.errors import AdasreError
from adasre.core.records import Record
from adasre.review import guard
from adasre.review.changes import compare
from adasre.review.queue import ReviewQueue
from adasre.review.view import page_state

_FILES = {
    "/": ("adasre.review", "review.html", "text/html"),
    "/review.js": ("adasre.review", "review.js", "text/javascript"),
    "/review.css": ("adasre.review", "review.css", "text/css"),
    "/theme.css": ("adasre.outputs.report", "theme.css", "text/css"),
}


class Viewing(BaseModel):
    only: str | None = None  # a relation
    history: int = Field(30, ge=0)


class Action(Viewing):
    relation: str
    key: int
    label: Literal["yes", "no", "swap", "skip", "undo"]


def create_app(queue: ReviewQueue, retrain: Callable[[], object], token: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    router = APIRouter(prefix=f"/{token}")
    one_at_a_time = Lock()

    @app.middleware("http")
    async def guarded(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        reason = guard.refusal(request, token)
        try:
            response = PlainTextResponse(reason, 403) if reason else await handle(request)
        except (AdasreError, OSError) as error:
            response = PlainTextResponse(str(error), 409)
        response.headers.update(guard.HEADERS)
        return response

    @router.post("/state")
    def state(viewing: Viewing) -> Record:
        with one_at_a_time:
            return page_state(queue, viewing.only, viewing.history)

    @router.post("/answer")
    def answer(action: Action) -> Record:
        with one_at_a_time:
            if action.label == "undo":
                queue.undo((action.relation, action.key))
            else:
                queue.answer((action.relation, action.key), action.label)
        return state(action)

    @router.post("/unskip")
    def unskip(viewing: Viewing) -> Record:
        with one_at_a_time:
            queue.unskip()
        return state(viewing)

    @router.post("/retrain")
    def retrained(viewing: Viewing) -> Record:
        if queue.audit is not None:
            raise AdasreError("Retraining would change the matches that this audit is a sample of.")
        with one_at_a_time:
            queue.refresh()
            before, started = queue.matches, time.perf_counter()
            retrain()
            queue.refresh()
            changes = {"relations": compare(before, queue.matches), "seconds": time.perf_counter() - started}
        return {**state(viewing), "changes": changes}

    for path, source in _FILES.items():
        router.get(path)(_sending(*source))
    app.include_router(router)
    return app


def _sending(package: str, name: str, media_type: str) -> Callable[[], Response]:
    return lambda: Response((files(package) / "page" / name).read_bytes(), media_type=media_type)
