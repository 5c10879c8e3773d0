"""Writes a setting's cleaned definitions and its per-edit statistics as tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from gogi.cleaning.clean import CleaningResult, filter_edges
from gogi.dictionary.model import Edge, Edges, Sense
from gogi.io.formats import write_table

_EXAMPLE_COUNT = 3
_MAX_EXAMPLE_LENGTH = 80


def write_cleaning_result(senses_path: Path, counts_path: Path, result: CleaningResult, edges: Edges) -> None:
    """Write the definitions in `result` to `senses_path`, and statistics of its edits and `edges` to `counts_path`.

    The statistics are a separate file, so that settings with equal definitions have identical sense files.
    """
    definitions = {sense.sense_id: sense.definition for sense in result.senses}
    write_table(senses_path, {"sense_id": list(definitions), "definition": list(definitions.values())})
    retained_edges = filter_edges(result.senses, edges)
    graph_sense_ids = {sense_id for edge in retained_edges for sense_id in edge[:2]}
    write_table(
        counts_path,
        {
            "edit": list(result.changes),
            "senses_changed": list(map(len, result.changes.values())),
            "examples": list(map(_select_examples, result.changes.values())),
        },
        commonest_duplicates=[
            {"text": text, "count": count}
            for text, count in Counter(definitions.values()).most_common(_EXAMPLE_COUNT)
            if count > 1
        ],
        senses=len(definitions),
        duplicates=count_duplicates(definitions.values()),
        graph_senses=len(graph_sense_ids),
        graph_duplicates=count_duplicates(definitions[sense_id] for sense_id in graph_sense_ids),
        edges=len(retained_edges),
        triples=sum(2 if isinstance(edge, Edge) else 1 for edge in retained_edges),
    )


def count_duplicates(definitions: Iterable[str]) -> int:
    """Return the number of `definitions` that are equal to at least one other."""
    return sum(count for count in Counter(definitions).values() if count > 1)


def _select_examples(changes: Sequence[tuple[Sense, str | None]]) -> list[list[str | None]]:
    """Return [headword, old definition, new definition] for evenly spaced `changes`, preferring short ones."""
    short_changes = [
        change for change in changes if change[0].headword and len(change[0].definition) <= _MAX_EXAMPLE_LENGTH
    ] or changes
    sampled_changes = short_changes[:: max(1, len(short_changes) // _EXAMPLE_COUNT)][:_EXAMPLE_COUNT]
    return [[sense.headword, sense.definition, text] for sense, text in sampled_changes]
