"""The no-words control: a setting's senses without their words."""

from gogi.dictionary.notation import CATEGORY, PART_OF_SPEECH, SENSE_NUMBER, SPELLINGS, USAGE, find_outermost_brackets

NO_WORDS = "@no-words"  # the control's name as a setting. A config cannot define a name with @
_RETAINED_KINDS = (PART_OF_SPEECH, USAGE, CATEGORY, SPELLINGS)


def erase_words(definition: str) -> str:
    """Return only the sense number, the labels and the spellings in `definition`."""
    number = SENSE_NUMBER.match(definition)
    brackets = find_outermost_brackets(definition, bool)
    labels = (definition[start:end] for kind, start, end in brackets if kind in _RETAINED_KINDS)
    return "".join([number[0] if number else "", *labels])
