"""Extracts the prose of a MediaWiki page. A pattern that retains part of its match has one capturing group."""

import html
import re

_MAX_DEPTH = 12
_NON_PROSE_TAGS = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|graph|score|hiero|mapframe|maplink|"
    "syntaxhighlight|source|pre|code|nowiki|table|includeonly|templatedata|inputbox|categorytree"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
# An unclosed tag ends at the next tag of the same name, so that no text is scanned twice.
_ELEMENT = re.compile(rf"<({_NON_PROSE_TAGS})\b[^<>]*+(?:(?<=/)>|>[^<]*+(?:<(?!/?\1\b)[^<]*+)*+</\1\s*>)", re.I)
_NAMESPACES = "(?i:file|image|category|media|ファイル|画像|カテゴリ)"
# Links to files, categories and other languages.
_NON_PROSE_LINK = rf" *{_NAMESPACES} *:|:?(?:{_NAMESPACES}|[a-z]{{2,3}}(?:-[a-z-]+)?):[^|\[\]]*+\]\]"
_LINK = re.compile(rf"\[\[(?!{_NON_PROSE_LINK})(?:[^|\[\]]*+\||:)?([^\[\]]*+)\]\]")
_OTHER_LINK = re.compile(r"\[\[[^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)*+\]\]")
_WEB_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
# These templates are replaced by one of their arguments. All other templates are dropped.
_WORD_TEMPLATE = re.compile(
    r"\{\{(?i:(?:lang|transl|color) *\|[^|{}]*+|lang-[a-z-]+|仮リンク|ill2?|読み仮名[^|{}]*+|ruby|ルビ|nowrap|nobr|"
    r"unicode|small|en|要出典範囲)\|(?:[12]=)?([^|{}=]*+)(?:\|[^{}]*+)?\}\}"
)
# {{convert|45|m|ft}} is replaced by its value and unit, and {{formatnum:5200}} by its value.
_QUANTITY_TEMPLATE = re.compile(
    r"\{\{(?i:(?:convert|cvt) *\|([^|{}=]*+)\|(?:(-|–|to|and|x|by)\|([^|{}=]*+)\|)?([^|{}=]*+)|formatnum:([^|{}]*+))"
    r"(?:\|[^{}]*+)?\}\}"
)
_TEMPLATE = re.compile(r"\{\{[^{}]*+(?:(?:\{(?!\{)|\}(?!\}))[^{}]*+)*+\}\}")
_TABLE = re.compile(r"\{\|[^\n]*+(?:\n(?![ :]*+\{\||\s*+\|\})[^\n]*+)*+\n\s*+\|\}")
_LINE_BREAK_TAG = re.compile(r"<(?:br|/?(?:p|div|li|blockquote))\b[^<>]*+>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*+>")
_INLINE_MARKUP = [
    re.compile(pattern) for pattern in ("''+", r"__[A-Z]+__", r"https?://[!-~]*+", r"[（(][\s、,;:：]*+[）)]")
]


def strip_markup(wikitext: str) -> str:
    """Return the prose of `wikitext`, with one paragraph or list item per line.

    Headings, tables, captions, footnotes and formulas are omitted.
    """
    text = _ELEMENT.sub("", _COMMENT.sub("", wikitext))
    text = _OTHER_LINK.sub("", _replace_with_group(_LINK, text))
    text = _QUANTITY_TEMPLATE.sub(lambda match: " ".join(filter(None, match.groups())), text)
    for _ in range(2 * _MAX_DEPTH):  # innermost first
        previous_length, text = len(text), _replace_with_group(_WORD_TEMPLATE, text)
        if len(text) == previous_length and len(text := _TEMPLATE.sub("", text)) == previous_length:
            break
    for _ in range(_MAX_DEPTH):
        text, table_count = _TABLE.subn("", text)
        if not table_count:
            break
    text = _TAG.sub("", _LINE_BREAK_TAG.sub("\n", _replace_with_group(_WEB_LINK, text)))
    for pattern in _INLINE_MARKUP:
        text = pattern.sub("", text)
    lines = (line.lstrip("*#:; \t") for line in html.unescape(text).split("\n"))
    return "\n".join(
        line
        for line in lines
        if line and not line.startswith(("=", "|", "!", "{|", "----")) and not _has_unbalanced_markup(line)
    )


def _has_unbalanced_markup(line: str) -> bool:
    return "{{" in line or "}}" in line or "[[" in line or "]]" in line


def _replace_with_group(pattern: re.Pattern[str], text: str) -> str:
    # Faster than `pattern.sub` with a backreference, as no Python code runs per match.
    return "".join(pattern.split(text))
