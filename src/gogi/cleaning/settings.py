"""Resolves a setting to an ordered edit pipeline, and identifies the graph that the pipeline produces."""

from collections.abc import Iterable, Mapping, Sequence

from gogi.cache.fingerprint import compute_digest
from gogi.config.model import CleaningConfig, CustomEdit
from gogi.config.registry import BUILT_IN_EDITS

# Edit names in application order. The value is a custom edit's definition, or None for a built-in edit.
EditPipeline = dict[str, CustomEdit | None]


def sort_edits(edit_names: Iterable[str], custom_edits: Mapping[str, CustomEdit]) -> list[str]:
    """Return the distinct `edit_names` in application order.

    An edit in `custom_edits` precedes the built-in edit in its `before` field, or else runs last. Ties are
    broken by name.
    """

    def get_sort_key(name: str) -> tuple[float, str]:
        if name not in custom_edits:
            return BUILT_IN_EDITS.index(name), name
        before = custom_edits[name].before
        return (BUILT_IN_EDITS.index(before) if before else len(BUILT_IN_EDITS)) - 0.5, name

    return sorted(set(edit_names), key=get_sort_key)


def build_edit_pipeline(edit_names: Iterable[str], custom_edits: Mapping[str, CustomEdit]) -> EditPipeline:
    """Return the pipeline of `edit_names`, with the definitions of those in `custom_edits`."""
    return {name: custom_edits.get(name) for name in sort_edits(edit_names, custom_edits)}


def resolve_edit_pipeline(setting: str | None, cleaning: CleaningConfig) -> EditPipeline:
    """Return the pipeline of `setting` in `cleaning`, including the edits of its base settings."""
    edit_names: list[str] = []
    while setting is not None:
        edit_names += cleaning.settings[setting].edits
        setting = cleaning.settings[setting].base
    return build_edit_pipeline(edit_names, cleaning.edits)


def can_drop_senses(name: str, custom_edit: CustomEdit | None) -> bool:
    """Return whether the edit `name`, defined by `custom_edit` or built in, can drop a sense."""
    return custom_edit.drops if custom_edit else name == "drop_label_only"


def select_graph_edits(edit_pipeline: EditPipeline) -> EditPipeline:
    """Return the prefix of `edit_pipeline` that determines the graph: up to the last edit that can drop a sense."""
    steps = list(edit_pipeline.items())
    while steps and not can_drop_senses(*steps[-1]):
        steps.pop()
    return dict(steps)


def get_graph_name(edit_names: Sequence[str]) -> str:
    """Return the name of the graph that `edit_names` produce. Settings with one graph share a split and an init."""
    return (
        "whole"
        if not edit_names
        else edit_names[0]
        if len(edit_names) == 1
        else f"{edit_names[-1]}-{compute_digest(edit_names)[:6]}"
    )
