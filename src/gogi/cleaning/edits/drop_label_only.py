from gogi.dictionary.model import Sense
from gogi.dictionary.notation import CATEGORY, PART_OF_SPEECH, SENSE_NUMBER, USAGE, remove_brackets


def drop_label_only(sense: Sense) -> str | None:
    """B: drop a sense that has nothing but its number, ((…)), 《…》 and 〔…〕."""
    explanation = remove_brackets(SENSE_NUMBER.sub("", sense.definition), PART_OF_SPEECH, USAGE, CATEGORY)
    return sense.definition if explanation.strip() else None
