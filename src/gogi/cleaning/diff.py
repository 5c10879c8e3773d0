"""Formats the changes that cleaning made as a diff."""

from collections.abc import Iterable, Iterator

from gogi.dictionary.model import Sense


def format_diff_lines(before: Iterable[Sense], after: Iterable[Sense]) -> Iterator[str]:
    """Yield a `-` and a `+` line for each sense that differs between `before` and `after`.

    A dropped sense has only the `-` line.
    """
    cleaned_definitions = {sense.sense_id: sense.definition for sense in after}
    for sense in before:
        text = cleaned_definitions.get(sense.sense_id)
        if text != sense.definition:
            yield f"- {sense.sense_id}\t{sense.definition}"
            if text is not None:
                yield f"+ {sense.sense_id}\t{text}"
