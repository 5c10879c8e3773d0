"""Detects the encoding of a user-supplied file, among the encodings that are used for its language."""

import logging
import re

_DEFAULT_ENCODINGS = ("utf-16", "cp1252", "cp932", "euc_jp")
_LANGUAGES_BY_ENCODINGS = {
    ("cp949",): "ko",
    ("gb18030", "big5"): "zh yue",
    ("cp874",): "th",
    ("cp1250", "iso8859_2"): "bs cs hr hu pl ro sk sl sq sr",
    ("cp1251", "koi8_r"): "be bg mk ru sr uk",
    ("cp1253",): "el",
    ("cp1254",): "az tr",
    ("cp1255",): "he",
    ("cp1256",): "ar fa ur",
    ("cp1257",): "et lt lv",
    ("cp1258",): "vi",
}
_MIN_CONFIDENCE = 0.001  # damaged multibyte text scores below this as Windows-1252
_MIN_SILENT_CONFIDENCE = 0.1
_WESTERN_WEIGHT_IN_JAPANESE = 0.2  # a prior, which decides for a few kanji among much ASCII
_MAX_DAMAGED_FRACTION = 0.2  # of the non-ASCII characters of a UTF-8 file
_EXCERPT = re.compile(r"[ -~]{0,20}[^\0-\x7f][^\r\n]{0,20}")
logger = logging.getLogger(__name__)


def detect_encoding(sample: bytes, language: str | None = None, name: object = "the input") -> str:
    """Return the codec of `sample`, from the file `name`. A doubtful result is logged as a warning.

    The result is UTF-8 if no candidate for `language` fits, so that the caller reports the first invalid line.
    """
    text = sample.decode(errors="replace")
    # A single-byte codec would accept UTF-8 with one damaged line, and garble all the others.
    if text.count("\ufffd") <= _MAX_DAMAGED_FRACTION * (len(text) - len(text.encode("ascii", "ignore"))):
        return "utf-8"
    import chardet

    results = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        compat_names=False,
        include_encodings=_list_candidates(language),
        no_match_encoding=None,
    )
    western_weight = _WESTERN_WEIGHT_IN_JAPANESE if language in (None, "ja") else 1
    result = max(results, key=lambda item: item["confidence"] * (western_weight if item["encoding"] == "cp1252" else 1))
    if not (encoding := result["encoding"]) or (encoding == "cp1252" and result["confidence"] < _MIN_CONFIDENCE):
        return "utf-8"
    if result["confidence"] < _MIN_SILENT_CONFIDENCE:
        excerpt = _EXCERPT.search(sample.decode(encoding, "replace"))
        message = "%s: the encoding is uncertain, and was read as %s: %r. If that is wrong, save the file as UTF-8."
        logger.warning(message, name, encoding, excerpt and excerpt[0])
    return encoding


def _list_candidates(language: str | None) -> list[str]:
    groups = [encodings for encodings, languages in _LANGUAGES_BY_ENCODINGS.items() if language in languages.split()]
    return ["utf-16", *(encoding for group in groups for encoding in group)] if groups else list(_DEFAULT_ENCODINGS)
