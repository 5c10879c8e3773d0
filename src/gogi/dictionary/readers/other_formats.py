"""Names the format of a file that the selected reader has refused."""

import re
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.text_files import read_first_bytes

_CONVERT = "which gogi does not read. Export it as a table, TEI or WN-LMF"
# By name: a pattern near the start of such a file, and its value of `dictionary.format` if it has one.
_FORMATS = {
    "WN-LMF": (rb"<LexicalResource[\s>]", "wn-lmf"),
    "TEI": (rb"<TEI[\s>.]", "tei"),
    "LIFT": (rb"<lift[\s>]", None),
    "JMdict": (rb"<(?:!DOCTYPE )?JM(?:ne)?dict[\s>]", None),
    "Toolbox (MDF)": (rb"(?m)^\\(?:lx|_sh) ", None),
    "SKOS": (rb"[<\"]http://www\.w3\.org/2004/02/skos/core#", None),
    "OBO": (rb"(?m)^format-version: |^\[Term\]\s", None),
}


def check_other_format(path: Path, format_name: str) -> None:
    """Raise GogiError if the file `path` starts as a known format other than `format_name` does."""
    try:
        start = read_first_bytes(path, 1 << 14)
    except GogiError:
        return
    for name, (pattern, reader) in _FORMATS.items():
        if re.search(pattern, start):
            if reader == format_name:
                return
            fix = f"not `{format_name}`. Set `dictionary.format` to `{reader}`" if reader else _CONVERT
            raise GogiError(f"this file is {name}, {fix}.", path) from None
