"""What a run prints, piped and on a terminal, and the progress reports behind it."""

import io
import logging
import os
import pty
import re
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
from runs import QUICK, merge_configs, run_snakemake, start_snakemake, wait_for_run, wait_until

from gogi import progress
from gogi.pipeline.job_logs import LogReader
from gogi.pipeline.terminal.displays import LineDisplay
from gogi.pipeline.terminal.estimate import estimate_remaining_seconds, read_timing_seconds
from gogi.pipeline.terminal.jobs import JobState, PlannedJob
from gogi.pipeline.terminal.messages import format_duration, format_time_remaining
from gogi.pipeline.terminal.run_state import RunState
from gogi.report.terminal import format_table

CLEANED = "results/cleaned/X/senses.parquet"
EDIT_CONFIG = {
    "cleaning": {"run": ["X"], "settings": {"X": {"edits": ["custom"]}}, "edits": {"custom": {"file": "edit.py"}}}
}
WARNING_EDIT = """
import logging
def custom(sense):
    if sense.sense_id == "101-0-0-0-0":
        logging.getLogger("gogi.custom").warning("[/bold] :smile: 語義")
    return sense.definition
"""
ENDLESS_EDIT = """
import time
from gogi import progress
def custom(sense):
    while True:
        progress.update("[/red] counting", 1, 4)
        time.sleep(0.05)
"""
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


