"""Applies edits to a dictionary."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gogi.cleaning.load_edit import load_edit
from gogi.cleaning.lookup import SenseLookup, build_lookup
from gogi.cleaning.settings import EditPipeline
from gogi.dictionary.model import Edges, Sense

_LINE_BREAK = re.compile("[\t\r\n\0]")  # replaced, so that a custom edit cannot produce a multiline definition


@dataclass(frozen=True)
class CleaningResult:
    senses: list[Sense]
    # By edit name: each changed sense before that edit, and its new definition, or None if it was dropped.
    changes: dict[str, list[tuple[Sense, str | None]]]


def apply_edits(
    senses: Sequence[Sense],
    edit_pipeline: EditPipeline,
    retain_dropped: bool = False,
    lookup: SenseLookup | None = None,
) -> CleaningResult:
    """Apply `edit_pipeline` to `senses` in order, and return the resulting senses and each edit's changes.

    With `retain_dropped`, a sense that an edit would drop is passed to the next edit unchanged. `lookup` is for
    the edits that take one, and by default holds `senses`.

    Raises:
        GogiError: a Python edit fails to load, raises an exception or returns an invalid value.
    """
    if lookup is None:
        lookup = build_lookup(senses)
    current_senses, changes = list(senses), {}
    for name, custom_edit in edit_pipeline.items():
        edit = load_edit(name, custom_edit, lookup)
        edited_senses, edit_changes = [], []
        for sense in current_senses:
            text = edit(sense)
            if text == sense.definition or (retain_dropped and text is None):
                edited_senses.append(sense)
                continue
            edit_changes.append((sense, text))
            if text is not None:
                edited_senses.append(sense._replace(definition=_LINE_BREAK.sub(" ", text).strip()))
        current_senses, changes[name] = edited_senses, edit_changes
    return CleaningResult(current_senses, changes)


def filter_edges(senses: Iterable[Sense], edges: Edges) -> Edges:
    """Return the `edges` with both endpoints in `senses`. A dropped sense's children are not reattached."""
    sense_ids = {sense.sense_id for sense in senses}
    return [edge for edge in edges if edge.child in sense_ids and edge.parent in sense_ids]
