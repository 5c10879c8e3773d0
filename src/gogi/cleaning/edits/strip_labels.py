from gogi.dictionary.model import Sense
from gogi.dictionary.notation import PART_OF_SPEECH, SENSE_NUMBER, USAGE, remove_brackets


def strip_labels(sense: Sense) -> str:
    """①: remove the sense number, ((…)) and 《…》."""
    return remove_brackets(SENSE_NUMBER.sub("", sense.definition), PART_OF_SPEECH, USAGE)
