"""`results/hashes/`: the content hash of each file that a job wrote, by which a later run finds damaged results."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from gogi.cache.content_hash import compute_content_hash, list_files
from gogi.io.atomic import atomic_write

HASH_DIRECTORY = Path("results/hashes")


def delete_output_hashes(outputs: Iterable[Path]) -> None:
    """Call this before a job writes `outputs`, or an interruption would make its new files look damaged."""
    for output in outputs:
        _get_record_path(output).unlink(missing_ok=True)


def record_output_hashes(outputs: Sequence[Path], linked_files: Iterable[Path] = ()) -> None:
    """Write a record for each of a job's `outputs`. That of the first also covers the job's `linked_files`."""
    for index, output in enumerate(outputs):
        files = [*list_files(output), *(map(str, linked_files) if index == 0 else ())]
        hashes = {file: compute_content_hash(Path(file)) for file in files if Path(file).is_file()}
        with atomic_write(_get_record_path(output)) as temporary_path:
            temporary_path.write_text(json.dumps({"output": str(output), "hashes": hashes}))


def find_damaged_outputs() -> dict[Path, list[Path]]:
    """Return the changed and missing files of each existing output that has any."""
    damaged = {}
    for record_path in sorted(HASH_DIRECTORY.glob("*.json")):
        with suppress(ValueError, LookupError):  # a damaged record proves nothing
            record = json.loads(record_path.read_bytes())
            if (
                (output := Path(record["output"])).exists()
                and output.parts[0] == "results"
                and ".." not in output.parts
            ):
                hashes = {Path(file): expected for file, expected in record["hashes"].items()}
                if files := [file for file, expected in hashes.items() if _hash_if_present(file) != expected]:
                    damaged[output] = files
    return damaged


def _get_record_path(output: Path) -> Path:
    return HASH_DIRECTORY / f"{hashlib.sha256(bytes(output)).hexdigest()[:24]}.json"


def _hash_if_present(file: Path) -> str | None:
    return compute_content_hash(file) if file.is_file() else None
