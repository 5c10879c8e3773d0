"""Lists the forms under which to look up a word, in order of preference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from gogi.text.english_inflections import SUFFIX_RULES
from gogi.text.kana_width import widen_kana

_FUNCTION_WORD_TAGS = ("助詞", "助動詞", "記号")


def list_case_variants(word: str) -> list[str]:
    """Return `word`, then its casings with full-width katakana. Case folding would conflate Turkey with turkey."""
    wide = widen_kana(word)
    return list(dict.fromkeys([word, wide, wide.lower(), wide.capitalize(), wide.title(), wide.upper()]))


def list_english_forms(
    word: str, is_lemma: Callable[[str], object], exceptions: Mapping[str, Sequence[str]]
) -> list[str]:
    """Return the case variants of `word`, followed by its base forms that satisfy `is_lemma`.

    `exceptions` maps irregular forms to their lemmas. A word that is itself a lemma is not stemmed: boxing does
    not yield box.
    """
    word = word.replace("_", " ")
    if is_lemma(word):
        return list_case_variants(word)
    lowercase_word = word.lower()
    stripped = (
        lowercase_word.removesuffix(suffix) + replacement
        for suffix, replacement, _ in SUFFIX_RULES
        if lowercase_word.endswith(suffix)
    )
    bases = [
        *exceptions.get(lowercase_word, []),
        *stripped,
        lowercase_word.replace("-", " "),
        lowercase_word.replace(" ", "-"),
    ]
    lemma_forms = [form for base in bases for form in list_case_variants(base) if is_lemma(form)]
    return list(dict.fromkeys([*list_case_variants(word), *lemma_forms]))


def list_japanese_forms(word: str) -> list[str]:
    """Return `word` and its forms without inflections and trailing function words.

    For example, 配置された yields 配置される, 配置する and 配置.
    """
    return list(dict.fromkeys([*list_case_variants(word), *_strip_inflections(widen_kana(word))]))


def _strip_inflections(word: str) -> Iterator[str]:
    tokens = [(token.surface, token.feature) for token in _load_tagger()(word)]
    while tokens:
        surface, (part_of_speech, subcategory, *_) = tokens[-1]
        lemma = tokens.pop()[1][6]
        stem = "".join(surface for surface, _ in tokens)
        yield stem + (surface if lemma == "*" else lemma)
        if not (
            part_of_speech in _FUNCTION_WORD_TAGS
            or subcategory == "非自立"
            or (part_of_speech, subcategory) == ("動詞", "接尾")
            or lemma == "する"
        ):
            return


@cache
def _load_tagger() -> Any:
    # Always IPAdic, regardless of the configured tokenizer, because the rules above use its tag set.
    import fugashi
    import ipadic

    return fugashi.GenericTagger(ipadic.MECAB_ARGS)
