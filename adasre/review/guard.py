"""Keeps other sites, and other users of the machine, away from the page."""

import re
import secrets

from starlette.requests import Request

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, as `ssh -L` may change it

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(request: Request, token: str) -> str | None:
    """Why the request is refused, if it is."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not _LOOPBACK.fullmatch(host):  # a site can point its own name at 127.0.0.1
        return "This page answers only as 127.0.0.1 or localhost."
    if origin not in (None, f"http://{host}"):
        return "This page does not answer other sites."
    given = request.scope["path"].removeprefix("/").partition("/")[0]
    if not secrets.compare_digest(given.encode(), token.encode()):
        return "Open the whole address that `adasre review` printed. It changes at each start."
    if request.method != "GET" and request.headers.get("content-type") != "application/json":
        return "This page takes only JSON."
    return None
