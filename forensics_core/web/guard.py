"""Lets in only requests that have the token, and that come from the page itself.

The token is the first part of every path. A cookie would be sent to every port of this machine,
and so to another user's server.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
SANDBOX = (
    "sandbox allow-scripts allow-modals allow-downloads; default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'self'"
)
"""For a run's files. They get an origin of their own, and so cannot act as the page."""
REFUSAL = "Open the whole address that `forensics serve` printed. It is new at every start."


def guarded(app: ASGIApp, token: str, port: int) -> ASGIApp:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def sent(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        headers, given = Headers(scope=scope), scope["path"][1:].partition("/")[0]
        own = f"http://{headers.get('host')}"
        allowed = (
            headers.get("host") in hosts
            and headers.get("origin", own) == own
            and secrets.compare_digest(given.encode(errors="replace"), token.encode())
        )
        await (app if allowed else PlainTextResponse(REFUSAL, 403))(scope, receive, sent)

    return guard
