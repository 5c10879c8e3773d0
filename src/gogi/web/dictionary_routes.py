"""The routes that browse the dictionary, and that apply the run's models."""

import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from gogi.errors import GogiError
from gogi.inference.edit_preview import preview_edit
from gogi.inference.place_queries import format_query, is_uncertain, read_query_rows
from gogi.inference.run_files import SENSES
from gogi.io.definitions import DefinitionRow
from gogi.io.output_tables import Rows, write_rows
from gogi.review.export import list_copy_suffixes
from gogi.review.source_config import read_source_config
from gogi.web.downloads import TableSuffix, build_download, open_upload
from gogi.web.workbench import Workbench, WorkbenchProvider

Json = dict[str, Any]
MAX_UPLOAD_ROWS, PAGE_SIZE = 5000, 100
_PARENT_COUNT, _MAX_PATTERN_LENGTH = 5, 1000
_PLACEMENT_COLUMNS = {"line": int, "headword": str, "definition": str, "score": float}
_PLACEMENT_COLUMNS |= dict.fromkeys(["parent_id", "parent_headword", "parent_definition"], str)
_preview_lock = threading.Lock()  # so that slow patterns occupy one core at most
router = APIRouter(prefix="/api")


def get_provider(request: Request) -> WorkbenchProvider:
    provider: WorkbenchProvider = request.app.state.provider
    return provider


async def read_body(request: Request) -> bytes:
    return await request.body()


Provider = Annotated[WorkbenchProvider, Depends(get_provider)]
Offset = Annotated[int, Query(ge=0)]


class TextRequest(BaseModel):
    text: Annotated[str, Field(min_length=1)]
    word: str = ""  # the headword of a definition, or the word to disambiguate


class EditRequest(BaseModel):
    setting: str
    pattern: Annotated[str, Field(min_length=1, max_length=_MAX_PATTERN_LENGTH)]
    replacement: Annotated[str, Field(max_length=_MAX_PATTERN_LENGTH)] = ""


@router.get("/run")
def describe_run(provider: Provider) -> Json:
    with provider.acquire_workbench() as workbench:
        catalog = workbench.catalog
        language = next(iter(catalog.senses.values())).conventions.language
        copy_suffixes = []
        with suppress(GogiError):  # the export reports it
            copy_suffixes = list_copy_suffixes(read_source_config(catalog.directory))
        return {
            "sense_count": len(catalog.senses),
            "language": language,
            "settings": list(catalog.setting_paths),
            "copy_suffixes": copy_suffixes,
        }


@router.get("/search")
def search_senses(provider: Provider, text: str, top: Annotated[int, Query(ge=1, le=PAGE_SIZE)] = 20) -> Json:
    with provider.acquire_workbench() as workbench:
        return {"senses": [match._asdict() for match in workbench.searcher.search(text, top)]}


@router.get("/children")
def list_children(provider: Provider, sense_id: str | None = None, offset: Offset = 0) -> Json:
    """Without `sense_id`, list the senses that have children and no parent."""
    with provider.acquire_workbench() as workbench:
        catalog, hierarchy = workbench.catalog, workbench.catalog.hierarchy
        children = hierarchy.list_roots() if sense_id is None else hierarchy.list_children(sense_id)
        senses = [
            catalog.summarize_sense(child)._asdict() | {"child_count": len(hierarchy.list_children(child))}
            for child in children[offset : offset + PAGE_SIZE]
        ]
        return {"senses": senses, "total": len(children)}


@router.get("/sense")
def describe_sense(provider: Provider, sense_id: str) -> Json:
    with provider.acquire_workbench() as workbench:
        catalog = workbench.catalog
        sense, hierarchy = catalog.get_sense(sense_id), catalog.hierarchy
        related = {"parents": hierarchy.list_parents(sense_id), "path": hierarchy.list_path_from_root(sense_id)}
        return catalog.summarize_sense(sense_id)._asdict() | {
            "reading": sense.reading,
            "notation": sense.definition,
            "cleaned": list(catalog.read_cleaned_definitions(sense_id).items()),
            "neighbors": [match._asdict() for match in workbench.searcher.find_neighbors(sense_id, 5)],
            **{name: [catalog.summarize_sense(key)._asdict() for key in keys] for name, keys in related.items()},
        }


@router.post("/edit")
def preview_pattern_edit(provider: Provider, edit: EditRequest) -> Json:
    with provider.acquire_workbench() as workbench:
        if not (cleaned_path := workbench.catalog.setting_paths.get(edit.setting)):
            raise GogiError(f"the run has no setting `{edit.setting}`.")
    with _preview_lock:
        return asdict(preview_edit(workbench.results_directory / SENSES, cleaned_path, edit.pattern, edit.replacement))


@router.post("/place")
def place_definition(provider: Provider, query: TextRequest) -> Json:
    with provider.acquire_workbench() as workbench:
        (row,) = read_query_rows(query.text, None, workbench.config.dictionary)
        return {"rows": _place_rows(workbench, [row._replace(headword=query.word)])}


@router.post("/place-file", response_model=None)
def place_uploaded_definitions(
    provider: Provider, content: Annotated[bytes, Depends(read_body)], name: str, suffix: TableSuffix | None = None
) -> Json | Response:
    """The body is the file `name`. With `suffix`, the response is a table of that type."""
    with provider.acquire_workbench() as workbench, open_upload(name, content) as path:
        if len(rows := read_query_rows("", path, workbench.config.dictionary)) > MAX_UPLOAD_ROWS:
            raise GogiError(f"this file has over {MAX_UPLOAD_ROWS:,} rows. Split it, or use `gogi place --file`.", name)
        results = _place_rows(workbench, rows)
    if not suffix:
        return {"rows": results}
    table: Rows = (
        (*row, *parent.values()) for row, result in zip(rows, results, strict=True) for parent in result["parents"]
    )
    return build_download(f"parents.{suffix}", lambda output: write_rows(output, _PLACEMENT_COLUMNS, table))


@router.post("/disambiguate")
def disambiguate_sentence(provider: Provider, query: TextRequest) -> Json:
    with provider.acquire_workbench() as workbench:
        words = workbench.disambiguator.disambiguate(query.text, query.word)
        return {"words": [word._asdict() | {"senses": [sense._asdict() for sense in word.senses]} for word in words]}


def _place_rows(workbench: Workbench, rows: list[DefinitionRow]) -> list[Json]:
    model = workbench.placement_model
    return [
        row._asdict()
        | {
            "parents": [parent._asdict() for parent in parents],
            "is_uncertain": model.is_calibrated and is_uncertain(parents),
        }
        for row, parents in zip(rows, model.place(list(map(format_query, rows)), _PARENT_COUNT), strict=True)
    ]
