import re

from gogi.dictionary.model import Sense
from gogi.dictionary.notation import RARE_MARK

_WIDE_LATIN = re.compile("[Ａ-Ｚａ-ｚ]")
_NOTE_MARK = re.compile(r"▽[▽\s]*。?")


def normalise_symbols(sense: Sense) -> str:
    """①: remove ↓△×, replace ▽ with 。 and 【】 with 『』, and convert full-width Latin letters to ASCII."""
    text = sense.definition.replace("↓", "").replace("【", "『").replace("】", "』")
    if sense.conventions.rare_marks:
        text = RARE_MARK.sub("", text)
    full_stops = ("。",) if sense.conventions.language == "ja" else ("。", ".")

    def replace_with_full_stop(mark: re.Match[str]) -> str:
        preceding_text = mark.string[: mark.start()].rstrip()
        return "。" if preceding_text and not preceding_text.endswith(full_stops) else ""

    text = _NOTE_MARK.sub(replace_with_full_stop, text)
    return _WIDE_LATIN.sub(lambda letter: chr(ord(letter[0]) - ord("Ａ") + ord("A")), text)
