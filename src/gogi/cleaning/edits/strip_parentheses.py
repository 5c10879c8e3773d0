from gogi.dictionary.model import Sense
from gogi.dictionary.notation import GLOSS, remove_brackets


def strip_parentheses(sense: Sense) -> str:
    """④: remove every （…）."""
    return remove_brackets(sense.definition, GLOSS)
