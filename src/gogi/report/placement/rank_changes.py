"""The senses that each step helped and hurt most."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gogi.io.formats import read_arrow_table
from gogi.report.blocks import Cell, Number, Table, TextDiff, truncate_text
from gogi.report.terminal import format_excerpt

_SENSES_PER_DIRECTION = 2
_MAX_TERMINAL_LINES = 2
_CONTEXT_LENGTH = 4
_NOT_RETRIEVED = "not retrieved"


class RankChange(NamedTuple):
    step: str
    direction: str  # "helped" or "hurt"
    headword: str
    text_before: str
    text_after: str
    parent_headword: str
    parent_text: str
    reciprocal_rank_before: float
    reciprocal_rank_after: float


def find_rank_changes(ranks: pd.DataFrame, effects: pd.DataFrame, text_files: Mapping[str, Path]) -> list[RankChange]:
    """Return the largest changes in `ranks` for each step in `effects`, among the senses whose tokens it changed.

    The step with the largest effect is first.
    """
    test_ranks, changes = ranks[ranks["part"] == "test"], list[RankChange]()
    steps = effects.query("senses_changed > 0 and queries > 0").sort_values("difference", key=abs, ascending=False)
    for base, setting in steps[["base", "setting"]].drop_duplicates().to_numpy():
        changes += _find_step_changes(test_ranks, base, setting, text_files)
    return changes


def build_rank_change_table(changes: list[RankChange]) -> Table:
    rows: list[list[Cell]] = []
    for change in changes:
        before, after = change.text_before, change.text_after
        row: list[Cell] = [change.step, change.direction, change.headword]
        row += [TextDiff(before, after, "del"), TextDiff(after, before, "ins")]
        row.append(truncate_text(f"{change.parent_headword}: {change.parent_text}"))
        for reciprocal_rank in (change.reciprocal_rank_before, change.reciprocal_rank_after):
            row.append(Number(1 / reciprocal_rank, ".3g") if reciprocal_rank else _NOT_RETRIEVED)
        rows.append(row)
    caption = (
        "Of the senses whose text a step changed, these had the largest change in the reciprocal rank of their parent. "
        "They are examples to inspect, not evidence: even a step with no effect moves some senses. Each rank is among "
        "that setting's own candidates. A step that only drops senses has no rows."
    )
    columns = ["Step", "Change", "Headword", "Before", "After", "Parent", "Rank before", "Rank after"]
    title = "The senses that each step helped and hurt most"
    return Table("placement-senses", title, caption, columns, rows, wraps_text=True)


def format_rank_changes(changes: list[RankChange]) -> str:
    """Return a line for the first of `changes` in each step and direction. Texts start near their first difference."""
    lines: dict[tuple[str, str], str] = {}
    for change in changes:
        texts = change.text_before, change.text_after
        common_prefix = list(takewhile(lambda pair: pair[0] == pair[1], zip(*texts, strict=False)))
        start = max(0, len(common_prefix) - _CONTEXT_LENGTH)
        before, after = (format_excerpt(text, start) for text in texts)
        ranks = (
            f"{1 / value:.3g}" if value else _NOT_RETRIEVED
            for value in (change.reciprocal_rank_before, change.reciprocal_rank_after)
        )
        lines.setdefault(
            (change.step, change.direction),
            f"{change.step} {change.direction} {format_excerpt(change.headword)} "
            f"(parent {format_excerpt(change.parent_headword)}), rank {' → '.join(ranks)}: “{before}” → “{after}”",
        )
    title = "The senses helped and hurt most (examples, not evidence; the report has more):"
    return "\n".join([title, *list(lines.values())[:_MAX_TERMINAL_LINES]])


def _find_step_changes(
    ranks: pd.DataFrame, base: str, setting: str, text_files: Mapping[str, Path]
) -> Iterator[RankChange]:
    # These columns stay in Arrow memory. Only the texts that are shown become Python strings.
    before, after = (
        read_arrow_table(text_files[name], ["sense_id", "tokens", "headword", "definition"])
        .to_pandas()
        .set_index("sense_id")
        for name in (base, setting)
    )
    common_ids = before.index.intersection(after.index)
    changed_ids = common_ids[before["tokens"].reindex(common_ids) != after["tokens"].reindex(common_ids)]
    queries = ranks[ranks["setting"].isin([base, setting])].merge(changed_ids.to_frame(index=False))
    means = queries.pivot_table("reciprocal_rank", ["sense_id", "parent_id"], "setting")
    means = means.reindex(columns=[base, setting]).dropna()
    for direction, gains in (("helped", means[setting] - means[base]), ("hurt", means[base] - means[setting])):
        for sense_id, parent_id in gains[gains > 0].nlargest(_SENSES_PER_DIRECTION).index:
            yield RankChange(
                f"{base} → {setting}",
                direction,
                after.at[sense_id, "headword"] or sense_id,
                before.at[sense_id, "definition"],
                after.at[sense_id, "definition"],
                after.at[parent_id, "headword"] or parent_id,
                after.at[parent_id, "definition"],
                means[base][sense_id, parent_id],
                means[setting][sense_id, parent_id],
            )
