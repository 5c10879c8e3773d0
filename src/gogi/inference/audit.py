"""Audits a run's dictionary, and keeps the result in `tables/audit.parquet`."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from gogi.cache.content_hash import compute_content_hash
from gogi.cache.run_manifest import AUDIT_TABLE, JobRecord, read_manifest, require_current, write_manifest
from gogi.inference.catalog import Catalog
from gogi.inference.model_directory import RERANKER, SENSES_FILE, WEIGHTS_FILE, read_model_manifest
from gogi.inference.run_files import SEARCH_INDEX, find_output, require_output
from gogi.io.formats import read_columns, read_metadata, write_table
from gogi.version import VERSION

FindingKind = Literal["misplaced", "duplicate"]
FINDING_COLUMNS = {"kind": str, "sense_id": str, "other_id": str, "score": float, "parent_id": str}
TEXT_COLUMNS = {f"{role}{name}": str for role in ("", "other_", "parent_") for name in ("headword", "definition")}
_MODEL_MANIFEST = "model/model.json"
logger = logging.getLogger(__name__)


class Finding(NamedTuple):
    kind: FindingKind
    sense_id: str
    other_id: str  # the suggested parent, or the earlier sense that this one duplicates
    score: float  # from 0 to 1; higher is more suspect
    parent_id: str  # the parent that is probably wrong; empty for a duplicate


def read_audit(results_directory: Path) -> list[Finding] | None:
    """Return the stored findings, or None unless they are those of the current run."""
    path = results_directory / AUDIT_TABLE
    if not path.is_file() or read_metadata(path) != _describe_inputs(results_directory):
        return None
    return list(map(Finding, *read_columns(path, *Finding._fields)))


def run_audit(results_directory: Path) -> list[Finding]:
    """Return the misplaced senses and then the duplicates, each most suspect first. A current table is reused.

    Raises:
        GogiError: the run is unfinished or out of date.
    """
    if (findings := read_audit(results_directory)) is not None:
        return findings
    metadata = _describe_inputs(results_directory)
    findings = [*_iterate_misplaced_senses(results_directory), *_iterate_duplicates(results_directory)]
    arrow_types = {str: pa.string(), float: pa.float64()}
    schema = pa.schema({name: arrow_types[value_type] for name, value_type in FINDING_COLUMNS.items()})
    table = pa.Table.from_pylist([finding._asdict() for finding in findings], schema)
    try:
        write_table(results_directory / AUDIT_TABLE, table, **metadata)
    except OSError as error:
        logger.warning("the findings are not stored in %s (%s).", results_directory, error.strerror or error)
        return findings
    if (jobs := read_manifest(results_directory)) is not None:
        other_jobs = [job for job in jobs if job.outputs != [AUDIT_TABLE]]
        write_manifest(results_directory, [*other_jobs, JobRecord(sorted(metadata["inputs"]), [AUDIT_TABLE])])
    return findings


def list_finding_texts(sense_id: str, other_id: str, parent_id: str, catalog: Catalog) -> list[str]:
    """Return the values of TEXT_COLUMNS."""
    return [text for key in (sense_id, other_id, parent_id) for text in catalog.summarize_sense(key)[1:]]


def _describe_inputs(results_directory: Path) -> dict[str, Any]:
    require_current(results_directory, _MODEL_MANIFEST)
    outputs = [SEARCH_INDEX, *[_MODEL_MANIFEST] * bool(find_output(results_directory, _MODEL_MANIFEST))]
    hashes = {output: compute_content_hash(require_output(results_directory, output)) for output in outputs}
    return {"gogi_version": VERSION, "inputs": hashes}


def _iterate_misplaced_senses(results_directory: Path) -> Iterator[Finding]:
    from gogi.models.reranker.storage import load_reranker
    from gogi.tasks.audit.misplaced import ERROR_PRIOR, MIN_EDGE_COUNT, score_edges

    directory = results_directory / "model"
    if (
        not find_output(results_directory, _MODEL_MANIFEST)
        or read_model_manifest(directory).labels["model"] != RERANKER
    ):
        logger.warning("parents were not checked, as the run has no placement task. Set `placement.folds` to 5.")
        return
    reranker = load_reranker(directory / WEIGHTS_FILE)
    if len(edges := reranker.edges) < MIN_EDGE_COUNT:
        logger.warning(
            "parents were not checked: that requires %d edges, and there are %d.", MIN_EDGE_COUNT, len(edges)
        )
        return
    sense_ids, scores = read_columns(directory / SENSES_FILE, "sense_id")[0], score_edges(reranker.index, edges)
    for row in np.argsort(-scores.probabilities, kind="stable"):
        if (score := scores.probabilities.item(row)) >= ERROR_PRIOR and scores.suggestions[row] >= 0:
            child, suggestion, parent = (
                sense_ids[array[row]] for array in (edges.children, scores.suggestions, edges.parents)
            )
            yield Finding("misplaced", child, suggestion, score, parent)


def _iterate_duplicates(results_directory: Path) -> Iterator[Finding]:
    from gogi.models.search.index import load_search_index
    from gogi.tasks.audit.duplicates import find_duplicates

    index, _ = load_search_index(results_directory / SEARCH_INDEX)
    for score, sense, original in find_duplicates(index):
        yield Finding("duplicate", index.inventory.sense_ids[sense], index.inventory.sense_ids[original], score, "")
