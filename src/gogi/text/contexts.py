"""A word in its context, and the contexts that a sense's own examples provide."""

from typing import NamedTuple

from gogi.dictionary.examples import find_examples, remove_examples
from gogi.dictionary.inventory import SenseInventory, fold_lemma
from gogi.dictionary.placeholders import PLACEHOLDER
from gogi.text.morphology import Analyzer

MAX_CONTEXT_LENGTH = 600  # in characters, besides the target
_MAX_GLOSS_SPELLINGS = 4


class Context(NamedTuple):
    text: str
    start: int  # of the target. The span is empty if the text has no target
    end: int

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]


def crop_context(text: str, start: int, end: int) -> Context:
    """Return the target's context, of a bounded length however long `text` is."""
    if len(text) <= MAX_CONTEXT_LENGTH:
        return Context(text, start, end)
    offset = max(0, start - MAX_CONTEXT_LENGTH // 2)
    return Context(text[offset : end + MAX_CONTEXT_LENGTH // 2], start - offset, end - offset)


def fill_example(text: str, sense_index: int, inventory: SenseInventory) -> Context:
    """Replace each placeholder in the example `text` by the sense's first spelling. The first one is the target."""
    spellings = inventory.list_spellings(sense_index)
    if inventory.conventions.placeholders and spellings and (match := PLACEHOLDER.search(text)):
        return Context(spellings[0].join(PLACEHOLDER.split(text)), match.start(), match.start() + len(spellings[0]))
    return Context(text, 0, 0)


def locate_target(text: str, sense_index: int, inventory: SenseInventory, analyzer: Analyzer) -> tuple[Context, str]:
    """Return an example of a sense with its target, and the target's lemma, which is empty if there is no target."""
    context, lemmas = fill_example(text, sense_index, inventory), inventory.list_spellings(sense_index)
    if context.target:
        return crop_context(*context), fold_lemma(lemmas[0])
    matches = analyzer.find_lemmas(text, set(map(fold_lemma, lemmas))) if lemmas else []
    if match := max(matches, key=lambda match: match.end - match.start, default=None):
        return crop_context(text, match.start, match.end), match.lemma
    return crop_context(text, 0, 0), ""


def list_example_contexts(
    definition: str, sense_index: int, inventory: SenseInventory, analyzer: Analyzer
) -> list[Context]:
    examples = find_examples(definition, inventory.conventions.language)
    return [locate_target(example.text, sense_index, inventory, analyzer)[0] for example in examples if example.text]


def build_gloss_context(definition: str, sense_index: int, inventory: SenseInventory) -> Context:
    """Return `spellings: definition` without the examples. The spellings are the target."""
    spellings = ", ".join(inventory.list_spellings(sense_index)[:_MAX_GLOSS_SPELLINGS])
    text = f"{spellings}: {remove_examples(definition, inventory.conventions.language)}"
    return Context(text[:MAX_CONTEXT_LENGTH], 0, min(len(spellings), MAX_CONTEXT_LENGTH))
