"""The hierarchy task's tables about the effect of the edits on its graph, ranks and vocabulary."""

import numpy as np
import pandas as pd

from gogi.report.blocks import Cell, Column, Number, Table, TextDiff, build_count_cell
from gogi.report.cleaning import MAX_ROWS
from gogi.report.hierarchy.results import HierarchyResults
from gogi.report.task_report import ReportInputs
from gogi.text.token_tables import read_texts

_MAX_RANK_CHANGES_PER_STEP = 4


def list_cleaning_tables(inputs: ReportInputs, results: HierarchyResults, model: str) -> list[Table]:
    """The table of rank changes is for `model`. The placement task's own supersedes it."""
    tables = [] if results.is_secondary else [_build_rank_change_table(inputs, results.verdicts.effects, model)]
    return [*tables, _build_size_table(results), _build_missing_word_table(inputs.tables["coverage"])]


def _build_rank_change_table(inputs: ReportInputs, effects: pd.DataFrame, model: str) -> Table:
    split = inputs.config.hierarchy.splits[0]
    queries = inputs.tables["ranks"].query("part == 'test' and not leaked and to_parent")
    queries = queries[(queries["model"] == model) & (queries["split"] == split)]
    mrrs = queries.groupby(["setting", "head"])["reciprocal_rank"].mean()
    # Ranks in different graphs have different candidates, so only steps within one graph are listed.
    steps = effects.query("senses_changed > 0 and same_graph")[["base", "setting"]].drop_duplicates()
    rows: list[list[Cell]] = []
    for base, setting in steps.to_numpy():
        if not {base, setting} <= set(queries["setting"]):
            continue
        before = {text.sense_id: text for text in read_texts(inputs.token_files[base])}
        after = {text.sense_id: text for text in read_texts(inputs.token_files[setting])}
        log_ratios = np.log2(mrrs[setting] / mrrs[base]).dropna().abs()
        log_ratios = log_ratios[[before[sense_id].tokens != after[sense_id].tokens for sense_id in log_ratios.index]]
        for sense_id in log_ratios[log_ratios >= 1].nlargest(_MAX_RANK_CHANGES_PER_STEP).index:
            diff = TextDiff(before[sense_id].definition, after[sense_id].definition, "del")
            rank_cells = (Number(1 / mrrs[name, sense_id], ",.1f") for name in (base, setting))
            rows.append([f"{base} → {setting}", before[sense_id].headword, diff, *rank_cells])
    caption = (
        f"Each rank is the one that {model} gives the parent under the {split} split, as a harmonic mean over seeds "
        "and word vectors. These are clean test senses whose text changed, and whose rank at least halved or doubled. "
        "A single rank varies widely between trainings, so these rows are examples to inspect, not evidence. "
        "Steps that change the graph are omitted."
    )
    columns = ["Step", "Headword", "Definition", "Rank before", "Rank after"]
    return Table("moves", "The senses whose rank changed most", caption, columns, rows[:MAX_ROWS], wraps_text=True)


def _build_size_table(results: HierarchyResults) -> Table:
    published_counts = {setting: row.triple_count for setting, row in results.published_rows.items()}
    rows: list[list[Cell]] = []
    for row in results.tables["settings"].itertuples():
        sense_counts = map(build_count_cell, (row.senses, row.duplicates, row.graph_senses, row.graph_duplicates))
        rows.append([row.setting, *sense_counts, build_count_cell(row.triples, published_counts.get(row.setting))])
    columns: list[Column] = ["Setting", ("Dictionary", "Senses"), ("Dictionary", "Duplicates")]
    columns += [("Graph", name) for name in ("Senses", "Duplicates", "Triples")]
    caption = "A duplicate is a sense that has the same definition as another. No model can distinguish such senses."
    return Table("sizes", "Senses, duplicates and triples", caption, columns, rows)


def _build_missing_word_table(coverage: pd.DataFrame) -> Table:
    word_lists = coverage["commonest_missing"].map(
        lambda words: ", ".join(f"{word['text']} ({word['count']:,})" for word in words)
    )
    grouped = coverage.groupby(["vectors", word_lists[word_lists != ""]], sort=False)["setting"].agg(", ".join)
    rows = [[vectors, settings, words] for (vectors, words), settings in grouped.items()]
    caption = (
        "Each word is followed by its frequency in the definitions. "
        "fastText can still build a vector for it from character n-grams."
    )
    title, columns = "The most frequent words without a vector", ["Vectors", "Under", "Words"]
    return Table("missing-words", title, caption, columns, rows[:MAX_ROWS], wraps_text=True, is_collapsed=True)
