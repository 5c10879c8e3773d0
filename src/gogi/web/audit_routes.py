"""The routes of the audit queue, its decisions and its exports."""

import json
import re
import threading
from collections import Counter
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from gogi import api
from gogi.errors import GogiError
from gogi.inference.audit import FindingKind
from gogi.io.output_tables import write_rows
from gogi.review.decisions import FindingKey, list_texts
from gogi.review.export import write_corrected_dictionary
from gogi.review.session import DECISION_COLUMNS, ConflictError, get_finding_key
from gogi.web.dictionary_routes import Json, Offset, Provider
from gogi.web.downloads import TableSuffix, build_download

_PAGE_SIZE = 20
_MAX_NOTICES = 10
_EXPORT_NAME = re.compile(r"(corrected(?:\.[a-z0-9]+)?)(?:\.changes\.csv)?")
_audit_lock = threading.Lock()
router = APIRouter(prefix="/api")


class UndoRequest(BaseModel):
    key: FindingKey


class DecisionRequest(UndoRequest):
    verdict: Literal["accepted", "rejected"]
    texts: tuple[str, str, str] | None = None  # of the three senses, as the page shows them


@router.post("/audit")
def run_audit(provider: Provider) -> Json:
    with _audit_lock:
        return {"finding_count": len(api.audit_dictionary(provider.get_workbench().results_directory))}


@router.get("/audit")
def list_findings(provider: Provider, kind: FindingKind | Literal["decided"], offset: Offset = 0) -> Json:
    """List the undecided findings of one kind, or else the decisions, newest first."""
    with provider.acquire_workbench() as workbench:
        findings, verdicts = workbench.get_findings(), workbench.review.read_verdicts()
        scores = {key: item.score for item in findings or [] if (key := get_finding_key(item)) not in verdicts}
        keys = list(reversed(verdicts)) if kind == "decided" else [key for key in scores if key[0] == kind]
        items = []
        for key in keys[offset : offset + _PAGE_SIZE]:
            senses = zip(("sense", "other", "parent"), map(workbench.catalog.summarize_sense, key[1:]), strict=True)
            summaries = {role: sense._asdict() for role, sense in senses if sense.sense_id}
            items.append({"key": key, "score": scores.get(key), "verdict": verdicts.get(key), **summaries})
        counts = Counter(key[0] for key in scores) | Counter(decided=len(verdicts))
        return {"is_audited": findings is not None, "items": items, "counts": counts}


@router.post("/decide")
def record_decision(provider: Provider, decision: DecisionRequest) -> Json:
    with provider.acquire_workbench() as workbench:
        findings = (item for item in workbench.get_findings() or [] if get_finding_key(item) == decision.key)
        if not (finding := next(findings, None)):
            raise GogiError("the current audit has no such suggestion. Reload the page.")
        if decision.texts not in (None, list_texts(decision.key, workbench.catalog.senses)):
            raise ConflictError("the text has changed since this page was loaded. Decide again.", "changed_text")
        workbench.review.record_decision(finding, decision.verdict)
        return {}


@router.post("/undo")
def undo_decision(provider: Provider, request: UndoRequest) -> Json:
    with provider.acquire_workbench() as workbench:
        workbench.review.undo_decision(request.key)
        return {}


@router.get("/export/decisions.{suffix}")
def export_decisions(provider: Provider, suffix: TableSuffix) -> Response:
    with provider.acquire_workbench() as workbench:
        rows = workbench.review.list_decision_rows()
    return build_download(f"decisions.{suffix}", lambda path: write_rows(path, DECISION_COLUMNS, rows))


@router.get("/export/{name}")
def export_dictionary(provider: Provider, name: str, is_lmf: bool = False) -> Response:
    """`name` is corrected.SUFFIX, or that of its change log. The header X-Export-Summary has the counts and notices."""
    workbench = provider.get_workbench()
    if not (match := _EXPORT_NAME.fullmatch(name)):
        raise GogiError(f"there is no export {name!r}.")
    summary: Json = {}

    def write_file(path: Path) -> None:
        output = path.with_name(match[1])
        export = write_corrected_dictionary(workbench.results_directory, workbench.decisions_path, output, is_lmf)
        reasons = Counter(reason for _, reason in export.summary.skipped)
        notices = [*(f"{count:,}: {reason}" for reason, count in reasons.items()), *export.notices[:_MAX_NOTICES]]
        summary.update(applied=export.summary.applied_count, skipped=reasons.total(), notices=notices)

    response = build_download(name, write_file)
    response.headers["X-Export-Summary"] = json.dumps(summary)
    return response
