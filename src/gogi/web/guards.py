"""Rejects requests without the token, those that another site's page could send, and those that are too large."""

import re
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_BODY_BYTES = 5 << 20
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)  # any port, for SSH tunnels
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


async def guard_request(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _find_violation(request) or await call_next(request)
    if _is_token(request, token := request.query_params.get("token", "")):
        response.set_cookie(_get_cookie_name(request), token, httponly=True, samesite="strict")
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def build_error_response(status_code: int, message: str, reason: str = "") -> Response:
    """`reason` is the key of the page's translation of `message`, if it has one."""
    return JSONResponse({"error": message, "reason": reason}, status_code)


def _get_cookie_name(request: Request) -> str:
    """A browser shares cookies between the ports of a host, and each server has its own token."""
    return f"gogi-token-{request.headers.get('host', '').rpartition(':')[2].encode().hex()}"


def _is_token(request: Request, text: str) -> bool:
    return secrets.compare_digest(text.encode(errors="replace"), request.app.state.token.encode())


def _has_token(request: Request) -> bool:
    candidates = (
        request.query_params.get("token", ""),
        request.cookies.get(_get_cookie_name(request), ""),
        request.headers.get("authorization", "").partition(" ")[2],
    )
    return any(_is_token(request, text) for text in candidates)


def _find_violation(request: Request) -> Response | None:
    headers, host = request.headers, request.headers.get("host", "")
    if not _LOCAL_HOST.fullmatch(host):  # a name that an attacker's DNS resolves to this machine
        return build_error_response(400, "the Host header must be 127.0.0.1 or localhost.")
    is_foreign_fetch = request.url.path.startswith("/api/") and headers.get("sec-fetch-site") in (
        "cross-site",
        "same-site",
    )
    if is_foreign_fetch or headers.get("origin", f"http://{host}") != f"http://{host}":
        return build_error_response(403, "requests from another origin are refused.")
    if not _has_token(request):
        return build_error_response(403, "open the address that `gogi serve` printed, with its token.", "token")
    if "transfer-encoding" in headers:
        return build_error_response(411, "a request with a body requires the header Content-Length.")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        message = f"this upload has over {MAX_BODY_BYTES >> 20} MB. Split it, or use `gogi place --file`."
        return build_error_response(413, message, "too_large")
    return None
