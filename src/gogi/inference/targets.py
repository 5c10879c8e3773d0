"""Finds the words to disambiguate in a sentence, and their candidate senses."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gogi.dictionary.inventory import fold_lemma
from gogi.dictionary.parts_of_speech import ANY
from gogi.errors import GogiError
from gogi.models.wsd.instances import Instance
from gogi.models.wsd.model import Featurizer
from gogi.text.contexts import crop_context
from gogi.text.kana_width import widen_kana, widen_kana_with_offsets
from gogi.text.morphology import LemmaMatch

MAX_SENTENCE_LENGTH = 20_000


class WordNotFoundError(GogiError):
    """The requested word is not in the sentence, or not in the dictionary."""


class TargetWord(NamedTuple):
    start: int  # in the whole sentence, which the instance's context may crop
    word: str  # as it is written there
    instance: Instance
    unlikely_entries: Sequence[int] = ()  # candidates whose part of speech does not suit the word's form


def find_targets(sentence: str, word: str, featurizer: Featurizer) -> list[TargetWord]:
    """Return the first occurrence of `word`, or if it is empty, every content word that the dictionary has.

    Raises:
        WordNotFoundError: see that class.
        GogiError: `sentence` exceeds MAX_SENTENCE_LENGTH.
    """
    if len(sentence) > MAX_SENTENCE_LENGTH:
        raise GogiError(f"this sentence has over {MAX_SENTENCE_LENGTH:,} characters. Write one sentence per line.")
    analyzer, lemmas = featurizer.vectorizer.analyzer, featurizer.inventory.index_by_lemma
    matches = analyzer.find_lemmas(sentence, lemmas)
    groups = [list(group) for _, group in groupby(matches, lambda match: (match.start, match.end))]
    if not word:
        return list(_select_longest_targets(sentence, groups, featurizer))
    word, folded_word = word.strip(), fold_lemma(word)
    # `word` may be the form in the sentence, its lemma, or another form of that lemma.
    own_lemmas = {match.lemma for match in analyzer.find_lemmas(word, lemmas) if match.start == 0}
    selections = [
        *(group for group in groups if fold_lemma(sentence[group[0].start : group[0].end]) == folded_word),
        *([match] for match in matches if match.lemma == folded_word),
    ]
    if folded_word in lemmas and not word.isascii() and (span := _find_substring(sentence, word)):
        selections.append([LemmaMatch(*span, folded_word, ANY, True)])  # inside a longer token
    if folded_word not in lemmas:
        lemma = (
            max(own_lemmas, key=lambda item: (len(item), item), default="") if _is_inflection(word, featurizer) else ""
        )
        selections += ([match] for match in matches if match.lemma == lemma)
    for selection in selections:
        if (target := _build_target(sentence, selection, featurizer)).instance.candidates:
            return [target]
    if folded_word in lemmas and not selections:
        raise WordNotFoundError(f"the sentence has no form of {word!r}.")
    raise WordNotFoundError(f"the dictionary has no word {word!r}.")


def _find_substring(sentence: str, word: str) -> tuple[int, int] | None:
    """Return the span of the first occurrence of `word` in `sentence`, in either width of katakana, or None."""
    wide_sentence, offsets = widen_kana_with_offsets(sentence)
    wide_word = widen_kana(word)
    start = wide_sentence.find(wide_word)
    return (offsets[start], offsets[start + len(wide_word)]) if start >= 0 else None


def _is_inflection(word: str, featurizer: Featurizer) -> bool:
    """Whether `word` is one content word, with any particles and auxiliary verbs after it."""
    words = featurizer.vectorizer.analyzer.tokenize(word).words
    return not any(item.parts_of_speech for item in words[1:])


def _select_longest_targets(
    sentence: str, groups: list[list[LemmaMatch]], featurizer: Featurizer
) -> Iterator[TargetWord]:
    position = 0
    for group in groups:
        if group[0].start >= position and group[0].is_content_word:
            target = _build_target(sentence, group, featurizer)
            if target.instance.candidates:
                position = group[0].end
                yield target


def _build_target(sentence: str, matches: list[LemmaMatch], featurizer: Featurizer) -> TargetWord:
    """`matches` are the lemmas of one span, such as `saw` and `see`."""
    inventory, entry_by_sense, unlikely_entries = featurizer.inventory, dict[int, int](), []
    for match in matches:
        for entry in inventory.list_entries(match.lemma, ANY):
            sense = inventory.entry_senses.item(entry)
            if featurizer.profiles.is_retained[sense] and sense not in entry_by_sense:
                entry_by_sense[sense] = entry
                if not inventory.entry_parts_of_speech.item(entry) & match.parts_of_speech:
                    unlikely_entries.append(entry)
    start, end, lemma, *_ = matches[0]
    instance = Instance("", *crop_context(sentence, start, end), lemma, list(entry_by_sense.values()), [])
    return TargetWord(start, sentence[start:end], instance, unlikely_entries)
