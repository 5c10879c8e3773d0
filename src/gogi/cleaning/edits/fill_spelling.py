from gogi.dictionary.model import Sense
from gogi.dictionary.placeholders import fill_placeholders


def fill_spelling(sense: Sense) -> str:
    """②: replace the placeholders in examples with the headword's spelling, if it has exactly one."""
    return fill_placeholders(sense, sense.spellings[0]) if len(sense.spellings) == 1 else sense.definition
