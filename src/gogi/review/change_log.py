"""The table that accompanies a corrected dictionary: a row for each accepted decision."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from gogi.dictionary.model import Sense
from gogi.io.output_tables import write_rows
from gogi.review.corrections import Outcome
from gogi.review.decisions import Decision

_COLUMNS = ["time", "outcome", "kind", "sense_id", "other_id", "parent_id", "file", "line"]
_COLUMNS += ["headword", "definition", "other_headword", "other_definition", "removed"]


def get_change_log_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.changes.csv")


def write_change_log(
    path: Path,
    outcomes: Sequence[tuple[Decision, Outcome]],
    senses: Mapping[str, Sense],
    get_record: Callable[[str], str],
    mode: int | None,
) -> None:
    """The texts are those that the user saw. `removed` is the record that `get_record` gives for a merged sense."""
    rows = []
    for decision, outcome in outcomes:
        is_applied = outcome == Outcome.APPLIED
        source = senses[decision.sense_id].source if is_applied else None
        texts = decision.texts or ("", "")
        rows.append(
            [
                decision.time.isoformat(),
                outcome.value,
                *decision.key,
                source.file if source else "",
                source.line or "" if source else "",
                decision.headwords[0],
                texts[0],
                decision.headwords[1],
                texts[1],
                get_record(decision.sense_id) if is_applied and decision.kind == "duplicate" else "",
            ]
        )
    write_rows(path, dict.fromkeys(_COLUMNS, str), rows, mode=mode)
