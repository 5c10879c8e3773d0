from gogi.dictionary.model import Sense
from gogi.dictionary.notation import CATEGORY, remove_brackets


def strip_categories(sense: Sense) -> str:
    """①*: remove 〔…〕."""
    return remove_brackets(sense.definition, CATEGORY)
