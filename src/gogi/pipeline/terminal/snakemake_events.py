"""Translates Snakemake's log records into job events, and keeps its routine messages off the terminal."""

import atexit
import logging
import os
import re
import sys
from pathlib import Path
from typing import Any, TextIO

from snakemake.logging import DefaultFilter, logger
from snakemake.settings.enums import Quietness

from gogi.pipeline.terminal.displays import Display, LineDisplay
from gogi.pipeline.terminal.estimate import read_timing_seconds
from gogi.pipeline.terminal.jobs import PlannedJob
from gogi.pipeline.terminal.monitor import RunMonitor
from gogi.progress import JOB_LOG_VARIABLE

_PROFILE_QUIETNESS = {Quietness.RULES, Quietness.HOST}  # as in profiles/default/config.yaml
_STARTUP_EVENTS = ("resources_info", "run_info")
_STARTUP_MESSAGES = ("Assuming unrestricted shared", "Using shell", "Conda environments: ignored")
# The first matches the error that quotes a failed job's shell command.
_REDUNDANT_ERRORS = (f"{JOB_LOG_VARIABLE}=", "Exiting because a job", "At least one job did not complete")
_EXIT_REASON_PATTERN = re.compile(r"exit status \d+|died with <[^>]+>|SLURM status is: '\w+'")


def attach_monitor(workflow: Any) -> RunMonitor:
    """Return the monitor of Snakemake's `workflow`. It gets no event in a dry run, or in a cluster job's process."""
    settings = workflow.output_settings
    stream = sys.stdout if settings.stdout else sys.stderr
    if not workflow.is_main_process:
        return RunMonitor(Display(stream))

    # A logger plugin that writes to the terminal replaces this handler.
    stream_handler = next((handler for handler in logger.handlers if handler.name == "DefaultStreamHandler"), None)
    is_verbose = settings.verbose or settings.printshellcmds or settings.show_failed_logs
    if set(settings.quiet or ()) == _PROFILE_QUIETNESS:
        for handler in logger.handlers:
            if is_verbose or handler is not stream_handler:
                _enable_job_details(handler)
    if settings.dryrun:
        return RunMonitor(Display(stream))

    replaced_handler = None if is_verbose else stream_handler
    monitor = RunMonitor(_select_display(settings, stream) if replaced_handler else Display(stream))
    event_handler = _EventHandler(workflow, monitor, forward_messages=bool(replaced_handler))
    logger.addHandler(event_handler)
    if replaced_handler:
        replaced_handler.addFilter(event_handler.is_printed_by_snakemake)
    atexit.register(monitor.print_failures)  # at exit, so that nothing follows them
    return monitor


def _enable_job_details(handler: logging.Handler) -> None:
    """Undo the profile's `quiet: rules`, which also drops shell commands and job errors."""
    for log_filter in handler.filters:
        if isinstance(log_filter, DefaultFilter):
            log_filter.quiet = {Quietness.HOST}


def _select_display(settings: Any, stream: TextIO) -> Display:
    if {Quietness.ALL, Quietness.PROGRESS} & set(settings.quiet or ()):
        return Display(stream)
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return LineDisplay(stream)
    from gogi.pipeline.terminal.live_display import LiveDisplay

    return LiveDisplay(stream, use_color=not settings.nocolor)


def _describe_job(job: Any) -> PlannedJob:
    log = Path(job.log[0]) if job.log else None
    name = str(log).removeprefix("results/logs/").removesuffix(".log") if log else job.rule.name
    return PlannedJob(name, job.rule.name, log, read_timing_seconds(Path(job.benchmark)) if job.benchmark else None)


class _EventHandler(logging.Handler):
    """From the first job on, Snakemake's warnings and errors go through the display if `forward_messages` is set."""

    def __init__(self, workflow: Any, monitor: RunMonitor, forward_messages: bool) -> None:
        super().__init__()
        self._workflow, self._monitor, self._forward_messages = workflow, monitor, forward_messages
        self._jobs: dict[int, Any] = {}
        self._exit_reason_by_thread: dict[int | None, str] = {}

    def is_printed_by_snakemake(self, record: logging.LogRecord) -> bool:
        """The filter for Snakemake's own stream handler."""
        event = getattr(record, "event", None)
        if self._jobs or event in _STARTUP_EVENTS or event == "job_started":
            return False
        return not str(record.msg).startswith((*_STARTUP_MESSAGES, "Select jobs"))

    def emit(self, record: logging.LogRecord) -> None:
        fields, message = vars(record), record.getMessage()
        event = fields.get("event")
        if event == "job_started" and not self._workflow.touch:
            self._start_jobs(fields["jobs"])
        elif not self._jobs:
            return
        elif event == "job_finished":
            self._monitor.finish_job(fields["job_id"])
        elif event == "job_error":
            match = _EXIT_REASON_PATTERN.search(fields["rule_msg"] or "")
            reason = match[0] if match else self._exit_reason_by_thread.pop(record.thread, "")
            self._monitor.fail_job(fields["jobid"], reason)
        elif message.startswith("Terminating processes on user request"):
            self._monitor.interrupt()
        elif record.levelno >= logging.ERROR and any(text in message for text in _REDUNDANT_ERRORS):
            # A local job's exit status is only in this record, which the same thread logs before `job_error`.
            if match := _EXIT_REASON_PATTERN.search(message):
                self._exit_reason_by_thread[record.thread] = match[0]
        elif self._forward_messages and (record.levelno >= logging.WARNING or message.startswith("Will exit after")):
            self._monitor.print_message(message)

    def _start_jobs(self, job_ids: list[int]) -> None:
        if not self._jobs:
            self._jobs = {job.jobid: job for job in self._workflow.dag.needrun_jobs()}
            self._monitor.start({job_id: _describe_job(job) for job_id, job in self._jobs.items()})
        for job_id in job_ids:
            if job := self._jobs.get(job_id):  # a group of jobs has an id of its own
                self._monitor.start_job(job_id, self._workflow.local_exec or job.is_local)
