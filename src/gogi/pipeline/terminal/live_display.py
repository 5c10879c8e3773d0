"""The live display for terminals. Only the main Snakemake process imports this module, and with it rich."""

from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from gogi.pipeline.terminal.displays import Display
from gogi.pipeline.terminal.messages import format_duration, format_time_remaining
from gogi.pipeline.terminal.run_state import RunState

_MAX_ROW_COUNT = 16


class LiveDisplay(Display):
    """Shows the running jobs with their progress, and below them the progress of the run and its time remaining."""

    def __init__(self, stream: TextIO, use_color: bool = True) -> None:
        super().__init__(stream)
        self._console = Console(file=stream, markup=False, emoji=False, highlight=False, no_color=not use_color or None)
        self._live = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)

    def print_message(self, message: str) -> None:
        self._console.print(Text(message), soft_wrap=True)

    def print_status(self, message: str) -> None:
        self.print_message(message)

    def start(self, run: RunState) -> None:
        self._live.start()
        self._console.show_cursor()  # a hidden cursor would outlast SIGKILL and Ctrl-Z
        self.refresh(run, run.start_time)

    def refresh(self, run: RunState, now: float) -> None:
        self._live.update(Group(self._render_jobs(run, now), self._render_total(run, now)), refresh=True)

    def stop(self) -> None:
        self._live.stop()

    def _render_jobs(self, run: RunState, now: float) -> Table:
        width = self._console.width
        table = Table.grid(
            Column(no_wrap=True, max_width=width * 2 // 5),
            Column(no_wrap=True, justify="right"),
            Column(width=width // 10),
            Column(width=4, justify="right"),
            Column(no_wrap=True, ratio=1),
            padding=(0, 1),
            expand=True,
        )
        states = sorted(run.running.values(), key=lambda state: (state.is_queued, state.start_time))
        row_count = max(min(_MAX_ROW_COUNT, self._console.height - 3), 1)
        for state in states[:row_count]:
            table.add_row(
                Text(state.job.name, "cyan"),
                Text("queued" if state.is_queued else format_duration(state.get_elapsed_seconds(now))),
                ProgressBar(1, state.last_sample.fraction) if state.last_sample else Text(),
                Text(f"{state.last_sample.fraction:.0%}" if state.last_sample else ""),
                Text(state.status.rpartition(" (")[0] if state.last_sample else state.status, "dim"),
            )
        if len(states) > row_count:
            table.add_row(Text(f"and {len(states) - row_count} more", "dim"))
        return table

    def _render_total(self, run: RunState, now: float) -> Table:
        elapsed, remaining = format_duration(now - run.start_time), run.estimate_remaining_seconds(now)
        table = Table.grid(Column(width=self._console.width // 4), Column(no_wrap=True), padding=(0, 1))
        table.add_row(
            ProgressBar(len(run.jobs), len(run.finished)),
            Text(f"{len(run.finished)} of {len(run.jobs)} jobs, {elapsed}, {format_time_remaining(remaining)}", "bold"),
        )
        return table
