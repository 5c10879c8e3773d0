"""Runs an edit on senses as `gogi place` presents them: with no id, no reading and at most a headword."""

import textwrap
from collections.abc import Sequence

from gogi.cleaning.load_edit import Edit, EditFailure
from gogi.dictionary.model import Sense
from gogi.tasks.leaks.sampling import sample_senses

_UNKNOWN_HEADWORD = "gogineologism"
_MAX_SUMMARY_LENGTH = 80


def build_new_sense(sense: Sense, headword: str = _UNKNOWN_HEADWORD) -> Sense:
    """Return a sense that is not in the dictionary, with the definition of `sense` and `headword`, if not empty."""
    return sense._replace(sense_id="", headword=headword, reading="", spellings=(headword,) if headword else ())


def check_new_senses(edit: Edit, senses: Sequence[Sense]) -> str | None:
    """Return the reason if `edit` fails on a new sense with the definition of one of a sample of `senses`."""
    sample = sample_senses(senses)
    for headword, description in ((_UNKNOWN_HEADWORD, "a new sense"), ("", "a new sense without a headword")):
        try:
            for sense in sample:
                edit(build_new_sense(sense, headword))
        except EditFailure as failure:
            return f"fails on {description} ({textwrap.shorten(failure.summary, _MAX_SUMMARY_LENGTH)})"
    return None


def depends_on_identity(edit: Edit, sense: Sense, edited_text: str) -> bool:
    """Return whether `edit`, which turns `sense` into `edited_text`, treats a new sense with its text differently."""
    try:
        text = edit(build_new_sense(sense))
    except EditFailure:
        return True
    return text is None or text.split() != edited_text.split()
