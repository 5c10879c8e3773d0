from gogi.cleaning.lookup import SenseLookup, collect_word_forms
from gogi.cleaning.references import Reference, find_references
from gogi.dictionary.examples import remove_examples
from gogi.dictionary.model import Sense
from gogi.dictionary.notation import (
    CATEGORY,
    NOTE,
    PART_OF_SPEECH,
    SENSE_NUMBER,
    SPELLINGS,
    USAGE,
    mask_brackets,
    remove_brackets,
    remove_spans,
)


def resolve_references(sense: Sense, lookup: SenseLookup) -> str:
    """Replace each cross-reference to another headword, such as "See X" or ↓X, with the gloss of X."""
    text = ""
    position = 0
    for reference in find_references(sense.definition):
        glosses = (_extract_gloss(target, lookup) for target in _list_targets(sense, reference, lookup))
        if gloss := next(filter(None, glosses), None):
            text += sense.definition[position : reference.start]
            text = _append_sentence(text, gloss, sense.conventions.language)
            position = reference.end
    return text + sense.definition[position:]


def _list_targets(sense: Sense, reference: Reference, lookup: SenseLookup) -> list[Sense]:
    """Return the senses that `reference` may mean, best first. A sense of the same headword would leak the tree."""
    if reference.word.casefold() in collect_word_forms(sense):
        return []
    targets = [
        target
        for target in lookup.find_senses(reference.word)
        if target.headword.casefold() != sense.headword.casefold()
    ]
    targets = [target for target in targets if reference.spelling in target.spellings] or targets
    # A label or a number also covers the senses that follow it.
    if reference.part_of_speech:
        targets = _skip_to_prefix(targets, f"(({reference.part_of_speech}")
    if reference.number:
        targets = _skip_to_prefix(targets, f"<{reference.number}>")
    return targets


def _skip_to_prefix(senses: list[Sense], prefix: str) -> list[Sense]:
    """Return `senses` from the first whose definition starts with `prefix`, or all of them if none does."""
    start = next((index for index, sense in enumerate(senses) if sense.definition.startswith(prefix)), 0)
    return senses[start:]


def _extract_gloss(sense: Sense, lookup: SenseLookup) -> str:
    """Return the definition of `sense` without its number, labels, notes, examples and cross-references."""
    text = sense.definition
    if note := NOTE.search(mask_brackets(text)):
        text = text[: note.start()]
    text = remove_spans(text, (item[:2] for item in find_references(text) if lookup.find_senses(item.word)))
    text = remove_brackets(SENSE_NUMBER.sub("", text), PART_OF_SPEECH, USAGE, CATEGORY, SPELLINGS)
    text = remove_examples(text, sense.conventions.language)
    return text if any(map(str.isalnum, text)) else ""


def _append_sentence(text: str, sentence: str, language: str) -> str:
    """Return `text` and `sentence`, with the full stops that keep them apart from adjacent prose and examples."""
    full_stop, separator = ("。", "") if language == "ja" else (".", " ")
    if text.rstrip()[-1:].isalnum() or text.rstrip().endswith("」"):
        text = text.rstrip() + full_stop + separator
    return text + sentence.removesuffix(full_stop) + full_stop
