"""The similarity of two words, and their most similar pair of senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gogi.arrays import normalize_rows
from gogi.cache.run_manifest import require_current
from gogi.dictionary.lexicon import Lexicon, read_lexicon
from gogi.dictionary.plain_text import convert_to_plain_text
from gogi.dictionary.sources import SourceTexts
from gogi.embeddings.sense_vectors import SenseVectors, read_sense_vectors
from gogi.embeddings.word_vectors import WordVectors, read_vectors
from gogi.errors import GogiError
from gogi.inference.run_files import SOURCES, find_output
from gogi.io.formats import read_arrays, read_columns, read_metadata
from gogi.io.text_files import check_query_text
from gogi.tasks.similarity.look_up import look_up_word
from gogi.tasks.similarity.measures import find_closest_rows, get_synset_vectors, get_word_vector, list_synset_ids
from gogi.tasks.similarity.pair_files import is_japanese, normalize_word
from gogi.tasks.similarity.pairs import Pair
from gogi.tasks.similarity.plan import DICTIONARY_LEXICON

if TYPE_CHECKING:
    from gogi.tasks.similarity.combined_model import CombinedModel

METHODS = ("combined", "SynsetMax", "word")  # in order of preference
_COSINE_SCALE = "a cosine similarity, from -1 to 1"


@dataclass(frozen=True)
class WordSimilarity:
    score: float
    method: str  # one of METHODS
    vectors: str  # the name of the vector set, or several joined with +
    scale: str  # the meaning and the range of `score`
    senses: list[tuple[str, str, str]]  # (word, sense id, definition) for each word; empty unless both have senses


class WordComparer:
    """Compares words with the similarity task's results in `results_directory`. Files are loaded once.

    Raises:
        GogiError: the run has no such results, or they are out of date.
    """

    def __init__(self, results_directory: Path, transformer_name: str | None = None) -> None:
        if not (index_path := results_directory / "senses" / "index.parquet").is_file():
            message = "the latest run wrote no sense vectors. Run with `similarity.datasets` set, or give --results."
            raise GogiError(message, results_directory)
        require_current(results_directory, "senses/index.parquet")
        self._directory, self._transformer_name = results_directory, transformer_name
        self._source_texts = SourceTexts(find_output(results_directory, SOURCES))
        names, languages, lexicons = read_columns(index_path, "vectors", "language", "lexicon")
        self._languages, self._lexicon_files = (
            dict(zip(names, values, strict=True)) for values in (languages, lexicons)
        )
        paths = [results_directory / path for path in read_metadata(index_path).get("combined", [])]
        self._combined_metadata = {path: read_arrays(path, "gold")[1] for path in paths}
        self._get_lexicon, self._get_combined = cache(self._read_lexicon), cache(self._load_combined)
        self._get_words, self._get_senses = cache(self._read_words), cache(self._read_senses)

    def compare_words(
        self, first: str, second: str, vectors: str | None = None, method: str | None = None
    ) -> WordSimilarity:
        """Return the similarity of two words, by the best method that applies to them, or else by `method`.

        `vectors` names the vector set. By default it is the run's first in the language of the words.

        Raises:
            GogiError: the run has no such vectors, or no method applies to one of the words.
        """
        (result,) = self.compare_pairs([(first, second)], vectors, method)
        if result is None:
            raise GogiError(self._explain_failure((first, second), vectors, method))
        return result

    def compare_pairs(
        self, pairs: Sequence[tuple[str, str]], vectors: str | None = None, method: str | None = None
    ) -> list[WordSimilarity | None]:
        """As `compare_words`, with None for a pair that it would reject. This is faster for many pairs."""
        if method not in (None, *METHODS):
            raise GogiError(f"there is no method `{method}`. Use one of: {', '.join(METHODS)}.")
        texts = [
            normalize_word(check_query_text(word, "a word")) for first, second in pairs for word in (first, second)
        ]
        pairs = list(zip(texts[::2], texts[1::2], strict=True))
        results: list[WordSimilarity | None] = [None] * len(pairs)
        rows_by_names: dict[tuple[str, ...], list[int]] = {}
        for row, words in enumerate(pairs):
            rows_by_names.setdefault(self._select_vectors(words, vectors), []).append(row)
        for names, rows in rows_by_names.items():
            if method in (None, "combined") and (path := self._find_combined(names)):
                for row, result in zip(rows, self._apply_combined(path, [pairs[row] for row in rows]), strict=True):
                    results[row] = result
            for row in rows:
                if method in (None, "SynsetMax"):
                    results[row] = results[row] or self._compare_synsets(pairs[row], names[0])
                for name in names if method in (None, "word") else ():
                    results[row] = results[row] or self._compare_word_vectors(pairs[row], name)
        return results

    def _select_vectors(self, words: tuple[str, str], vectors: str | None) -> tuple[str, ...]:
        if vectors:
            names = vectors.split("+") * (self._languages.keys() >= set(vectors.split("+")))
        elif is_japanese("".join(words)):
            names = [name for name, language in self._languages.items() if language != "en"]
        else:  # a third language comes before English if its dictionary has one of the words
            names = [name for name, language in self._languages.items() if language not in ("ja", "en")]
            english = [name for name, language in self._languages.items() if language == "en"]
            if english and not (names and any(side.senses for side in self._look_up_pair(words, names[0])[:2])):
                names = english
        if not names:
            available = ", ".join(f"{name} ({language})" for name, language in self._languages.items())
            requested = vectors or ("ja" if is_japanese("".join(words)) else "en")
            raise GogiError(f"the run has no vectors for {requested!r}. Give --vectors one of: {available}.")
        return tuple(names)

    def _find_combined(self, names: tuple[str, ...]) -> Path | None:
        """Return the first data set's model whose vector sets are all among `names`."""
        paths = (path for path, metadata in self._combined_metadata.items() if metadata["compares_words"])
        return next((path for path in paths if set(path.parent.name.split("+")) <= set(names)), None)

    def _apply_combined(self, path: Path, word_pairs: list[tuple[str, str]]) -> list[WordSimilarity | None]:
        """A word must have a sense or a vector, as its features would otherwise all be imputed."""
        names, (low, high) = path.parent.name.split("+"), self._combined_metadata[path]["scale"]
        pairs, scale = {}, f"a predicted rating on the scale of {path.parents[1].name}, from {low} to {high}"
        for words in word_pairs:
            pair = self._look_up_pair(words, names[0])
            if all(
                side.senses or any(self._get_words(name).find_known_form(side.forms) for name in names)
                for side in pair[:2]
            ):
                pairs[words] = pair
        scores = self._get_combined(path).score_pairs(list(pairs.values())).tolist() if pairs else []
        results = {}
        for words, score in zip(pairs, scores, strict=True):
            closest = self._compare_synsets(words, names[0])
            results[words] = WordSimilarity(
                score, "combined", path.parent.name, scale, closest.senses if closest else []
            )
        return list(map(results.get, word_pairs))

    def _compare_synsets(self, words: tuple[str, str], name: str) -> WordSimilarity | None:
        sides, senses = self._look_up_pair(words, name)[:2], self._get_senses(name)
        first, second = (normalize_rows(get_synset_vectors(side, senses)) for side in sides)
        if not (len(first) and len(second)):
            return None
        rows, lexicon, closest_senses = (
            find_closest_rows(first, second),
            self._get_lexicon(self._lexicon_files[name]),
            [],
        )
        for side, row in zip(sides, rows, strict=True):
            sense_id = list_synset_ids(side, senses)[row]
            text = convert_to_plain_text(lexicon.definitions[lexicon.index_by_sense_id[sense_id]], lexicon.language)
            if Path(self._lexicon_files[name]).stem == DICTIONARY_LEXICON or lexicon.language != "en":
                text = self._source_texts.get_text(sense_id, text)
            closest_senses.append((side.word, sense_id, text))
        return WordSimilarity(float(first[rows[0]] @ second[rows[1]]), "SynsetMax", name, _COSINE_SCALE, closest_senses)

    def _compare_word_vectors(self, words: tuple[str, str], name: str) -> WordSimilarity | None:
        """A word outside the vocabulary gets the mean vector of its character n-grams, if the vectors have those."""
        word_vectors, centered = self._get_words(name), []
        for side in self._look_up_pair(words, name)[:2]:
            vector = get_word_vector(side, word_vectors)
            if (vector := word_vectors.get_vector(side.word) if vector is None else vector) is None or not side.word:
                return None
            centered.append(normalize_rows(vector - word_vectors.mean_vector))
        return WordSimilarity(float(np.dot(*centered)), "word", name, _COSINE_SCALE, [])

    def _explain_failure(self, words: tuple[str, str], vectors: str | None, method: str | None) -> str:
        names = self._select_vectors(words, vectors)
        if method == "combined" and not self._find_combined(names):
            return f"the run has not trained `combined` for {'+'.join(names)}. Add word pairs to `similarity.datasets`."
        sides = self._look_up_pair(words, names[0])[:2]
        side = next(
            (side for side in sides if not self.compare_pairs([(side.word, side.word)], vectors, method)[0]), sides[0]
        )
        reason = f"has no {names[0]} vector" if side.senses else "is not in the dictionary"
        return f"{side.word!r} {reason}. Try another spelling, or other --vectors."

    def _look_up_pair(self, words: tuple[str, str], name: str) -> Pair:
        lexicon = self._get_lexicon(self._lexicon_files[name])
        return Pair(look_up_word(words[0], lexicon), look_up_word(words[1], lexicon), 0)

    def _read_lexicon(self, file: str) -> Lexicon:
        has_combined = any(
            self._lexicon_files[path.parent.name.split("+")[0]] == file for path in self._combined_metadata
        )
        return read_lexicon(
            self._directory / file,
            *["lexfiles", "definitions", "counts", "pointers"] if has_combined else ["definitions"],
        )

    def _read_words(self, name: str) -> WordVectors:
        return read_vectors(self._directory / "vectors" / f"{name}.safetensors")

    def _read_senses(self, name: str) -> SenseVectors:
        return read_sense_vectors(self._directory / "senses" / name / "senses.safetensors")

    def _load_combined(self, path: Path) -> "CombinedModel":
        from gogi.tasks.similarity.combined_model import CombinedModel

        names, encode_texts = path.parent.name.split("+"), None
        if record := self._combined_metadata[path]["transformer"]:
            from gogi.embeddings.transformer.record import load_relocated_encoder

            encode_texts = load_relocated_encoder(record, self._transformer_name).encode_texts
        vector_sets = [(self._get_words(name), self._get_senses(name)) for name in names]
        return CombinedModel(path, self._get_lexicon(self._lexicon_files[names[0]]), vector_sets, encode_texts)
