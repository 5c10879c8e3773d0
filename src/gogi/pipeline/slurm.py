"""Queries and commands for the Slurm cluster of a run."""

import subprocess
import time
from functools import cache
from typing import NamedTuple

from gogi import progress
from gogi.errors import GogiError

_COMMAND_TIMEOUT_SECONDS = 30
_CANCEL_TIMEOUT_SECONDS = 300


class Partition(NamedTuple):
    name: str
    is_default: bool
    has_gpus: bool


@cache
def list_partitions() -> list[Partition]:
    """List the partitions that are up, once for each kind of node. The list is empty if Slurm does not answer."""
    rows = (line.split(maxsplit=2) for line in _run_command("sinfo", "--noheader", "--format=%P %a %G").splitlines())
    return [
        Partition(name.removesuffix("*"), name.endswith("*"), "gpu" in generic_resources)
        for name, availability, generic_resources in rows
        if availability == "up"
    ]


def cancel_jobs(job_name: str) -> None:
    """Cancel the jobs named `job_name`, and wait until they have left the queue."""
    _run_command("scancel", f"--name={job_name}")
    deadline = time.monotonic() + _CANCEL_TIMEOUT_SECONDS
    while job_ids := _run_command("squeue", "--noheader", "--format=%i", f"--name={job_name}").split():
        if time.monotonic() > deadline:
            raise GogiError(f"Slurm jobs {', '.join(job_ids)} of an earlier run are still active. Run again later.")
        progress.update(f"waiting for {len(job_ids)} cancelled Slurm jobs of an earlier run")
        time.sleep(1)


def _run_command(*arguments: str) -> str:
    try:
        return subprocess.run(arguments, capture_output=True, text=True, timeout=_COMMAND_TIMEOUT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
