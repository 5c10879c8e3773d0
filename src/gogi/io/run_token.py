"""Terminates a job when its run ends. The run token is a file that exists only while Snakemake runs."""

import os
import sys
import threading
import time
from pathlib import Path

from gogi.errors import ERROR_PREFIX

TOKEN_VARIABLE = "GOGI_RUN_TOKEN"
_POLL_SECONDS = 0.1


def get_token_path() -> Path | None:
    """Return the token of the run that started this process, or None outside a run."""
    return Path(os.environ[TOKEN_VARIABLE]) if TOKEN_VARIABLE in os.environ else None


def exit_if_run_ended() -> None:
    """Exit if the run token is gone. Cleanup is skipped, because it could delete a later run's files."""
    if (token := get_token_path()) is None:
        return
    try:
        token.stat()
    except FileNotFoundError:
        try:
            sys.stderr.write(f"{ERROR_PREFIX}the run that started this job has ended\n")
        finally:
            os._exit(1)
    except OSError:  # a network file system's transient error says nothing about the run
        pass


def start_watchdog() -> None:
    """Start a daemon thread that exits the process when the run ends."""

    def poll_token() -> None:
        while True:
            exit_if_run_ended()
            time.sleep(_POLL_SECONDS)

    exit_if_run_ended()
    if get_token_path():
        threading.Thread(target=poll_token, daemon=True).start()
