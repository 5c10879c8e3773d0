"""Shows what a pattern edit would change. It runs in a process of its own, as nothing else can stop a match."""

import json
import resource
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from gogi.cleaning.clean import apply_edits
from gogi.config.checks import ConfigError, check_cleaning
from gogi.config.model import CleaningConfig, CustomEdit
from gogi.errors import GogiError
from gogi.installation import PACKAGE_ROOT
from gogi.text.definitions import read_cleaned_senses

TIMEOUT_SECONDS, MAX_EXAMPLES = 10, 100
_MAX_MEMORY_BYTES, _MAX_SHOWN_LENGTH = 4 << 30, 2000


@dataclass(frozen=True)
class EditPreview:
    sense_count: int
    changed_count: int
    examples: list[dict[str, str]]  # sense_id, headword, before and after; evenly spaced over the changed senses


def preview_edit(senses_path: Path, cleaned_path: Path, pattern: str, replacement: str) -> EditPreview:
    """Apply a pattern edit after those of the setting whose senses are in `cleaned_path`.

    Raises:
        GogiError: the pattern is invalid, or exceeds the limit of time or memory.
    """
    request = json.dumps([str(senses_path.absolute()), str(cleaned_path.absolute()), pattern, replacement])
    try:
        command = [sys.executable, "-m", __name__]
        process = subprocess.run(
            command, input=request, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, cwd=PACKAGE_ROOT.parent
        )
    except subprocess.TimeoutExpired:
        message = f"this pattern took over {TIMEOUT_SECONDS} seconds. Remove nested repetition, such as (a+)+."
        raise GogiError(message) from None
    if process.returncode:
        raise GogiError(process.stderr.strip().rpartition("\n")[2] or "this pattern exceeded a resource limit.")
    return EditPreview(**json.loads(process.stdout))


def _compute_preview(senses_path: str, cleaned_path: str, pattern: str, replacement: str) -> EditPreview:
    edit = CustomEdit(pattern=pattern, replacement=replacement)
    check_cleaning(CleaningConfig(edits={"preview": edit}))
    senses = read_cleaned_senses(Path(senses_path), Path(cleaned_path))
    resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    changes = apply_edits(senses, {"preview": edit}).changes["preview"]
    examples = [
        {
            "sense_id": sense.sense_id,
            "headword": sense.headword,
            "before": sense.definition,
            "after": (text or "")[:_MAX_SHOWN_LENGTH],
        }
        for sense, text in changes[:: 1 + len(changes) // (MAX_EXAMPLES + 1)]
    ]
    return EditPreview(len(senses), len(changes), examples)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (2 * TIMEOUT_SECONDS, 2 * TIMEOUT_SECONDS))  # in case the server is killed
    try:
        json.dump(asdict(_compute_preview(*json.load(sys.stdin))), sys.stdout)
    except ConfigError as error:
        sys.exit(error.message)
    except (GogiError, MemoryError, OverflowError, RecursionError) as error:
        sys.exit(str(error) or "this edit needs too much memory. Shorten the replacement.")
