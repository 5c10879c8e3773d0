"""The files that the task's jobs share."""

from pathlib import Path
from typing import NamedTuple

from gogi.io.formats import read_columns

EXAMPLES = "examples"


class TaskFiles(NamedTuple):
    """The instances of a run. None of these depends on the setting."""

    inventory: Path
    datasets: dict[str, Path]  # to test on. EXAMPLES is the dictionary's own
    examples: Path | None  # to train on, unless there is a corpus
    corpus: Path | None


def read_definitions(cleaned_senses: Path) -> dict[str, str]:
    return dict(zip(*read_columns(cleaned_senses, "sense_id", "definition"), strict=True))
