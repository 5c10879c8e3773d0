"""Converts GCIDE's markup to the notation."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gogi.dictionary.builder import format_definition

_CONTRIBUTOR = (
    r"(?:1913 Webster|Webster 1913(?: Suppl\.?)?|WordNet[\w .]{0,12}|Century Dict[\w ,.]{0,12}|PJC|AS|RDH|RP|GG)"
)
SOURCE_TAG = re.compile(rf"\[{_CONTRIBUTOR}(?:[ +.]{{1,3}}{_CONTRIBUTOR}){{0,4}}[ .]?\]")
_ACCENTED = re.compile(r"\[(?:[=.'\"`^~,-]([a-zA-Z]{1,2})\^?|([a-z]{1,2})\^|([aAoO][eE])|([aeiou])(?:mac|um|dd|sl))\]")
_USAGE = re.compile(r"\[((?:[A-Za-z]{1,12}\.?[ ,&]{0,3}){1,4}+)\]")
_REGISTER = re.compile(
    r"Obs|\bR\.|Colloq|[Aa]rchaic|Prov\.|Eng\.|U\. ?S|[Ss]lang|Scot|Poetic|Low|Local|Cant|Vulgar|[Ii]nformal|Rare|Brit"
)
_SUBJECT = re.compile(r"\(([A-Z][A-Za-z .,&]{1,40})\)[ ,]*")
_PRONUNCIATION = re.compile(r"\\[^\\]*\\")
_ABBREVIATION = r"(?:n|a|adj|adv|v|vb|t|i|p|pr|imp|pl|prep|conj|interj|pron|prop|pref|suff|sing)\."
_PART_OF_SPEECH = re.compile(rf"(?<![\w.]){_ABBREVIATION}(?: (?:& )?{_ABBREVIATION})*")
_HEADING_CONTINUATION = re.compile(
    rf"[\[;]|{_ABBREVIATION}(?!.* of )|\([^A-Z]|\([^()]*\)$|.*\\|\{{[^{{}}]*\}}(?:\.?$|\. \[| \([^A-Z])"
)
_AUTHOR = re.compile(r"\s--(?=[A-Z0-9])")
_INLINE_QUOTATION = re.compile(r'(?<=[.\]] )"([^"]+)" --([A-Z0-9][^"\[]{0,40})(?=$| ["\[])')
_MAX_HEADING_LINES = 40


def count_heading_lines(lines: Sequence[str]) -> int:
    """Return how many of an entry's `lines` give its spellings, part of speech, inflections and etymology."""
    depth = backslash_count = 0
    for line_count, (line, next_line) in enumerate(pairwise(lines[: _MAX_HEADING_LINES + 1]), 1):
        depth += sum(map(line.count, "[({")) - sum(map(line.count, "])}"))
        backslash_count += line.count("\\")
        if not next_line or SOURCE_TAG.fullmatch(next_line) or re.match(r"1\.( |$)|\(a\) ", next_line):
            return line_count
        if (
            depth <= 0
            and backslash_count % 2 == 0
            and not (line.endswith(";") or _HEADING_CONTINUATION.match(next_line))
        ):
            return line_count
    return min(len(lines), _MAX_HEADING_LINES)


def strip_character_markup(text: str) -> str:
    """Return `text` without cross-reference braces and accent codes: caf['e] becomes cafe."""
    return "".join(filter(None, _ACCENTED.split(text))).replace("{", "").replace("}", "")


def format_gcide_definition(
    marker: str, heading: str, text: str, quotations: Sequence[str], notes: Sequence[str]
) -> str:
    """Return a sense's definition in the notation.

    `marker` is its number or letter, and `heading` is the entry's heading if the sense is a root. Labels in
    `heading` and `text` move to the front, `quotations` become examples, and `notes` follow the etymology.
    """
    labels, etymologies = _parse_heading(strip_character_markup(heading))
    labels.insert(0, f"<{marker}>" if marker else "")
    text = _normalize_text(text)
    while subject := _SUBJECT.match(text):
        labels.append(f"〔{subject[1]}〕")
        text = text[subject.end() :]
    labels += [f"《{usage}》" for usage in _USAGE.findall(text) if _REGISTER.search(usage)]
    text = _USAGE.sub(lambda usage: "" if _REGISTER.search(usage[1]) else usage[0], text)
    text = " ".join(text.split())
    examples = _INLINE_QUOTATION.findall(text)
    for quotation in map(_normalize_text, quotations):
        quoted_text, *author = _AUTHOR.split(quotation, maxsplit=1)
        examples.append((quoted_text, "".join(author)))
    prose = _INLINE_QUOTATION.sub("", text).strip(" ,;:").removeprefix(". ")
    examples = [(quoted_text, author.rstrip(". ")) for quoted_text, author in examples]
    body = format_definition("en", [prose], examples, [*etymologies, *map(_normalize_text, notes)])
    return f"{''.join(labels)} {body}".strip()


def _normalize_text(text: str) -> str:
    return " ".join(strip_character_markup(SOURCE_TAG.sub("", text)).split())


def _parse_heading(heading: str) -> tuple[list[str], list[str]]:
    """Return the labels of `heading`, and its other square-bracketed texts: inflections and etymology."""
    unbracketed_text, bracketed_texts, depth = "", [], 0
    for segment in re.split(r"([\[\]])", _PRONUNCIATION.sub("\\\\", SOURCE_TAG.sub("", heading)).partition("\\")[2]):
        depth += segment == "["
        if not depth:
            unbracketed_text += segment
        elif depth == 1 and segment == "[":
            bracketed_texts.append("")
        elif not (depth == 1 and segment == "]"):
            bracketed_texts[-1] += segment
        depth = max(0, depth - (segment == "]"))
    part_of_speech = _PART_OF_SPEECH.search(unbracketed_text)
    labels = [f"(({part_of_speech[0]}))"] if part_of_speech else []
    labels += [f"〔{subject}〕" for subject in _SUBJECT.findall(unbracketed_text)]
    usages = [text for text in bracketed_texts if _USAGE.fullmatch(f"[{text}]") and _REGISTER.search(text)]
    etymologies = [text for text in bracketed_texts if text and text not in usages]
    return labels + [f"《{usage}》" for usage in usages], etymologies
