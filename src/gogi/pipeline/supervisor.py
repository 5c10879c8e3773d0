"""Ends a run's jobs when its Snakemake process ends, even by SIGKILL."""

import json
import os
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gogi.io.run_token import TOKEN_VARIABLE
from gogi.pipeline.slurm import cancel_jobs

# `read` returns when Snakemake's end of the pipe closes, which the kernel does however that process ends.
_SCRIPT = 'trap "" HUP INT TERM; read -r line; rm -f -- "$1"; [ -z "$2" ] || scancel --quiet --name="$2"'


@contextmanager
def supervise_jobs(cache_directory: Path, snapshot: object, slurm_job_name: str | None) -> Iterator[None]:
    """Revoke earlier runs' tokens, and issue one that holds `snapshot` as JSON. The caller holds the run lock."""
    for earlier_token in cache_directory.glob("run-*.json"):
        earlier_token.unlink(missing_ok=True)
    job_name_file = cache_directory / "slurm-job-name"
    if job_name_file.exists():  # cancelled jobs take time to stop, and a crash can take the supervisor too
        cancel_jobs(job_name_file.read_text())
        job_name_file.unlink()
    if slurm_job_name:
        job_name_file.write_text(slurm_job_name)
    token = cache_directory / f"run-{uuid.uuid4().hex}.json"
    token.write_text(json.dumps(snapshot), "utf-8")
    command = ["sh", "-c", _SCRIPT, "gogi-supervisor", str(token), slurm_job_name or ""]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ):
        os.environ[TOKEN_VARIABLE] = str(token)
        try:
            yield
        finally:
            del os.environ[TOKEN_VARIABLE]
