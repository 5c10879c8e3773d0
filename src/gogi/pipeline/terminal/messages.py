"""The texts that a run prints."""

from pathlib import Path

from gogi.errors import ERROR_PREFIX
from gogi.pipeline.terminal.jobs import JobState
from gogi.pipeline.terminal.run_state import RunState


def format_duration(seconds: float) -> str:
    """Return text such as `0.3 s`, `42 s`, `4 min 7 s` or `2 h 5 min`."""
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, whole_seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {whole_seconds} s" if minutes else f"{whole_seconds} s"


def format_time_remaining(seconds: float) -> str:
    """Round to the precision that the estimate has."""
    if seconds < 55:
        return f"about {max(round(seconds / 10), 1) * 10} s left"
    return f"about {format_duration(round(seconds / 60) * 60).removesuffix(' 0 s')} left"


def format_job_count(count: int) -> str:
    return f"{count} job" if count == 1 else f"{count} jobs"


def format_run_summary(run: RunState, now: float) -> str:
    cached_count = sum(state.is_cached for state in run.finished)
    cached = f" ({cached_count} reused from the cache)" if cached_count else ""
    return f"Finished {format_job_count(len(run.finished))} in {format_duration(now - run.start_time)}{cached}."


def format_crash(state: JobState, reason: str) -> str:
    """Return the tail of the log of a job that failed without a user error, and then the log's path."""
    message = f"{ERROR_PREFIX}job {state.job.name} failed" + (f" ({reason})" if reason else "")
    return "\n".join([*state.log_tail, f"{message}. See {state.job.log}" if state.job.log else message])


def read_check_output(log: Path) -> str:
    """Return what the `check` rule printed, without the lines that every job logs."""
    lines = log.read_text("utf-8", "replace").splitlines()
    return "\n".join(line for line in lines if not line.startswith(("device ", "gogi: ")))


def read_closing_message(summary: Path, report: Path) -> str:
    """Return the headline tables in the file `summary`, and the path of the HTML `report`."""
    return f"\n{summary.read_text('utf-8')}\nReport: {report.absolute()}"


def format_saved_run(name: str, is_new: bool, requested_name: str | None) -> str:
    """Return the line that names a run. `is_new` is False if an earlier run saved the same results."""
    collision = f", because the name {requested_name} is taken" if requested_name not in (None, name) else ""
    return f"{'Saved' if is_new else 'Already saved'} as run {name}{collision}. See `gogi runs`."
