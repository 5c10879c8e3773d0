"""The representations of a description. A sense's score is a sum of dot products with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gogi.arrays import FloatArray, Matrix
from gogi.dictionary.examples import find_example_sentences
from gogi.dictionary.notation import CATEGORY, PART_OF_SPEECH, SENSE_NUMBER, USAGE, remove_brackets, remove_spans
from gogi.models.features.term_vectorizer import TermVectorizer, list_bases
from gogi.text.morphology import Analyzer
from gogi.text.tfidf import TfIdf, TokenLists, normalize_matrix_rows

Views = dict[str, Matrix]  # a row per text, by name
_BOUNDARY_DECAYS = {"start": 0.5, "end": 0.25}  # per term of distance


def split_definition(definition: str, language: str) -> tuple[str, str]:
    """Return the gloss, without sense numbers and labels, and the examples."""
    spans = find_example_sentences(definition, language)
    gloss = remove_brackets(remove_spans(definition, spans), PART_OF_SPEECH, USAGE, CATEGORY)
    return SENSE_NUMBER.sub("", gloss).strip(), " ".join(definition[start:end] for start, end in spans)


def list_terms(text: str, analyzer: Analyzer) -> list[str]:
    """Return the base forms of the words of `text`, without punctuation."""
    return [base for base in list_bases(text, analyzer) if base[:1].isalnum()] if text else []


def build_boundary_bags(token_lists: TokenLists, tfidf: TfIdf) -> Views:
    """Return sparse bags of each text's first and last terms, where its broader term tends to be."""
    bags = {}
    for name, step in (("start", 1), ("end", -1)):
        terms = (
            tfidf.count_terms([tokens[::step][offset : offset + 1] for tokens in token_lists]) for offset in range(4)
        )
        weighted: Matrix = sum(
            counts * np.float32(_BOUNDARY_DECAYS[name] ** offset) for offset, counts in enumerate(terms)
        )
        bags[name] = normalize_matrix_rows((weighted * tfidf.idf**2).tocsr())
    return bags


def count_boundary_terms(token_lists: TokenLists, tfidf: TfIdf) -> Views:
    """Return sparse (texts, terms) that mark each text's first term and its last, which indicate its part of speech."""
    return {
        "first": tfidf.count_terms([tokens[:1] for tokens in token_lists]),
        "last": tfidf.count_terms([tokens[-1:] for tokens in token_lists]),
    }


@dataclass(frozen=True)
class ViewEncoder:
    vectorizer: TermVectorizer
    term_topics: FloatArray  # (terms, topics)
    synonyms: Matrix  # (terms, terms): the other spellings of the senses that a term spells
    part_of_speech_odds: dict[str, FloatArray]  # by `first` and `last`: (terms, parts of speech) log-ratios

    def list_terms(self, texts: Sequence[str]) -> TokenLists:
        return [list_terms(text, self.vectorizer.analyzer) for text in texts]

    def compute_views(self, bags: Matrix, names: Sequence[str] = ("terms", "characters", "vectors", "topics")) -> Views:
        """Return views of the sparse (texts, terms) `bags`. Their rows have unit length."""
        projections = {"characters": self.vectorizer.characters, "vectors": self.vectorizer.embeddings}
        projections["topics"] = self.term_topics
        return {
            name: normalize_matrix_rows(bags.copy() if name == "terms" else bags @ projections[name]) for name in names
        }

    def compute_query_views(self, token_lists: TokenLists) -> Views:
        tfidf = self.vectorizer.tfidf
        views = self.compute_views(bags := tfidf.transform(token_lists)) | build_boundary_bags(token_lists, tfidf)
        views |= {
            name: terms @ self.part_of_speech_odds[name]
            for name, terms in count_boundary_terms(token_lists, tfidf).items()
        }
        return views | {"synonyms": bags @ self.synonyms}
