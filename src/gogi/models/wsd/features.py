"""The features of each (context, candidate) pair that need no transformer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import issparse

from gogi.arrays import FloatArray, Matrix, normalize_rows
from gogi.dictionary.inventory import SenseInventory
from gogi.models.features.term_vectorizer import TermVectorizer
from gogi.models.scoring.kernels import IndexMatrix, compute_row_products
from gogi.models.wsd.instances import Instance, Pairs, list_pairs
from gogi.models.wsd.profiles import CorpusProfiles, SenseProfiles
from gogi.text.tfidf import normalize_matrix_rows

Features = dict[str, FloatArray]  # a value per pair, by name


class PairBatch:
    """Instances with their candidates. A matrix of senses has a row for each of `senses`."""

    def __init__(self, instances: Sequence[Instance], inventory: SenseInventory) -> None:
        self.contexts = [instance.context for instance in instances]
        self.pairs: Pairs = list_pairs(instances, inventory)
        self.senses, self.sense_rows = np.unique(self.pairs.senses, return_inverse=True)

    def compute_products(self, contexts: Matrix, senses: Matrix) -> FloatArray:
        """Return each pair's dot product."""
        return compute_row_products(contexts, senses, self._candidates)[self.pairs.rows, self.pairs.columns]

    @cached_property
    def _candidates(self) -> IndexMatrix:
        candidates = np.full((len(self.contexts), self.pairs.columns.max(initial=0) + 1), -1, np.int32)
        candidates[self.pairs.rows, self.pairs.columns] = self.sense_rows
        return candidates


def is_context_free(feature_name: str) -> bool:
    """Whether the feature depends on nothing but the candidate and the target word."""
    return feature_name.startswith("target/") or "/" not in feature_name


def compute_similarity_features(
    batch: PairBatch,
    inventory: SenseInventory,
    vectorizer: TermVectorizer,
    profiles: SenseProfiles,
    corpus: CorpusProfiles,
) -> Features:
    """Each name is `context bag/sense bag/view`."""
    senses, texts = batch.senses, profiles.texts
    parents, relatives = inventory.parents[senses], inventory.relatives[senses]
    sources = {"examples": profiles.examples} | ({"corpus": corpus.contexts} if corpus.sense_counts.any() else {})
    neighbors = parents + relatives
    sense_bags = {
        "definition": texts["definition"][senses],
        "lemmas": texts["lemmas"][senses],
        "parents": parents @ texts["definition"] + parents @ texts["lemmas"],
        "relatives": relatives @ texts["definition"] + relatives @ texts["lemmas"],
        "entry": sum(bag[senses] for bag in (*texts.values(), profiles.examples["words"])),
        "neighbor_contexts": sum(neighbors @ bags["window"] for bags in sources.values()),
    }
    sense_bags |= {
        f"{source}_{name}": bags[name][senses] for source, bags in sources.items() for name in ("words", "window")
    }

    def compute_views(bag: Matrix) -> dict[str, Matrix]:
        return {
            "terms": normalize_matrix_rows(bag.copy()),
            "characters": normalize_matrix_rows(bag @ vectorizer.characters),
            "vectors": normalize_rows(bag @ vectorizer.embeddings),
            "topics": normalize_rows(bag @ profiles.term_topics),
        }

    context_bags = vectorizer.build_context_bags(batch.contexts)
    context_views = {name: compute_views(context_bags[name]) for name in ("words", "window", "target")}
    features = {}
    for sense_name, bag in sense_bags.items():
        sense_views = compute_views(bag)
        names = [name for name in ("words", "window") if sense_name.endswith(name)] or ["words", "window"]
        # The sense whose text is closest to the word itself tends to be its most frequent.
        for name in [*names, *["target"] * (sense_name in ("definition", "lemmas", "parents", "relatives"))]:
            for view, matrix in sense_views.items():
                products = batch.compute_products(context_views[name][view], matrix)
                features[f"{name}/{sense_name}/{view}"] = np.sqrt(products) if issparse(matrix) else products
    collocations = {source: bags["collocations"][senses] for source, bags in sources.items()}
    collocations["neighbors"] = normalize_matrix_rows(
        sum(neighbors @ bags["collocations"] for bags in sources.values())
    )
    for source, bag in collocations.items():
        features[f"collocations/{source}/terms"] = batch.compute_products(context_bags["collocations"], bag)
    return features


def compute_prior_features(
    batch: PairBatch, inventory: SenseInventory, profiles: SenseProfiles, corpus: CorpusProfiles
) -> Features:
    """These do not depend on the context. The order of senses is no feature, as WordNet's derives from SemCor."""
    pairs, senses = batch.pairs, batch.pairs.senses
    lengths, spelling_counts, example_counts = profiles.sizes[senses].T
    parent_counts, relative_counts = (
        matrix.indptr[senses + 1] - matrix.indptr[senses] for matrix in (inventory.parents, inventory.relatives)
    )
    features = {
        "definition_length": np.log1p(lengths),
        "spelling_count": np.log1p(spelling_counts),
        "example_count": np.log1p(example_counts),
        "has_example": example_counts > 0,
        "has_parent": parent_counts > 0,
        "relative_count": np.log1p(relative_counts),
        "has_relative": relative_counts > 0,
    }
    if corpus.sense_counts.any():
        counts, sense_counts = corpus.entry_counts[pairs.entries], corpus.sense_counts[senses]
        totals = pairs.sum_rows(counts)
        features |= {
            "entry_count": np.log1p(counts),
            "entry_fraction": counts / (totals + 1),
            "has_entry_count": counts > 0,
            "sense_count": np.log1p(sense_counts),
            "has_sense_count": sense_counts > 0,
            "lemma_count": np.log1p(totals),
        }
    return {name: np.asarray(values, np.float32) for name, values in features.items()}
