"""Score `gogi search` and BM25 on another dictionary's definitions, or estimate the search's weights."""

import argparse
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import gogi
from benchmarks.descriptions import Description, read_descriptions
from gogi.dictionary.inventory import SenseInventory, read_inventory
from gogi.dictionary.tables import read_senses
from gogi.embeddings.word_vectors import read_vectors
from gogi.models.scoring.kernels import compute_row_products
from gogi.models.search.fields import SenseFields, build_sense_fields, compute_bm25_weights
from gogi.models.search.index import build_search_index
from gogi.models.search.views import list_terms
from gogi.models.search.weights import FIELD_WEIGHTS, PRIOR_WEIGHTS

_QUERY_COUNT, _POOL_SIZE, _MAX_GOLD_SENSES, _L1_PENALTY = 2000, 400, 20, 0.003
_MIN_FULL_WEIGHT_QUERIES = 200  # a smaller set has less weight than the others
# A small dictionary has poor word vectors, and any word of an entry should find it.
_MIN_WEIGHTS = {"terms/gloss": 2, "terms/gloss_bm25": 0.4, "terms/lemmas": 1, "terms/examples": 0.7}
_TEMPERATURE = 1.2
_PROBABILITY_FLOOR = 0.003  # limits the influence of a description whose sense the dictionary lacks
_VIEWS = ("terms", "synonyms", "start", "end", "characters", "vectors", "topics")


class TrainingSet(NamedTuple):
    names: list[str]
    features: np.ndarray  # (queries, senses, names): the gold senses, and sampled negatives
    is_gold: np.ndarray
    offsets: np.ndarray  # the log of a negative's importance weight


def load_fields(results: Path) -> tuple[SenseFields, SenseInventory, list[str]]:
    definitions = [sense.definition for sense in read_senses(results / "dictionary/senses.parquet")]
    inventory = read_inventory(results / "wsd/inventory.safetensors")
    vectors = read_vectors(results / "vectors/fasttext.safetensors")
    return build_sense_fields(definitions, inventory, vectors), inventory, definitions


def rank_by_bm25(fields: SenseFields, names: list[str], queries: list[Description]) -> list[np.ndarray]:
    """Return each query's top ten senses with a spelling, by Okapi BM25 over the fields `names`."""
    vectorizer, counts = fields.encoder.vectorizer, sum(fields.counts[name] for name in names)
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log1p((counts.shape[0] - frequencies + 0.5) / (frequencies + 0.5))
    postings = (compute_bm25_weights(counts) * fields.priors["has_spelling"][:, None]).T.tocsr()
    terms = vectorizer.tfidf.count_terms([list_terms(query.text, vectorizer.analyzer) for query in queries])
    rows = ((terms[[row]] * idf @ postings).toarray()[0] for row in range(len(queries)))
    return [np.argpartition(-scores, 10)[:10] for scores in rows]


def score_search(results: Path, format_name: str, path: Path, partition: str) -> None:
    """Print Hits@10: the fraction of descriptions with a sense of their word among the first ten."""
    (fields, inventory, definitions), searcher = load_fields(results), gogi.load_searcher(results)
    queries = read_descriptions(path, format_name, inventory, definitions)
    queries = [query for query in queries if partition in ("all", query.partition)][:_QUERY_COUNT]
    index_by_id = {sense_id: index for index, sense_id in enumerate(inventory.sense_ids)}
    matches = searcher.search_descriptions(query.text for query in queries)
    rankings = {"gogi search": [[index_by_id[match.sense_id] for match in ranking] for ranking in matches]}
    for names in (["gloss"], ["gloss", "lemmas"], ["gloss", "lemmas", "examples"]):
        rankings[f"BM25 on {', '.join(names)}"] = rank_by_bm25(fields, names, queries)
    for method, ranking in rankings.items():
        hits = np.mean([not set(query.senses).isdisjoint(top) for query, top in zip(queries, ranking, strict=True)])
        margin = 1.96 * math.sqrt(hits * (1 - hits) / len(queries))
        print(f"{method}: Hits@10 {hits:.3f} ± {margin:.3f} on {len(queries):,} descriptions")


