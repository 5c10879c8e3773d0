"""Plant wrong parents or paraphrases in a run's dictionary, and count how many the audit finds."""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.descriptions import read_descriptions
from gogi.dictionary.inventory import read_inventory
from gogi.dictionary.inventory_sources import build_dictionary_inventory
from gogi.dictionary.tables import read_edges, read_senses
from gogi.embeddings.word_vectors import read_vectors
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.storage import load_reranker
from gogi.models.scoring.kernels import remove_subtrees
from gogi.models.search.fields import build_sense_fields
from gogi.models.search.index import build_search_index
from gogi.tasks.audit.duplicates import find_duplicates
from gogi.tasks.audit.misplaced import score_edges

_ERROR_FRACTION, _PARAPHRASE_COUNT = 0.05, 500


def score_planted_parents(results: Path, seed: int) -> None:
    """Half of the wrong parents are any sense, and half are the parent of another edge."""
    reranker, rng = load_reranker(results / "model/model.safetensors"), np.random.default_rng(seed)
    edges = reranker.edges
    rows = rng.choice(len(edges), round(_ERROR_FRACTION * len(edges)), replace=False)
    choices = np.where(
        np.arange(len(rows)) % 2, rng.integers(edges.sense_count, size=len(rows)), rng.choice(edges.parents, len(rows))
    )
    choices = remove_subtrees(choices[:, None].astype(np.int32), edges.children[rows], edges.child_matrix)
    is_wrong = (choices[:, 0] >= 0) & ~edges[rows].mark_parents(choices, edges)[:, 0]
    parents, rows = edges.parents.copy(), rows[is_wrong]
    parents[rows] = choices[is_wrong, 0]
    start = time.perf_counter()
    scores = score_edges(reranker.index, EdgeSet(edges.children, parents, edges.sense_count))
    top = np.argsort(-scores.probabilities, kind="stable")[: len(rows)]
    found = top[np.isin(top, rows)]
    print(
        f"{len(rows):,} wrong parents among {len(edges):,} edges. Of as many top rows, {len(found) / len(rows):.1%} "
        f"are those, and {np.mean(scores.suggestions[found] == edges.parents[found]):.1%} of these suggest the "
        f"original parent. {time.perf_counter() - start:.0f} s"
    )


def score_planted_paraphrases(results: Path, format_name: str, path: Path, partition: str) -> None:
    """A paraphrase is another dictionary's definition of a word that has one sense in both, planted under that word."""
    senses, inventory = (
        read_senses(results / "dictionary/senses.parquet"),
        read_inventory(results / "wsd/inventory.safetensors"),
    )
    descriptions = read_descriptions(path, format_name, inventory, [sense.definition for sense in senses])
    descriptions = [item for item in descriptions if item.is_only_sense and item.partition == partition][
        :_PARAPHRASE_COUNT
    ]
    original_count = len(senses)
    for number, item in enumerate(descriptions):
        fields = {
            "sense_id": f"planted-{number}",
            "definition": item.text,
            "headword": item.word,
            "spellings": (item.word,),
        }
        senses.append(senses[item.senses[0]]._replace(**fields))
    inventory = build_dictionary_inventory(senses, read_edges(results / "dictionary/edges.parquet"))
    definitions = [sense.definition for sense in senses]
    fields = build_sense_fields(definitions, inventory, read_vectors(results / "vectors/fasttext.safetensors"))
    duplicates = find_duplicates(build_search_index(fields, inventory, definitions, None))
    originals = {duplicate.sense: duplicate.original for duplicate in duplicates}
    recall = np.mean(
        [originals.get(sense) == item.senses[0] for sense, item in enumerate(descriptions, original_count)]
    )
    other_count = sum(sense < original_count for sense in originals)
    print(
        f"Recall {recall:.1%} of {len(descriptions):,} paraphrases. "
        f"{other_count:,} of the {original_count:,} other senses are listed."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit", description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--paraphrases", nargs=2, metavar=("FORMAT", "DICTIONARY"), help="instead of wrong parents")
    parser.add_argument("--partition", choices=["dev", "test"], default="test")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.paraphrases:
        score_planted_paraphrases(
            arguments.results, arguments.paraphrases[0], Path(arguments.paraphrases[1]), arguments.partition
        )
    else:
        score_planted_parents(arguments.results, arguments.seed)


if __name__ == "__main__":
    main()
