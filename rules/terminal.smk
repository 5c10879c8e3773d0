# What a run prints, and the saving of a finished run.

from pathlib import Path

from gogi.pipeline.terminal import attach_monitor

MONITOR = attach_monitor(workflow)


onsuccess:
    MONITOR.print_closing_message(Path("results/summary.txt"), Path("results/report.html"))
    RUN.save_results()


onerror:
    MONITOR.stop()
