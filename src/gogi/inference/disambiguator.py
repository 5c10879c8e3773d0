"""A trained `wsd` model, loaded from its directory. It ranks the senses of words in sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi import progress
from gogi.errors import GogiError
from gogi.inference.targets import TargetWord, WordNotFoundError, find_targets
from gogi.inference.wsd_directory import load_wsd_model
from gogi.io.sentences import iterate_sentences
from gogi.io.text_files import get_format_suffix, normalize_characters
from gogi.io.wsd_files import iterate_targets
from gogi.models.wsd.instances import Instance, build_instance
from gogi.models.wsd.model import INSTANCES_PER_BATCH

_UNLIKELY_SENSE_FACTOR = 0.02


class RankedSense(NamedTuple):
    score: float  # its probability among the word's senses
    sense_id: str
    headword: str  # its spellings
    definition: str
    sense_key: str  # as in a key file


class DisambiguatedWord(NamedTuple):
    source: int | str  # the sentence's index, its line number in a file, or the id of an XML instance
    word: str  # as it is written
    start: int
    end: int
    senses: list[RankedSense]  # best first; empty if the word is not in the dictionary, or not in the sentence


class Disambiguator:
    def __init__(self, directory: Path, transformer_name: str | None = None) -> None:
        self._model = load_wsd_model(directory, transformer_name)
        self._featurizer = self._model.featurizer
        self.language = self._featurizer.inventory.conventions.language

    def disambiguate(self, sentence: str, word: str = "", top: int = 5) -> list[DisambiguatedWord]:
        """Return the `top` senses of `word` in `sentence`, or without `word`, of every word in the dictionary.

        Raises:
            GogiError: `word` is not in the sentence or in the dictionary, or the sentence is too long.
        """
        targets = find_targets(normalize_characters(sentence), normalize_characters(word or ""), self._featurizer)
        return self._rank_senses([(0, target) for target in targets], top)

    def disambiguate_sentences(
        self, sentences: Iterable[str], word: str = "", top: int = 5
    ) -> Iterator[DisambiguatedWord]:
        """As `disambiguate`, in batches and in constant memory. A sentence without `word` gives no senses."""
        if isinstance(sentences, str):
            raise TypeError("`sentences` must be a list, not a single sentence")
        return self._rank_batches(self._iterate_targets((*row, word) for row in enumerate(sentences)), top)

    def disambiguate_file(self, path: Path | str, word: str = "", top: int = 5) -> Iterator[DisambiguatedWord]:
        """Disambiguate the instances of a .data.xml file, or the sentences of a table or of plain text.

        Raises:
            GogiError: the file is malformed.
        """
        file = Path(path).expanduser()
        if get_format_suffix(file) == ".xml":
            return self._rank_batches(self._iterate_xml_targets(file), top)
        rows = (
            (line, sentence, own_word or word) for line, sentence, own_word in iterate_sentences(file, self.language)
        )
        return self._rank_batches(self._iterate_targets(rows, file), top)

    def _iterate_xml_targets(self, path: Path) -> Iterator[tuple[int | str, TargetWord]]:
        for target in iterate_targets(path, self.language):
            yield target.instance_id, TargetWord(target.start, build_instance(target, self._featurizer.inventory))

    def _iterate_targets(
        self, rows: Iterable[tuple[int, str, str]], path: Path | None = None
    ) -> Iterator[tuple[int | str, TargetWord]]:
        for source, sentence, word in rows:
            try:
                targets = find_targets(normalize_characters(sentence), normalize_characters(word), self._featurizer)
            except WordNotFoundError:
                targets = [TargetWord(0, Instance("", word, 0, len(word), "", [], []))]
            except GogiError as error:
                raise GogiError(str(error), path, source if path else None) from None
            yield from ((source, target) for target in targets)

    def _rank_batches(self, targets: Iterator[tuple[int | str, TargetWord]], top: int) -> Iterator[DisambiguatedWord]:
        word_count = 0
        while batch := list(islice(targets, INSTANCES_PER_BATCH)):
            yield from self._rank_senses(batch, top)
            progress.update("disambiguating words", word_count := word_count + len(batch))

    def _rank_senses(self, targets: Sequence[tuple[int | str, TargetWord]], top: int) -> list[DisambiguatedWord]:
        if top < 1:
            raise GogiError(f"`top` must be at least 1, not {top}.")
        instances = self._featurizer.remove_dropped_candidates([target.instance for _, target in targets])
        pairs, scores = self._model.score_candidates(instances)
        rows_and_entries = zip(pairs.rows.tolist(), pairs.entries.tolist(), strict=True)
        is_unlikely = np.array([entry in targets[row][1].unlikely_entries for row, entry in rows_and_entries], bool)
        scores[is_unlikely] *= _UNLIKELY_SENSE_FACTOR
        scores /= pairs.sum_rows(scores)
        order, offsets, words = np.lexsort((-scores, pairs.rows)), pairs.offsets.tolist(), []
        for (source, target), first, stop in zip(targets, offsets, offsets[1:], strict=False):
            best = order[first : min(stop, first + top)]
            senses = list(map(self._describe_entry, scores[best].tolist(), pairs.entries[best].tolist()))
            word = target.instance.context.target
            words.append(DisambiguatedWord(source, word, target.start, target.start + len(word), senses))
        return words

    def _describe_entry(self, score: float, entry: int) -> RankedSense:
        inventory = self._featurizer.inventory
        index = inventory.entry_senses.item(entry)
        spellings, definition = ", ".join(inventory.list_spellings(index)), self._featurizer.profiles.definitions[index]
        return RankedSense(score, inventory.sense_ids[index], spellings, definition, inventory.entry_keys[entry])
