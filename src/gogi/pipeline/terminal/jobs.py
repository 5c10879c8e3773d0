"""The state of a job, as its log reports it."""

import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gogi.errors import ERROR_PREFIX
from gogi.progress import PROGRESS_PREFIX, WARNING_PREFIX

_COUNTS_PATTERN = re.compile(r"([\d,.]+) of ([\d,.]+) \(\d+%\)$")
_LOG_TAIL_LINE_COUNT = 20
_MIN_MEASURED_SECONDS = 2.0


@dataclass(frozen=True)
class PlannedJob:
    name: str  # the rule and its wildcards, as in train_joint/B/glove/triple/0
    rule: str
    log: Path | None = None
    previous_seconds: float | None = None  # its duration in an earlier run


class ProgressSample(NamedTuple):
    time: float
    fraction: float
    total: float


@dataclass
class JobState:
    """One attempt at a job. Times are those of `time.monotonic`."""

    job: PlannedJob
    start_time: float
    end_time: float | None = None
    is_queued: bool = False
    status: str = ""
    has_computed: bool = False
    has_reused: bool = False
    user_error: str | None = None
    log_tail: deque[str] = field(default_factory=lambda: deque(maxlen=_LOG_TAIL_LINE_COUNT))
    # The first and the latest sample of the current phase. A job can have several phases, each with its own total.
    first_sample: ProgressSample | None = None
    last_sample: ProgressSample | None = None

    @property
    def is_cached(self) -> bool:
        return self.has_reused and not self.has_computed

    def get_elapsed_seconds(self, now: float) -> float:
        return 0.0 if self.is_queued else (now if self.end_time is None else self.end_time) - self.start_time

    def extrapolate_remaining_seconds(self, now: float) -> float | None:
        """Return the time to the end of the current phase at its measured rate, or None if there is no rate yet."""
        first, last = self.first_sample, self.last_sample
        if not first or not last or last.fraction <= first.fraction or last.time - first.time < _MIN_MEASURED_SECONDS:
            return None
        rate = (last.fraction - first.fraction) / (last.time - first.time)
        remaining_seconds = (1 - last.fraction) / rate - (now - last.time)
        return remaining_seconds if remaining_seconds > 0 else None

    def apply_log_line(self, line: str, now: float) -> str | None:
        """Update the state from one line of the log, and return a notice for the user if the line holds one."""
        if line.startswith(PROGRESS_PREFIX):
            self._apply_progress(line.removeprefix(PROGRESS_PREFIX), now)
            return None
        self.log_tail.append(line)
        if line.startswith(WARNING_PREFIX):
            return f"{WARNING_PREFIX}{self.job.name}: {line.removeprefix(WARNING_PREFIX)}"
        if line.startswith("resuming "):
            return f"{self.job.name}: {line}"
        if line.startswith(ERROR_PREFIX):
            self.user_error = line
        elif self.user_error and line.strip():  # a message of several lines
            self.user_error += f"\n{line}"
        elif line.startswith("computing "):
            self.has_computed, self.status = True, ""
        elif line.startswith("reusing "):
            self.has_reused, self.status = True, ""
        elif line.startswith("waiting for the job "):
            self.status = "waiting for a job with the same cache key"
        return None

    def _apply_progress(self, status: str, now: float) -> None:
        self.status = status
        if not (match := _COUNTS_PATTERN.search(status)):
            self.first_sample = self.last_sample = None
            return
        completed, total = (float(count.replace(",", "")) for count in match.groups())
        sample = ProgressSample(now, min(completed / total, 1.0) if total else 0.0, total)
        if not self.last_sample or total != self.last_sample.total or sample.fraction < self.last_sample.fraction:
            self.first_sample = sample
        self.last_sample = sample
