"""Edits that change a few senses without changing what they say. `benchmarks.verdicts` runs them as custom edits."""

import hashlib

from gogi.dictionary.examples import find_examples

_REORDERED_FRACTION = 0.2  # of the senses that have several examples
_PADDED_FRACTION = 0.02


def reorder_examples_1(sense):
    return _reorder_examples(sense, 1)


def reorder_examples_2(sense):
    return _reorder_examples(sense, 2)


def append_filler_1(sense):
    return _append_filler(sense, 1)


def append_filler_2(sense):
    return _append_filler(sense, 2)


def _reorder_examples(sense, salt):
    text = sense.definition
    if not _is_selected(sense, salt, _REORDERED_FRACTION):
        return text
    examples = find_examples(text, sense.conventions.language)
    if len(examples) < 2:
        return text
    first, second = examples[:2]
    spans = [(0, first.start), second[1:], (first.end, second.start), first[1:], (second.end, len(text))]
    return "".join(text[start:end] for start, end in spans)


def _append_filler(sense, salt):
    """Unlike a reordering, this changes the models' bags of words, and so their fits."""
    return f"{sense.definition} etc." if _is_selected(sense, salt, _PADDED_FRACTION) else sense.definition


def _is_selected(sense, salt, fraction):
    return hashlib.sha256(f"{salt}\t{sense.sense_id}".encode()).digest()[0] < 256 * fraction
