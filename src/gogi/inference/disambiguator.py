"""A trained `wsd` model, loaded from its directory. It ranks the senses of words in sentences."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi import progress
from gogi.cleaning.edits.drop_label_only import drop_label_only
from gogi.dictionary.model import Sense
from gogi.errors import GogiError
from gogi.inference.model_directory import load_source_texts
from gogi.inference.targets import TargetWord, WordNotFoundError, find_targets
from gogi.inference.wsd_directory import load_wsd_model
from gogi.io.pipes import spool_input
from gogi.io.sentences import is_xml, iterate_sentences
from gogi.io.text_files import check_query_text, list_normalized_offsets, normalize_characters
from gogi.io.wsd_files import iterate_targets
from gogi.models.wsd.instances import Instance, build_instance, iterate_batches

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
        self._source_texts = load_source_texts(directory)
        self._is_label_only = cache(self._check_label_only)
        self.language = self._featurizer.inventory.conventions.language

    def disambiguate(self, sentence: str, word: str = "", top: int = 5) -> list[DisambiguatedWord]:
        """Return the `top` senses of `word` in `sentence`, or without `word`, of every word in the dictionary.

        Raises:
            GogiError: `word` is not in the sentence or in the dictionary, or the sentence is too long.
        """
        return list(self._rank_batches(((0, target) for target in self._find_targets(sentence, word or "")), top))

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
        with spool_input(Path(path).expanduser()) as file:
            if is_xml(file):
                targets = self._iterate_xml_targets(file)
            else:
                rows = (row._replace(word=row.word or word) for row in iterate_sentences(file, self.language))
                targets = self._iterate_targets(rows, file)
            yield from self._rank_batches(targets, top)

    def _find_targets(self, sentence: str, word: str) -> list[TargetWord]:
        """Return the targets of `sentence`, with their spans and spellings in that very string."""
        text = normalize_characters(check_query_text(sentence, "a sentence"))
        targets = find_targets(text, normalize_characters(check_query_text(word, "a word")), self._featurizer)
        offsets = range(len(text) + 1) if len(text) == len(sentence) else list_normalized_offsets(sentence)
        results = []
        for target in map(self._remove_label_only_senses, targets):
            start, end = offsets[target.start], offsets[target.start + len(target.word)]
            if target.instance.candidates or word:
                results.append(target._replace(start=start, word=sentence[start:end]))
        return results

    def _remove_label_only_senses(self, target: TargetWord) -> TargetWord:
        senses = self._featurizer.inventory.entry_senses
        candidates = [entry for entry in target.instance.candidates if not self._is_label_only(senses.item(entry))]
        return target._replace(instance=target.instance._replace(candidates=candidates))

    def _check_label_only(self, index: int) -> bool:
        """Whether the sense only groups others under a label. A sense that never had a definition is no such group."""
        inventory, definition = self._featurizer.inventory, self._featurizer.profiles.definitions[index]
        if not definition:
            return (
                bool(self._source_texts.get_text(inventory.sense_ids[index], ""))
                and inventory.relatives[[index]].nnz > 0
            )
        return drop_label_only(Sense("", "", "", (), definition, inventory.conventions)) is None

    def _iterate_xml_targets(self, path: Path) -> Iterator[tuple[int | str, TargetWord]]:
        for target in iterate_targets(path, self.language):
            instance = build_instance(target, self._featurizer.inventory)
            yield (
                target.instance_id,
                self._remove_label_only_senses(TargetWord(target.start, instance.context.target, instance)),
            )

    def _iterate_targets(
        self, rows: Iterable[tuple[int, str, str]], path: Path | None = None
    ) -> Iterator[tuple[int | str, TargetWord]]:
        for source, sentence, word in rows:
            try:
                targets = self._find_targets(sentence, word)
            except WordNotFoundError:
                targets = [TargetWord(0, word, Instance("", word, 0, len(word), "", [], []))]
            except GogiError as error:
                raise GogiError(str(error), path, source if path else None) from None
            yield from ((source, target) for target in targets)

    def _rank_batches(self, targets: Iterator[tuple[int | str, TargetWord]], top: int) -> Iterator[DisambiguatedWord]:
        if top < 1:
            raise GogiError(f"`top` must be at least 1, not {top}.")
        word_count = 0
        for batch in iterate_batches(targets, lambda item: len(item[1].instance.candidates)):
            if word_count:
                progress.update("disambiguating words", word_count)
            yield from self._rank_senses(batch, top)
            word_count += len(batch)

    def _rank_senses(self, targets: Sequence[tuple[int | str, TargetWord]], top: int) -> list[DisambiguatedWord]:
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
            words.append(DisambiguatedWord(source, target.word, target.start, target.start + len(target.word), senses))
        return words

    def _describe_entry(self, score: float, entry: int) -> RankedSense:
        inventory = self._featurizer.inventory
        index = inventory.entry_senses.item(entry)
        sense_id = inventory.sense_ids[index]
        text = self._source_texts.get_text(sense_id, self._featurizer.profiles.definitions[index])
        return RankedSense(
            score, sense_id, ", ".join(inventory.list_spellings(index)), text, inventory.entry_keys[entry]
        )
