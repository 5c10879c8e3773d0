"""Splits a sentence into tokens with base forms, and finds a dictionary's lemmas among them.

This does not use the configured tokenizer, because it requires offsets, base forms and parts of speech.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gogi.dictionary.inventory import SenseInventory
from gogi.dictionary.parts_of_speech import ADJECTIVE, ADVERB, ANY, NOUN, OTHER, VERB
from gogi.text.english_inflections import (
    DETERMINERS,
    FUNCTION_WORDS,
    IRREGULAR_FORMS,
    WORDS_BEFORE_VERBS,
    iterate_stems,
)
from gogi.text.kana_width import widen_kana_with_offsets
from gogi.text.unicode_tokens import UNICODE_TOKEN

MAX_LEMMA_TOKENS = 7
_MAX_CACHED_WORDS = 1 << 17
_ENGLISH_TOKEN = re.compile(r"[^\W_]+|[^\s_]")
_CONTROL_CHARACTERS = dict.fromkeys(range(32), " ")
_IPADIC_TAGS = {"名詞": NOUN, "動詞": VERB, "形容詞": ADJECTIVE, "連体詞": ADJECTIVE, "副詞": ADVERB, "接頭詞": OTHER}


class Word(NamedTuple):
    surface: str  # folded, as lemmas are
    base: str
    parts_of_speech: int  # 0 for a function word or a symbol


class Tokens(NamedTuple):
    words: list[Word]
    starts: list[int]
    ends: list[int]


class LemmaMatch(NamedTuple):
    start: int
    end: int
    lemma: str
    parts_of_speech: int  # those that the form and its neighbors suggest
    is_content_word: bool


class Analyzer(ABC):
    @abstractmethod
    def tokenize(self, text: str) -> Tokens:
        """Return the words of `text`, and their character offsets."""

    @abstractmethod
    def iterate_lemmas(self, tokens: Tokens, first: int) -> Iterator[tuple[int, str, int]]:
        """Yield (last token, lemma, parts of speech) for each lemma that may start at the token `first`."""

    def find_lemmas(self, text: str, lemmas: Container[str]) -> list[LemmaMatch]:
        """Return every occurrence of one of `lemmas` in `text`, from left to right, and then from long to short."""
        tokens, matches = self.tokenize(text), dict[tuple[int, int, str], int]()
        for first in range(len(tokens.words)):
            for last, lemma, parts_of_speech in self.iterate_lemmas(tokens, first):
                if lemma in lemmas:
                    matches[first, -last, lemma] = matches.get((first, -last, lemma), 0) | parts_of_speech
        return [
            LemmaMatch(
                tokens.starts[first],
                tokens.ends[-negative_last],
                lemma,
                parts_of_speech,
                self.is_content(tokens.words[first : 1 - negative_last]),
            )
            for (first, negative_last, lemma), parts_of_speech in sorted(matches.items(), key=lambda item: item[0][:2])
        ]

    def is_content(self, words: Sequence[Word]) -> bool:
        return bool(words[0].parts_of_speech)


class EnglishAnalyzer(Analyzer):
    def __init__(self, lemmas: Container[str], irregular_forms: Iterable[str]) -> None:
        """`irregular_forms` are lines of form<TAB>lemma."""
        self._lemmas, self._irregular_forms = lemmas, defaultdict[str, list[str]](list)
        for line in irregular_forms:
            form, _, lemma = line.partition("\t")
            self._irregular_forms[form].append(lemma)
        self._list_stems = lru_cache(_MAX_CACHED_WORDS)(self._compute_stems)
        self._get_word = lru_cache(_MAX_CACHED_WORDS)(self._analyze_word)

    def tokenize(self, text: str) -> Tokens:
        matches = list(_ENGLISH_TOKEN.finditer(text))
        words = [self._get_word(match[0]) for match in matches]
        return Tokens(words, list(map(re.Match.start, matches)), list(map(re.Match.end, matches)))

    def iterate_lemmas(self, tokens: Tokens, first: int) -> Iterator[tuple[int, str, int]]:
        words, head = tokens.words, tokens.words[first].surface
        previous, allowed = words[first - 1].surface if first else "", ANY
        if previous in DETERMINERS:
            allowed = ANY & ~VERB
        elif previous in WORDS_BEFORE_VERBS:
            allowed = VERB | ADVERB
        head_stems, tail = self._list_stems(head), ""
        for last in range(first, min(first + MAX_LEMMA_TOKENS, len(words))):
            if last > first:  # the last word of a compound inflects, as does the first of a phrasal verb
                tail += " " * (tokens.starts[last] > tokens.ends[last - 1])
                for stem, parts_of_speech in self._list_stems(words[last].surface):
                    yield last, head + tail + stem, parts_of_speech & allowed
                tail += words[last].surface
            yield last, head + tail, allowed
            for stem, parts_of_speech in head_stems:
                yield last, stem + tail, parts_of_speech & allowed

    def is_content(self, words: Sequence[Word]) -> bool:
        return any(word.parts_of_speech for word in words)

    def _compute_stems(self, word: str) -> list[tuple[str, int]]:
        stems = [IRREGULAR_FORMS[word]] if word in IRREGULAR_FORMS else []
        if word not in FUNCTION_WORDS:
            # A lemma that ends in -er is rarely a comparative: corner, number.
            stems += [stem for stem in iterate_stems(word) if not (stem[1] & ADVERB and word in self._lemmas)]
        listed = dict(stems)
        return stems + [(lemma, ANY) for lemma in self._irregular_forms.get(word, ()) if lemma not in listed]

    def _analyze_word(self, text: str) -> Word:
        surface = _fold_form(text)
        stems = (stem for stem, mask in self._list_stems(surface) if stem in self._lemmas and not mask & ADVERB)
        is_content = surface.isalnum() and surface not in FUNCTION_WORDS
        return Word(surface, next(stems, surface), ANY * is_content)


class PlainAnalyzer(Analyzer):
    """For any other language. It knows no inflection, so a word matches only a lemma with the same spelling."""

    def tokenize(self, text: str) -> Tokens:
        matches = list(UNICODE_TOKEN.finditer(text))
        forms = (_fold_form(match[0]) for match in matches)
        words = [Word(form, form, ANY * form[:1].isalpha()) for form in forms]
        return Tokens(words, [match.start() for match in matches], [match.end() for match in matches])

    def iterate_lemmas(self, tokens: Tokens, first: int) -> Iterator[tuple[int, str, int]]:
        lemma = ""
        for last in range(first, min(first + MAX_LEMMA_TOKENS, len(tokens.words))):
            lemma += " " * (last > first and tokens.starts[last] > tokens.ends[last - 1]) + tokens.words[last].surface
            yield last, lemma, ANY


def _fold_form(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


class JapaneseAnalyzer(Analyzer):
    def __init__(self) -> None:
        import fugashi
        import ipadic

        formats = r'-F "%m\\t%f[6]\\t%f[0]\\t%f[1]\\n" -U "%m\\t%m\\t%f[0]\\t%f[1]\\n" -E ""'
        self._tagger = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} {formats}")

    def tokenize(self, text: str) -> Tokens:
        text, offsets = widen_kana_with_offsets(text)  # IPAdic has no half-width entries
        tokens, position = Tokens([], [], []), 0
        for line in filter(None, self._tagger.parse(text.translate(_CONTROL_CHARACTERS)).split("\n")):
            surface, word = _parse_ipadic_line(line)
            if word.surface:
                start = text.index(surface, position)
                position = start + len(surface)
                tokens.words.append(word)
                tokens.starts.append(offsets[start])
                tokens.ends.append(offsets[position])
        return tokens

    def iterate_lemmas(self, tokens: Tokens, first: int) -> Iterator[tuple[int, str, int]]:
        words, prefix = tokens.words, ""
        for last in range(first, min(first + MAX_LEMMA_TOKENS, len(words))):
            word, following = words[last], words[last + 1].base if last + 1 < len(words) else ""
            prefix += " " * (last > first and tokens.starts[last] > tokens.ends[last - 1])
            is_verbal_noun = following in ("する", "できる") and word.parts_of_speech & NOUN
            yield last, prefix + word.base, VERB if is_verbal_noun else word.parts_of_speech
            prefix += word.surface
            if word.surface != word.base and not word.parts_of_speech & VERB:  # 静かな, 早く; but 動き is no noun here
                yield last, prefix, ANY


@lru_cache(_MAX_CACHED_WORDS)
def _parse_ipadic_line(line: str) -> tuple[str, Word]:
    surface, base, tag, subcategory = (*line.split("\t"), "", "")[:4]
    parts_of_speech = ADJECTIVE | NOUN if subcategory == "形容動詞語幹" else _IPADIC_TAGS.get(tag, 0)
    if subcategory in ("非自立", "代名詞", "数") or (tag, subcategory) == ("動詞", "接尾") or base == "する":
        parts_of_speech = 0
    folded_surface, folded_base = (unicodedata.normalize("NFKC", form).lower().strip() for form in (surface, base))
    return surface, Word(folded_surface, folded_base or folded_surface, parts_of_speech)


def create_analyzer(inventory: SenseInventory) -> Analyzer:
    if inventory.conventions.language == "ja":
        return JapaneseAnalyzer()
    if inventory.conventions.language == "en":
        return EnglishAnalyzer(inventory.index_by_lemma, inventory.irregular_forms)
    return PlainAnalyzer()
