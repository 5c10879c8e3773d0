"""Logging, and progress reports of long work.

A workflow job writes both to its log, where the Snakemake process reads them. Any other process writes to stderr.
"""

import atexit
import logging
import os
import sys
import time

JOB_LOG_VARIABLE = "GOGI_LOG"  # set in the environment of workflow jobs only
PROGRESS_PREFIX = "gogi: progress: "
WARNING_PREFIX = "gogi: warning: "

_BAR_DELAY_SECONDS, _BAR_INTERVAL_SECONDS, _BAR_WIDTH = 1.0, 0.2, 24
_MIN_LINE_INTERVAL_SECONDS, _MAX_LINE_INTERVAL_SECONDS = 1.0, 10.0
_ERASE_LINE = "\r\x1b[K"


class _Reporter:
    """Writes progress reports to stderr at a limited rate."""

    def __init__(self) -> None:
        self.next_report_time = 0.0
        self.is_bar_visible = False
        self._start_time: float | None = None

    def report(self, description: str, completed: float | None, total: float | None) -> None:
        now = time.monotonic()
        is_first_call = self._start_time is None
        if self._start_time is None:
            self._start_time = now
        if JOB_LOG_VARIABLE in os.environ:
            # The interval grows with the duration, which keeps the log of a long job short.
            interval = min(max((now - self._start_time) / 30, _MIN_LINE_INTERVAL_SECONDS), _MAX_LINE_INTERVAL_SECONDS)
            print(PROGRESS_PREFIX + format_progress(description, completed, total), file=sys.stderr, flush=True)
        elif sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            interval = _BAR_DELAY_SECONDS if is_first_call else _BAR_INTERVAL_SECONDS
            if not is_first_call:
                self._draw_bar(description, completed, total)
        else:
            interval = _MAX_LINE_INTERVAL_SECONDS
            if not is_first_call:
                print(PROGRESS_PREFIX + format_progress(description, completed, total), file=sys.stderr, flush=True)
        self.next_report_time = now + interval

    def _draw_bar(self, description: str, completed: float | None, total: float | None) -> None:
        # Not rich's Live: it replaces sys.stdout and hides the cursor, and API calls have no hook to undo that.
        from rich.console import Console
        from rich.progress_bar import ProgressBar
        from rich.text import Text

        console = Console(stderr=True)
        text = Text(format_progress(description, completed, total))
        text.truncate(max(console.width - _BAR_WIDTH - 2, 1), overflow="ellipsis")
        with console.capture() as capture:
            console.print(ProgressBar(total or None, completed or 0, width=_BAR_WIDTH), end="")
            console.print(Text(" ") + text, end="", soft_wrap=True)
        self.is_bar_visible = True
        print(f"{_ERASE_LINE}{capture.get()}\r", end="", file=sys.stderr, flush=True)

    def erase_bar(self) -> None:
        if self.is_bar_visible:
            self.is_bar_visible = False
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    def reset(self) -> None:
        self.erase_bar()
        self.next_report_time, self._start_time = 0.0, None


class _StderrHandler(logging.Handler):
    """Looks up `sys.stderr` for each record, because a live display replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        _reporter.erase_bar()
        prefix = WARNING_PREFIX if record.levelno >= logging.WARNING else ""
        lines = self.format(record).splitlines()
        print("".join(f"{prefix}{line}\n" for line in lines), end="", file=sys.stderr, flush=True)


_reporter = _Reporter()
atexit.register(_reporter.erase_bar)


def configure_logging() -> None:
    """Send the records of gogi's loggers to stderr. Entry points call this once."""
    package_logger = logging.getLogger("gogi")
    package_logger.handlers = [_StderrHandler()]
    package_logger.setLevel(logging.INFO)


def update(description: str, completed: float | None = None, total: float | None = None) -> None:
    """Report that `completed` of `total` units of the work `description` are done.

    Most calls only read the clock, so inner loops may call this.
    """
    if _reporter.is_bar_visible and total and completed is not None and completed >= total:
        _reporter.reset()
    elif time.monotonic() >= _reporter.next_report_time:
        _reporter.report(description, completed, total)


def clear() -> None:
    """Erase the progress bar, if one is visible. Call this before printing a result."""
    _reporter.reset()


def format_progress(description: str, completed: float | None, total: float | None) -> str:
    """Return text such as `encoding definitions: 1,500 of 6,000 (25%)`, on one line."""
    description = " ".join(description.split())
    if completed is None:
        return description
    if not total:
        return f"{description}: {_format_count(completed)}"
    return f"{description}: {_format_count(completed)} of {_format_count(total)} ({completed / total:.0%})"


def _format_count(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")
