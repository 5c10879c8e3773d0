"""Periodic checkpoints, from which an interrupted job resumes."""

import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gogi.errors import GogiError
from gogi.io.formats import NamedArrays, read_arrays, write_arrays

logger = logging.getLogger(__name__)

_SAVE_INTERVAL_RATIO = 30  # the interval between saves, as a multiple of the duration of a save


@dataclass
class CheckpointFile:
    """A checkpoint at `path`. `next_save_time` is the earliest `time.monotonic()` value for the next save."""

    path: Path
    next_save_time: float = 0.0

    def save_if_due(self, get_arrays: Callable[[], NamedArrays], **metadata: Any) -> None:
        """Save the result of `get_arrays` and `metadata`, unless `next_save_time` is in the future."""
        if (start_time := time.monotonic()) >= self.next_save_time:
            write_arrays(self.path, get_arrays(), **metadata)
            self.next_save_time = start_time + _SAVE_INTERVAL_RATIO * (time.monotonic() - start_time)

    def load_checkpoint(self) -> tuple[NamedArrays, dict[str, Any]] | None:
        """Return the saved arrays and metadata, or None if the checkpoint is absent or damaged."""
        try:
            return read_arrays(self.path) if self.path.exists() else None
        except GogiError:
            logger.warning(f"{self.path}: the checkpoint is damaged, so training restarts from the beginning")
            return None


def iterate_resumable_steps(
    step_count: int, arrays: NamedArrays, path: Path, first_save_seconds: float = 120
) -> Iterator[int]:
    """Yield the remaining indices in `range(step_count)`, checkpointing `arrays` to `path` between steps.

    `arrays` must be the computation's whole state, and are restored in place from an existing checkpoint. The
    first save is after `first_save_seconds` seconds.
    """
    checkpoint_file, completed_steps = CheckpointFile(path, time.monotonic() + first_save_seconds), 0
    if checkpoint := checkpoint_file.load_checkpoint():
        saved_arrays, metadata = checkpoint
        for name, array in arrays.items():
            array[...] = saved_arrays.pop(name)
        completed_steps = metadata["done"]
        logger.info(f"resuming after step {completed_steps} of {step_count}")
    for step in range(completed_steps, step_count):
        yield step
        checkpoint_file.save_if_due(lambda: arrays, done=step + 1)
