"""The file of a user's decisions. Every change replaces it atomically under a lock, so none is lost."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ValidationError

from gogi.dictionary.model import Sense
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write

DECISIONS_FILE = "decisions.json"  # beside the results directory
FORMAT_VERSION = 2
FindingKey = tuple[str, str, str, str]


class Decision(BaseModel):
    kind: Literal["misplaced", "duplicate"]
    sense_id: str
    other_id: str
    parent_id: str
    verdict: Literal["accepted", "rejected"]
    time: AwareDatetime
    headwords: tuple[str, str]  # of the sense and the other sense
    texts: tuple[str, str, str] | None = None  # of those and of the parent, as the user saw them; None in format 1

    @property
    def key(self) -> FindingKey:
        return self.kind, self.sense_id, self.other_id, self.parent_id

    def has_headwords_of(self, senses: Mapping[str, Sense]) -> bool:
        pair = senses.get(self.sense_id), senses.get(self.other_id)
        return tuple(sense.headword if sense else None for sense in pair) == self.headwords

    def has_texts_of(self, senses: Mapping[str, Sense]) -> bool:
        """Results without the source's text showed the definition. An absent parent is left to the edge's check."""
        pairs = zip(map(senses.get, self.key[1:]), self.texts or (), strict=False)
        return bool(self.texts) and all(
            not sense or text in (sense.source_text, sense.definition) for sense, text in pairs
        )


def list_texts(key: FindingKey, senses: Mapping[str, Sense]) -> tuple[str, str, str]:
    """Return the text of each of the three senses of `key`, or nothing for one that `senses` lacks."""
    first, second, third = (senses[sense_id].source_text if sense_id in senses else "" for sense_id in key[1:])
    return first, second, third


class _VersionedFile(BaseModel):
    format_version: int = FORMAT_VERSION


class _DecisionFile(_VersionedFile):
    decisions: list[Decision]  # oldest first


def resolve_decisions_path(
    results_directory: Path, requested: str | os.PathLike[str] | None, must_exist: bool = False
) -> Path:
    """Raises GogiError for a path in `results_directory`, which users delete freely, or in no directory.

    With `must_exist`, a `requested` file that is missing is an error too.
    """
    if must_exist and requested and not Path(requested).expanduser().is_file():
        raise GogiError("there is no such file of decisions. Check the path.", requested)
    path = (
        Path(requested).expanduser()
        if requested
        else Path(os.path.normpath(results_directory.absolute())).parent / DECISIONS_FILE
    )
    if path.resolve().is_relative_to(results_directory.resolve()) or not path.parent.is_dir():
        raise GogiError(
            "the decisions must be in an existing directory outside the results. Choose another path.", path
        )
    return path


def read_decisions(path: Path) -> list[Decision]:
    """Return the decisions in `path`, oldest first, or none if there is no such file.

    Raises:
        GogiError: the file is damaged, or has a newer format.
    """
    try:
        content = path.read_text("utf-8-sig")
        if (version := _VersionedFile.model_validate_json(content).format_version) > FORMAT_VERSION:
            raise GogiError(f"this file has format {version}, from a newer gogi. Upgrade gogi.", path)
        return _DecisionFile.model_validate_json(content).decisions
    except FileNotFoundError:
        return []
    except (ValidationError, UnicodeError) as error:
        details = error.errors()[0] if isinstance(error, ValidationError) else None
        reason = " ".join([*map(str, details["loc"]), details["msg"]]) if details else "it is not UTF-8"
        raise GogiError(f"this file is damaged ({reason}). Correct it, or restore it from a copy.", path) from None


@contextmanager
def edit_decisions(path: Path) -> Iterator[list[Decision]]:
    """Yield the current decisions. When the block succeeds, the list is on the disk."""
    with FileLock(path.with_name(f".{path.name}.lock")):
        yield (decisions := read_decisions(path))
        with atomic_write(path) as temporary_path:
            temporary_path.write_text(_DecisionFile(decisions=decisions).model_dump_json(indent=1) + "\n", "utf-8")
