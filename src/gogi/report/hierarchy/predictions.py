"""The section that shows subtrees of the sense hierarchy with the selected model's predictions."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from gogi.dictionary.triples import HYPONYM, read_triples
from gogi.inference.model_directory import TEXTS_FILE, TRIPLES_FILE
from gogi.report.blocks import Section, Tree, TreeNode, truncate_text
from gogi.text.token_tables import read_texts

_MAX_TREES, _MAX_TESTED_CHILDREN, _MAX_UNTESTED_CHILDREN = 3, 5, 2


def build_predictions_section(
    ranks: pd.DataFrame, model_directory: Path, labels: Mapping[str, str | int], valid_mrr: float | None
) -> Section:
    """Return example predictions from `ranks` for the model in `model_directory`.

    `labels` and `valid_mrr` come from the model's manifest. Leaked queries are shown only if no query is clean.
    """
    model_ranks = ranks[(ranks[list(labels)] == pd.Series(labels)).all(axis=1)].query("part == 'test' and to_parent")
    is_all_leaked = model_ranks["leaked"].all()
    queries = (model_ranks if is_all_leaked else model_ranks[~model_ranks["leaked"]]).drop_duplicates(
        ["head", "answer"]
    )
    queries = queries.assign(is_correct=queries["guess"] == queries["answer"])
    subject = "The exported model" if valid_mrr is None else "The model that the clean validation MRR selected"
    caption = (
        f"{subject} ({labels['model']}, {labels['setting']}, {labels['vectors']}) "
        f"predicted the parent of each marked sense. It ranked the parent first for {queries['is_correct'].sum():,} of "
        f"{len(queries):,} {'leaked' if is_all_leaked else 'clean'} test senses. These trees were selected to show "
        "both correct and incorrect predictions."
    )
    tree = Tree("Sense trees", caption, _build_trees(queries, model_directory))
    return Section("predictions", "What the model predicts", [tree])


def _build_trees(queries: pd.DataFrame, model_directory: Path) -> list[TreeNode]:
    texts = {text.sense_id: text for text in read_texts(model_directory / TEXTS_FILE)}
    triples = read_triples(model_directory / TRIPLES_FILE)
    edges = dict.fromkeys((head, tail) for head, relation, tail, _ in triples if relation != HYPONYM)

    def build_node(sense_id: str, outcome: str = "", annotation: str = "") -> TreeNode:
        return TreeNode(texts[sense_id].headword, truncate_text(texts[sense_id].definition), outcome, annotation)

    roots = []
    for parent_id in _select_parents(queries):
        root, child_queries = build_node(parent_id), queries[queries["answer"] == parent_id]
        # This order alternates correct and incorrect predictions.
        order = child_queries.groupby("is_correct").cumcount().argsort(kind="stable")
        for query in child_queries.iloc[order].head(_MAX_TESTED_CHILDREN).itertuples():
            if query.is_correct:
                root.children.append(build_node(query.head, "correct"))
            else:
                prediction = build_node(query.guess)
                annotation = (
                    f"The parent has rank {query.better + 1:,}. "
                    f"The top prediction is {prediction.headword}: {prediction.definition}"
                )
                root.children.append(build_node(query.head, "incorrect", annotation))
        tested_ids = set(child_queries["head"])
        untested_ids = [head for head, tail in edges if tail == parent_id and head not in tested_ids]
        root.children.extend(map(build_node, untested_ids[:_MAX_UNTESTED_CHILDREN]))
        roots.append(root)
    return roots


def _select_parents(queries: pd.DataFrame) -> list[str]:
    """Prefer parents with both outcomes, then those with a correct prediction, then those with the most queries."""
    statistics = queries.groupby("answer")["is_correct"].agg(["nunique", "max", "size"])
    return list(statistics.sort_values(["nunique", "max", "size"], ascending=False, kind="stable").index[:_MAX_TREES])
