"""A task's verdicts as prose and as tables. Lack of data is always distinguished from lack of a difference."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from gogi.evaluation.replicates import MIN_SEEDS
from gogi.evaluation.verdicts import MIN_UNITS, NEGLIGIBLE_DIFFERENCE, NOT_VALID, POWER, TOO_LITTLE_DATA
from gogi.report.blocks import Cell, Number, Table, build_count_cell

ESTABLISHED = ("helps", "hurts")
INCONCLUSIVE = "can't tell"
NO_EFFECT = "no effect"
DIFFERENT_GRAPHS_NOTE = (
    "MRRs of different graphs are not comparable: fewer candidates raise any model's MRR. "
    "Only the verdicts show whether a setting helps."
)


@dataclass(frozen=True)
class TaskTerms:
    """The wording that differs between tasks. The defaults are for a task that ranks the senses of a graph."""

    label: str  # the task's name within a sentence
    model_directory: str = ""  # of the model that uses the task's recommended setting
    metric: str = "MRR"
    instances: str = "queries"  # what the column `queries` counts
    data: str = "edges"  # what narrows an interval
    uses_common_candidates: bool = True  # whether a sense that one setting drops is removed from both

    @property
    def heading(self) -> str:
        return self.label[0].upper() + self.label[1:]


@dataclass(frozen=True)
class Verdicts:
    """One task's rows of the table `effects`, with that task's terms."""

    name: str  # the task's value in the column `task`
    effects: pd.DataFrame
    query_name: str  # plural: the queries on which two settings are compared
    unit_name: str  # plural: the resampling units, which the column `edges` counts
    data_advice: str  # how to obtain more of those units
    experiment_columns: tuple[str, ...]  # these distinguish the rows of one step
    is_stochastic: bool
    terms: TaskTerms
    is_selected_by_validation: bool = False  # whether validation queries select the task's setting

    def select_rows(self, *verdicts: str) -> pd.DataFrame:
        return self.effects[self.effects["verdict"].isin(verdicts)]

    @property
    def lacks_seeds(self) -> bool:
        """Whether some step changed the text, and the task has too few seeds to test it."""
        return bool(self.effects["senses_changed"].any() and self._lacks_seeds(self.effects["seeds"].max()))

    def format_experiment(self, row: Any) -> str:
        return ", ".join(getattr(row, column) for column in self.experiment_columns)

    def name_experiment(self, row: Any) -> str:
        """Return only those labels of `row` that differ between the task's experiments."""
        columns = [column for column in self.experiment_columns if self.effects[column].nunique() > 1]
        return ", ".join(getattr(row, column) for column in columns)

    def describe_requirement(self) -> str:
        """Return what would settle every `can't tell`, as a noun phrase. There must be such a verdict."""
        if self.lacks_seeds:
            return f"hierarchy.seeds: {list(range(MIN_SEEDS))}"
        multiplier = max(map(estimate_data_multiplier, self.select_rows(INCONCLUSIVE).itertuples()))
        return f"about {multiplier:,}× the {self._limiting_data}"

    def list_next_steps(self) -> list[str]:
        """Return a sentence on what is missing for each kind of verdict that is not a conclusion."""
        sentences, inconclusive = [], self.select_rows(INCONCLUSIVE)
        if len(insufficient := self.select_rows(TOO_LITTLE_DATA)):
            sentences.append(
                f"There is {TOO_LITTLE_DATA} to compare {self._format_steps(insufficient)}: an interval needs "
                f"{self.query_name} from {MIN_UNITS} {self.unit_name}, and the two settings share at most "
                f"{insufficient['queries'].max():,.0f} such {self.terms.instances}. {self.data_advice}"
            )
        if self.lacks_seeds:
            seed_count = self.effects["seeds"].max()
            sentences.append(
                f"The run has too few seeds ({seed_count}) to test whether a setting helps, which takes {MIN_SEEDS}: "
                f"set hierarchy.seeds to {list(range(MIN_SEEDS))}."
            )
        elif len(inconclusive):
            sentences.append(
                f"For {self._format_steps(inconclusive)} the run can't tell: the interval includes zero, which does "
                f"not show that there is no effect. Differences under {inconclusive['min_detectable'].max():.3f} may "
                f"be missed. To settle {'them all' if len(inconclusive) > 1 else 'it'}, the task needs "
                f"{self.describe_requirement()}."
            )
        return sentences

    def build_table(self, name: str, title: str) -> Table:
        """Return a row for each row of `effects`, and a single row for a step that changed no text."""
        rows: list[list[Cell]] = []
        for row in self._list_displayed_rows():
            cells: list[Cell] = [format_step(row.base, row.setting), row.verdict, build_count_cell(row.senses_changed)]
            if not row.senses_changed:
                rows.append([*cells, "", "", "", "", ""])
                continue
            difference = Number(row.difference, "+.3f", (row.ci_low, row.ci_high))
            cells.append("" if row.verdict == TOO_LITTLE_DATA else difference)
            cells.append(Number(row.min_detectable) if row.verdict == INCONCLUSIVE else "")
            rows.append([*cells, build_count_cell(row.queries), self.format_experiment(row), self._format_note(row)])
        common_data = f"{self.query_name} and candidates" if self.terms.uses_common_candidates else self.query_name
        caption = f"Each difference in {self.terms.metric} is measured on the {common_data} common to both settings."
        if self.effects["ci_low"].notna().any():
            caption += f" {describe_rule([self])}"
        if len(self.select_rows(INCONCLUSIVE)):
            caption += f" A true difference of the “Detectable” size is found with {POWER:.0%} probability."
        columns = ["Step", "Verdict", "Senses changed", "Difference", "Detectable", self.terms.instances.capitalize()]
        columns += [", ".join(self.experiment_columns).capitalize(), "Note"]
        return Table(name, title, caption, columns, rows).drop_empty_columns()

    @property
    def _limiting_data(self) -> str:
        return f"{self.terms.data} and seeds" if self.is_stochastic else self.terms.data

    def _lacks_seeds(self, seed_count: int) -> bool:
        return self.is_stochastic and seed_count < MIN_SEEDS

    def _list_displayed_rows(self) -> list[Any]:
        is_repeated = self.effects.duplicated(["base", "setting"]) & (self.effects["senses_changed"] == 0)
        return list(self.effects[~is_repeated].itertuples())

    def _format_steps(self, rows: pd.DataFrame) -> str:
        """Name the steps in `rows`, and their experiments where other rows of the step have other verdicts."""
        names = []
        for (base, setting), step in rows.groupby(["base", "setting"], sort=False):
            name = format_step(base, setting)
            if len(step) < (self.effects["setting"] == setting).sum():
                name += f" ({'; '.join(map(self.format_experiment, step.itertuples()))})"
            names.append(name)
        return ", ".join(names)

    def _format_requirement(self, row: Any) -> str:
        if self._lacks_seeds(row.seeds):
            return f"{MIN_SEEDS} seeds"
        return f"{estimate_data_multiplier(row):,}× the {self._limiting_data}"

    def _format_note(self, row: Any) -> str:
        notes = [row.reason] if row.verdict == NOT_VALID else []
        if row.verdict == TOO_LITTLE_DATA:
            notes.append(f"{row.edges:.0f} of the {MIN_UNITS} {self.unit_name} required")
        if self._lacks_seeds(row.seeds):
            notes.append(f"{row.seeds} of the {MIN_SEEDS} seeds required")
        elif row.verdict == INCONCLUSIVE:
            notes.append(f"needs about {self._format_requirement(row)}")
        if not row.same_graph and self.terms.uses_common_candidates:
            notes.append("the graphs differ: ranked among common candidates")
        elif not row.same_graph:
            notes.append("the senses differ: a dropped sense is not a candidate")
        return "; ".join(notes)


