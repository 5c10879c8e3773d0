"""The displays that print plain lines. `live_display` has the one for terminals."""

from typing import TextIO

from gogi.pipeline.terminal.jobs import JobState
from gogi.pipeline.terminal.messages import format_duration, format_job_count, format_time_remaining
from gogi.pipeline.terminal.run_state import RunState

_MIN_HEARTBEAT_SECONDS, _MAX_HEARTBEAT_SECONDS = 120.0, 900.0


class Display:
    """The base display, which prints messages and no progress. `--quiet` selects it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def print_message(self, message: str) -> None:
        print(message, file=self._stream, flush=True)

    def print_status(self, message: str) -> None:
        """Print a line about the run's progress."""

    def start(self, run: RunState) -> None:
        """Called before the first job starts."""

    def refresh(self, run: RunState, now: float) -> None:
        """Called once per second."""

    def report_finished_job(self, run: RunState, state: JobState, now: float) -> None:
        """Called after `state` is added to `run.finished`."""

    def stop(self) -> None:
        """Restore the terminal. Messages can still be printed afterwards."""


class LineDisplay(Display):
    """Prints a line per finished job, and a heartbeat line at doubling intervals while no job finishes."""

    _last_line_time = 0.0
    _heartbeat_seconds = _MIN_HEARTBEAT_SECONDS

    def print_status(self, message: str) -> None:
        self.print_message(message)

    def start(self, run: RunState) -> None:
        self._last_line_time = run.start_time
        self.print_message(f"Running {format_job_count(len(run.jobs))}.")

    def refresh(self, run: RunState, now: float) -> None:
        if not run.running or now - self._last_line_time < self._heartbeat_seconds:
            return
        self._last_line_time = now
        self._heartbeat_seconds = min(2 * self._heartbeat_seconds, _MAX_HEARTBEAT_SECONDS)
        state = max(run.running.values(), key=lambda state: (bool(state.last_sample), state.get_elapsed_seconds(now)))
        activity = "queued" if state.is_queued else f"running for {format_duration(state.get_elapsed_seconds(now))}"
        fields = [state.job.name, activity, state.status]
        if len(run.running) > 1:
            fields.append(f"(and {len(run.running) - 1} more)")
        self._print_line(run, [*fields, format_time_remaining(run.estimate_remaining_seconds(now))])

    def report_finished_job(self, run: RunState, state: JobState, now: float) -> None:
        self._last_line_time, self._heartbeat_seconds = now, _MIN_HEARTBEAT_SECONDS
        fields = [state.job.name, format_duration(state.get_elapsed_seconds(now))]
        self._print_line(run, [*fields, "reused from the cache" if state.is_cached else ""])

    def _print_line(self, run: RunState, fields: list[str]) -> None:
        total = str(len(run.jobs))
        self.print_message(f"[{len(run.finished):{len(total)}}/{total}] {'  '.join(filter(None, fields))}")
