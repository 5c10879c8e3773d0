from gogi.dictionary.examples import find_example_sentences
from gogi.dictionary.model import Sense
from gogi.dictionary.notation import remove_spans


def strip_examples(sense: Sense) -> str:
    """⑤: remove each sentence that is only 「…」, with any parentheses between or after them."""
    return remove_spans(sense.definition, find_example_sentences(sense.definition, sense.conventions.language))
