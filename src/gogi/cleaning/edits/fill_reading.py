from gogi.dictionary.model import Sense
from gogi.dictionary.placeholders import fill_placeholders


def fill_reading(sense: Sense) -> str:
    """①: replace the placeholders in examples with the kana headword."""
    return fill_placeholders(sense, sense.reading) if sense.reading else sense.definition
