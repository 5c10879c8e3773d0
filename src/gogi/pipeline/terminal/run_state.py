"""Which jobs of a run are pending, running and finished."""

from collections.abc import Mapping

from gogi.pipeline.terminal.estimate import estimate_remaining_seconds
from gogi.pipeline.terminal.jobs import JobState, PlannedJob


class RunState:
    """The jobs of a run by Snakemake's job id. Times are those of `time.monotonic`."""

    def __init__(self, jobs: Mapping[int, PlannedJob], start_time: float) -> None:
        self.jobs, self.start_time = jobs, start_time
        self.pending = dict(jobs)
        self.running: dict[int, JobState] = {}
        self.finished: list[JobState] = []

    def estimate_remaining_seconds(self, now: float) -> float:
        elapsed_seconds = now - self.start_time
        return estimate_remaining_seconds(
            self.pending.values(), self.running.values(), self.finished, elapsed_seconds, now
        )
