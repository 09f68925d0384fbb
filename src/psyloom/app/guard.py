"""Who may talk to the server: the page itself, with the token, and with a body of bounded size."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD_BYTES = 500 * 1000**2
MOST_FORM_BYTES = 8 * 1000**2
UPLOAD_LIMIT = f"{MOST_UPLOAD_BYTES // 1000**2} MB"
TOO_LARGE = f"The page takes files of up to {UPLOAD_LIMIT}. Save only the columns or the rows that you need."

_WITH_OWN_KEY = ("/reports/", "/open/")
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "strict-origin",  # the address holds the token; no-referrer would blank Origin too
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}


def is_same_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Guard:
    """The token travels in the address, not in a cookie, which other ports of this host would get too."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope))
        await (PlainTextResponse(refusal[1], refusal[0]) if refusal else self._app)(
            scope, receive, send_with_headers
        )

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not re.fullmatch(r"(?:127\.0\.0\.1|localhost)(?::\d+)?", host):
            return 403, "psyloom answers only at 127.0.0.1 and localhost."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "psyloom answers only its own page."
        has_token = is_same_secret(request.query_params.get("token", ""), self._token)
        if not has_token and not (request.method == "GET" and path.startswith(_WITH_OWN_KEY)):
            return (
                403,
                "This address has no valid token. Open the whole address that psyloom printed when it "
                "started. It is a new one each time.",
            )
        if "transfer-encoding" in request.headers:  # the server holds a body to its stated length
            return 411, "The request must state its length."
        is_upload = path == "/uploads"
        if int(request.headers.get("content-length", 0)) > (
            MOST_UPLOAD_BYTES if is_upload else MOST_FORM_BYTES
        ):
            return 413, TOO_LARGE if is_upload else "The form is too large. Give the wording as a file."
        return None
