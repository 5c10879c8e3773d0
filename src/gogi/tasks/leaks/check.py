"""Runs the leak check on each edit of a setting that can read more than the sense itself."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from gogi.cleaning.clean import apply_edits
from gogi.cleaning.load_edit import list_nonlocal_edits, load_edit
from gogi.cleaning.lookup import SenseLookup
from gogi.cleaning.settings import EditPipeline
from gogi.dictionary.model import Edges, Sense
from gogi.io.formats import write_table
from gogi.tasks.leaks.held_out import check_held_out_examples, find_held_out_examples
from gogi.tasks.leaks.hierarchy import check_added_text, check_retained_text
from gogi.tasks.leaks.new_senses import check_new_senses
from gogi.tasks.leaks.relatives import RelativeIndex
from gogi.tasks.leaks.sampling import sample_senses


class Leak(NamedTuple):
    edit: str
    reason: str  # a clause that follows the edit's name in a sentence


class _Step(NamedTuple):
    name: str
    senses: Sequence[Sense]  # before the edit
    edited_texts: dict[str, str]  # the new definition of each sense that the edit changes and retains, by id


def find_leaks(senses: Sequence[Sense], edges: Edges, edit_pipeline: EditPipeline, lookup: SenseLookup) -> list[Leak]:
    """Return the edits of `edit_pipeline` that reveal `edges` in the text of `senses`, or fail on a new sense.

    `lookup` is that of the edits. An edit has one entry for each of the two reasons that applies.
    """
    relatives = RelativeIndex(senses, edges)
    leaks = []
    for step in _iterate_steps(senses, edit_pipeline, lookup):
        edit = load_edit(step.name, edit_pipeline[step.name], lookup)
        graph_senses = [sense for sense in step.senses if sense.sense_id in relatives.sense_by_id]
        arguments = (edit, graph_senses, step.edited_texts, relatives)
        reasons = [check_added_text(*arguments) or check_retained_text(*arguments), check_new_senses(edit, step.senses)]
        leaks += [Leak(step.name, reason) for reason in reasons if reason]
    return leaks


def find_example_leaks(
    senses: Sequence[Sense], reduced_senses: Sequence[Sense], edit_pipeline: EditPipeline, lookup: SenseLookup
) -> list[Leak]:
    """Return the edits of `edit_pipeline` that restore the examples of `senses` that `reduced_senses` lack.

    `lookup` is the one with which the edits clean `reduced_senses`.
    """
    held_out_examples = find_held_out_examples(senses, reduced_senses)
    sample = sample_senses(sense for sense in reduced_senses if sense.sense_id in held_out_examples)
    return [
        Leak(step.name, reason)
        for step in _iterate_steps(sample, edit_pipeline, lookup)
        if (reason := check_held_out_examples(step.senses, step.edited_texts, held_out_examples))
    ]


def write_leaks(path: Path, leaks: Sequence[Leak]) -> None:
    """Write `leaks` to `path`, as the string columns `edit` and `reason`."""
    write_table(path, {name: pa.array([getattr(leak, name) for leak in leaks], pa.string()) for name in Leak._fields})


def _iterate_steps(senses: Sequence[Sense], edit_pipeline: EditPipeline, lookup: SenseLookup) -> Iterator[_Step]:
    """Apply `edit_pipeline` to `senses`, and yield the input and the changes of each edit that can leak."""
    pending_names = list_nonlocal_edits(edit_pipeline)
    for name, custom_edit in edit_pipeline.items():
        if not pending_names:
            return
        result = apply_edits(senses, {name: custom_edit}, lookup=lookup)
        if name in pending_names:
            pending_names.remove(name)
            yield _Step(
                name, senses, {sense.sense_id: text for sense, text in result.changes[name] if text is not None}
            )
        senses = result.senses
