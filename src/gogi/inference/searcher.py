"""The reverse dictionary of a run: it finds senses from a description, and a sense's nearest neighbors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gogi import progress
from gogi.arrays import FloatArray, IntArray
from gogi.dictionary.inventory import fold_lemma
from gogi.dictionary.notation import check_limits
from gogi.dictionary.parts_of_speech import ANY
from gogi.dictionary.sources import SourceTexts
from gogi.errors import GogiError
from gogi.io.text_files import check_query_text, normalize_characters
from gogi.models.search.index import load_search_index
from gogi.models.search.views import split_definition

if TYPE_CHECKING:
    from gogi.embeddings.transformer.encoder import PretrainedEncoder

_MAX_SCORES_PER_BATCH = 1 << 23
_HEADWORD_MARGIN = 2  # by which the logits of a query's own senses exceed all others
_NEIGHBOR_CANDIDATE_COUNT = 300


class SenseMatch(NamedTuple):
    score: float
    sense_id: str
    headword: str  # its spellings
    definition: str


class Searcher:
    def __init__(self, path: Path, transformer_name: str | None = None, sources: Path | None = None) -> None:
        """`transformer_name` replaces that of the index in `path`, if its directory has moved.

        `sources` is the table of the texts that the matches show.
        """
        self._source_texts = SourceTexts(sources)
        self.index, self._metadata = load_search_index(path)
        self._transformer_name = transformer_name

    def search(self, description: str, top: int = 10) -> list[SenseMatch]:
        """Return the `top` senses that match `description`, best first. The scores of all senses sum to one.

        A description that is a headword gives that word's senses first. One without a known word gives no sense.

        Raises:
            GogiError: the description is too long.
        """
        return next(self.search_descriptions([description], top))

    def search_descriptions(self, descriptions: Iterable[str], top: int = 10) -> Iterator[list[SenseMatch]]:
        """As `search`, in batches."""
        if isinstance(descriptions, str):
            raise TypeError("`descriptions` must be a list, not a single description")
        _check_top(top)
        completed = 0
        for batch in batched(descriptions, max(1, _MAX_SCORES_PER_BATCH // len(self.index.priors))):
            if completed:
                progress.update("searching", completed)
            texts = [normalize_characters(check_query_text(text, "a description")) for text in batch]
            yield from self._search_batch(texts, top)
            completed += len(batch)

    def find_neighbors(self, sense_id: str, top: int = 10) -> list[SenseMatch]:
        """Return the `top` senses whose glosses are most similar to that of `sense_id`. The scores are from 0 to 1.

        Raises:
            GogiError: the dictionary has no such sense.
        """
        from gogi.models.search.sense_similarity import compare_glosses

        _check_top(top)
        index = self.index
        if (sense := self._index_by_sense_id.get(check_query_text(sense_id, "a sense id").strip())) is None:
            raise GogiError(f"the dictionary has no sense {sense_id!r}. `gogi search WORD` lists a word's sense ids.")
        vectors = index.transformer["glosses"][[sense]] + index.transformer["mean"][1] if index.transformer else None
        gloss = split_definition(index.definitions[sense], index.inventory.conventions.language)[0]
        logits = index.score_senses(index.encoder.list_terms([gloss]), vectors)[0] - index.priors
        candidates = _select_best(logits, max(top + 1, _NEIGHBOR_CANDIDATE_COUNT))
        candidates = candidates[candidates != sense]
        scores = compare_glosses(index, np.array([sense]), candidates[None].astype(np.int32))[0]
        return [self.describe_sense(candidates[row], scores[row]) for row in _select_best(scores, top) if scores[row]]

    def describe_sense(self, sense_index: int, score: float) -> SenseMatch:
        sense_id = self.index.inventory.sense_ids[sense_index]
        text = self._source_texts.get_text(sense_id, self.index.definitions[sense_index])
        return SenseMatch(float(score), sense_id, self.index.headwords[sense_index], text)

    def _search_batch(self, descriptions: Sequence[str], top: int) -> Iterator[list[SenseMatch]]:
        for description in descriptions:
            check_limits(description)
        inventory, token_lists = self.index.inventory, self.index.encoder.list_terms(descriptions)
        term_counts = self.index.encoder.vectorizer.tfidf.count_terms(token_lists).sum(axis=1)
        vectors = self._transformer.encode_texts(descriptions) if self._transformer else None
        rows = zip(descriptions, self.index.score_senses(token_lists, vectors), term_counts, strict=True)
        for description, logits, term_count in rows:
            if entries := inventory.list_entries(fold_lemma(description), ANY):
                logits[inventory.entry_senses[entries]] = logits.max() + _HEADWORD_MARGIN - np.arange(len(entries)) / 50
            if not (term_count or entries or (self._transformer and description.strip())):
                yield []
                continue
            weights = np.exp(logits - logits.max())
            scale = 1 / weights.sum()
            yield [self.describe_sense(index, weights[index] * scale) for index in _select_best(logits, top)]

    @cached_property
    def _index_by_sense_id(self) -> dict[str, int]:
        return {sense_id: index for index, sense_id in enumerate(self.index.inventory.sense_ids)}

    @cached_property
    def _transformer(self) -> "PretrainedEncoder | None":
        if not (record := self._metadata["transformer"]):
            return None
        from gogi.embeddings.transformer.record import load_relocated_encoder

        return load_relocated_encoder(record, self._transformer_name)


def _check_top(top: int) -> None:
    if top < 1:
        raise GogiError(f"`top` must be at least 1, not {top}.")


def _select_best(scores: FloatArray, count: int) -> IntArray:
    """Return the indices of the `count` largest `scores`, in descending order."""
    indices = np.sort(np.argpartition(-scores, count)[:count]) if count < len(scores) else np.arange(len(scores))
    return indices[np.argsort(-scores[indices], kind="stable")]
