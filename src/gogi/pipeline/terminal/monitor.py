"""Follows the jobs of a run through their logs, and drives a display."""

import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from gogi import progress
from gogi.pipeline.job_logs import LogReader
from gogi.pipeline.terminal import messages
from gogi.pipeline.terminal.displays import Display
from gogi.pipeline.terminal.jobs import JobState, PlannedJob
from gogi.pipeline.terminal.run_state import RunState

_POLL_SECONDS = 1.0


class RunMonitor:
    """Snakemake's threads report job events to this object, and a thread of its own polls the running jobs' logs."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._run = RunState({}, time.monotonic())
        self._readers: dict[int, LogReader] = {}
        self._failures: dict[int, tuple[JobState, str]] = {}
        self._lock, self._stop_event = threading.RLock(), threading.Event()
        self._is_interrupted = False

    def start(self, jobs: Mapping[int, PlannedJob]) -> None:
        """Start the display for `jobs`, which are keyed by job id."""
        with self._lock:
            self._run = RunState(jobs, time.monotonic())
            progress.clear()
            self._display.start(self._run)
        threading.Thread(target=self._poll_logs, daemon=True).start()

    def start_job(self, job_id: int, is_local: bool) -> None:
        """Record an attempt at a job. A cluster job counts as queued until its log exists."""
        with self._lock:
            job = self._run.jobs[job_id]
            self._run.pending.pop(job_id, None)
            if self._failures.pop(job_id, None):
                self._display.print_status(f"{job.name}: retrying")
            self._run.running[job_id] = JobState(job, time.monotonic(), is_queued=not is_local)
            if job.log:
                # Snakemake deletes the log of an earlier attempt too, but possibly after the next poll.
                job.log.unlink(missing_ok=True)
                self._readers[job_id] = LogReader(job.log)

    def finish_job(self, job_id: int) -> None:
        with self._lock:
            state = self._end_job(job_id)
            self._run.finished.append(state)
            self._display.report_finished_job(self._run, state, time.monotonic())
            if state.job.rule == "check" and state.job.log and state.job.log.exists():
                self._display.print_message(messages.read_check_output(state.job.log))

    def fail_job(self, job_id: int, reason: str) -> None:
        """Record a failed attempt. `reason` is what the executor knows, such as the exit status."""
        with self._lock:
            if self._is_interrupted or job_id in self._failures:
                return
            state = self._end_job(job_id)
            self._failures[job_id] = (state, reason)
            self._display.print_status(f"{state.job.name}: failed")

    def print_message(self, message: str) -> None:
        with self._lock:
            self._display.print_message(message)

    def interrupt(self) -> None:
        """Handle Ctrl-C. The jobs that it ends are not reported as failures."""
        with self._lock:
            self._is_interrupted = True
            self.stop()
            self._display.print_message("Interrupted. Run the same command to resume.")

    def stop(self) -> None:
        """Stop polling and restore the terminal."""
        with self._lock:
            self._stop_event.set()
            self._display.stop()

    def print_closing_message(self, summary: Path, report: Path) -> None:
        """Print the totals of a successful run, and the headline tables in `summary` if this run wrote the `report`."""
        self.stop()
        if self._run.jobs:
            self._display.print_status(messages.format_run_summary(self._run, time.monotonic()))
        if any(state.job.rule == "report" for state in self._run.finished):
            print(messages.read_closing_message(summary, report), flush=True)

    def print_failures(self) -> None:
        """Print the crashes, and then each distinct user error."""
        self.stop()
        failures = self._failures.values()
        # Jobs of one rule usually crash for one reason, so each distinct last line gets one log tail.
        crashes = {tuple(state.log_tail)[-1:]: (state, reason) for state, reason in failures if not state.user_error}
        texts = [messages.format_crash(state, reason) for state, reason in crashes.values()]
        texts += dict.fromkeys(state.user_error for state, _ in failures if state.user_error)
        for text in texts:
            print(f"\n{text}", file=sys.stderr)

    def _end_job(self, job_id: int) -> JobState:
        now = time.monotonic()
        self._run.pending.pop(job_id, None)
        state = self._run.running.pop(job_id, None) or JobState(self._run.jobs[job_id], now)
        state.end_time, state.is_queued = now, False
        if reader := self._readers.pop(job_id, None):
            self._read_log(state, reader, now)
        return state

    def _read_log(self, state: JobState, reader: LogReader, now: float) -> None:
        lines = reader.read_new_lines(include_partial=state.end_time is not None)
        if lines is not None and state.is_queued:
            state.start_time, state.is_queued = now, False
        for line in lines or []:
            if notice := state.apply_log_line(line, now):
                self._display.print_message(notice)

    def _poll_logs(self) -> None:
        while not self._stop_event.wait(_POLL_SECONDS):
            with self._lock:
                if self._stop_event.is_set():
                    return
                now = time.monotonic()
                for job_id, reader in self._readers.items():
                    self._read_log(self._run.running[job_id], reader, now)
                self._display.refresh(self._run, now)
