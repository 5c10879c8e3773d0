"""A task's verdicts as prose and as tables. Lack of data is always distinguished from lack of a difference."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from gogi.evaluation.verdicts import MIN_SEEDS, MIN_UNITS, NEGLIGIBLE_DIFFERENCE, POWER, TOO_LITTLE_DATA
from gogi.report.blocks import Cell, Number, Table, build_count_cell
from gogi.report.terminal import format_score, format_table

INCONCLUSIVE = "can't tell"
DIFFERENT_GRAPHS_NOTE = (
    "MRRs of different graphs are not comparable: fewer candidates raise any model's MRR. "
    "Only the verdicts show whether a setting helps."
)


@dataclass(frozen=True)
class TaskTerms:
    """The wording that differs between tasks. The defaults are for a task that ranks the senses of a graph."""

    metric: str = "MRR"
    instances: str = "queries"  # what the column `queries` counts
    data: str = "edges"  # what narrows an interval
    text_source: str = "the graph"  # what the column `senses_changed` covers
    uses_common_candidates: bool = True  # whether a sense that one setting drops is removed from both


@dataclass(frozen=True)
class Verdicts:
    """One task's rows of the table `effects`, with that task's terms."""

    effects: pd.DataFrame
    query_name: str  # plural: the queries on which two settings are compared
    unit_name: str  # plural: the resampling units, which the column `edges` counts
    data_advice: str  # how to obtain more of those units
    experiment_columns: tuple[str, ...]  # these distinguish the rows of one step
    is_stochastic: bool
    terms: TaskTerms = TaskTerms()

    def select_rows(self, *verdicts: str) -> pd.DataFrame:
        return self.effects[self.effects["verdict"].isin(verdicts)]

    def describe(self) -> str:
        """Return sentences that state every verdict, and the next step where there is no conclusion."""
        if self.effects.empty:
            return "No setting was run together with its base, so there is nothing to compare."
        if not self.effects["senses_changed"].any():
            return f"No setting changed the text of {self.terms.text_source}."
        sentences = [f"{text}." for text in self.list_established(self.effects)]
        if len(negligible := self.select_rows("no effect")):
            steps = self._format_steps(negligible)
            sentences.append(f"For {steps} there is no effect: the interval is within ±{NEGLIGIBLE_DIFFERENCE}.")
        sentences += self.list_next_steps()
        if len(unchanged := self.effects["setting"][self.effects["senses_changed"] == 0].unique()):
            sentences.append(f"{', '.join(unchanged)} changed no text of {self.terms.text_source}.")
        for setting, base in self.effects.query("not same_graph")[["setting", "base"]].drop_duplicates().to_numpy():
            if self.terms.uses_common_candidates:
                sentences.append(
                    f"{base} and {setting} have different graphs, so their verdict uses common queries "
                    "and common candidates."
                )
        return " ".join(sentences)

    def list_established(self, rows: pd.DataFrame) -> list[str]:
        """Return a clause for each step in `rows` that helps or hurts."""
        established, clauses = rows[rows["verdict"].isin(["helps", "hurts"])], []
        for (setting, base, verdict), step in established.groupby(["setting", "base", "verdict"], sort=False):
            differences = []
            for row in step.itertuples():
                suffix = f" for {self._format_experiment(row)}" if self.experiment_columns else ""
                differences.append(f"{row.difference:+.3f}{suffix}")
            clauses.append(f"{setting} {verdict} against {base} ({'; '.join(differences)})")
        return clauses

    def list_next_steps(self) -> list[str]:
        """Return a sentence on what is missing for each kind of verdict that is not a conclusion."""
        sentences, inconclusive = [], self.select_rows(INCONCLUSIVE)
        if len(insufficient := self.select_rows(TOO_LITTLE_DATA)):
            sentences.append(
                f"There is {TOO_LITTLE_DATA} to compare {self._format_steps(insufficient)}: an interval needs "
                f"{self.query_name} from {MIN_UNITS} {self.unit_name}, and the two settings share at most "
                f"{insufficient['queries'].max():,.0f} such {self.terms.instances}. {self.data_advice}"
            )
        if self.effects["senses_changed"].any() and self._lacks_seeds(seed_count := self.effects["seeds"].max()):
            sentences.append(
                f"The run has too few seeds ({seed_count}) to test whether a setting helps, which takes {MIN_SEEDS}: "
                f"set hierarchy.seeds to {list(range(MIN_SEEDS))}."
            )
        elif len(inconclusive):
            sentences.append(
                f"For {self._format_steps(inconclusive)} the run can't tell: the interval includes zero, which does "
                f"not show that there is no effect. Differences under {inconclusive['min_detectable'].max():.3f} may "
                f"be missed; about {max(map(estimate_data_multiplier, inconclusive.itertuples())):,} times as many "
                f"{self._limiting_data} would settle {'them all' if len(inconclusive) > 1 else 'it'}."
            )
        return sentences

    def build_table(self, name: str, title: str) -> Table:
        """Return a row for each row of `effects`, and a single row for a step that changed no text."""
        rows: list[list[Cell]] = []
        for row in self._list_displayed_rows():
            cells: list[Cell] = [_format_step(row), row.verdict, build_count_cell(row.senses_changed)]
            if not row.senses_changed:
                rows.append([*cells, "", "", "", "", ""])
                continue
            difference = Number(row.difference, "+.3f", (row.ci_low, row.ci_high))
            cells.append("" if row.verdict == TOO_LITTLE_DATA else difference)
            cells.append(Number(row.min_detectable) if row.verdict == INCONCLUSIVE else "")
            rows.append([*cells, build_count_cell(row.queries), self._format_experiment(row), self._format_note(row)])
        common_data = f"{self.query_name} and candidates" if self.terms.uses_common_candidates else self.query_name
        caption = f"Each difference in {self.terms.metric} is measured on the {common_data} common to both settings."
        if self.effects["ci_low"].notna().any():
            caption += " The intervals hold jointly at 95%"
            if self.is_stochastic:
                caption += ", and include" if self.effects["seeds"].max() > 1 else "; with one seed they omit"
                caption += " the variance between trainings"
            caption += "."
        if len(self.select_rows("no effect")):
            caption += f" “No effect” means that the interval is within ±{NEGLIGIBLE_DIFFERENCE}."
        if len(self.select_rows(INCONCLUSIVE)):
            caption += f" A true difference of the “Detectable” size is found with {POWER:.0%} probability."
        columns = ["Step", "Verdict", "Senses changed", "Difference", "Detectable", self.terms.instances.capitalize()]
        columns += [", ".join(self.experiment_columns).capitalize(), "Note"]
        return Table(name, title, caption, columns, rows).drop_empty_columns()

    def format_table(self) -> str:
        """Return each step's verdict, difference and interval as plain text."""
        rows = []
        for row in self._list_displayed_rows():
            cells = [_format_step(row), self._format_experiment(row) if row.senses_changed else "", row.verdict]
            cells += ["", "", "", ""]
            if row.senses_changed and row.verdict != TOO_LITTLE_DATA:
                cells[3:5] = format_score(row.difference, "+"), f"{row.ci_low:+.3f} to {row.ci_high:+.3f}"
            if row.verdict == INCONCLUSIVE:
                cells[5:] = format_score(row.min_detectable), self._format_requirement(row)
            rows.append(cells)
        header = ["step", ", ".join(self.experiment_columns), "verdict", f"{self.terms.metric} change", "95% interval"]
        return format_table([*header, "detectable", "to settle it"], rows, drop_empty_columns=True)

    @property
    def _limiting_data(self) -> str:
        return f"{self.terms.data} and seeds" if self.is_stochastic else self.terms.data

    def _lacks_seeds(self, seed_count: int) -> bool:
        return self.is_stochastic and seed_count < MIN_SEEDS

    def _list_displayed_rows(self) -> list[Any]:
        is_repeated = self.effects.duplicated(["base", "setting"]) & (self.effects["senses_changed"] == 0)
        return list(self.effects[~is_repeated].itertuples())

    def _format_experiment(self, row: Any) -> str:
        return ", ".join(getattr(row, column) for column in self.experiment_columns)

    def _format_steps(self, rows: pd.DataFrame) -> str:
        """Name the steps in `rows`, and their experiments where other rows of the step have other verdicts."""
        names = []
        for (base, setting), step in rows.groupby(["base", "setting"], sort=False):
            name = f"{base} → {setting}"
            if len(step) < (self.effects["setting"] == setting).sum():
                name += f" ({'; '.join(map(self._format_experiment, step.itertuples()))})"
            names.append(name)
        return ", ".join(names)

    def _format_requirement(self, row: Any) -> str:
        if self._lacks_seeds(row.seeds):
            return f"{MIN_SEEDS} seeds"
        return f"{estimate_data_multiplier(row):,}× the {self._limiting_data}"

    def _format_note(self, row: Any) -> str:
        notes = []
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


def select_task_effects(effects: pd.DataFrame, task: str) -> pd.DataFrame:
    return effects[effects["task"] == task]


def estimate_data_multiplier(row: Any) -> int:
    """Return how many times more data gives `row` a conclusion, if its estimate is the true difference.

    An interval narrows with the square root of the data, until it excludes zero or fits the `no effect` range.
    """
    distance = max(abs(row.difference), NEGLIGIBLE_DIFFERENCE - abs(row.difference))
    multiplier = max(2, math.ceil((row.min_detectable / distance) ** 2))
    return int(float(f"{multiplier:.2g}"))


def _format_step(row: Any) -> str:
    return f"{row.base} → {row.setting}"
