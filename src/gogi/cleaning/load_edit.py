"""Loads an edit's function, and computes the digest of its code."""

import re
import runpy
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gogi.cache.fingerprint import compute_code_digest, compute_digest, compute_function_digest, get_imported_versions
from gogi.cleaning.settings import EditPipeline
from gogi.config.model import CustomEdit
from gogi.dictionary.model import Sense
from gogi.errors import GogiError

Edit = Callable[[Sense], str | None]


def load_edit(name: str, custom_edit: CustomEdit | None) -> Edit:
    """Return the function of the edit `name`, which `custom_edit` defines, or which is built in if that is None.

    Raises:
        GogiError: a Python edit's file fails to load or does not define the function.
    """
    if custom_edit is None:
        # Imported dynamically, so that an edit's code is only in the cache keys of settings that include it.
        built_in_edit: Edit = getattr(import_module(f"gogi.cleaning.edits.{name}"), name)
        return built_in_edit
    if custom_edit.file is None:
        pattern = re.compile(custom_edit.pattern or "")
        if custom_edit.drops:
            return lambda sense: None if pattern.search(sense.definition) else sense.definition
        return lambda sense: pattern.sub(custom_edit.replacement, sense.definition)
    return _load_python_edit(custom_edit.function or name, custom_edit.file, custom_edit.drops)


def compute_edit_digest(edit_pipeline: EditPipeline) -> str:
    """Return a digest of the code in `edit_pipeline` and of the files that its edits declare in `reads`.

    Stored models contain this digest for each Python edit, so it must be stable across releases.
    """
    built_in_files = [
        Path(__file__).parent / "edits" / f"{name}.py"
        for name, custom_edit in edit_pipeline.items()
        if custom_edit is None
    ]
    function_digests = [
        (compute_function_digest(custom_edit.file, custom_edit.function or name), custom_edit.reads)
        for name, custom_edit in edit_pipeline.items()
        if custom_edit and custom_edit.file
    ]
    return compute_digest(compute_code_digest(*built_in_files), function_digests)


def compute_edit_stage_digest(edit_pipeline: EditPipeline) -> str:
    """Return a digest of `compute_edit_digest(edit_pipeline)` and the library versions that its Python edits use."""
    versions = [
        get_imported_versions([custom_edit.file], custom_edit.file.parent)
        for custom_edit in edit_pipeline.values()
        if custom_edit and custom_edit.file
    ]
    return compute_digest(compute_edit_digest(edit_pipeline), versions)


def _load_python_edit(name: str, file: Path, can_drop: bool) -> Edit:
    function = _run_file(file).get(name)
    if not callable(function):
        raise GogiError(f"this file has no function `{name}`. Define it, or set the edit's `function`.", file)

    def apply_edit(sense: Sense) -> str | None:
        try:
            text = function(sense)
        except Exception as error:
            raise _build_edit_error(f"`{name}` failed on sense {sense.sense_id}", error, file) from None
        if isinstance(text, str) or (text is None and can_drop):
            return text
        raise GogiError(
            f"`{name}` returned {text!r:.40} for sense {sense.sense_id}. Return the new definition. "
            "To drop senses by returning None, give the edit `drops: true`.",
            file,
        )

    return apply_edit


@cache
def _run_file(file: Path) -> dict[str, Any]:
    sys.path.append(str(file.parent.absolute()))  # so that it can import modules from its directory
    sys.dont_write_bytecode = True  # cached bytecode would hide a change made within the same second
    try:
        return runpy.run_path(str(file))
    except Exception as error:
        raise _build_edit_error("this file failed to load", error, file) from None


def _build_edit_error(description: str, error: Exception, file: Path) -> GogiError:
    line_numbers = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    line = line_numbers[-1] if line_numbers else getattr(error, "lineno", None)
    return GogiError(f"{description} ({type(error).__name__}: {error}). Fix the code.", file, line)