class TerminalStream(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def clock(monkeypatch):
    """The clock of `gogi.progress`, which advances only when a test sets `now`."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    progress.clear()
    yield clock
    progress.clear()


@contextmanager
def open_terminal():
    """Yield the file descriptor of a pseudo-terminal, and a bytearray that collects its output."""
    controller, terminal = pty.openpty()
    output = bytearray()

    def collect_output():
        with suppress(OSError):
            while chunk := os.read(controller, 4096):
                output.extend(chunk)

    thread = threading.Thread(target=collect_output, daemon=True)
    thread.start()
    try:
        yield terminal, output
    finally:
        os.close(terminal)
        thread.join(30)
        os.close(controller)


def build_finished_job(rule, seconds, previous_seconds=None):
    return JobState(PlannedJob(f"{rule}/finished", rule, previous_seconds=previous_seconds), 0, seconds)


def test_table_aligns_wide_characters():
    assert format_table(["word", "n"], [["語義", "1"], ["a", "十二"]]) == "word     n\n語義     1\na     十二"


def test_durations_are_rounded():
    assert [*map(format_duration, (0.31, 42.4, 247, 7500))] == ["0.3 s", "42 s", "4 min 7 s", "2 h 5 min"]
    assert [*map(format_time_remaining, (1, 247))] == ["about 10 s left", "about 4 min left"]


def test_piped_progress_prints_a_line_per_ten_seconds(clock, capsys):
    for clock.now in range(25):
        progress.update("reading", 1000 * clock.now, 40_000)
    assert capsys.readouterr().err.splitlines() == [
        "gogi: progress: reading: 10,000 of 40,000 (25%)",
        "gogi: progress: reading: 20,000 of 40,000 (50%)",
    ]


def test_progress_bar_appears_after_a_delay_and_is_erased_on_completion(clock, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream := TerminalStream())
    progress.update("[/b] reading", 0, 4)
    assert stream.getvalue() == ""
    clock.now = 2
    progress.update("[/b] reading", 1, 4)
    progress.update("[/b] reading", 4, 4)
    assert stream.getvalue().endswith(" [/b] reading: 1 of 4 (25%)\r\r\x1b[K")


def test_job_state_follows_the_progress_and_warnings_that_a_job_logs(clock, monkeypatch, capsys):
    monkeypatch.setenv(progress.JOB_LOG_VARIABLE, "job.log")
    progress.configure_logging()
    state = JobState(PlannedJob("train/A", "train"), 0)
    for clock.now, completed in ((0, 1000), (10, 2000)):
        progress.update("training", completed, 5000)
        state.apply_log_line(capsys.readouterr().err.strip(), clock.now)
    assert state.status == "training: 2,000 of 5,000 (40%)"
    assert state.extrapolate_remaining_seconds(10) == pytest.approx(30)

    logger = logging.getLogger("gogi.test")
    logger.info("routine")
    logger.info("resuming after epoch 3")
    logger.warning("skipped 2 rows")
    notices = [state.apply_log_line(line, 10) for line in capsys.readouterr().err.splitlines()]
    assert notices == [None, "train/A: resuming after epoch 3", "gogi: warning: train/A: skipped 2 rows"]


def test_log_reader_withholds_a_partial_line(tmp_path):
    reader, content = LogReader(tmp_path / "job.log"), "one\n語義".encode()
    assert reader.read_new_lines() is None
    reader.path.write_bytes(content[:-1])
    assert reader.read_new_lines() == ["one"]
    reader.path.write_bytes(content)
    assert reader.read_new_lines(include_partial=True) == ["語義"]


def test_timing_is_read_from_a_benchmark_file(write):
    assert read_timing_seconds(write("s\th:m:s\n21.42\t0:00:21\n")) == 21.42
    assert read_timing_seconds(write("s\th:m:s\n")) is None


@pytest.mark.parametrize(
    ("finished", "elapsed_seconds", "expected"),
    [
        ([], 0, 100 + 1 + 50.5),
        ([build_finished_job("train", 15, previous_seconds=10)], 15, 150 + 1.5 + 15),
        ([build_finished_job("train", 60, previous_seconds=1)], 60, 3 * 60),
        ([build_finished_job("train", 60, previous_seconds=1)] * 2, 60, 3 * 60 / 2),
    ],
    ids=["earlier timings", "slower machine", "obsolete timings", "two concurrent jobs"],
)
def test_estimate_weights_pending_jobs(finished, elapsed_seconds, expected):
    pending = [PlannedJob(f"train/{seconds}", "train", previous_seconds=seconds) for seconds in (100, 1, None)]
    assert estimate_remaining_seconds(pending, [], finished, elapsed_seconds, 0) == pytest.approx(expected)


def test_estimate_applies_the_rate_of_a_running_job_to_its_rule():
    state = JobState(PlannedJob("train/A", "train"), 0)
    state.apply_log_line("gogi: progress: training: 0 of 10 (0%)", 0)
    state.apply_log_line("gogi: progress: training: 1 of 10 (10%)", 50)
    remaining_seconds = estimate_remaining_seconds([PlannedJob("train/B", "train")], [state], [], 50, 50)
    assert remaining_seconds == pytest.approx(450 + 500)


def test_heartbeat_interval_doubles():
    job, stream = PlannedJob("train/A", "train"), io.StringIO()
    run, display = RunState({0: job}, 0), LineDisplay(stream)
    run.running[0] = JobState(run.pending.pop(0), 0, status="epoch 3")
    for now in range(1000):
        display.refresh(run, now)
    assert re.findall(r"\[0/1\] train/A  running for (\d+) min 0 s  epoch 3", stream.getvalue()) == ["2", "6", "14"]


def test_piped_run_prints_a_line_per_job_and_marks_cache_hits(tmp_path, write):
    write(WARNING_EDIT, "edit.py")
    config, target = merge_configs(QUICK, EDIT_CONFIG), "results/cleaned/X/tokens.parquet"
    run = run_snakemake(tmp_path, target, config=config)
    lines = re.sub(r"(\d+ min )?[\d.]+ s\b", "TIME", run.output).splitlines()
    job_count = sum(run.count_planned_jobs().values())
    assert lines[2] == f"Running {job_count} jobs."
    assert "gogi: warning: clean/X: [/bold] :smile: 語義" in lines
    assert lines[-2:] == [
        f"[{job_count}/{job_count}] tokenize_definitions/X  TIME",
        f"Finished {job_count} jobs in TIME.",
    ]
    assert len(lines) == job_count + 5
    assert run.list_computed_jobs() == ["tokenize_definitions/X"]
    assert "rule tokenize_definitions:" in run.snakemake_log

    run = run_snakemake(tmp_path, target, "--force", config=config)
    assert re.search(r"\[1/1\] tokenize_definitions/X  .* s  reused from the cache", run.output)
    assert (run.count_planned_jobs(), run.list_computed_jobs()) == ({"tokenize_definitions": 1}, [])
    assert "Nothing to be done" in run_snakemake(tmp_path, target, config=config).output


def test_snakemakes_output_options_apply(tmp_path):
    def get_output(*arguments):
        run = run_snakemake(tmp_path, "results/dictionary/senses.parquet", "--force", *arguments)
        assert run.status == 0, run.output
        return run.output

    assert re.search(r"^parse +1$", get_output("-n"), re.MULTILINE)
    assert "scripts/parse.py" in get_output("-n", "-p")
    assert "scripts/parse.py" in get_output("-p")
    assert "parse" not in get_output("--quiet")


def test_crash_ends_with_the_tail_and_the_path_of_the_log(tmp_path, write):
    write("import os\ndef custom(sense):\n    print('last output', flush=True)\n    os._exit(3)\n", "edit.py")
    run = run_snakemake(tmp_path, CLEANED, config=EDIT_CONFIG)
    assert run.status == 1
    assert run.output.splitlines()[-2:] == [
        "last output",
        "gogi: error: job clean/X failed (exit status 3). See results/logs/clean/X.log",
    ]
    assert "CalledProcessError" not in run.output
    assert "Error in rule clean" in run.snakemake_log


def test_live_display_shows_progress_and_ctrl_c_restores_the_terminal(tmp_path, write):
    write(ENDLESS_EDIT, "edit.py")
    environment = {"TERM": "xterm", "COLUMNS": "120", "LINES": "24"}
    with open_terminal() as (terminal, output):
        process = start_snakemake(tmp_path, CLEANED, config=EDIT_CONFIG, environment=environment, stdout=terminal)
        try:
            wait_until(lambda: b"[/red] counting: 1 of 4" in output or process.poll() is not None)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert wait_for_run(process).status == 1
    text = output.decode()
    assert re.search(r"clean/X.*25%.*counting.*\n.*1 of 2 jobs, .* left", text), text
    assert text.rindex(SHOW_CURSOR) > text.rfind(HIDE_CURSOR)
    assert text.rstrip().endswith("Interrupted. Run the same command to resume.")