def select_task_rows(table: pd.DataFrame, task: str) -> pd.DataFrame:
    return table[table["task"] == task]


def describe_rule(tasks: Sequence[Verdicts]) -> str:
    """Return sentences on how the verdicts of `tasks` follow from their intervals, for a caption."""
    sentences = []
    if any(len(task.select_rows(NOT_VALID)) for task in tasks):
        sentences.append(
            f"“{NOT_VALID.capitalize()}” precedes the rest: the task fails its control, or the step leaks."
        )
    sentences.append(
        f"An interval within ±{NEGLIGIBLE_DIFFERENCE} is “{NO_EFFECT}”, whether or not it includes zero. Otherwise "
        f"the verdict is “helps” or “hurts” if it excludes zero, and “{INCONCLUSIVE}” if not. The intervals cover "
        "queries, pretraining, folds and fitting, at 95% with a Bonferroni correction."
    )
    for task in tasks:
        if task.lacks_seeds and len(task.select_rows(INCONCLUSIVE)):
            sentences.append(
                f"{task.terms.heading} has under {MIN_SEEDS} seeds, too few to cover its training, so its verdict is "
                f"“{INCONCLUSIVE}” whatever the interval."
            )
    return " ".join(sentences)


def estimate_data_multiplier(row: Any) -> int:
    """Return how many times more data gives `row` a conclusion, if its estimate is the true difference.

    An interval narrows with the square root of the data, until it excludes zero or fits the `no effect` range.
    """
    distance = max(abs(row.difference), NEGLIGIBLE_DIFFERENCE - abs(row.difference))
    multiplier = max(2, math.ceil((row.min_detectable / distance) ** 2))
    return int(float(f"{multiplier:.2g}"))


def format_step(base: str, setting: str) -> str:
    return f"{base} → {setting}"