def build_training_set(results: Path, format_name: str, path: Path) -> TrainingSet:
    """The negatives are sampled from the current model, at a higher temperature."""
    (fields, inventory, definitions), rng = load_fields(results), np.random.default_rng(0)
    queries = read_descriptions(path, format_name, inventory, definitions)
    queries = [query for query in queries if query.partition == "dev"][:_QUERY_COUNT]
    index = build_search_index(fields, inventory, definitions, None)
    terms, shape = fields.encoder.list_terms([query.text for query in queries]), (len(queries), _POOL_SIZE)
    pools, is_gold, offsets = np.zeros(shape, np.int32), np.zeros(shape, bool), np.zeros(shape, np.float32)
    for start in range(0, len(queries), 100):
        for row, scores in enumerate(index.score_senses(terms[start : start + 100], None), start):
            scores[gold := queries[row].senses[:_MAX_GOLD_SENSES]] = -np.inf
            proposal = softmax(scores.astype(float) / _TEMPERATURE)
            negatives = rng.choice(len(scores), _POOL_SIZE - len(gold), p=proposal)
            pools[row], is_gold[row, : len(gold)] = np.r_[gold, negatives], True
            offsets[row, len(gold) :] = -np.log(len(negatives) * proposal[negatives])
    views, names = fields.encoder.compute_query_views(terms), [f"terms/{field}_bm25" for field in fields.counts]
    names += [f"{view}/{field}" for view in _VIEWS for field in fields.bags]
    names += ["first/part_of_speech", "last/part_of_speech"]
    columns = [compute_row_products(views[name.split("/")[0]], fields.compute_matrix(name), pools) for name in names]
    features = np.dstack([*columns, *(prior[pools] for prior in fields.priors.values())])
    return TrainingSet([*names, *fields.priors], features, is_gold, offsets)


def fit_weights(training_sets: list[TrainingSet]) -> dict[str, float]:
    """Maximize the mean log-probability of the gold senses. A field's weight is not negative."""
    names = training_sets[0].names
    is_field = np.array(["/" in name for name in names])

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = _L1_PENALTY * weights @ is_field, _L1_PENALTY * is_field
        for _, features, is_gold, offsets in training_sets:
            logits = (features @ weights.astype(np.float32) + offsets).astype(float)
            gold_logits, divisor = np.where(is_gold, logits, -np.inf), max(len(logits), _MIN_FULL_WEIGHT_QUERIES)
            total, gold_total = (logsumexp(values, axis=1, keepdims=True) for values in (logits, gold_logits))
            probabilities = np.exp(gold_total - total)
            errors = np.exp(logits - total) - np.exp(gold_logits - gold_total)
            errors = (errors * probabilities / (probabilities + _PROBABILITY_FLOOR)).astype(np.float32)
            loss -= np.log(probabilities + _PROBABILITY_FLOOR).sum() / divisor
            gradient = gradient + errors.ravel() @ features.reshape(-1, len(names)) / divisor
        return loss, gradient

    bounds = [(_MIN_WEIGHTS.get(name, 0) if "/" in name else None, None) for name in names]
    weights = minimize(
        compute_loss,
        np.array([(FIELD_WEIGHTS | PRIOR_WEIGHTS).get(name, 0.0) for name in names]),
        jac=True,
        bounds=bounds,
        options={"maxiter": 300},
    ).x
    return {name: round(float(weight), 1) for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.1}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("--case", nargs=3, action="append", required=True, metavar=("RESULTS", "FORMAT", "DICTIONARY"))
    parser.add_argument("--partition", choices=["dev", "test", "all"], default="test")
    parser.add_argument("--fit", action="store_true", help="print weights for gogi/models/search/weights.py")
    arguments = parser.parse_args()
    cases = [(Path(results), format_name, Path(path)) for results, format_name, path in arguments.case]
    if arguments.fit:
        print(fit_weights([build_training_set(*case) for case in cases]))
    for case in [] if arguments.fit else cases:
        score_search(*case, arguments.partition)


if __name__ == "__main__":
    main()
