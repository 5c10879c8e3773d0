"""Assembles the web app, and serves it on the loopback interface."""

import os
import secrets
import socket
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from gogi.errors import GogiError
from gogi.inference.run_files import SEARCH_INDEX, require_output
from gogi.review.decisions import read_decisions, resolve_decisions_path
from gogi.review.session import ConflictError
from gogi.web import audit_routes, dictionary_routes
from gogi.web.guards import build_error_response, guard_request
from gogi.web.workbench import WorkbenchProvider

HOST = "127.0.0.1"
TOKEN_VARIABLE = "GOGI_TOKEN"  # not an option, because other users can read a command line
# The report is a file that gogi may not have written, so it gets an origin of its own and runs no script.
_REPORT_POLICY = "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def create_app(results_directory: Path, config_files: list[Path], decisions_path: Path, token: str) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation page would load scripts from the network
    app.state.token = token
    app.state.provider = WorkbenchProvider(results_directory, config_files, decisions_path)
    app.middleware("http")(guard_request)
    for error_type in (GogiError, OSError, RequestValidationError):
        app.add_exception_handler(error_type, _report_error)
    app.include_router(dictionary_routes.router)
    app.include_router(audit_routes.router)

    @app.get("/report")
    def send_report() -> Response:
        path = require_output(results_directory, "report.html")
        return FileResponse(path, headers={"Content-Security-Policy": _REPORT_POLICY})

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def run_server(results_directory: Path, config_files: list[Path], decisions: Path | None, port: int) -> None:
    """Serve until the process is interrupted.

    Raises:
        GogiError: there is no finished run, the decisions are damaged, or `port` is in use.
    """
    require_output(results_directory, SEARCH_INDEX)
    read_decisions(decisions_path := resolve_decisions_path(results_directory, decisions))
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_hex(24)
    app = create_app(results_directory, config_files, decisions_path, token)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise GogiError(f"can't listen on port {port} ({error.strerror}). Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # otherwise each response waits for an ACK
    url = f"http://{HOST}:{listener.getsockname()[1]}/?token={quote(token, safe='')}"
    print(f"Open {url} in a browser. Press Ctrl-C to stop.")
    print(f"Decisions are saved in {decisions_path}.", flush=True)
    threading.Thread(target=_load_models, args=[app.state.provider], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


def _load_models(provider: WorkbenchProvider) -> None:
    """So that the first request is fast. An error is reported by the request that needs the model."""
    with suppress(GogiError, OSError), provider.acquire_workbench() as workbench:
        workbench.searcher.search("a")
    with suppress(GogiError, OSError), provider.acquire_workbench() as workbench:
        workbench.placement_model.place(["a"])


def _report_error(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        details = error.errors()[0]
        return build_error_response(422, f"`{details['loc'][-1]}`: {details['msg']}.")
    if isinstance(error, ConflictError):
        return build_error_response(409, str(error), error.reason)
    return build_error_response(400 if isinstance(error, GogiError) else 500, str(error))
