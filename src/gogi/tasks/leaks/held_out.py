"""Detects an edit that restores the examples that the `wsd` task holds out."""

from collections.abc import Mapping, Sequence

from gogi.dictionary.examples import find_examples
from gogi.dictionary.model import Sense
from gogi.tasks.leaks.terms import extract_added_terms

_MIN_EXAMPLE_TERMS = 2
_MIN_RESTORED_TERMS = 0.8  # as a fraction of an example's terms
_MIN_RESTORED_COUNT = 5
_MIN_RESTORED_RATE = 0.02


def find_held_out_examples(senses: Sequence[Sense], reduced_senses: Sequence[Sense]) -> dict[str, list[str]]:
    """Return the examples that are in `senses` but not in `reduced_senses`, by the id of each sense that has any."""
    reduced_texts = {sense.sense_id: sense.definition for sense in reduced_senses}
    held_out_examples = {}
    for sense in senses:
        reduced_text = reduced_texts.get(sense.sense_id, sense.definition)
        if reduced_text != sense.definition:
            examples = find_examples(sense.definition, sense.conventions.language)
            held_out_examples[sense.sense_id] = [item.text for item in examples if item.text not in reduced_text]
    return held_out_examples


def check_held_out_examples(
    senses: Sequence[Sense], edited_texts: Mapping[str, str], held_out_examples: Mapping[str, Sequence[str]]
) -> str | None:
    """Return the reason if the `edited_texts` of `senses`, which lack their `held_out_examples`, contain those."""
    restored_count = sum(
        _restores_example(sense, edited_texts[sense.sense_id], held_out_examples[sense.sense_id])
        for sense in senses
        if sense.sense_id in edited_texts
    )
    if restored_count < max(_MIN_RESTORED_COUNT, _MIN_RESTORED_RATE * len(senses)):
        return None
    rate = restored_count / len(senses)
    return f"restores the example that disambiguation is tested on in {rate:.0%} of the senses that have one"


def _restores_example(sense: Sense, edited_text: str, examples: Sequence[str]) -> bool:
    added_terms = set(extract_added_terms(sense, edited_text))
    for example in examples:
        terms = extract_added_terms(sense, example)
        if len(terms) >= _MIN_EXAMPLE_TERMS and len(added_terms.intersection(terms)) >= _MIN_RESTORED_TERMS * len(
            terms
        ):
            return True
    return False
