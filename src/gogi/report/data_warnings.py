"""Warnings about a graph that limits the verdicts. They require no training."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from gogi.dictionary.model import Edges, Link
from gogi.evaluation.verdicts import MIN_UNITS
from gogi.io.formats import read_columns

_MAX_DROPPED_FRACTION = 0.2
_LARGE_DIFFERENCE = 0.03
_DETECTABLE_WITH_ONE_EDGE = 0.6  # empirical: 232 test edges detect a difference in MRR of about 0.04
# The triple split tests an edge without leakage if neither of its triples is in train, and one is in test.
_CLEAN_TEST_FRACTION_BY_SPLIT = {"triple": 0.2**2 - 0.1**2, "edge": 0.1, "headword": 0.1}


def read_retained_edges(edges: Edges, cleaned_senses: Path) -> Edges:
    """Return the `edges` whose two senses are in the table `cleaned_senses`."""
    sense_ids = set(read_columns(cleaned_senses, "sense_id")[0])
    return [edge for edge in edges if edge.child in sense_ids and edge.parent in sense_ids]


def list_data_warnings(
    edges_by_setting: Mapping[str, Edges], bases: Mapping[str, str | None], hierarchy_splits: Sequence[str] = ()
) -> list[str]:
    """Return the warnings for the placement task or, given `hierarchy_splits`, for the hierarchy task."""
    steps = {setting: base for setting, base in bases.items() if base is not None and base in edges_by_setting}
    warnings = []
    for setting, base in steps.items():
        base_count = len(edges_by_setting[base])
        if (dropped_count := base_count - len(edges_by_setting[setting])) > _MAX_DROPPED_FRACTION * base_count:
            warnings.append(
                f"setting {setting} drops {dropped_count:,} of the {base_count:,} edges of {base} "
                f"({dropped_count / base_count:.0%}). The two are compared on the remaining edges only."
            )

    counts = {setting: _count_test_data(edges, hierarchy_splits) for setting, edges in edges_by_setting.items()}
    edge_name = "clean test edges" if hierarchy_splits else "test edges"
    advice = "Use a larger graph" + (", or the placement task, which tests every edge." if hierarchy_splits else ".")
    if insufficient := {setting: units for setting, (_, units) in counts.items() if units < MIN_UNITS}:
        requirement = edge_name if hierarchy_splits else "parents"
        warnings.append(
            f"too little data for setting {', '.join(insufficient)}: an interval needs {MIN_UNITS} {requirement}, and "
            f"there are {'about' if hierarchy_splits else 'at most'} {max(insufficient.values())}. {advice}"
        )
    edge_counts = [counts[setting][0] for setting in steps if setting not in insufficient]
    if edge_counts and (detectable := _DETECTABLE_WITH_ONE_EDGE / math.sqrt(min(edge_counts))) > _LARGE_DIFFERENCE:
        warnings.append(
            f"with {'about ' if hierarchy_splits else ''}{min(edge_counts):,} {edge_name}, only large effects can be "
            f"detected: a difference in MRR of roughly {detectable:.2f} or more. {advice}"
        )
    return warnings


def _count_test_data(edges: Edges, hierarchy_splits: Sequence[str]) -> tuple[int, int]:
    """Return the expected numbers of test edges and of resampling units, under the split that has the most."""
    predefined = [edge for edge in edges if isinstance(edge, Link) and edge.part == "test"]
    if not hierarchy_splits:
        test_edges = predefined or edges
        return len(test_edges), len({edge.parent for edge in test_edges})
    edge_count = max(
        len(predefined) if split == "given" else round(len(edges) * _CLEAN_TEST_FRACTION_BY_SPLIT[split])
        for split in hierarchy_splits
    )
    return edge_count, edge_count
