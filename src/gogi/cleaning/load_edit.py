"""Loads an edit's function, and computes the digest of its code."""

import inspect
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
from gogi.cleaning.lookup import SenseLookup
from gogi.cleaning.settings import EditPipeline
from gogi.config.model import CustomEdit
from gogi.dictionary.model import Sense
from gogi.errors import GogiError

Edit = Callable[[Sense], str | None]


class EditFailure(GogiError):
    """A Python edit raised an exception or returned an invalid value, which `summary` describes in a few words."""

    summary = ""


def load_edit(name: str, custom_edit: CustomEdit | None, lookup: SenseLookup) -> Edit:
    """Return the function of the edit `name`, which `custom_edit` defines, or which is built in if that is None.

    An edit with a second required parameter receives `lookup` there. The function can raise EditFailure.

    Raises:
        GogiError: a Python edit's file fails to load or does not define the function.
    """
    if custom_edit is None:
        return _bind_lookup(_import_built_in_edit(name), lookup)
    if custom_edit.file is None:
        pattern = re.compile(custom_edit.pattern or "")
        if custom_edit.drops:
            return lambda sense: None if pattern.search(sense.definition) else sense.definition
        return lambda sense: pattern.sub(custom_edit.replacement, sense.definition)
    return _load_python_edit(custom_edit.function or name, custom_edit.file, custom_edit.drops, lookup)


def uses_lookup(name: str, custom_edit: CustomEdit | None) -> bool:
    """Return whether the edit `name`, defined by `custom_edit` or built in, takes a lookup. This runs its file."""
    if custom_edit is None:
        return _has_lookup_parameter(_import_built_in_edit(name))
    if custom_edit.file is None:
        return False
    return _has_lookup_parameter(_load_function(custom_edit.function or name, custom_edit.file))


def list_nonlocal_edits(edit_pipeline: EditPipeline) -> list[str]:
    """Return the edits of `edit_pipeline` that can read more than the sense itself, without running a user's file.

    These are the Python edits, and the built-in edits that take a lookup.
    """
    return [name for name, edit in edit_pipeline.items() if (edit and edit.file) or uses_lookup(name, edit)]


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


def _import_built_in_edit(name: str) -> Any:
    # Imported dynamically, so that an edit's code is only in the cache keys of settings that include it.
    return getattr(import_module(f"gogi.cleaning.edits.{name}"), name)


def _has_lookup_parameter(function: Callable[..., object]) -> bool:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # a callable that is implemented in C may have no signature
        return False
    if len(parameters) < 2:
        return False
    second = parameters[1]
    return second.default is second.empty and second.kind in (second.POSITIONAL_ONLY, second.POSITIONAL_OR_KEYWORD)


def _bind_lookup(function: Callable[..., str | None], lookup: SenseLookup) -> Edit:
    return (lambda sense: function(sense, lookup)) if _has_lookup_parameter(function) else function


def _load_function(name: str, file: Path) -> Any:
    function = _run_file(file).get(name)
    if not callable(function):
        raise GogiError(f"this file has no function `{name}`. Define it, or set the edit's `function`.", file)
    return function


def _load_python_edit(name: str, file: Path, can_drop: bool, lookup: SenseLookup) -> Edit:
    function = _bind_lookup(_load_function(name, file), lookup)

    def apply_edit(sense: Sense) -> str | None:
        try:
            text = function(sense)
        except Exception as error:
            raise _build_edit_error(f"`{name}` failed on sense {sense.sense_id}", error, file) from None
        if isinstance(text, str) or (text is None and can_drop):
            return text
        failure = EditFailure(
            f"`{name}` returned {text!r:.40} for sense {sense.sense_id}. Return the new definition. "
            "To drop senses by returning None, give the edit `drops: true`.",
            file,
        )
        failure.summary = f"it returns {text!r:.40}"
        raise failure

    return apply_edit


@cache
def _run_file(file: Path) -> dict[str, Any]:
    sys.path.append(str(file.parent.absolute()))  # so that it can import modules from its directory
    sys.dont_write_bytecode = True  # cached bytecode would hide a change made within the same second
    try:
        return runpy.run_path(str(file))
    except Exception as error:
        raise _build_edit_error("this file failed to load", error, file) from None


def _build_edit_error(description: str, error: Exception, file: Path) -> EditFailure:
    line_numbers = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    line = line_numbers[-1] if line_numbers else getattr(error, "lineno", None)
    summary = f"{type(error).__name__}: {error}"
    failure = EditFailure(f"{description} ({summary}). Fix the code.", file, line)
    failure.summary = summary
    return failure
