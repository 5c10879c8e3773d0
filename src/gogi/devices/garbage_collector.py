"""Garbage collector settings for short-lived processes."""

import atexit
import gc
import sys


def configure_garbage_collector() -> None:
    """With the default thresholds, a third of a short job goes to scanning library objects, on import and at exit."""
    gc.set_threshold(100_000)
    # triton, which torch imports with its compiler, reports frozen objects as leaks on stderr.
    atexit.register(lambda: None if "triton" in sys.modules else gc.freeze())
