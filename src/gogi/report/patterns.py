"""Prints the table `patterns` as YAML that defines an edit for each row."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from gogi.cleaning.patterns.table import PatternRow
from gogi.report.terminal import replace_control_characters

_PRINTED_ROW_COUNT = 20
_CONTEXT_LENGTH = 14
_MAX_MATCH_LENGTH = 36
# The patterns were counted before any edit. This is the first built-in edit that changes the notation.
_FOLLOWING_EDIT = "strip_labels"


def format_patterns(rows: Sequence[PatternRow], path: Path) -> str:
    """Return the first of `rows`, which are stored in `path`, with a count, an example and an edit each."""
    if not rows:
        return "No recurring pattern was found in the definitions.\n"
    printed_rows = rows[:_PRINTED_ROW_COUNT]
    lines = [
        f"Recurring patterns, {len(printed_rows)} of {len(rows)} in {path}. An example's match is in ⟦…⟧.",
        "To test the removal of one, merge this into config.yaml, and list its name in the setting's `edits`.",
        "",
        "cleaning:",
        "  run: [A, without_patterns]",
        "  settings:",
        f"    without_patterns: {{base: A, edits: [{_build_edit_name(_select_first_edit(printed_rows))}]}}",
        "  edits:",
    ]
    for row in printed_rows:
        built_in = f" (covered by {row.built_in_edit})" if row.built_in_edit else ""
        quoted_pattern = row.pattern.replace("'", "''")
        lines.append(f"    # {row.senses:,} senses{built_in}: {_format_example(row)}")
        lines.append(f"    {_build_edit_name(row)}: {{pattern: '{quoted_pattern}', before: {_FOLLOWING_EDIT}}}")
    return "\n".join(lines) + "\n"


def _select_first_edit(rows: Sequence[PatternRow]) -> PatternRow:
    return next((row for row in rows if not row.built_in_edit), rows[0])


def _build_edit_name(row: PatternRow) -> str:
    """The name depends on the pattern and not on its rank, so a later `check` reuses none for another pattern."""
    return f"no_{row.kind.replace(' ', '_')}_{hashlib.sha256(row.pattern.encode()).hexdigest()[:5]}"


def _format_example(row: PatternRow) -> str:
    match = re.search(row.pattern, row.examples[0])
    assert match
    before = match.string[: match.start()]
    after = match.string[match.end() :]
    matched_text = match[0]
    if len(before) > _CONTEXT_LENGTH:
        before = "…" + before[-_CONTEXT_LENGTH:]
    if len(after) > _CONTEXT_LENGTH:
        after = after[:_CONTEXT_LENGTH] + "…"
    if len(matched_text) > _MAX_MATCH_LENGTH:
        matched_text = matched_text[:_MAX_MATCH_LENGTH] + "…"
    return replace_control_characters(f"{before}⟦{matched_text}⟧{after}")
