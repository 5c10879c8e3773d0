"""What a workflow run prints: a live display on a terminal, and otherwise a line per finished job."""

from gogi.pipeline.terminal.snakemake_events import attach_monitor

__all__ = ["attach_monitor"]
