"""The time remaining of a run, whose jobs differ 100-fold in duration."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import fmean

from gogi.pipeline.terminal.jobs import JobState, PlannedJob

# For a rule with no measurement yet. These are typical of the default config on a CPU.
_TRAINING_RULE_PREFIXES = ("train_", "pretrain")
_DEFAULT_TRAINING_SECONDS, _DEFAULT_SECONDS = 40.0, 3.0
_MAX_TIMING_RATIO = 2.0
_OVERDUE_FRACTION = 0.25  # of its elapsed time, which a job is assumed to need still once it exceeds its estimate


def read_timing_seconds(path: Path) -> float | None:
    """Return the duration in the Snakemake benchmark file `path`, or None if the file is missing or malformed."""
    try:
        return float(path.read_text("utf-8").splitlines()[1].split("\t")[0])
    except (OSError, IndexError, ValueError):
        return None


def estimate_remaining_seconds(
    pending: Collection[PlannedJob],
    running: Collection[JobState],
    finished: Collection[JobState],
    elapsed_seconds: float,
    now: float,
) -> float:
    """Divide the remaining work by the mean number of concurrent jobs in the `elapsed_seconds` of the run so far."""
    measurements: defaultdict[str, list[tuple[PlannedJob, float]]] = defaultdict(list)
    for state in finished:
        measurements[state.job.rule].append((state.job, state.get_elapsed_seconds(now)))
    for state in running:
        if (seconds := state.extrapolate_remaining_seconds(now)) is not None:
            measurements[state.job.rule].append((state.job, state.get_elapsed_seconds(now) + seconds))

    jobs_by_rule: defaultdict[str, list[PlannedJob]] = defaultdict(list)
    for job in (*pending, *(state.job for state in running)):
        jobs_by_rule[job.rule].append(job)
    durations: dict[PlannedJob, float] = {}
    for rule, jobs in jobs_by_rule.items():
        durations |= _estimate_durations(jobs, measurements[rule])

    remaining = [durations[job] for job in pending]
    for state in running:
        job_seconds = state.get_elapsed_seconds(now)
        expected_seconds = max(durations[state.job] - job_seconds, _OVERDUE_FRACTION * job_seconds)
        remaining.append(state.extrapolate_remaining_seconds(now) or expected_seconds)

    busy_seconds = sum(state.get_elapsed_seconds(now) for state in (*running, *finished))
    concurrency = max(busy_seconds / max(elapsed_seconds, 1.0), 1.0)
    return max([sum(remaining) / concurrency, *remaining])


def _estimate_durations(
    jobs: Sequence[PlannedJob], measurements: Sequence[tuple[PlannedJob, float]]
) -> dict[PlannedJob, float]:
    """Estimate the duration of each of one rule's `jobs`, given the `measurements` of that rule in this run."""
    previous_durations = [job.previous_seconds for job in jobs if job.previous_seconds is not None]
    if measurements:
        rule_seconds = fmean(seconds for _, seconds in measurements)
    elif previous_durations:
        rule_seconds = fmean(previous_durations)
    else:
        is_training = jobs[0].rule.startswith(_TRAINING_RULE_PREFIXES)
        rule_seconds = _DEFAULT_TRAINING_SECONDS if is_training else _DEFAULT_SECONDS

    # Earlier timings mislead after a change of config, or when only one of the two runs had cache hits.
    comparable = [(job.previous_seconds, seconds) for job, seconds in measurements if job.previous_seconds]
    ratio = sum(pair[1] for pair in comparable) / sum(pair[0] for pair in comparable) if comparable else 1.0
    if not 1 / _MAX_TIMING_RATIO <= ratio <= _MAX_TIMING_RATIO:
        return dict.fromkeys(jobs, rule_seconds)
    return {job: job.previous_seconds * ratio if job.previous_seconds else rule_seconds for job in jobs}
